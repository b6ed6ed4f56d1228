"""`review`, and its records."""

from dataclasses import InitVar, dataclass, replace

from gitmem.api.checking import Finding, Report, Scope, chosen, finding_fields
from gitmem.api.failures import explained
from gitmem.memory.workspace import Workspace
from gitmem.reports import review as reports
from gitmem.reports.review import as_json, wording
from gitmem.review import doubts, reviewing

FORMATS = tuple(reports.FORMATS)
LIMIT = reviewing.LIMIT


@dataclass(frozen=True)
class Commit:
    commit: str
    day: str
    subject: str


@dataclass(frozen=True)
class ReviewFinding(Finding):
    """One of the check's findings or, at the level `review`, a line to read, which also has these."""

    text: str = ""
    score: float | None = None
    sure: bool = False
    commits: tuple[Commit, ...] = ()


@dataclass(frozen=True)
class Review:
    findings: tuple[ReviewFinding, ...]
    skipped: int  # changed files that were not read, or not to their end
    source: InitVar[doubts.Review]

    def __post_init__(self, source: doubts.Review) -> None:
        self.__dict__["details"] = source

    @property
    def details(self) -> doubts.Review:
        """All that the review knows, for gitmem's own reports. It may change in any release."""
        details: doubts.Review = self.__dict__["details"]
        return details

    def render(self, format: str = "text") -> str:
        """What `gitmem review --format FORMAT` prints."""
        with explained():
            return reports.render(self.details, chosen("format", format, FORMATS))

    @property
    def skipped_notice(self) -> str:
        return wording.skipped(self.details) if self.skipped else ""


def review(
    workspace: Workspace, scope: Scope, limit: int | None, checked: Report | None, *, sure: bool
) -> Review:
    limit = LIMIT if limit is None else limit
    report = checked.details if checked else None
    if scope.staged:
        found = reviewing.review_staged(workspace, scope.only, limit=limit, sure=sure)
    elif scope.base is not None:
        found = reviewing.review_range(
            workspace, scope.base, scope.head, scope.only, limit=limit, sure=sure, report=report
        )
    else:
        found = reviewing.review_work_tree(workspace, scope.only, limit=limit, sure=sure, report=report)
    found = replace(found, report=replace(found.report, here=workspace.relative(".")))
    findings = []
    for row in as_json.as_dict(found)["findings"]:
        known = finding_fields(row, ReviewFinding)
        known["commits"] = tuple(Commit(**commit) for commit in row.get("commits", ()))
        findings.append(ReviewFinding(**known))
    return Review(tuple(findings), found.skipped, found)
