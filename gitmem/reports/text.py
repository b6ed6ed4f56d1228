"""For people at a terminal: each line with its name underlined, then what to do."""

from dataclasses import replace

from gitmem.base.printable import count, printable, runner_safe
from gitmem.check.findings import Finding, Report
from gitmem.reports.advice import add_command, fix_command, stays_staged
from gitmem.reports.grouping import by_commit, grouped

_WIDTH = 100


def render(report: Report) -> str:
    """Empty for a change that breaks nothing."""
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
                *(line for group in job for line in _finding(group, dated=False)),
                "",
            ]
    else:
        parts += [line for group in groups for line in _finding(group, dated=True)]
    parts += _advice(left)
    if report.mended:
        add = add_command(report)
        parts.append(
            f"Fixed {count(len(report.mended), 'name')}." + (f" Review, then `{add}`." if add else "")
        )
    if report.mode == "audit":
        parts.append(_coverage(report))
    # A file's name may hold a line break, and so could start a line that a CI runner obeys.
    return runner_safe(printable("\n".join(part.replace("\n", "\\n") for part in parts)))


def _finding(group: list[Finding], *, dated: bool) -> list[str]:
    found = group[0]
    label = f"{found.level}{'' if found.level == 'error' else ' ' + found.kind}"
    since = f" (commit {found.commit[:10]})" if found.commit and dated else ""
    lines = [f"{found.file}:{found.line}: {label}: {found.message}{since}"]
    if found.text and found.token:
        start = max(min(found.column - _WIDTH // 3, len(found.text) - _WIDTH), 0)
        before = printable(("…" if start else "") + found.text[start : found.column].replace("\t", " "))
        rest = found.text[found.column : max(start + _WIDTH, found.column + len(found.token))]
        more = "…" if found.column + len(rest) < len(found.text) else ""
        lines.append(f"{found.line:5} │ {before}{rest}{more}")
        indent = _width(runner_safe(f"│{before}")) - 1
        lines.append(f"      │ {' ' * indent}{'^' * _width(printable(found.token))}")
    lines += [f"      │ {line}" for line in found.hunk.split("\n") if line]
    if group[1:]:
        lines.append(f"      also in {', '.join(f'{other.file}:{other.line}' for other in group[1:])}")
    return lines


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
