"""Records that an entry, or lines of any memory file, were read against today's code."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gitmem.base.errors import GitmemError, OutsideError
from gitmem.base.printable import count
from gitmem.check.findings import Finding, Report
from gitmem.check.quoting import is_untracked
from gitmem.check.watches import required
from gitmem.memory import disk
from gitmem.memory.document import Document
from gitmem.memory.edits import rewrite, with_lines
from gitmem.memory.entries import entry_id, watched
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.front_matter import front_matter_lines
from gitmem.memory.names import TEAM_STORE
from gitmem.memory.untrusted import secret_line_numbers
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Tree
from gitmem.repo.trunk import find_trunk
from gitmem.review import checking
from gitmem.review.edits import read_diff
from gitmem.review.ranking import rank
from gitmem.review.reviewing import Reviewer
from gitmem.review.verified import Record, fingerprint, line_id, record_file
from gitmem.text.lines import Line

_MARK = re.compile(r"\d+:\w{12}")


class LineRead(NamedTuple):
    file: MemoryFile
    number: int
    record: Record


def verify_lines(workspace: Workspace, places: Sequence[str]) -> tuple[list[LineRead], int]:
    """Verifies each FILE:LINE and each FILE. Also returns how many lines of a FILE were left out for a finding."""
    wanted = [_place(workspace, place) for place in places]
    judged = list({file.path for file, _ in wanted if file.store != "global"})
    report = checking.audit(workspace, judged) if judged else Report("audit", [])
    worst_last = sorted(report.findings, key=lambda finding: finding.level != "suspect")
    found = {(finding.file, finding.line): finding for finding in worst_last}
    recorder, left_out = Recorder(workspace), 0
    chosen: dict[tuple[str, int], MemoryFile] = {}
    for file, number in wanted:
        if number is None:
            numbers = [line.number for line in recorder.lines(file) if "heading" not in line.traits]
            chosen |= {(file.path, each): file for each in numbers if (file.path, each) not in found}
            left_out += sum(each.file == file.path and each.rule != "watch" for each in found.values())
        elif (proof := found.get((file.path, number))) and proof.level != "suspect":
            state = "is stale" if proof.level == "stale" else "has an error"
            raise GitmemError(
                f"{file.path}:{number} {state}: {proof.message}; correct it. Nothing was verified"
            )
        else:
            chosen[file.path, number] = file
    return recorder.add(
        [(file, number) for (_, number), file in chosen.items()], [*report.findings, *report.unlikely]
    ), left_out


class Recorder:
    """Keeps all the lines that it is given in one record file for each store."""

    def __init__(self, workspace: Workspace) -> None:
        workspace.require_known_format()
        self._workspace = workspace
        self._records: dict[StoreName, list[Record]] = defaultdict(list)
        self._made: dict[StoreName, Path] = {}

    def lines(self, file: MemoryFile) -> list[Line]:
        return (
            []
            if file.store == "global"
            else [line for line in self._reviewer.lines if line.path == file.path]
        )

    def add(self, places: Sequence[tuple[MemoryFile, int]], suspects: Sequence[Finding]) -> list[LineRead]:
        """Writes the records of these lines together with the earlier ones, whose file the new one replaces."""
        at = {
            (line.path, line.number): line
            for file in {file for file, _ in places}
            for line in self.lines(file)
        }
        targets = self._targets([at[key] for file, number in places if (key := (file.path, number)) in at])
        added = []
        for file, number in places:
            store, text = self._store_for(file), file.document.lines[number - 1]
            # A line that no review offers, such as front matter, has no targets.
            code = targets.get((file.path, number), ())
            marks = {target: fingerprint(self._workspace.work_tree, target) for target in code}
            may_quote = store != "team" or not is_untracked(self._workspace.work_tree, file.path)
            line = at.get((file.path, number))
            context = self._reviewer.verified.context_id(line) if line else line_id(file.scope)[:8]
            rules = {found.rule for found in suspects if (found.file, found.line) == (file.path, number)}
            added.append(
                (file, number, store, Record(line_id(text), context, marks, rules, text * may_quote))
            )
            self._records[store].append(added[-1][-1])
        paths = {store: self._write(store) for store in {store for _, _, store, _ in added}}
        return [
            LineRead(file, number, replace(record, path=paths[store]))
            for file, number, store, record in added
        ]

    def forget_memory(self) -> None:
        """Call it after memory was edited."""
        self.__dict__.pop("_reviewer", None)

    @cached_property
    def _reviewer(self) -> Reviewer:
        return Reviewer(self._workspace, self._workspace.work_tree, Report("audit", []))

    def _store_for(self, file: MemoryFile) -> StoreName:
        is_own = file.store == "team" and (
            file.is_private or self._workspace.store("local").is_private_install
        )
        return "local" if is_own else file.store

    def _write(self, name: StoreName) -> str:
        store = self._workspace.store(name)
        path, data = record_file(self._records[name])
        earlier = self._made.pop(name, None)
        if not store.locate(path).exists():
            self._made[name] = store.write(path, data)
        if earlier:
            earlier.unlink(missing_ok=True)
        return f"{TEAM_STORE}/{path}" if name == "team" else (store.root / path).as_posix()

    def _targets(self, lines: Sequence[Line]) -> dict[tuple[str, int], list[str]]:
        """The code that each line names or, if it names none, that puts it in doubt."""
        if not lines:
            return {}
        verified = self._reviewer.verified
        found = {line: list(map(str, named)) for line, named in verified.named_code.of(lines).items()}
        unnamed = [line for line in lines if not found[line]]
        for line, path in self._concerning(unnamed) if unnamed else ():
            found[line].append(path)
        for line in unnamed:
            found[line] = found[line] or [path for record in verified.records(line) for path in record.code]
        return {
            (line.path, line.number): [each for each in found[line] if "\n" not in each] for line in lines
        }

    def _concerning(self, lines: Sequence[Line]) -> Iterator[tuple[Line, str]]:
        """Each line with each file of the work in hand that a review would show beside it."""
        repo, now, everything = self._workspace.repo, self._workspace.work_tree, self._reviewer.lines
        trunk = find_trunk(repo, self._workspace.config.trunk)
        fork = repo.merge_base(trunk.tips[-1], repo.head) if trunk and repo.head else None
        last = repo.find_commit("HEAD^") if not now.uncommitted else None
        at = {(line.path, line.number): line for line in lines}
        for start in dict.fromkeys([repo.head, *filter(None, (fork, last))]):
            for found in rank(everything, lines, read_diff(Change(Tree(repo, start), now), everything)):
                yield from ((at[found.file, found.line], place.file) for place in found.evidence)


def memory_file(workspace: Workspace, typed: str) -> MemoryFile | None:
    wanted = _real(workspace, workspace.folder / os.path.expanduser(typed))
    root = workspace.repo.root if workspace.in_repo else workspace.folder
    # Reports name a file from the root, wherever they are read.
    for path in (wanted, _real(workspace, root / typed)):
        if file := next((file for file in workspace.files if (root / file.path).resolve() == path), None):
            return file
    return None


def _place(workspace: Workspace, place: str) -> tuple[MemoryFile, int | None]:
    if file := memory_file(workspace, place):
        return file, None
    typed, _, digits = place.rpartition(":") if ":" in place else (place, "", "")
    if not typed:
        raise GitmemError("the file is missing before the colon; give FILE:LINE, as in AGENTS.md:12")
    if file := memory_file(workspace, typed):
        return file, _line_number(file, digits)
    if not (workspace.folder / os.path.expanduser(typed)).exists():
        raise GitmemError(f"there is no file {typed}; check the path")
    raise GitmemError(f"{typed} is not memory here; check the path, or add it to `include` in the config")


def _real(workspace: Workspace, path: Path) -> Path:
    """In a repository, it is in git's letter case, and past the links that git keeps as text files."""
    with suppress(OutsideError):  # The personal stores are outside it.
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
