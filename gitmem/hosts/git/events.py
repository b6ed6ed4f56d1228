"""What gitmem does inside a git hook, plain or under pre-commit."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gitmem.base.printable import count, printable, runner_safe
from gitmem.hosts.git import pre_commit
from gitmem.hosts.protocol import Reply
from gitmem.memory.config import Notify
from gitmem.memory.workspace import Workspace

if TYPE_CHECKING:
    from gitmem.check.findings import Report

CHECK_ID, FIX_ID, REVIEW_ID = "gitmem-check", "gitmem-fix", "gitmem-review"


def skipped(hook_id: str) -> bool:
    return hook_id in (name.strip() for name in os.environ.get("SKIP", "").split(","))


def check_commit(workspace: Workspace) -> Reply:
    return _verdict(pre_commit.report_for_commit(workspace), CHECK_ID)


def check(workspace: Workspace) -> Reply:
    return _verdict(pre_commit.report_for_run(workspace), CHECK_ID)


def audit(workspace: Workspace) -> Reply:
    from gitmem.reports import render
    from gitmem.review import checking

    report = checking.audit(workspace)
    return Reply(render(report, "text"), int(report.blocks()))


def fix(workspace: Workspace) -> Reply:
    report = pre_commit.report_for_run(workspace)
    if not report:
        return Reply()
    from dataclasses import replace

    from gitmem.check import fixes

    mended = fixes.fix(workspace, report.findings)
    rest = _verdict(
        replace(report, findings=[each for each in report.findings if each not in mended]), FIX_ID
    )
    if not mended:
        return rest
    lines = [f"{each.file}:{each.line}: {each.token} is now {each.replacement}" for each in mended]
    lines.append(f"Fixed {count(len(mended), 'name')}. Read the change, `git add` it, and commit again.")
    return Reply("\n".join(filter(None, [*(runner_safe(printable(line)) for line in lines), rest.text])), 1)


def remind_after(event: str, args: Sequence[str], notify: Notify) -> Reply:
    """Git takes post-checkout's exit code for its own, so a failure here is only recorded."""
    from gitmem.recall.failures import clear_failure, record_failure

    # The third argument is 0 when files were checked out and HEAD stayed. An amend is no jump either.
    if (event == "post-checkout" and list(args[2:]) == ["0"]) or list(args[:1]) == ["amend"]:
        return Reply()
    try:
        lines = _reminder(event, args, notify)
    except Exception as error:
        notify(f"no reminder: {record_failure(os.curdir, f'git {event}', error).cause}")
        return Reply()
    clear_failure(os.curdir, f"git {event}")
    return Reply("\n".join(f"gitmem: {line}" for line in lines))


def _reminder(event: str, args: Sequence[str], notify: Notify) -> list[str]:
    from gitmem.recall.remind.reminding import WANDERING, remind
    from gitmem.recall.sessions import Session
    from gitmem.repo.stamps import operation

    workspace = Workspace(Path.cwd(), notify)
    repo = workspace.repo
    if event == "post-checkout" and operation(str(repo.git_dir)) in WANDERING:
        return []
    came_from = repo.find_commit(args[0] if event == "post-checkout" and args else "ORIG_HEAD")
    return remind(workspace, Session.of_git_hooks(repo.root), came_from=came_from, finishing=True)


def _verdict(report: "Report | None", hook_id: str) -> Reply:
    if not report or not report.findings:
        return Reply()
    from gitmem.reports import render

    text = render(report, "text").rstrip("\n")
    if not report.blocks():
        return Reply(text)
    if command := _blocked_command(report):
        text += f"\nTo skip this one hook, and no other: SKIP={hook_id} {command} ..."
    return Reply(text, 1)


def _blocked_command(report: "Report") -> str | None:
    if "PRE_COMMIT_REMOTE_NAME" in os.environ:
        return "git push"
    return "git commit" if report.mode == "staged" else None
