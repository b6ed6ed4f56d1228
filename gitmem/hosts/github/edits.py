"""The memory that a change adds, changes or removes."""

from dataclasses import dataclass
from difflib import unified_diff

from gitmem.memory.config import Notify
from gitmem.memory.discovery import discover, team_config
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.secrets import secret_in
from gitmem.repo.snapshots import Tree


@dataclass(frozen=True)
class MemoryEdit:
    path: str
    verb: str  # added, changed or removed
    lines: tuple[str, ...] = ()  # each starts with + or -
    withheld: str = ""  # why the lines cannot be shown

    @property
    def may_add_lines(self) -> bool:
        return self.verb != "removed" and (bool(self.withheld) or any(line[0] == "+" for line in self.lines))


def memory_edits(before: Tree, after: Tree, notify: Notify) -> list[MemoryEdit]:
    old, new = _memory(before, lambda _: None), _memory(after, notify)
    edits = [
        _edit(path, old.get(path), new.get(path))
        for path in sorted(old.keys() | new.keys())
        if path not in old or path not in new or before.content_id(path) != after.content_id(path)
    ]
    return [edit for edit in edits if edit.lines or edit.withheld]


def _memory(tree: Tree, notify: Notify) -> dict[str, MemoryFile]:
    files = discover(tree, team_config(tree, notify), notify)
    return {file.path: file for file in files if file.role != "archive"}


def _edit(path: str, old: MemoryFile | None, new: MemoryFile | None) -> MemoryEdit:
    verb = "changed" if old and new else "added" if new else "removed"
    try:
        earlier, later = (file.document.lines if file else () for file in (old, new))
    except UnreadableError:
        return MemoryEdit(path, verb, withheld="it cannot be read, before or after the change")
    # The whole file, since a private key runs on past the line that gives it away.
    if secret_in("\n".join([*earlier, *later])):
        return MemoryEdit(path, verb, withheld="it holds a secret, or did")
    rows = list(unified_diff(earlier, later, n=0, lineterm=""))[2:]
    return MemoryEdit(path, verb, tuple(f"{row[0]} {row[1:]}" for row in rows if row[0] != "@"))
