"""What reviewers read: the job summary, the comment, and the text of the repair's pull request."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from gitmem.check.findings import Finding, Report
from gitmem.hosts.github.edits import MemoryEdit
from gitmem.hosts.github.job import Job
from gitmem.reports import markdown
from gitmem.reports.markdown import FOLD_LIMIT, fold
from gitmem.review.result import Review
from gitmem.upkeep.drafts.outcome import Outcome, quote

BODY_LIMIT = 65_000  # GitHub takes 65,536 characters in a comment or a pull request, our markers included
_LEAST_FOLD = 1000
_LINES_OF_A_FILE = 60
_ROOM_FOR_EDITS = 500  # for their heading and their count, however many findings there are


@dataclass(frozen=True)
class Summary:
    job: Job
    report: Report
    head: str
    edits: Sequence[MemoryEdit] = ()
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

    def _edit(self, edit: MemoryEdit) -> str:
        commit = (self.report.base or self.head) if edit.verb == "removed" else self.head
        title = (
            f"**{edit.verb.capitalize()}** [{markdown.code(edit.path)}]({self.job.link(commit, edit.path)})"
        )
        if edit.withheld:
            return f"{title}, not shown: {edit.withheld}."
        return f"{title}\n\n{markdown.diff(edit.lines, _LINES_OF_A_FILE)}"


def repair_text(job: Job, trunk: str, outcome: Outcome, to_read: Sequence[Finding], limit: int) -> str:
    """At most `limit` bytes. It links to the trunk by name, so that it stays the same while its edits do."""
    code = markdown.code

    def place(found: Finding) -> str:
        return f"[{code(f'{found.file}:{found.line}')}]({job.link(trunk, found.file, found.line)})"

    def origin(commit: str | None, subject: str) -> str:
        return (
            f"commit {commit[:12]} {code(quote(subject)) if subject else ''}".rstrip()
            if commit
            else "the trunk"
        )

    causes = outcome.causes
    fixes = [
        f"- {place(f)}: {code(f.token or '')} is now {code(f.replacement or '')}, since {origin(f.commit, f.commit_subject)}"
        for f in causes
        if isinstance(f, Finding)
    ]
    entries = [
        f"- {code(text)}, by {code(commit.author.rpartition(' <')[0])} in {origin(commit.id, commit.subject)}"
        for commit, text in (cause for cause in causes if not isinstance(cause, Finding))
    ]
    parts = {
        "### New entries from commit trailers\n\nAgents will take these as the team's word, so read each.": entries,
        "### Fixes": fixes,
        "### Lines that need a reader\n\nThis pull request leaves them as they are.": [
            f"- [ ] {place(found)}: {code(found.text or found.message)}"
            + f" ({code(found.message)})" * bool(found.text)
            for found in to_read
        ],
    }
    blocks = [
        block for title, items in parts.items() if items for block in (f"{title}\n\n{items[0]}", *items[1:])
    ]
    opening = (
        f"gitmem keeps this pull request up to date with {code(trunk)}, until someone commits to its branch. "
        "It also refreshes a memory bank's list of recent commits. Close it, and these edits are not offered again."
    )
    return markdown.fit([opening], blocks, "item", limit)
