"""One run of the Action: find the change, check it, and tell GitHub."""

import os
import secrets
import tempfile
from dataclasses import replace
from pathlib import Path

import gitmem
from gitmem.api import Memory, checking
from gitmem.base.errors import GitmemError
from gitmem.base.printable import printable
from gitmem.check.findings import Report
from gitmem.hosts.github import comment
from gitmem.hosts.github.edits import memory_edits
from gitmem.hosts.github.job import Job, append, runner
from gitmem.hosts.github.scope import Range, find_range
from gitmem.hosts.github.summary import Summary
from gitmem.repo import fetching
from gitmem.repo.repository import NotARepositoryError, Repo
from gitmem.repo.snapshots import Tree
from gitmem.reports import github, markdown, render
from gitmem.review.result import Review


def main() -> int:
    try:
        job = Job.from_environment()
        summary = _check(job)
        _publish(summary)
    except (GitmemError, OSError) as error:
        print(github.command("error", str(error), title="gitmem could not check memory"))
        if os.environ.get("GITHUB_STEP_SUMMARY"):
            append("GITHUB_STEP_SUMMARY", f"## gitmem could not check memory\n\n{markdown.code(str(error))}")
        return 2
    return int(summary.report.blocks(job.fail_on))


def _check(job: Job) -> Summary:
    repo = _open(job)
    try:
        span = find_range(job, repo)
        edits = memory_edits(Tree(repo, span.base), Tree(repo, span.head), _log) if span else []
        if not span:
            fetching.unshallow(repo)
        elif any(edit.may_add_lines for edit in edits):
            # Only the change's own commits can witness that a new line was once true.
            fetching.connect(repo, span.base, span.head, span.commits)
    except GitmemError as error:
        raise GitmemError(
            f"cannot get the commits to compare: {error}. Set `fetch-depth: 0` on actions/checkout, "
            "or set this Action's `base` to a commit to compare with, or its `token` to one that can fetch"
        ) from None
    memory = _memory(job)
    if span:
        report = memory.check(base=span.base, head=span.head)
        return Summary(job, report.details, span.head, edits, _review(memory, span, report))
    return Summary(job, memory.check().details, repo.commit("HEAD"))


def _memory(job: Job) -> Memory:
    return gitmem.open(job.folder, notify=_log, online=True)


def _review(memory: Memory, span: Range, report: checking.Report) -> Review | None:
    """The lines that are worth an interruption. Nothing about them may fail the job."""
    try:
        return memory.review(base=span.base, head=span.head, sure=True, checked=report).details
    except (GitmemError, OSError) as error:
        _log(f"the review was left out: {error}")
        return None


def _open(job: Job) -> Repo:
    try:
        repo = Repo.open(job.folder, online=True)
    except NotARepositoryError:
        raise GitmemError(
            f"{job.folder} is not a git checkout; run actions/checkout first, or set `working-directory`"
        ) from None
    if job.token:
        # For this process as a whole, since a partial clone fetches blobs in the middle of any command.
        os.environ.update(fetching.credentials(repo, job.server, job.token))
    return repo


def _publish(summary: Summary) -> None:
    job, report = summary.job, summary.report
    path = Path(tempfile.mkdtemp(prefix="gitmem-", dir=runner("RUNNER_TEMP")), "report.json")
    path.write_text(render(report, "json"), "utf-8")
    append(
        "GITHUB_OUTPUT", f"stale={report.count('stale')}\nsuspect={report.count('suspect')}\nreport={path}"
    )
    append("GITHUB_STEP_SUMMARY", summary.text(markdown.SUMMARY_LIMIT))
    print(github.render(report))
    if job.sarif_file:
        job.sarif_file.parent.mkdir(parents=True, exist_ok=True)
        job.sarif_file.write_text(render(_open_alerts(summary), "sarif"), "utf-8")
    if job.comment and (number := job.told("pull_request.number")):
        try:
            comment.publish(summary, number)
        except GitmemError as error:
            print(github.command("notice", f"{error}.", title="gitmem left no comment; see the job summary"))


def _open_alerts(summary: Summary) -> Report:
    """Code scanning closes each alert that a branch's next upload lacks, so that holds all that is still true."""
    job, report = summary.job, summary.report
    if job.told("pull_request") or job.event_name == "merge_group" or report.mode == "audit":
        return report
    try:
        fetching.unshallow(Repo.open(job.folder, online=True))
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
