"""`review`, and its records."""

from dataclasses import InitVar, dataclass, replace

from gitmem import reports
from gitmem.api.checking import Finding, Progress, Report, Scope, audit, chosen, fields_of
from gitmem.api.failures import explained
from gitmem.base.errors import GitmemError
from gitmem.memory.workspace import Workspace
from gitmem.reports.advice import skipped_notice
from gitmem.review import result, reviewing

FORMATS = tuple(reports.REVIEW_FORMATS)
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
    sure: bool = False
    commits: tuple[Commit, ...] = ()


@dataclass(frozen=True)
class Review:
    findings: tuple[ReviewFinding, ...]
    skipped: int  # changed files that were not read, or not to their end
    source: InitVar[result.Review]

    def __post_init__(self, source: result.Review) -> None:
        self.__dict__["details"] = source

    @property
    def details(self) -> result.Review:
        """All that the review knows, for gitmem's own reports. It may change in any release."""
        details: result.Review = self.__dict__["details"]
        return details

    def render(self, format: str = "text") -> str:
        """What `gitmem review --format FORMAT` prints."""
        with explained():
            return reports.render_review(self.details, chosen("format", format, FORMATS))

    @property
    def skipped_notice(self) -> str:
        return skipped_notice(self.skipped)


def review(
    workspace: Workspace,
    scope: Scope,
    limit: int | None,
    checked: Report | None,
    progress: Progress | None,
    *,
    sure: bool,
    whole: bool,
) -> Review:
    if sure and whole:
        raise GitmemError("--all offers every line and --sure very few; choose one")
    request = reviewing.ReviewRequest(scope.only, limit, sure, whole, checked.details if checked else None)
    if scope.staged:
        found = reviewing.review_staged(workspace, request)
    elif scope.base is not None:
        found = reviewing.review_range(workspace, scope.base, scope.head, request)
    else:
        report = request.report or audit(workspace, scope.only, progress)
        found = reviewing.review_work_tree(workspace, replace(request, report=report))
    found = replace(found, here=workspace.relative("."))
    findings = (
        ReviewFinding(**{**fields_of(each), "commits": tuple(Commit(*commit) for commit in each.commits)})
        for each in found.as_on_disk().findings
    )
    return Review(tuple(findings), found.skipped, found)
