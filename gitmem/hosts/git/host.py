"""Git as a host: hooks for the check, the review and `remind`."""

from collections.abc import Sequence
from pathlib import Path

from gitmem.base.errors import GitmemError
from gitmem.hosts.git import events, hook_scripts
from gitmem.hosts.git.hooks import CHECK_EVENTS, EVENTS, REMIND_EVENTS, Hooks
from gitmem.hosts.protocol import DEFAULTS, Hook, Host, InstallOptions, Reply, Target
from gitmem.memory.config import Notify
from gitmem.memory.workspace import Workspace

#: The entries of `.pre-commit-hooks.yaml`.
FRAMEWORK_EVENTS = {"check": events.check, "fix": events.fix, "audit": events.audit}


class GitHost:
    def detect(self, workspace: Workspace) -> bool:
        return workspace.in_repo

    def install(self, workspace: Workspace, options: InstallOptions = DEFAULTS) -> list[str]:
        from gitmem.hosts.git import installing

        return installing.install(workspace, private=options.private)

    def uninstall(self, workspace: Workspace, others: Sequence[Target] = ()) -> list[str]:
        from gitmem.hosts.git import installing

        return installing.uninstall(workspace) if workspace.in_repo else []

    def active(self, workspace: Workspace) -> list[Hook]:
        if not workspace.in_repo:
            return []
        hooks = Hooks(workspace.repo)
        found = [hook for event in EVENTS for hook in hooks.found(event)]
        was_installed = any(hook_scripts.has_block(hooks.scripts(event)[-1]) for event in REMIND_EVENTS)
        if was_installed and all(hook.event != "pre-commit" for hook in found):
            problem = "it does not call gitmem; run `gitmem install git`, with --private if you did before"
            found.insert(0, Hook("pre-commit", hooks.shown(hooks.folder / "pre-commit"), problem))
        return found

    def handle(self, event: str, args: Sequence[str], notify: Notify) -> Reply:
        if event in REMIND_EVENTS:
            return events.remind_after(event, args, notify)
        if event in ("pre-push", "review"):
            from gitmem.hosts.git.pushing import review_push

            return (
                Reply()
                if events.skipped(events.REVIEW_ID)
                else review_push(notify, from_stdin=event == "pre-push")
            )
        if event in FRAMEWORK_EVENTS:
            return FRAMEWORK_EVENTS[event](Workspace(Path.cwd(), notify))
        if event not in CHECK_EVENTS:
            known = ", ".join([*EVENTS, *FRAMEWORK_EVENTS, "review"])
            raise GitmemError(f"gitmem has no git hook for {event!r}; choose from {known}")
        if events.skipped(events.CHECK_ID):
            return Reply()
        workspace = Workspace(Path.cwd(), notify)
        # pre-commit may have been given the check since this hook was installed.
        if Hooks(workspace.repo).framework_checks(event):
            return Reply()
        return events.check_commit(workspace)


HOST: Host = GitHost()
