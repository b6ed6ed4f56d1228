"""GitHub-flavoured markdown, for a job summary or a comment.

Text from the repository only ever stands in a code span or a fence. There, no tag, link, `@name` or
`#number` comes alive, which backslashes cannot promise.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from gitmem.base.printable import count
from gitmem.check.findings import Finding, Report
from gitmem.reports.advice import fix_command
from gitmem.reports.grouping import by_commit
from gitmem.reports.published import coverage, excerpt, shared_groups, verdict

SUMMARY_LIMIT = 1_000_000  # bytes; GitHub drops a summary over 1 MiB whole
_WIDTH, _HUNK_LINES, _REPEATS = 400, 12, 5
_ROOM_FOR_COUNT = 100
_BACKTICKS = re.compile(r"`+")
# GitHub's parser does not match very long runs, so no delimiter could enclose one.
_LONG_RUN = re.compile(r"(`{20})`+")

#: The address of a file's line.
Link = Callable[[str, int], str]


def render(report: Report) -> str:
    return page(report, SUMMARY_LIMIT)


def page(report: Report, limit: int, link: Link | None = None) -> str:
    """The report in at most `limit` bytes."""
    groups = shared_groups(report)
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
    def place(finding: Finding) -> str:
        name = code(f"{finding.file}:{finding.line}")
        return f"[{name}]({link(finding.file, finding.line)})" if link else name

    finding, *repeats = group
    cause = f" (commit {finding.commit[:12]})" if finding.commit else ""
    title = f"**{finding.level.capitalize()}** ({finding.kind}) at {place(finding)}"
    parts = [f"{title}: {code(finding.message)}{cause}"]
    if finding.text:
        line = excerpt(finding.text, _WIDTH, finding.column)
        mended = finding.mended and excerpt(finding.mended, _WIDTH, finding.column)
        parts.append(_fence([f"- {line}", f"+ {mended}"] if mended else [f"  {line}"]))
    if finding.hunk:
        parts += ["The edit that raised the doubt:", diff(finding.hunk.split("\n"), _HUNK_LINES)]
    if repeats:
        more = f" and {count(len(repeats) - _REPEATS, 'other place')}" if len(repeats) > _REPEATS else ""
        parts.append(f"The same line is at {', '.join(map(place, repeats[:_REPEATS]))}{more}.")
    return "\n\n".join(parts)
