"""`check` and `fix`, and their records."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import InitVar, dataclass, replace
from typing import Any

from gitmem import reports
from gitmem.api.failures import explained
from gitmem.base.errors import GitmemError
from gitmem.check import findings as inner
from gitmem.memory.config import CHOICES
from gitmem.memory.workspace import Workspace

FORMATS = tuple(reports.FORMATS)
FAIL_ON = CHOICES["fail_on"]
#: Gets the number of commits that an audit has read, and how many there are.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Evidence:
    file: str
    line: int | None = None
    diff: str = ""  # in a review


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    token: str | None
    kind: str | None
    level: str
    message: str
    replacement: str | None
    commit: str | None
    rule: str | None = None
    evidence: tuple[Evidence, ...] = ()
    score: float | None = None  # the chance that the line is false, where that is not proved


#: Gets each finding of a long audit as it turns up. The report has them all again.
Early = Callable[[Finding], None]


@dataclass(frozen=True)
class Report:
    findings: tuple[Finding, ...]
    fixed: tuple[Finding, ...]  # those of the findings that were just fixed in the work tree
    blocks: bool  # whether any finding is at the level of `fail_on`
    shallow: bool  # an audit had only part of history
    source: InitVar[inner.Report]

    def __post_init__(self, source: inner.Report) -> None:
        self.__dict__["details"] = source

    @property
    def details(self) -> inner.Report:
        """All that the check knows, for gitmem's own reports. It may change in any release."""
        details: inner.Report = self.__dict__["details"]
        return details

    def render(self, format: str = "text") -> str:
        """What `gitmem check --format FORMAT` prints."""
        with explained():
            return reports.render(self.details, chosen("format", format, FORMATS))


@dataclass(frozen=True)
class Scope:
    """The memory files to judge, and the change to judge them against."""

    only: Sequence[str]
    staged: bool
    base: str | None
    head: str

    def __post_init__(self) -> None:
        if self.staged and self.base is not None:
            raise GitmemError("Choose one of --staged and --base.")
        if self.head != "HEAD" and self.base is None:
            raise GitmemError("`head` ends a range of commits; give its `base` too")


def check(
    workspace: Workspace,
    scope: Scope,
    fail_on: str | None,
    *,
    fix: bool,
    progress: Progress | None,
    early: Early | None,
) -> Report:
    fail_on = fail_on and chosen("fail_on", fail_on, FAIL_ON)
    workspace.require_repo()
    is_audit = not scope.staged and scope.base is None
    report = audit(workspace, scope.only, progress, early) if is_audit else _of_change(workspace, scope)
    if fix:
        from gitmem.check.fixes import fixed

        report = replace(fixed(workspace, report), here=workspace.relative("."))
    findings, mended = (
        tuple(Finding(**fields_of(found)) for found in each) for each in (report.findings, report.mended)
    )
    return Report(findings, mended, report.blocks(fail_on), report.shallow, report)


def _of_change(workspace: Workspace, scope: Scope) -> inner.Report:
    from gitmem.review import checking

    if scope.base is None:
        return checking.check_staged(workspace, scope.only)
    return checking.check_range(workspace, scope.base, scope.head, scope.only)


def audit(
    workspace: Workspace, only: Sequence[str], progress: Progress | None, early: Early | None = None
) -> inner.Report:
    """That of all memory is kept, so that a review after a check need not repeat it."""

    def tell(found: inner.Report) -> None:
        for each in found.findings:
            if early:
                early(Finding(**fields_of(each)))

    if only:
        from gitmem.review import checking

        report = checking.audit(workspace, only, progress=progress, early=early and tell)
    else:
        from gitmem.recall.verdicts import whole_audit

        report = whole_audit(workspace, progress, early and tell)
    # No report may advise `--fix` for what it will leave alone.
    read_only = {file.path for file in workspace.files if file.is_auto_memory}
    findings = [replace(each, editable=False) if each.file in read_only else each for each in report.findings]
    return replace(report, findings=findings)


def fields_of(found: inner.Finding) -> dict[str, Any]:
    """Those that the JSON has, so that the two cannot differ."""
    from gitmem.reports.as_json import as_fields

    row = as_fields(found)
    return {**row, "evidence": tuple(Evidence(**place) for place in row["evidence"])}


def chosen(option: str, value: str, choices: Collection[str]) -> str:
    if str(value).lower() not in choices:
        raise GitmemError(f"{option} is {value!r}; choose one of {', '.join(choices)}")
    return value.lower()
