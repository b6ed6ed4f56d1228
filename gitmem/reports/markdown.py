"""GitHub-flavoured markdown, for a job summary or a comment.

Text from the repository only ever stands in a code span or a fence. There, no tag, link, `@name` or
`#number` comes alive, which backslashes cannot promise.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from gitmem.base.printable import count, printable
from gitmem.check.findings import Finding, Report
from gitmem.memory.secrets import fit_for_diff
from gitmem.reports.advice import commit_lines, fix_command, place, skipped_notice
from gitmem.reports.grouping import by_commit
from gitmem.reports.published import coverage, excerpt, shared_groups, verdict

if TYPE_CHECKING:
    from gitmem.review.result import Review

SUMMARY_LIMIT = 1_000_000  # bytes; GitHub drops a summary over 1 MiB whole
FOLD_LIMIT = 20_000  # bytes, which a comment or a summary sets aside for the lines to review
_FOLD_END = "\n\n</details>"
_WIDTH, _HUNK_LINES, _REPEATS = 400, 12, 5
_ROOM_FOR_COUNT = 100
_BACKTICKS = re.compile(r"`+")
# GitHub's parser does not match very long runs, so no delimiter could enclose one.
_LONG_RUN = re.compile(r"(`{20})`+")

#: The address of a file's line.
Link = Callable[[str, int], str]


def render(report: Report) -> str:
    return page(report, SUMMARY_LIMIT)


def render_review(review: "Review") -> str:
    return "\n\n".join(
        filter(None, [page(review, SUMMARY_LIMIT // 2), fold(review, limit=SUMMARY_LIMIT // 2)])
    )


def fold(review: "Review", link: Link | None = None, limit: int = FOLD_LIMIT) -> str:
    """The lines to review, folded. Empty if there are none."""
    blocks = [_finding(group, link) for group in shared_groups(review) if group[0].level == "review"]
    if not blocks:
        return skipped_notice(review.skipped)
    opening = [
        f"<details><summary>{count(len(blocks), 'line')} of memory worth reading</summary>",
        "These are not proved false, and never fail a check. Correct any that is false. "
        "For one that is still true, run `gitmem verify FILE:LINE` and commit the record.",
        *filter(None, [skipped_notice(review.skipped)]),
    ]
    return fit(opening, blocks, "line", limit - len(_FOLD_END)) + _FOLD_END


def page(report: Report, limit: int, link: Link | None = None) -> str:
    """The report in at most `limit` bytes."""
    groups = [group for group in shared_groups(report) if group[0].level != "review"]
    opening = [f"## gitmem: {verdict(report)}", coverage(report), *_advice(report, groups)]
    blocks = []
    for first, job in (
        by_commit(groups) if report.mode == "audit" else [(each[0], groups) for each in groups[:1]]
    ):
        title = "### The lines"
        if report.mode == "audit" and first.commit:
            title = (
                f"### Commit {first.commit[:12]} {code(first.commit_subject) if first.commit_subject else ''}"
            )
        found = [_finding(group, link) for group in job]
        blocks += [f"{title.rstrip()}\n\n{found[0]}", *found[1:]]
    return fit(list(filter(None, opening)), blocks, "finding", limit)


def fit(opening: Sequence[str], blocks: Sequence[str], noun: str, limit: int) -> str:
    """The opening, then as many whole blocks as fit in `limit` bytes, then a count of the rest."""
    kept = list(opening)
    room = limit - _ROOM_FOR_COUNT - len("\n\n".join(opening).encode())
    for index, block in enumerate(blocks):
        room -= len(block.encode()) + 2
        if room < 0:
            kept.append(f"**{count(len(blocks) - index, noun)} left out**, past GitHub's size limit.")
            break
        kept.append(block)
    return "\n\n".join(kept)


def code(text: str) -> str:
    text = _LONG_RUN.sub(r"\1…", excerpt(text, _WIDTH))
    delimiter = _delimiter(text, 1)
    return f"{delimiter} {text} {delimiter}" if "`" in text else f"`{text}`"


def diff(lines: Sequence[str], most: int) -> str:
    """The first `most` lines of a diff, with a count of the rest."""
    shown = _fence(excerpt(line, _WIDTH) for line in lines[:most])
    return shown if len(lines) <= most else f"{shown}\n\n{count(len(lines) - most, 'more line')} left out."


def patch(text: str) -> str:
    """A whole patch, for `git apply`."""
    return _fence(map(fit_for_diff, printable(text).removesuffix("\n").split("\n")))


def _fence(lines: Iterable[str]) -> str:
    text = _LONG_RUN.sub(r"\1…", "\n".join(lines))
    delimiter = _delimiter(text, 3)
    return f"{delimiter}diff\n{text}\n{delimiter}"


def _delimiter(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


def _advice(report: Report, groups: Sequence[Sequence[Finding]]) -> list[str]:
    claims = [group[0] for group in groups if group[0].level != "error"]
    if report.mended:
        return [f"Fixed {count(len(report.mended), 'finding')} in the work tree; nothing is staged."]
    if not claims:
        return []
    keep = "To keep a line as it is, add `<!-- gitmem:ignore -->` to it."
    mendable = sum(finding.fixable for finding in claims)
    if not mendable:
        return [f"Agents read these lines as fact, so fix or remove each that is false. {keep}"]
    where = " on the branch, once it is up to date with its base" if report.mode == "range" else ""
    rest = "" if mendable == len(claims) else "Fix or remove the other lines by hand. "
    return [
        f"Agents read these lines as fact. To apply {count(mendable, 'fix', 'fixes')} below, run{where}:",
        f"```sh\n{fix_command(report)}\n```",
        rest + keep,
    ]


def _finding(group: Sequence[Finding], link: Link | None) -> str:
    def linked(finding: Finding) -> str:
        name = code(place(finding))
        return f"[{name}]({link(finding.file, finding.line)})" if link else name

    finding, *repeats = group
    cause = f" (commit {finding.commit[:12]})" if finding.commit and not finding.commits else ""
    title = f"**{finding.level.capitalize()}** {finding.kind and f'({finding.kind}) at '}{linked(finding)}"
    parts = [f"{title}: {code(finding.message)}{cause}"]
    if finding.text:
        line = excerpt(finding.text, _WIDTH, finding.column)
        mended = finding.mended and excerpt(finding.mended, _WIDTH, finding.column)
        parts.append(_fence([f"- {line}", f"+ {mended}"] if mended else [f"  {line}"]))
    for each in (each for each in finding.evidence if each.diff):
        parts += [f"In {code(place(each))}:", diff(each.diff.split("\n"), _HUNK_LINES)]
    if finding.commits:
        parts.append("\n".join(f"- {code(commit)}" for commit in commit_lines(finding)))
    if repeats:
        more = f" and {count(len(repeats) - _REPEATS, 'other place')}" if len(repeats) > _REPEATS else ""
        parts.append(f"The same line is at {', '.join(map(linked, repeats[:_REPEATS]))}{more}.")
    return "\n\n".join(parts)
