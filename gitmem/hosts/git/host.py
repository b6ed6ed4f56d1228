"""Git as a host: plain hooks for the check and for `remind`, beside whatever else runs there."""

import os
import re
import shutil
import sysconfig
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from gitmem.errors import GitmemError
from gitmem.hosts.git import events, hook_scripts, pre_commit
from gitmem.hosts.table import Hook, Host, Reply
from gitmem.memory import disk
from gitmem.memory.config import Notify
from gitmem.memory.workspace import Workspace
from gitmem.repo.hooks import config_hooks, hooks_folder
from gitmem.repo.repository import Repo

#: A clean merge runs pre-merge-commit, and not pre-commit.
CHECK_EVENTS = ("pre-commit", "pre-merge-commit")
REMIND_EVENTS = ("post-checkout", "post-merge", "post-rewrite")
#: The entries of `.pre-commit-hooks.yaml`.
FRAMEWORK_EVENTS = {"check": events.check, "fix": events.fix, "audit": events.audit}
_CALLS_GITMEM = re.compile(rb"(?m)^[^#\n]*\bgit[ -]?mem (?:hook git|check|remind)\b")


class GitHost:
    def detect(self, workspace: Workspace) -> bool:
        return workspace.in_repo

    def install(self, workspace: Workspace) -> list[str]:
        hooks = _Hooks(workspace.repo)
        hooks.prepare()
        lines = [hooks.install(event) for event in (*CHECK_EVENTS, *REMIND_EVENTS)]
        if hooks.in_work_tree:
            lines.append("These files are in the work tree. Commit them: without gitmem, they do nothing.")
        elif not hooks.private:
            lines.append("That folder is core.hooksPath, so they run in every repository that shares it.")
        if not hooks.private and not shutil.which("gitmem"):
            lines.append(f"They need gitmem on PATH: add {_commands_folder()} to it.")
        return lines

    def uninstall(self, workspace: Workspace) -> list[str]:
        if not workspace.in_repo:
            return []
        hooks = _Hooks(workspace.repo)
        return [
            f"{event}: removed from {hooks.shown(script)}"
            for event in (*CHECK_EVENTS, *REMIND_EVENTS)
            for script in hooks.every_place(event)
            if hook_scripts.remove(script, event)
        ]

    def active(self, workspace: Workspace) -> list[Hook]:
        if not workspace.in_repo:
            return []
        hooks = _Hooks(workspace.repo)
        return [hook for event in (*CHECK_EVENTS, "pre-push", *REMIND_EVENTS) for hook in hooks.found(event)]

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
        if _Hooks(workspace.repo).framework_checks(event):
            return Reply()
        return events.check_commit(workspace)


class _Hooks:
    """The hooks of one repository."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.config_name, self.configured = pre_commit.configured_events(repo.root)

    @cached_property
    def folder(self) -> Path:
        return hooks_folder(self.repo)

    @cached_property
    def in_config(self) -> list[tuple[str, str, str]]:
        return config_hooks(self.repo)

    @property
    def husky(self) -> bool:
        """Husky 9 rewrites `.husky/_`, whose scripts run the user's, one folder up."""
        return self.folder.name == "_" and (self.folder / "h").is_file()

    @property
    def private(self) -> bool:
        return self.folder.resolve().is_relative_to(self.repo.common_dir.resolve())

    @property
    def in_work_tree(self) -> bool:
        return not self.private and self.folder.is_relative_to(self.repo.root)

    def prepare(self) -> None:
        if self.in_work_tree and not self.folder.is_relative_to(self.repo.common_dir):
            disk.inside(self.repo.root, self.folder)
        if self.folder.exists() and not self.folder.is_dir():
            raise GitmemError(f"git's hooks are off: {self.folder} is no folder; mend core.hooksPath")

    def install(self, event: str) -> str:
        job = "checks memory" if event in CHECK_EVENTS else "reminds"
        script = self.scripts(event)[-1]
        elsewhere = [hook.where for hook in self.found(event) if not hook.problem]
        if elsewhere and not hook_scripts.has_block(script):
            return f"{event}: already {job}, through {elsewhere[0]}"
        # A committed or shared script must not name a folder of this machine.
        fallback = _commands_folder() if self.private else None
        lines = hook_scripts.block(event, blocking=event in CHECK_EVENTS, fallback=fallback)
        changed = hook_scripts.add(script, lines, run_by_shell=self.husky)
        return f"{event}: {'now' if changed else 'already'} {job}, through {self.shown(script)}"

    def scripts(self, event: str) -> list[Path]:
        """The script that git runs, then the one that it hands on to, where a tool owns the first."""
        script = self.folder / event
        if self.husky:
            return [script, self.folder.parent / event]
        if pre_commit.OWN_SCRIPT in hook_scripts.read(script):
            return [script, self.folder / f"{event}.legacy"]
        return [script]

    def every_place(self, event: str) -> list[Path]:
        """Also where an install may have written before `core.hooksPath` was set."""
        if self.in_work_tree:
            self.prepare()
        folders = (self.folder, self.repo.common_dir / "hooks")
        plain = (folder / name for folder in folders for name in (event, f"{event}.legacy"))
        return list(dict.fromkeys([*self.scripts(event), *plain]))

    def running(self, event: str) -> list[Path]:
        first, *rest = self.scripts(event)
        if not hook_scripts.is_executable(first):
            return []
        return [first, *(script for script in rest if self.husky or hook_scripts.is_executable(script))]

    def framework_checks(self, event: str) -> bool:
        if event not in self.configured:
            return False
        texts = [hook_scripts.read(script) for script in self.running(event)]
        texts += [os.fsencode(command) for _, at, command in self.in_config if at == event]
        return any(map(pre_commit.CALLS_FRAMEWORK.search, texts))

    def found(self, event: str) -> Iterator[Hook]:
        plain = list(self._plain(event))
        if self.framework_checks(event):
            yield Hook(event, self.config_name)
        elif event == "pre-commit" and event in self.configured and all(hook.problem for hook in plain):
            yield Hook(event, self.config_name, "pre-commit is not installed here; run `pre-commit install`")
        yield from plain

    def _plain(self, event: str) -> Iterator[Hook]:
        for name, at, command in self.in_config:
            if at == event and _CALLS_GITMEM.search(os.fsencode(command)):
                yield Hook(event, f"git config hook.{name}")
        for script in dict.fromkeys([*self.scripts(event), self.repo.common_dir / "hooks" / event]):
            if _CALLS_GITMEM.search(text := hook_scripts.read(script)):
                yield Hook(event, self.shown(script), self._problem(event, script, text))

    def _problem(self, event: str, script: Path, text: bytes) -> str:
        if script not in self.scripts(event):
            return "core.hooksPath has git look elsewhere; run `gitmem install git`"
        if script not in self.running(event):
            return "it is not executable; run `gitmem install git`"
        if not shutil.which("gitmem") and not hook_scripts.names_folder(text, _commands_folder()):
            return "gitmem is not on PATH; add it"
        return ""

    def shown(self, path: Path) -> str:
        return (path.relative_to(self.repo.root) if path.is_relative_to(self.repo.root) else path).as_posix()


def _commands_folder() -> Path:
    return Path(sysconfig.get_path("scripts"))


HOST: Host = GitHost()
