"""The pre-push hook: the findings and the sure lines to review in what is being pushed. It never blocks."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gitmem.check.findings import Finding
from gitmem.hosts.git import pre_commit
from gitmem.hosts.git.hooks import Hooks
from gitmem.hosts.protocol import Reply
from gitmem.memory.config import Notify
from gitmem.memory.workspace import Workspace
from gitmem.recall.failures import clear_failure, record_failure
from gitmem.recall.sessions import Session
from gitmem.repo.trunk import push_base

_SECONDS = 1.8  # With Python's start, two.
_HOOK = "git pre-push"
_OPENING = "gitmem: this push may leave memory out of date. gitmem does not stop it."


def review_push(notify: Notify, *, from_stdin: bool) -> Reply:
    """Git names the refs on stdin. pre-commit and prek name one, in variables."""
    texts: list[str] = []

    def work() -> None:
        try:
            for text in _reviews(Workspace(Path.cwd(), notify), from_stdin):
                texts.append(text)
        except Exception as error:
            notify(f"no review: {record_failure(os.curdir, _HOOK, error).cause}")
        else:
            clear_failure(os.curdir, _HOOK)

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(_SECONDS)
    if worker.is_alive():
        notify("this push is too large to review in two seconds; `gitmem review --base REF` has no limit")
    return Reply("\n".join([_OPENING, *texts]) if texts else "")


def _reviews(workspace: Workspace, from_stdin: bool) -> Iterator[str]:
    """The check comes first, so that its findings are shown even if the time then runs out."""
    from gitmem.reports import render, render_review
    from gitmem.review.checking import check_range
    from gitmem.review.reviewing import ReviewRequest, review_range

    repo, session = workspace.repo, Session.of_git_hooks(workspace.repo.root)

    def untold(findings: Sequence[Finding]) -> list[Finding]:
        return [f for f in findings if session.first_time(repr((f.file, f.text, f.token, f.message)), "push")]

    rows = [line.split()[-3:] for line in sys.stdin] if from_stdin else [pre_commit.pushed_ref(repo)]
    for new, ref, old in rows:
        tip = repo.find_commit(new) if ref.startswith("refs/heads/") else None  # A deletion has none.
        base = tip and push_base(repo, workspace.config.trunk, ref, old, tip)
        if not tip or not base or base == tip:
            continue
        report = check_range(workspace, base, tip)
        # Where the framework runs the check at a push, that prints the findings.
        if (findings := untold(report.findings)) and not Hooks(repo).framework_checks("pre-push"):
            yield render(replace(report, findings=findings), "text")
        review = review_range(workspace, base, tip, ReviewRequest(sure=True, report=report))
        if findings := untold(review.to_read):
            yield render_review(replace(review, findings=findings), "text")
