"""Git as a host: hooks for the check and for `remind`."""

from collections.abc import Sequence
from pathlib import Path

from gitmem.base.errors import GitmemError
from gitmem.hosts.git import events, hook_scripts
from gitmem.hosts.git.hooks import CHECK_EVENTS, REMIND_EVENTS, Hooks
from gitmem.hosts.protocol import DEFAULTS, Hook, Host, Options, Reply, Target
from gitmem.memory.config import Notify
from gitmem.memory.workspace import Workspace

#: The entries of `.pre-commit-hooks.yaml`.
FRAMEWORK_EVENTS = {"check": events.check, "fix": events.fix, "audit": events.audit}


class GitHost:
    def detect(self, workspace: Workspace) -> bool:
        return workspace.in_repo

    def install(self, workspace: Workspace, options: Options = DEFAULTS) -> list[str]:
        from gitmem.hosts.git import installing

        return installing.install(workspace, private=options.private)

    def uninstall(self, workspace: Workspace, others: Sequence[Target] = ()) -> list[str]:
        from gitmem.hosts.git import installing

        return installing.uninstall(workspace) if workspace.in_repo else []

    def active(self, workspace: Workspace) -> list[Hook]:
        if not workspace.in_repo:
            return []
        hooks = Hooks(workspace.repo)
        found = [hook for event in (*CHECK_EVENTS, "pre-push", *REMIND_EVENTS) for hook in hooks.found(event)]
        was_installed = any(hook_scripts.has_block(hooks.scripts(event)[-1]) for event in REMIND_EVENTS)
        if was_installed and all(hook.event != "pre-commit" for hook in found):
            problem = "it does not call gitmem; run `gitmem install git`, with --private if you did before"
            found.insert(0, Hook("pre-commit", hooks.shown(hooks.folder / "pre-commit"), problem))
        return found

    def handle(self, event: str, args: Sequence[str], notify: Notify) -> Reply:
        if event in REMIND_EVENTS:
            return events.remind_after(event, args, notify)
        if event in FRAMEWORK_EVENTS:
            return FRAMEWORK_EVENTS[event](Workspace(Path.cwd(), notify))
        if event not in CHECK_EVENTS:
            known = ", ".join([*CHECK_EVENTS, *REMIND_EVENTS, *FRAMEWORK_EVENTS])
            raise GitmemError(f"gitmem has no git hook for {event!r}; choose from {known}")
        if events.skipped():
            return Reply()
        workspace = Workspace(Path.cwd(), notify)
        # pre-commit may have been given the check since this hook was installed.
        if Hooks(workspace.repo).framework_checks(event):
            return Reply()
        return events.check_commit(workspace)


HOST: Host = GitHost()
