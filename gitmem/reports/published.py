"""What the reports that a whole team reads have in common."""

from dataclasses import replace

from gitmem.base.printable import count, printable
from gitmem.check.findings import Finding, Report
from gitmem.memory.names import is_local_form
from gitmem.reports.grouping import grouped

UNTRACKED = "the details are in a file that git does not track, so only the text report has them"
_WORST_FIRST = ("error", "stale", "suspect", "review")


def shared(report: Report) -> list[Finding]:
    """The findings, worst first, as every limit cuts from the end. Personal memory stays with its owner."""
    findings = [
        replace(found, message=UNTRACKED, token=None, replacement=None, text="", evidence=())
        if found.quotes_untracked
        else found
        for found in report.findings
        if not found.personal and not is_local_form(found.file)
    ]
    return sorted(findings, key=lambda finding: _WORST_FIRST.index(finding.level))


def shared_groups(report: Report) -> list[list[Finding]]:
    return sorted(grouped(shared(report)), key=lambda group: _WORST_FIRST.index(group[0].level))


def verdict(report: Report) -> str:
    """One phrase, which holds no text from the repository."""
    levels = [group[0].level for group in shared_groups(report)]
    nouns = {"error": "error", "stale": "stale claim", "suspect": "suspect"}
    tally = ", ".join(count(levels.count(level), nouns[level]) for level in nouns if level in levels)
    if report.mode == "audit":
        return f"memory has {tally}" if tally else "no stale memory found"
    return f"this change leaves {tally} in memory" if tally else "this change made no memory false"


def coverage(report: Report) -> str:
    """How much an audit looked at, since a clean result is no proof of the rest."""
    if report.mode != "audit":
        return ""
    unfinished = " Older history was not read." if report.cut_short or report.shallow else ""
    return f"Checked {count(report.checked, 'claim')} in {count(report.files, 'file')}.{unfinished}"


def excerpt(text: str, width: int, column: int = 0) -> str:
    """One printable line: at most `width` characters of the text, from around `column`."""
    start = max(0, min(column - width // 2, len(text) - width))
    kept = printable(text[start : start + width]).replace("\n", "\\n")
    return f"{'…' if start else ''}{kept}{'…' if start + width < len(text) else ''}"
