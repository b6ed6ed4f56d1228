"""Keeps one comment on a pull request up to date."""

from typing import Any

from gitmem.hosts.github.api import Api, RefusedError
from gitmem.hosts.github.summary import Summary

_MARKER = "<!-- gitmem:report -->\n"
_CLEAN = "<!-- gitmem:clean -->\n"  # on a comment that has never had a finding, and so nothing to resolve
_RESOLVED = "**Resolved.** What was reported here before is fixed.\n\n"
_LIMIT = 65_000  # GitHub takes 65,536 characters, our markers included


def publish(summary: Summary, number: int) -> None:
    job, clean = summary.job, not summary.report.findings
    api, issues = Api(job.api, job.token), f"/repos/{job.repository}/issues"
    ours = _find(api, f"{issues}/{number}/comments")
    if not ours and clean and not summary.edits and not (summary.review and summary.review.to_read):
        return
    had_findings = ours and not ours["body"].startswith(_MARKER + _CLEAN)
    state = "" if not clean else _RESOLVED if had_findings else _CLEAN
    body = _MARKER + state + summary.text(_LIMIT)
    if not ours:
        api.call("POST", f"{issues}/{number}/comments", {"body": body})
    elif ours["body"] != body:
        api.call("PATCH", f"{issues}/comments/{ours['id']}", {"body": body})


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
