"""Keeps one comment on a pull request up to date."""

import re
from contextlib import suppress
from typing import Any

from gitmem.base.errors import GitmemError
from gitmem.hosts.github.api import Api, RefusedError
from gitmem.hosts.github.job import Job
from gitmem.hosts.github.summary import BODY_LIMIT, Summary

_MARKER = "<!-- gitmem:report -->\n"
_CLEAN = "<!-- gitmem:clean -->\n"  # on a comment that has never had a finding, and so nothing to resolve
_RESOLVED = "**Resolved.** What was reported here before is fixed.\n\n"


def publish(summary: Summary, number: int) -> None:
    job, clean = summary.job, not summary.report.findings
    api, issues = job.api, f"/repos/{job.repository}/issues"
    ours = _find(api, f"{issues}/{number}/comments")
    if not ours and clean and not summary.edits and not (summary.review and summary.review.to_read):
        return
    had_findings = ours and not ours["body"].startswith(_MARKER + _CLEAN)
    state = "" if not clean else _RESOLVED if had_findings else _CLEAN
    body = _MARKER + state + summary.text(BODY_LIMIT) + f"\n\n<!-- gitmem:run {job.run} -->"
    if _is_superseded(job, number, ours["body"] if ours else ""):
        return
    if not ours:
        api.call("POST", f"{issues}/{number}/comments", {"body": body})
    elif ours["body"] != body:
        api.call("PATCH", f"{issues}/comments/{ours['id']}", {"body": body})


def _is_superseded(job: Job, number: int, comment: str) -> bool:
    """Whether a later run wrote the comment, or a later push has a run of its own."""
    if (written := re.search(r"<!-- gitmem:run (\d+) -->\s*\Z", comment)) and int(written[1]) > job.run:
        return True
    with suppress(GitmemError):  # Writing the comment then says why.
        tip = job.api.call("GET", f"/repos/{job.repository}/pulls/{number}")["head"]["sha"]
        return bool(tip != job.told("pull_request.head.sha"))
    return False


def _find(api: Api, path: str) -> Any:
    """Anyone can type the marker, so the author must be right too."""
    marked = [comment for comment in api.pages(path) if (comment.get("body") or "").startswith(_MARKER)]
    if not marked:
        return None
    try:
        field, ours = "login", api.call("GET", "/user")["login"]
    except RefusedError:
        # The job's token, like any app's, may not ask who it is.
        field, ours = "type", "Bot"
    return next((comment for comment in marked if (comment.get("user") or {}).get(field) == ours), None)
