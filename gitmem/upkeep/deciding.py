"""Carries out what a person decides about each line of a review. Every decision is saved at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.check.findings import Finding, with_fixes
from gitmem.memory.document import Document, split_lines
from gitmem.memory.edits import rewrite, why_not_editable, with_lines
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import TEAM_STORE
from gitmem.memory.secrets import secret_in
from gitmem.memory.workspace import Workspace
from gitmem.repo.snapshots import Tree
from gitmem.text.blocks import blocks
from gitmem.upkeep.verify import Recorder


@dataclass(frozen=True)
class MemoryLine:
    """A line as it stands now, in each file that has it."""

    groups: Sequence[Sequence[Finding]]  # one for each thing that was found, with a finding for each copy
    places: Sequence[tuple[MemoryFile, int]]
    is_editable: bool
    is_whole: bool  # False for a piece of a sentence, or a line on which others hang, which cannot go alone

    @property
    def text(self) -> str:
        return self.groups[0][0].text

    @property
    def may_be_true(self) -> bool:
        return all(
            group[0].level in ("suspect", "review") and group[0].rule != "watch" for group in self.groups
        )

    @property
    def fixed(self) -> str | None:
        """The line with every fix in place."""
        fixes = [group[0] for group in self.groups if group[0].mended]
        return with_fixes(fixes) if fixes else None


def one_copy_a_file(groups: Sequence[Sequence[Finding]]) -> Iterator[list[list[Finding]]]:
    """A line that one file repeats, as under "Staging" and "Production", may be true in one place alone."""
    places, seen = sorted({(found.file, found.line) for group in groups for found in group}), Counter[str]()
    turns: dict[int, set[tuple[str, int]]] = defaultdict(set)
    for path, number in places:
        seen[path] += 1
        turns[seen[path]].add((path, number))
    for turn in turns.values():
        copies = ([found for found in group if (found.file, found.line) in turn] for group in groups)
        yield list(filter(None, copies))


class Decisions:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._recorder = workspace, Recorder(workspace)
        self._edited: dict[str, None] = {}
        self._record = ""
        #: Each file of the line in hand, as it was when the line was found there.
        self._shown: dict[str, bytes] = {}
        #: For each file, the number of each line that was rewritten, with how far that moved those below it.
        self._moves: dict[str, list[tuple[int, int]]] = defaultdict(list)

    @property
    def files_to_commit(self) -> list[str]:
        return [*self._edited, *filter(None, [self._record])]

    def line(self, groups: Sequence[Sequence[Finding]]) -> MemoryLine | None:
        """Finds it by its text, since earlier edits move lines. None if it is gone."""
        files = {file.path: file for file in self._workspace.files}
        numbers = {}
        for found in groups[0] if groups[0][0].text else ():
            self._shown[found.file] = files[found.file].read() if found.file in files else b""
            lines = split_lines(source_text(self._shown[found.file]))
            expected = found.line
            for number, distance in self._moves[found.file]:
                expected += distance * (expected > number)
            if alike := [at for at, text in enumerate(lines, 1) if text == found.text]:
                numbers[found.file, found.line] = min(alike, key=lambda at: abs(at - expected))
        if groups[0][0].text and not numbers:
            return None
        places = [(files[path], number) for (path, _), number in numbers.items()]
        now = [
            [replace(each, line=numbers.get((each.file, each.line), each.line)) for each in g] for g in groups
        ]
        is_editable = any(not why_not_editable(self._workspace, file) for file, _ in places)
        return MemoryLine(
            now, places, is_editable, all(_stands_alone(file.document, at - 1) for file, at in places)
        )

    def verify(self, line: MemoryLine) -> None:
        suspects = [found for group in line.groups for found in group if found.level == "suspect"]
        for read in self._recorder.add(line.places, suspects):
            if read.record.path.startswith(f"{TEAM_STORE}/"):
                self._record = read.record.path

    def rewrite(self, line: MemoryLine, new: Sequence[str]) -> None:
        """Puts any number of lines in its place, in each file that may be edited."""
        if what := secret_in("\n".join(new)):
            raise GitmemError(f"the new text holds {what}, so it was not saved")
        for file, number in line.places:
            if reason := why_not_editable(self._workspace, file):
                self._workspace.notify(f"{file.path} was left alone: {reason}")
                continue
            if not new:
                self._keep_unless_git_has(file, line.text)
            old = self._shown[file.path]
            rewrite(self._workspace, file, old, with_lines(old, {number - 1: new}))
            self._moves[file.path].append((number, len(new) - 1))
            if not file.is_private:
                self._edited[file.path] = None
        self._workspace.refresh()
        self._recorder.forget_memory()

    def _keep_unless_git_has(self, file: MemoryFile, text: str) -> None:
        """The archive of the local store takes a line that no commit holds."""
        repo = self._workspace.repo
        if file.personal or text not in Tree(repo, repo.head).text(file.path):
            self._workspace.store("local").archive(f"deleted/{file.name}", f"{text}\n".encode())


def _stands_alone(document: Document, index: int) -> bool:
    block = next((each for each in blocks(document) if each.start <= index < each.end), None)
    heads_others = block and (block.item or block.kind == "row") and block.start == index
    if index in document.front or (heads_others and any(block in each.parents for each in blocks(document))):
        return False
    if not block or block.kind != "text" or block.end - block.start == 1:
        return True
    ends = (
        document.lines[at].rstrip("*_ ").endswith((".", "。"))
        for at in (index - 1, index)
        if block.start <= at < block.end - 1
    )
    return all(ends) and not (block.item and index == block.start)
