"""The findings as JSON, for programs."""

import json

from gitmem.base.printable import runner_safe_json
from gitmem.check.findings import Finding, Report

_FIELDS = ("file", "line", "token", "kind", "level", "message", "replacement", "commit", "rule")


def render(report: Report) -> str:
    findings = [as_fields(found) for found in report.findings]
    return runner_safe_json(json.dumps({"version": 1, "findings": findings}, indent=2))


def as_fields(found: Finding) -> dict[str, object]:
    evidence = [place._asdict() for place in found.evidence]
    return {**{name: getattr(found, name) for name in _FIELDS}, "evidence": evidence}
