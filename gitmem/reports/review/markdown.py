"""GitHub-flavoured markdown: the check's page, with the lines to review folded below it."""

from dataclasses import replace

from gitmem.base.printable import count
from gitmem.memory.names import is_local_form
from gitmem.reports import markdown
from gitmem.reports.markdown import Link, code
from gitmem.reports.review import wording
from gitmem.review.doubts import Doubt, Review
from gitmem.text.lines import Line

#: Bytes, which a comment or a summary sets aside for the fold.
FOLD_LIMIT = 20_000
_DIFF_LINES, _REPEATS = 8, 5
_CLOSING = "\n\n</details>"
_ADVICE = (
    "These are not proved false, and never fail a check. Correct any that is false. "
    "For one that is still true, run `gitmem verify FILE:LINE` and commit the record."
)


def render(review: Review) -> str:
    limit = markdown.SUMMARY_LIMIT // 2
    shared = [finding for finding in review.report.findings if not is_local_form(finding.file)]
    report = replace(review.report, findings=shared)
    return "\n\n".join(filter(None, [markdown.page(report, limit), fold(review, limit=limit)]))


def fold(review: Review, link: Link | None = None, limit: int = FOLD_LIMIT) -> str:
    """The lines to review, without personal ones. Empty if there are none."""
    blocks = [_doubt(doubt, link) for doubt in review.doubts if not doubt.line.personal]
    if not blocks:
        return wording.skipped(review)
    title = f"<details><summary>{count(len(blocks), 'line')} of memory worth reading</summary>"
    opening = list(filter(None, [title, _ADVICE, wording.skipped(review)]))
    return markdown.fit(opening, blocks, "line", limit - len(_CLOSING)) + _CLOSING


def _doubt(doubt: Doubt, link: Link | None) -> str:
    def place(line: Line) -> str:
        name = code(wording.place(line))
        return f"[{name}]({link(line.path, line.number)})" if link else name

    line, *repeats = (line for line in doubt.lines if not line.personal)
    parts = [f"**Review** {place(line)}: {code(doubt.why)}", markdown.diff([f"  {line.text}"], 1)]
    for excerpt in doubt.excerpts:
        if excerpt.diff:
            parts += [
                f"In {code(wording.source(excerpt))}:",
                markdown.diff(excerpt.diff.split("\n"), _DIFF_LINES),
            ]
    if doubt.commits:
        parts.append("\n".join(f"- {code(commit)}" for commit in wording.commit_lines(doubt)))
    if repeats:
        parts.append(f"The same line is at {', '.join(map(place, repeats[:_REPEATS]))}.")
    return "\n\n".join(parts)
