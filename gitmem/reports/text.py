"""For people at a terminal: each line with its name underlined, then what to do."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gitmem.base.printable import count, printable, runner_safe
from gitmem.check.findings import Finding, Report
from gitmem.reports.advice import (
    add_command,
    commit_lines,
    fix_command,
    place,
    skipped_notice,
    stays_staged,
    verify_command,
)
from gitmem.reports.grouping import by_commit, grouped

if TYPE_CHECKING:
    from gitmem.review.result import Review

_WIDTH, _WIDTH_TO_READ = 100, 400
_NEXT = "To go through memory yourself: `gitmem review -i`. To hand it to an agent: `gitmem review --all --format prompt`."


def render(report: Report) -> str:
    """Empty for a change that breaks nothing."""
    return _joined([*_checked(report), *[_NEXT] * (report.mode == "audit" and report.files > 0)])


def render_review(review: "Review") -> str:
    review = review.as_on_disk()
    groups = grouped(review.to_read)
    checked = replace(review, findings=[found for found in review.findings if found.level != "review"])
    blocks = [_checked(checked), *map(finding_lines, groups), _review_advice(review, groups)]
    return "\n\n".join(filter(None, map(_joined, blocks)))


def _joined(lines: Iterable[str]) -> str:
    # A file's name may hold a line break, and so could start a line that a CI runner obeys.
    return runner_safe(printable("\n".join(line.replace("\n", "\\n") for line in lines)))


def _checked(report: Report) -> list[str]:
    parts = [
        f"{found.file}:{found.line}: fixed: {found.token} is now {found.replacement}"
        for found in report.mended
    ]
    mended = set(report.mended)
    left = replace(report, findings=[found for found in report.findings if found not in mended])
    groups = grouped(left.findings)
    if report.mode == "audit" and any(found.commit for found in left.findings):
        for first, job in by_commit(groups):
            title = (
                f"Commit {first.commit[:10]} {first.commit_subject[:_WIDTH]}"
                if first.commit
                else "From no commit"
            )
            parts += [
                f"── {title.rstrip()}",
                *(line for group in job for line in finding_lines(group, dated=False)),
                "",
            ]
    else:
        parts += [line for group in groups for line in finding_lines(group)]
    parts += _advice(left)
    if report.mended:
        add = add_command(report)
        parts.append(
            f"Fixed {count(len(report.mended), 'name')}." + (f" Review, then `{add}`." if add else "")
        )
    if report.mode == "audit":
        parts.append(_coverage(report))
    return parts


def finding_lines(group: Sequence[Finding], *, dated: bool = True) -> list[str]:
    found = group[0]
    label = f"{found.level}{'' if found.level in ('error', 'review') else ' ' + found.kind}"
    since = f" (commit {found.commit[:10]})" if found.commit and dated and not found.commits else ""
    lines = [f"{found.file}:{found.line}: {label}: {found.message}{since}"]
    if found.text and found.token:
        start = max(min(found.column - _WIDTH // 3, len(found.text) - _WIDTH), 0)
        before = printable(("…" if start else "") + found.text[start : found.column].replace("\t", " "))
        rest = found.text[found.column : max(start + _WIDTH, found.column + len(found.token))]
        more = "…" if found.column + len(rest) < len(found.text) else ""
        lines.append(f"{found.line:5} │ {before}{rest}{more}")
        indent = _width(runner_safe(f"│{before}")) - 1
        lines.append(f"      │ {' ' * indent}{'^' * _width(printable(found.token))}")
    elif found.level == "review":
        text = found.text.expandtabs(4).rstrip()
        lines.append(f"{found.line:5} │ {text[:_WIDTH_TO_READ]}{'…' * (len(text) > _WIDTH_TO_READ)}")
    if group[1:]:
        lines.append(f"      also in {', '.join(map(place, group[1:]))}")
    for each in (each for each in found.evidence if each.diff):
        lines += [f"      {place(each)}", *(f"      │ {row}" for row in each.diff.split("\n"))]
    return [*lines, *(f"      {commit}" for commit in commit_lines(found))]


def _review_advice(review: "Review", groups: Sequence[Sequence[Finding]]) -> Iterator[str]:
    yield from filter(None, [skipped_notice(review.skipped)])
    if groups:
        yield f"{count(len(groups), 'line')} to read. None is proved false; correct any that is."
        yield f"For one that is still true, say so, as in `{verify_command(review, groups[0][:1])}`."
    elif review.memory:
        yield "No other line to review." if review.findings else "No line to review."
    elif review.mode != "audit":  # The audit has said so itself.
        yield "There is no memory here to review. `gitmem init` starts some."
    if review.mode == "audit" and review.findings:
        yield _NEXT


def _width(text: str) -> int:
    from unicodedata import combining, east_asian_width

    return sum(0 if combining(char) else 2 if east_asian_width(char) in "WF" else 1 for char in text)


def _advice(report: Report) -> list[str]:
    def lines(level: str) -> int:
        return len({(found.file, found.line) for found in report.findings if found.level == level})

    advice = []
    if stale := lines("stale"):
        fixable = [found.fixable for found in report.findings if found.level == "stale"]
        them = "it" if stale == 1 else "them"
        if not any(fixable):
            how = f"Edit {them} to say what is true now"
        elif all(fixable):
            how = f"Fix {them} with `{fix_command(report)}`"
        else:
            how = f"Fix some with `{fix_command(report)}` and the rest by hand"
        if report.mode == "staged":
            how += ", then stage the edit" if stays_staged(report) else ", then commit that edit too"
        advice.append(f"{count(stale, 'stale line')}. {how}.")
        advice.append("To keep a line as it is, end it with <!-- gitmem:ignore -->")
    if errors := report.count("error"):
        advice.append(f"{count(errors, 'error')} in memory, to fix by hand.")
    if suspects := lines("suspect"):
        advice.append(f"{count(suspects, 'suspect line')}: not proved false, but worth a look.")
        if any(found.fixable for found in report.findings if found.level == "suspect"):
            advice.append(f"`{fix_command(report)}` writes the new names that are certain.")
    return advice


def _coverage(report: Report) -> str:
    if not report.files:
        return "There is no memory here to check. `gitmem init` starts some."
    text = f"Checked {count(report.checked, 'claim')} in {count(report.files, 'file')}"
    text += "." if report.findings else ": none is stale. What git cannot witness was not checked."
    if report.shallow:
        text += (
            " History is shallow, so older breaks are out of reach: `git fetch --unshallow` gets the rest."
        )
    return text
