"""The check's JSON, followed by a row for each file that has a line to review."""

import json
from collections.abc import Iterator
from typing import Any

from gitmem import reports
from gitmem.base.printable import runner_safe_json
from gitmem.memory.untrusted import one_line
from gitmem.reports.review.wording import SUBJECT_LIMIT
from gitmem.review.doubts import Doubt, Review


def render(review: Review) -> str:
    return runner_safe_json(json.dumps(as_dict(review), indent=2))


def as_dict(review: Review) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(reports.render(review.report, "json"))
    result["findings"] += [row for doubt in review.doubts for row in rows(doubt)]
    return {**result, "skipped": review.skipped}


def rows(doubt: Doubt) -> Iterator[dict[str, Any]]:
    for line in doubt.lines:
        yield {
            "file": line.path,
            "line": line.number,
            "token": None,
            "kind": None,
            "level": "review",
            "message": doubt.why,
            "replacement": None,
            "commit": doubt.commits[0].id if doubt.commits else None,
            "rule": "review",
            "evidence": [
                {"file": each.file, "line": each.line, "diff": each.diff} for each in doubt.excerpts
            ],
            "text": line.text,
            "score": round(doubt.score, 3),
            "sure": doubt.sure,
            "commits": [
                {"commit": commit.id, "day": commit.day, "subject": one_line(commit.subject, SUBJECT_LIMIT)}
                for commit in doubt.commits
            ],
        }
