"""Records that an entry was read against today's code."""

import re
from dataclasses import dataclass

from gitmem.base.errors import GitmemError
from gitmem.check.watches import required
from gitmem.memory.document import Document
from gitmem.memory.edits import rewrite, with_lines
from gitmem.memory.entries import entry_id, find_entry_file, watch_lines, watched
from gitmem.memory.workspace import Workspace

_MARK = re.compile(r"\d+:\w{12}")


@dataclass(frozen=True)
class Verified:
    id: str
    watch: dict[str, str]


def names_a_line(name: str) -> bool:
    """Whether it is FILE:LINE. No id that gitmem makes has a colon."""
    return ":" in name


def verify(workspace: Workspace, name: str) -> Verified:
    file = find_entry_file(workspace, name)
    recorded = watched(file)
    if recorded and file.store == "global":
        raise GitmemError("global memory is never judged against a repository; remove `watch` from the entry")
    today = {target: required(workspace.work_tree, target) for target in recorded}
    if today != recorded:
        old = file.read()
        rewrite(workspace, file, old, with_lines(old, _watch_edits(file.document, recorded, today)))
        workspace.refresh()
    return Verified(entry_id(workspace, file), today)


def _watch_edits(document: Document, recorded: dict[str, str], today: dict[str, str]) -> dict[int, list[str]]:
    """Swaps each fingerprint where it stands, so that the author's quotes and comments stay."""
    lines, front = document.lines, document.front
    first = next(index for index in front if re.match(r"(?i)[\"']?watch[\"']?\s*:", lines[index]))
    last = next(index for index in front if index > first and re.match(r"[\w\"']|---", lines[index]))
    edits = {
        index: [today[target].join(lines[index].rsplit(mark, 1))]
        for index in range(first + 1, last)
        for target, mark in recorded.items()
        if _MARK.fullmatch(mark)
        and re.match(rf"\s*[\"']?{re.escape(target)}[\"']?\s*:.*{re.escape(mark)}", lines[index])
    }
    if len(edits) != len(recorded):  # typed by hand as a list, or on one line
        edits = {index: [] for index in range(first, last) if not lines[index].startswith("#")}
        edits[first] = watch_lines(today)
    return edits
