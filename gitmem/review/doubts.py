"""What a review reports."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field

from gitmem.check.findings import Report
from gitmem.memory.files import MemoryFile
from gitmem.repo.commits import Commit
from gitmem.text.lines import Line


@dataclass(frozen=True)
class Excerpt:
    """A few lines of evidence, without secrets and unable to act on a terminal."""

    file: str
    line: int | None
    diff: str = ""


@dataclass(frozen=True)
class Doubt:
    """A line of memory that is worth reading."""

    lines: tuple[Line, ...]  # one for each file that has it
    why: str
    excerpts: tuple[Excerpt, ...]
    score: float  # from 0 to 1
    sure: bool = False  # whether it is worth an interruption
    commits: tuple[Commit, ...] = ()  # for old rot, those that changed its code, newest first

    @property
    def line(self) -> Line:
        return self.lines[0]


@dataclass(frozen=True)
class Review:
    report: Report  # the check's findings
    doubts: Sequence[Doubt]  # the best first
    files: Sequence[MemoryFile] = ()  # the memory that was read
    skipped: int = 0  # changed files that were not read, or not to their end
    project: str = ""  # the name of the repository's folder
    lines: Sequence[Line] = field(default=(), repr=False)  # all that a review could offer
    #: The file and number of each line that holds, by the check or by `verify`. Only the page needs them.
    checked_lines: Callable[[], Set[tuple[str, int]]] = field(default=set, repr=False, compare=False)
