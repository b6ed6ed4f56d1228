"""Records that a line of any memory file was read against today's code."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gitmem.base.errors import GitmemError
from gitmem.base.printable import count
from gitmem.check.findings import Report
from gitmem.memory import disk
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import TEAM_STORE
from gitmem.memory.untrusted import secret_line_numbers
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Tree
from gitmem.repo.trunk import find_trunk
from gitmem.review.edits import read_diff
from gitmem.review.ranking import concerned_files
from gitmem.review.reviewing import Reviewer
from gitmem.review.verified import Record, fingerprint, record_name
from gitmem.text.lines import Line


@dataclass(frozen=True)
class VerifiedLine:
    file: str
    line: int
    record: str  # from the repository's root, or absolute in a personal store
    code: dict[str, str]  # each PATH or PATH#SYMBOL that it was read against, with its fingerprint

    def __str__(self) -> str:
        against = f" against {', '.join(self.code)}" if self.code else ""
        is_shared = self.record.startswith(f"{TEAM_STORE}/")
        kept = f"Commit {self.record} with your work." if is_shared else "The record stays in your own store."
        return f"Verified {self.file}:{self.line}{against}. {kept}"


def verify_line(workspace: Workspace, place: str) -> VerifiedLine:
    """`place` is FILE:LINE, as the user typed it."""
    typed, _, digits = place.rpartition(":")
    workspace.require_known_format()
    file = _memory_file(workspace, typed)
    number = _line_number(file, digits)
    text = file.document.lines[number - 1]
    code, context = ({}, []) if file.store == "global" else _read_against(workspace, file, number)
    store = workspace.store("local" if file.store == "team" and file.is_private else file.store)
    name = record_name(text, [file.scope, *context])
    record = Record(f"{TEAM_STORE}/{name}" if store.name == "team" else (store.root / name).as_posix(), code)
    store.write(name, record.render(text))
    workspace.refresh()
    return VerifiedLine(file.path, number, record.path, code)


def _memory_file(workspace: Workspace, typed: str) -> MemoryFile:
    if not typed:
        raise GitmemError("the file is missing before the colon; give FILE:LINE, as in AGENTS.md:12")
    wanted = _real(workspace, workspace.folder / os.path.expanduser(typed))
    root = workspace.repo.root if workspace.in_repo else workspace.folder
    # Reports name a file from the root, wherever they are read.
    for path in (wanted, _real(workspace, root / typed)):
        if file := next((file for file in workspace.files if (root / file.path).resolve() == path), None):
            return file
    if not wanted.exists():
        raise GitmemError(f"there is no file {typed}; check the path")
    raise GitmemError(f"{typed} is not memory here; check the path, or add it to `include` in the config")


def _real(workspace: Workspace, path: Path) -> Path:
    """In a repository, it is in git's letter case, and past the links that git keeps as text files."""
    with suppress(GitmemError):  # The personal stores are outside it.
        return disk.in_work_tree(workspace.repo, workspace.repo.root / workspace.relative(str(path)))
    return path.resolve()


def _line_number(file: MemoryFile, typed: str) -> int:
    lines = file.document.lines
    if not re.fullmatch(r"[0-9]{1,9}", typed):
        raise GitmemError(f"{typed!r} is not a line number; give one line, as in {file.path}:12")
    number = int(typed)
    if not 1 <= number <= len(lines):
        raise GitmemError(
            f"{file.path} has {count(len(lines), 'line')}, so no line {number}; check the number"
        )
    if not lines[number - 1].strip():
        raise GitmemError(f"line {number} of {file.path} is blank; check the number")
    if number in secret_line_numbers(lines):
        raise GitmemError(f"line {number} of {file.path} holds a secret; remove that first")
    return number


def _read_against(workspace: Workspace, file: MemoryFile, number: int) -> tuple[dict[str, str], list[str]]:
    """The fingerprints for the line's record, and the lines that it stands under."""
    reviewer = Reviewer(workspace, workspace.work_tree, Report("audit", []))
    own = {line.number: line for line in reviewer.lines if line.path == file.path}
    if not (line := own.get(number)):  # It is one that no review offers, such as front matter.
        return {}, []
    targets = [str(target) for target in reviewer.verified.named_code.of([line])[line]]
    if not targets:
        earlier = (target for record in reviewer.verified.records(line.text) for target in record.code)
        targets = [*_concerning(workspace, reviewer.lines, line)] or [*earlier]
    marks = {target: fingerprint(workspace.work_tree, target) for target in targets if "\n" not in target}
    return marks, [own[above].text for above in line.above if above in own]


def _concerning(workspace: Workspace, lines: Sequence[Line], line: Line) -> Iterator[str]:
    """For a line that names no code: the files of the work in hand that put it in doubt."""
    repo, trunk = workspace.repo, find_trunk(workspace.repo, workspace.config.trunk)
    fork = repo.merge_base(trunk.tips[-1], repo.head) if trunk and repo.head else None
    last = repo.find_commit("HEAD^") if not workspace.work_tree.uncommitted else None
    for start in dict.fromkeys([repo.head, *filter(None, (fork, last))]):
        yield from concerned_files(
            lines, line, read_diff(Change(Tree(repo, start), workspace.work_tree), lines)
        )
