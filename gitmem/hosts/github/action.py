"""One run of the Action: find the change, check it, and tell GitHub."""

import os
import secrets
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import gitmem
from gitmem.api import Memory
from gitmem.base.errors import GitmemError
from gitmem.base.printable import printable
from gitmem.check.findings import Report
from gitmem.hosts.github import comment, repair
from gitmem.hosts.github.edits import memory_edits
from gitmem.hosts.github.job import Job, append, runner
from gitmem.hosts.github.scope import find_range
from gitmem.hosts.github.summary import Summary
from gitmem.repo import remote
from gitmem.repo.repository import NotARepositoryError, Repo
from gitmem.repo.snapshots import Tree
from gitmem.repo.stamps import worktree_of
from gitmem.reports import github, markdown, render, render_review
from gitmem.review.result import Review

_ROOM_FOR_PATCH = 400_000


def main() -> int:
    try:
        job = Job.from_environment()
        repo = _open(job)
        folder = Path(tempfile.mkdtemp(prefix="gitmem-", dir=runner("RUNNER_TEMP")))
        summary = _check(job, repo)
        _publish(summary, repo, folder / "report.json")
        blocks = summary.report.blocks(job.fail_on) and not _is_excused(summary, repo)
        left = _repair(job, repo) if repair.is_due(job, repo) else None
        review = left or summary.review or _review(job)
        (order := folder / "work-order.md").write_text(
            render_review(review, "prompt") if review else "", "utf-8"
        )
        append("GITHUB_OUTPUT", f"work-order={order}")
    except (GitmemError, OSError) as error:
        print(github.command("error", str(error), title="gitmem could not check memory"))
        if os.environ.get("GITHUB_STEP_SUMMARY"):
            append("GITHUB_STEP_SUMMARY", f"## gitmem could not check memory\n\n{markdown.code(str(error))}")
        return 2
    return int(blocks)


def _check(job: Job, repo: Repo) -> Summary:
    try:
        span = find_range(job, repo)
        edits = memory_edits(Tree(repo, span.base), Tree(repo, span.head), _log) if span else []
        if not span:
            remote.unshallow(repo)
        elif any(edit.may_add_lines for edit in edits):
            # Only the change's own commits can witness that a new line was once true.
            remote.connect(repo, span.base, span.head, span.commits)
    except GitmemError as error:
        raise GitmemError(
            f"cannot get the commits to compare: {error}. Set `fetch-depth: 0` on actions/checkout, "
            "or set this Action's `base` to a commit to compare with, or its `token` to one that can fetch"
        ) from None
    memory = _memory(job)
    if span:
        report = memory.check(base=span.base, head=span.head)
        review = _review(job, base=span.base, head=span.head, sure=True, checked=report)
        return Summary(job, report.details, span.head, edits, review)
    return Summary(job, memory.check().details, repo.commit("HEAD"))


def _memory(job: Job) -> Memory:
    return gitmem.open(job.folder, notify=_log, online=True)


def _review(job: Job, **options: Any) -> Review | None:
    """Nothing about the review may fail the job."""
    try:
        return _memory(job).review(**options).details
    except (GitmemError, OSError) as error:
        _log(f"the review was left out: {error}")
        return None


def _open(job: Job) -> Repo:
    # In a container job, the workspace belongs to another user.
    root, workspace = worktree_of(os.path.realpath(job.folder)), os.environ.get("GITHUB_WORKSPACE")
    if root and workspace and Path(root).is_relative_to(os.path.realpath(workspace)):
        remote.trust(root)
    try:
        repo = Repo.open(job.folder, online=True)
    except NotARepositoryError:
        raise GitmemError(
            f"{job.folder} is not a git checkout; run actions/checkout first, or set `working-directory`"
        ) from None
    if job.api.token:
        # For this process as a whole, since a partial clone fetches blobs in the middle of any command.
        os.environ.update(remote.credentials(repo, job.server, job.api.token))
    return repo


def _publish(summary: Summary, repo: Repo, path: Path) -> None:
    job, report = summary.job, summary.report
    path.write_text(render(report, "json"), "utf-8")
    append(
        "GITHUB_OUTPUT", f"stale={report.count('stale')}\nsuspect={report.count('suspect')}\nreport={path}"
    )
    append("GITHUB_STEP_SUMMARY", summary.text(markdown.SUMMARY_LIMIT - _ROOM_FOR_PATCH * job.repair))
    print(github.render(report))
    if job.sarif_file:
        job.sarif_file.parent.mkdir(parents=True, exist_ok=True)
        job.sarif_file.write_text(render(_open_alerts(summary, repo), "sarif"), "utf-8")
    if job.comment and (number := job.told("pull_request.number")):
        try:
            comment.publish(summary, number)
        except GitmemError as error:
            print(github.command("notice", f"{error}.", title="gitmem left no comment; see the job summary"))


def _is_excused(summary: Summary, repo: Repo) -> bool:
    try:
        if repair.follows_merge(summary.job, repo, summary.report):
            append("GITHUB_STEP_SUMMARY", "\n**This bot's change passes:** the repair follows its merge.")
            return True
    except GitmemError as error:
        _log(f"cannot tell whether a bot made this change: {error}")
    return False


def _repair(job: Job, repo: Repo) -> Review | None:
    """Returns what is left for a reader. A repair that GitHub refuses does not fail the job."""
    work = repair.Repair(job, repo, _log)
    try:
        work.run()
    except GitmemError as error:
        print(github.command("warning", f"{error}.", title="gitmem could not repair memory"))
        opening = ["", f"## gitmem could not repair memory\n\n{markdown.code(str(error))}"]
        patches = [markdown.patch(work.patch)] if work.patch else []
        append("GITHUB_STEP_SUMMARY", markdown.fit(opening, patches, "patch", _ROOM_FOR_PATCH))
    append("GITHUB_OUTPUT", f"pull-request={work.pull['number'] if work.pull else ''}")
    return work.to_read


def _open_alerts(summary: Summary, repo: Repo) -> Report:
    """Code scanning closes each alert that a branch's next upload lacks, so that holds all that is still true."""
    job, report = summary.job, summary.report
    if job.told("pull_request") or job.event_name == "merge_group" or report.mode == "audit":
        return report
    try:
        remote.unshallow(repo)
    except GitmemError as error:
        raise GitmemError(
            f"cannot get the history that the SARIF report needs: {error}. Set `fetch-depth: 0` on actions/checkout"
        ) from None
    whole = _memory(job).check().details
    # Some suspects come only from a change.
    known = {(found.file, found.line, found.token) for found in whole.findings}
    more = [found for found in report.findings if (found.file, found.line, found.token) not in known]
    return replace(whole, findings=[*whole.findings, *more])


def _log(notice: str) -> None:
    """The runner obeys `##[` anywhere in a line, unless told to stop until a word that none can guess."""
    word = secrets.token_hex(16)
    print(f"::stop-commands::{word}\ngitmem: {printable(notice)}\n::{word}::")
