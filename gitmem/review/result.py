"""What a review reports."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from gitmem.check.findings import Evidence, Finding, Report
from gitmem.memory.files import MemoryFile
from gitmem.text.lines import Line


@dataclass(frozen=True)
class Review(Report):
    """Its findings are the check's, and then those of the level `review`."""

    memory: Sequence[MemoryFile] = ()  # the files that were read
    skipped: int = 0  # changed files that were not read, or not to their end
    project: str = ""  # the name of the repository's folder
    is_whole: bool = False  # it offers every statement that is not verified
    is_limited: bool = False  # or as many of them as were asked for
    lines: Sequence[Line] = field(default=(), repr=False)  # all that a review could offer
    #: Where a line has another number in the work tree than in the snapshot that was reviewed; 0 if it is gone.
    numbers_on_disk: Mapping[tuple[str, int], int] = field(default_factory=dict)
    #: The file and number of each line that holds, by the check or by `verify`. Only the page needs them.
    checked_lines: Callable[[], Set[tuple[str, int]]] = field(default=set, repr=False, compare=False)

    @property
    def to_read(self) -> list[Finding]:
        return [found for found in self.findings if found.level == "review"]

    def as_on_disk(self) -> "Review":
        """With the line numbers that an editor and `verify` go by. A line that is gone needs no reading."""
        numbered = (
            (each, self.numbers_on_disk.get((each.file, each.line), each.line)) for each in self.findings
        )
        findings = [
            replace(found, line=number or found.line)
            for found, number in numbered
            if number or found.level != "review"
        ]
        return replace(self, findings=findings, numbers_on_disk={})


def line_to_read(line: Line, why: str, evidence: Sequence[Evidence], score: float | None = None) -> Finding:
    return Finding(
        *(line.path, line.number, None, "", "review", why),
        text=line.text,
        personal=line.personal,
        rule="review",
        evidence=tuple(evidence),
        score=score,
    )
