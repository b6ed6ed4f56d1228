"""Workflow commands, which GitHub shows as annotations."""

from collections.abc import Sequence

from gitmem.base.printable import count, printable
from gitmem.check.findings import Finding, Report
from gitmem.reports.published import coverage, excerpt, shared_groups, verdict

# The runner keeps this many annotations of each severity from a step, and this much of a message.
_KEPT, _MESSAGE_LIMIT = 10, 4096
_WIDTH = 500
_SEVERITIES = {"error": ("error", "stale"), "warning": ("suspect",)}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    groups, lines = shared_groups(report), []
    for severity, levels in _SEVERITIES.items():
        alike = [group for group in groups if group[0].level in levels]
        lines += [_annotation(severity, group) for group in alike[:_KEPT]]
    left_out = len(groups) - len(lines)
    cut = f"{count(left_out, 'finding')} left out, past GitHub's limit on annotations." if left_out else ""
    return "\n".join([*lines, " ".join(filter(None, [f"gitmem: {verdict(report)}.", cut, coverage(report)]))])


def command(name: str, message: str, **properties: object) -> str:
    """One workflow command, on one line, whatever the message and the properties hold."""
    pairs = ",".join(
        f"{key}={printable(str(value)).translate(_IN_PROPERTY)}" for key, value in properties.items()
    )
    return f"::{name}{pairs and ' '}{pairs}::{printable(message)[:_MESSAGE_LIMIT].translate(_IN_MESSAGE)}"


def _annotation(severity: str, group: Sequence[Finding]) -> str:
    finding, *repeats = group
    # The log shows the message alone, so it names the place too.
    lines = [f"{excerpt(finding.file, _WIDTH)}:{finding.line}: {excerpt(finding.message, _WIDTH)}"]
    if finding.text:
        lines.append(f"Now: {excerpt(finding.text, _WIDTH, finding.column)}")
    if finding.mended:
        lines.append(f"Fix: {excerpt(finding.mended, _WIDTH, finding.column)}")
    if repeats:
        lines.append("Also: " + excerpt(", ".join(f"{other.file}:{other.line}" for other in repeats), _WIDTH))
    title = f"gitmem {finding.level} ({finding.kind})"
    return command(severity, "\n".join(lines), file=finding.file, line=finding.line, title=title)
