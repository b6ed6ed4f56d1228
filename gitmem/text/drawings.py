"""Folder trees drawn in a code block, with each node's parents rebuilt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.base.patterns import lazy
from gitmem.text.inline import Span

_BRANCH = lazy(r"[├└┣┗╰][─━ ]|[|`+\\]-- ")
#: The branches and margin, the name, and the first characters after it.
_NODE = lazy(r"([\s│┃├└┣┗╰─━|`+\\📁📂📄-]{0,200}+)((?:[\w.@$*/\[(~{<][^\s#←→,]{0,200}+))(.{0,3})")
_FILE = lazy(r".*\.\w{1,10}|.*/")
_DEPTH_LIMIT = 30


@dataclass(frozen=True)
class Node:
    span: Span
    parents: str  # the folders above it in the drawing, joined; empty at the top
    parent_line: int  # -1 at the top


def read_drawing(lines: Sequence[str]) -> dict[int, Node]:
    """The nodes by line index. Empty if the block is no tree."""
    branched = sum(bool(_BRANCH.search(line[:200])) for line in lines)
    matches = {index: match for index, line in enumerate(lines) if (match := _NODE.match(line))}
    # What follows a name must be set off as a remark. "WarmPool DO" is a box in a diagram, and no file.
    named = {
        index: match
        for index, match in matches.items()
        if _FILE.fullmatch(match[2]) or not re.match(r" [\w\"'=]", match[3])
    }
    folders = sum(match[2].endswith("/") for match in named.values())
    files = sum(bool(_FILE.fullmatch(match[2])) for match in named.values())
    if not (branched and files) and not (folders and len(matches) > 1 and files >= 0.7 * len(matches)):
        return {}
    nodes = {}
    above: list[tuple[int, str, int]] = []
    for index, match in matches.items():
        # A branch drawn at the margin is still a child of the name above it.
        depth = len(match[1].expandtabs(4))
        while above and above[-1][0] >= depth:
            above.pop()
        name = match[2].rstrip(":")
        if index in named and len(above) < _DEPTH_LIMIT:
            parents = "/".join(part for _, part, _ in above if part not in (".", ""))
            nodes[index] = Node(Span(match.start(2), name), parents, above[-1][2] if above else -1)
        above.append((depth, name.strip("/") if index in named else "", index))
    return nodes
