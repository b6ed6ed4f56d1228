"""Git as a host: what gitmem does inside a hook, plain or under pre-commit."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gitmem.base.errors import GitmemError
from gitmem.base.printable import count, printable, runner_safe
from gitmem.hosts.git import hook_scripts, pre_commit
from gitmem.hosts.git.hooks import CHECK_EVENTS, EVENTS, REMIND_EVENTS, Hooks
from gitmem.hosts.protocol import Hook, Host, InstallOptions, Reply, Target
from gitmem.memory.config import Notify
from gitmem.memory.workspace import Workspace

if TYPE_CHECKING:
    from gitmem.check.findings import Report

CHECK_ID, FIX_ID, REVIEW_ID = "gitmem-check", "gitmem-fix", "gitmem-review"


class GitHost:
    def __init__(self, *, everywhere: bool = False) -> None:
        """With `everywhere`, it may change a folder of hooks that other repositories run too."""
        self._everywhere = everywhere

    def detect(self, workspace: Workspace) -> bool:
        return True

    def install(self, workspace: Workspace, options: InstallOptions) -> list[str]:
        from gitmem.hosts.git import installing

        return installing.install(workspace, private=options.private, everywhere=self._everywhere)

    def uninstall(self, workspace: Workspace, others: Sequence[Target]) -> list[str]:
        from gitmem.hosts.git import installing

        return installing.uninstall(workspace, everywhere=self._everywhere)

    def active(self, workspace: Workspace) -> list[Hook]:
        hooks = Hooks(workspace.repo)
        found = [hook for event in EVENTS for hook in hooks.found(event)]
        was_installed = any(hook_scripts.has_block(hooks.scripts(event)[-1]) for event in REMIND_EVENTS)
        if was_installed and all(hook.event != "pre-commit" for hook in found):
            problem = "it does not call gitmem; run `gitmem install git`, with --private if you did before"
            found.insert(0, Hook("pre-commit", hooks.shown(hooks.folder / "pre-commit"), problem))
        return found

    def handle(self, event: str, args: Sequence[str], notify: Notify) -> Reply:
        if event in REMIND_EVENTS:
            return _remind_after(event, args, notify)
        if event in ("pre-push", "review"):
            from gitmem.hosts.git.pushing import review_push

            return Reply() if _skipped(REVIEW_ID) else review_push(notify, from_stdin=event == "pre-push")
        if event in FRAMEWORK_EVENTS:
            return FRAMEWORK_EVENTS[event](Workspace(Path.cwd(), notify))
        if event not in CHECK_EVENTS:
            known = ", ".join([*EVENTS, *FRAMEWORK_EVENTS, "review"])
            raise GitmemError(f"gitmem has no git hook for {event!r}; choose from {known}")
        if _skipped(CHECK_ID):
            return Reply()
        workspace = Workspace(Path.cwd(), notify)
        # pre-commit may have been given the check since this hook was installed.
        if Hooks(workspace.repo).framework_checks(event):
            return Reply()
        return _verdict(pre_commit.report_for_commit(workspace), CHECK_ID)


def _skipped(hook_id: str) -> bool:
    return hook_id in (name.strip() for name in os.environ.get("SKIP", "").split(","))


def _check(workspace: Workspace) -> Reply:
    return _verdict(pre_commit.report_for_run(workspace), CHECK_ID)


def _audit(workspace: Workspace) -> Reply:
    from gitmem.reports import render
    from gitmem.review import checking

    report = checking.audit(workspace)
    return Reply(render(report, "text"), int(report.blocks()))


def _fix(workspace: Workspace) -> Reply:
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


def _remind_after(event: str, args: Sequence[str], notify: Notify) -> Reply:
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


#: The entries of `.pre-commit-hooks.yaml`.
FRAMEWORK_EVENTS = {"check": _check, "fix": _fix, "audit": _audit}
HOST: Host = GitHost()
