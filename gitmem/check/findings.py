"""What the check reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from gitmem.check.claims import Cause

Level = Literal["stale", "error", "suspect", "review"]
Mode = Literal["staged", "range", "audit"]


class Evidence(NamedTuple):
    """A place in the code."""

    file: str
    line: int | None = None
    diff: str = ""  # in a review, a few rows from there, each after a sign or a space


class PastCommit(NamedTuple):
    commit: str
    day: str
    subject: str


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    token: str | None  # as the line spells it; None for an error
    kind: str
    level: Level
    message: str
    replacement: str | None = None  # for the token, where git shows exactly one successor
    commit: str | None = None  # the one that broke it; None while the change is uncommitted
    text: str = ""  # the line; empty if it holds an error, so that no report can show a secret
    column: int = 0  # where the token starts in it
    personal: bool = False  # personal memory never blocks
    repeats: tuple[int, ...] = ()  # the columns at which the line has the token again
    editable: bool = True  # False in the brief and in a generated file
    rule: str = ""
    evidence: tuple[Evidence, ...] = ()
    commit_subject: str = ""
    cause: Cause | None = None  # None for an error, and for a line to review
    reasons: tuple[str, ...] = ()  # the names of the excuses that make it only a suspect
    quotes_untracked: bool = False  # its line or its evidence is in a file that git does not track
    score: float | None = None  # the chance that the line is false, where that is not proved
    sure: bool = False  # a line to review that is worth an interruption
    commits: tuple[PastCommit, ...] = ()  # for a line to review, those that changed its code, newest first

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Finding":
        """The reverse of `dataclasses.asdict`, after a trip through JSON."""
        evidence = tuple(Evidence(*place) for place in fields["evidence"])
        tuples = {name: tuple(fields[name]) for name in ("repeats", "reasons")}
        return cls(**{**fields, **tuples, "evidence": evidence, "commits": ()})

    @property
    def fixable(self) -> bool:
        return self.replacement is not None and self.editable

    @property
    def mended(self) -> str | None:
        """The line with the replacement in place."""
        if self.replacement is None or not self.token or not self.text:
            return None
        return with_fixes([self])


def with_fixes(findings: Sequence[Finding]) -> str:
    """The line that these findings share, with each one's replacement in place."""
    text = findings[0].text
    swaps = [(column, found) for found in findings for column in (found.column, *found.repeats)]
    for column, found in sorted(swaps, key=lambda swap: -swap[0]):
        text = f"{text[:column]}{found.replacement}{text[column + len(found.token or '') :]}"
    return text


@dataclass(frozen=True)
class Report:
    mode: Mode
    findings: Sequence[Finding]
    fail_on: str = "stale"  # the team's setting in the later snapshot
    base: str | None = None  # the earlier snapshot's commit, in a range
    checked: int = 0  # in an audit, the claims that git had a witness for
    files: int = 0
    cut_short: bool = False  # an audit ran out of time before the end of history
    shallow: bool = False  # an audit had only part of history
    mended: Sequence[Finding] = ()  # those of the findings that --fix has just fixed in the work tree
    unlikely: Sequence[Finding] = ()  # what a rule fired on, and what scored too low to be a suspect
    here: str = ""  # the user's folder, from the root, for the paths in advice

    def count(self, level: Level) -> int:
        return sum(finding.level == level for finding in self.findings)

    def blocks(self, fail_on: str | None = None) -> bool:
        failing = {"never": (), "stale": ("stale", "error"), "suspect": ("stale", "error", "suspect")}
        levels = failing[fail_on or self.fail_on]
        return any(finding.level in levels and not finding.personal for finding in self.findings)
