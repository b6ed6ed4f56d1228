"""Records that an entry was read against today's code."""

import re

from gitmem.base.errors import GitmemError
from gitmem.check.watches import required
from gitmem.memory.document import Document
from gitmem.memory.edits import rewrite, with_lines
from gitmem.memory.entries import entry_id, watched
from gitmem.memory.files import MemoryFile
from gitmem.memory.front_matter import front_matter_lines
from gitmem.memory.workspace import Workspace

_MARK = re.compile(r"\d+:\w{12}")


def verify_entry(workspace: Workspace, file: MemoryFile) -> tuple[str, dict[str, str]]:
    """Returns the entry's id, and today's fingerprint of each thing that it watches."""
    recorded = watched(file)
    if recorded and file.store == "global":
        raise GitmemError("global memory is never judged against a repository; remove `watch` from the entry")
    today = {target: required(workspace.work_tree, target) for target in recorded}
    if today != recorded:
        old = file.read()
        rewrite(workspace, file, old, with_lines(old, _watch_edits(file.document, recorded, today)))
        workspace.refresh()
    return entry_id(workspace, file), today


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
        edits[first] = front_matter_lines({"watch": today})
    return edits
