"""The findings as JSON, for programs."""

import json

from gitmem.check.findings import Report

_FIELDS = ("file", "line", "token", "kind", "level", "message", "replacement", "commit")


def render(report: Report) -> str:
    findings = [{name: getattr(found, name) for name in _FIELDS} for found in report.findings]
    return json.dumps({"version": 1, "findings": findings}, indent=2)
