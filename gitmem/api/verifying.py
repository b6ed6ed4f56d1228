"""`verify`, and its records."""

from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.base.errors import GitmemError
from gitmem.base.printable import count, shortened
from gitmem.memory.entries import find_entry_file
from gitmem.memory.names import TEAM_STORE
from gitmem.memory.workspace import Workspace
from gitmem.upkeep.verify import memory_file, verify_entry, verify_lines

#: Up to this many lines are printed back, so that a wrong number shows.
_LINES_SHOWN, _WIDTH = 10, 100


@dataclass(frozen=True)
class VerifiedEntry:
    id: str
    watch: dict[str, str]


@dataclass(frozen=True)
class VerifiedLine:
    file: str
    line: int
    text: str
    record: str  # from the repository's root, or absolute in a personal store
    code: dict[str, str]  # each PATH or PATH#SYMBOL that it was read against, with its fingerprint


@dataclass(frozen=True)
class Verified:
    entries: tuple[VerifiedEntry, ...]
    lines: tuple[VerifiedLine, ...]
    left_out: int  # the lines of a whole file that have a finding

    def __str__(self) -> str:
        said = [
            f"Verified {entry.id} against {', '.join(entry.watch)}."
            if entry.watch
            else f"{entry.id} watches nothing, so there is nothing to record."
            for entry in self.entries
            if entry.watch or not self.lines
        ]
        for line in self.lines if len(self.lines) <= _LINES_SHOWN else ():
            against = f" against {', '.join(line.code)}" if line.code else ""
            said += [f"Verified {line.file}:{line.line}{against}.", f"    {shortened(line.text, _WIDTH)}"]
        if len(self.lines) > _LINES_SHOWN or not (self.lines or self.entries):
            said.append(f"Verified {count(len(self.lines), 'line')}.")
        if self.left_out:
            said.append(
                f"Left out {count(self.left_out, 'line')} with a finding, which `gitmem check` shows."
            )
        for record in dict.fromkeys(line.record for line in self.lines):
            is_shared = record.startswith(f"{TEAM_STORE}/")
            said.append(
                f"Commit {record} with your work." if is_shared else "The record stays in your own store."
            )
        return "\n".join(said)


def verify(workspace: Workspace, names: Sequence[str]) -> Verified:
    if not names:
        raise GitmemError("there is nothing to verify; give an entry's id, a memory file, or FILE:LINE")
    entries = [name for name in names if _names_an_entry(workspace, name)]
    files = [find_entry_file(workspace, name) for name in entries]
    # An entry's file stands for its lines too, as any other memory file does.
    places = [name for name in names if name not in entries or memory_file(workspace, name)]
    read, left_out = verify_lines(workspace, places) if places else ([], 0)
    lines = tuple(
        VerifiedLine(file.path, number, file.document.lines[number - 1], record.path, dict(record.code))
        for file, number, record in read
    )
    return Verified(tuple(VerifiedEntry(*verify_entry(workspace, file)) for file in files), lines, left_out)


def _names_an_entry(workspace: Workspace, name: str) -> bool:
    """No id has a colon, but for that after its store's name."""
    if file := memory_file(workspace, name):
        return file.role == "entry"
    store, colon, rest = name.partition(":")
    if colon:
        return store in ("team", "local", "global") and not rest.isdigit()
    return not (workspace.folder / name).is_file()
