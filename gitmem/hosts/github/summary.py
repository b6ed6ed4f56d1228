"""The page that reviewers read, as the job summary and as the comment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from gitmem.check.findings import Report
from gitmem.hosts.github.edits import Edit
from gitmem.hosts.github.job import Job
from gitmem.reports import markdown
from gitmem.reports.markdown import FOLD_LIMIT, fold
from gitmem.review.result import Review

_LEAST_FOLD = 1000
_LINES_OF_A_FILE = 60
_ROOM_FOR_EDITS = 500  # for their heading and their count, however many findings there are


@dataclass(frozen=True)
class Summary:
    job: Job
    report: Report
    head: str
    edits: Sequence[Edit] = ()
    review: Review | None = None

    def text(self, limit: int) -> str:
        """At most `limit` bytes. The findings have first call on them."""
        link = partial(self.job.link, self.head)
        findings = markdown.page(self.report, limit - _ROOM_FOR_EDITS, link)
        room = min(limit - _ROOM_FOR_EDITS - len(findings.encode()), FOLD_LIMIT)
        if self.review and room > _LEAST_FOLD:
            findings = "\n\n".join(filter(None, [findings, fold(self.review, link, room)]))
        if not self.edits:
            return findings
        opening = [findings, "### What agents will be told differently"]
        return markdown.fit(opening, [self._edit(edit) for edit in self.edits], "memory file", limit)

    def _edit(self, edit: Edit) -> str:
        commit = (self.report.base or self.head) if edit.verb == "removed" else self.head
        title = (
            f"**{edit.verb.capitalize()}** [{markdown.code(edit.path)}]({self.job.link(commit, edit.path)})"
        )
        if edit.withheld:
            return f"{title}, not shown: {edit.withheld}."
        return f"{title}\n\n{markdown.diff(edit.lines, _LINES_OF_A_FILE)}"
