"""The findings as JSON, for programs."""

import json
from typing import TYPE_CHECKING, Any

from gitmem.base.printable import runner_safe_json
from gitmem.check.findings import Finding, Report

if TYPE_CHECKING:
    from gitmem.review.result import Review

_FIELDS = ("file", "line", "token", "kind", "level", "message", "replacement", "commit", "rule")


def render(report: Report, **more: object) -> str:
    findings = [as_fields(found) for found in report.findings]
    return runner_safe_json(json.dumps({"version": 1, "findings": findings, **more}, indent=2))


def render_review(review: "Review") -> str:
    return render(review.as_on_disk(), skipped=review.skipped)


def as_fields(found: Finding) -> dict[str, Any]:
    fields = {name: getattr(found, name) for name in _FIELDS}
    score = {} if found.score is None else {"score": round(found.score, 3)}
    if found.level != "review":
        return {
            **fields,
            "evidence": [{"file": each.file, "line": each.line} for each in found.evidence],
            **score,
        }
    evidence, commits = ([each._asdict() for each in some] for some in (found.evidence, found.commits))
    own = {"text": found.text, "score": None, **score, "sure": found.sure, "commits": commits}
    return {**fields, "kind": None, "evidence": evidence, **own}
