"""Keeps relative links true when text, or what it links to, moves."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote, unquote

from gitmem.memory.document import Document
from gitmem.memory.files import MemoryFile
from gitmem.text.blocks import blocks
from gitmem.upkeep.drafts.outcome import Draft

_LINK = re.compile(r"(`[^`\n]*`)|(\]\(<?|^ {0,3}\[[^\]\n]+\]: +)([^\s()<>]{1,500})")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|[/~]")

#: Where a file, or one heading of it, went. A whole file has an empty anchor.
Moves = dict[tuple[str, str], str]


def anchor(heading: str) -> str:
    """The fragment that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^)]*\)", "", heading).strip().lower()).replace(" ", "-")


def href(source: str, target: str) -> str:
    if os.path.isabs(source) != os.path.isabs(target):  # between the work tree and the local store
        return quote(target, errors="surrogateescape")
    return quote(posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}")), errors="surrogateescape")


def rebased(draft: Draft, text: str, old: str, new: str) -> str:
    """Text that moves from one file to another, with its links leading where they did."""

    def moved(target: str, fragment: str) -> str | None:
        return f"{href(new, target)}{fragment}" if _exists(draft, target) else None

    return "\n".join(_relinked(text.split("\n"), old, moved))


def mend_links(draft: Draft, files: Sequence[MemoryFile], moves: Moves) -> None:
    targets = set(moves.values())
    for file in files if moves else ():
        if file.role != "archive" and b"]" in (draft.read(file.path) or b"") and draft.may_edit(file):
            _mend_file(draft, file, moves, targets)


def moved_headings(draft: Draft, file: MemoryFile, lines: range, to: str) -> Moves:
    """The moves of the headings in these lines. An anchor that two headings share means the first."""
    anchors = draft.document(file).derive(_anchors)
    return {(file.path, f"#{anchors[line]}"): to for line in lines if line in anchors}


def _anchors(document: Document) -> dict[int, str]:
    """By the line of the heading that each leads to."""
    headings = [block for block in blocks(document) if block.kind == "heading"]
    first = {anchor(block.text): block.start for block in reversed(headings)}
    return {line: name for name, line in first.items()}


def _mend_file(draft: Draft, file: MemoryFile, moves: Moves, targets: set[str]) -> None:
    def moved(target: str, fragment: str) -> str | None:
        to = moves.get((target, unquote(fragment).lower())) or moves.get((target, ""))
        return to and f"{'' if to == file.path else href(file.path, to)}{fragment}"

    old = draft.document(file).lines
    changed = {i: [line] for i, line in enumerate(_relinked(old, file.path, moved)) if line != old[i]}
    draft.replace_lines(file, changed)
    if changed and file.path not in targets:
        draft.summary.append(f"{file.path}: fixed links to what moved")


def _relinked(lines: Sequence[str], path: str, moved: Callable[[str, str], str | None]) -> list[str]:
    def link(match: re.Match[str]) -> str:
        if match[1] or _ELSEWHERE.match(match[3]):
            return match[0]
        name, mark, fragment = match[3].partition("#")
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(name))) if name else path
        new = moved(beside, mark + fragment)
        return match[2] + new if new else match[0]

    parsed = blocks(Document(tuple(lines), {}, range(0))) if any("]" in line for line in lines) else ()
    fenced = {index for block in parsed if block.fenced for index in range(block.start, block.end)}
    return [line if index in fenced else _LINK.sub(link, line) for index, line in enumerate(lines)]


def _exists(draft: Draft, path: str) -> bool:
    if os.path.isabs(path):
        return os.path.lexists(path)
    return not path.startswith("..") and os.path.lexists(draft.workspace.repo.root / path)
