"""The git hooks of one repository: which scripts and configs there are, and which of them run gitmem."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from gitmem.hosts.git import hook_scripts, pre_commit
from gitmem.hosts.protocol import Hook
from gitmem.repo.hooks import config_hooks, has_global_hooks, hooks_folder
from gitmem.repo.repository import Repo

if TYPE_CHECKING:
    from gitmem.hosts.git.lefthook import LefthookConfig

#: A clean merge runs pre-merge-commit, and not pre-commit.
CHECK_EVENTS = ("pre-commit", "pre-merge-commit")
REMIND_EVENTS = ("post-checkout", "post-merge", "post-rewrite")
EVENTS = (*CHECK_EVENTS, "pre-push", *REMIND_EVENTS)
_CALLS_GITMEM = re.compile(rb"(?m)^[^#\n]*\bgit[ -]?mem (?:hook git|check|remind)\b")
_CALLS_LEFTHOOK = re.compile(rb"(?m)^[^#\n]*lefthook(?:\.exe)? run\b")
_LEFTHOOKS_OWN = b"call_lefthook"
_NOT_ON_PATH = "gitmem is not on PATH; add it"


class Hooks:
    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.config_name, self.configured = pre_commit.configured_events(repo.root)

    @cached_property
    def folder(self) -> Path:
        folder = hooks_folder(self.repo)
        return self._default_folder if folder == self.repo.common_dir / "hooks" else folder

    @property
    def _default_folder(self) -> Path:
        """Some teams link it to a folder that they commit."""
        folder = self.repo.common_dir / "hooks"
        return folder.resolve() if folder.is_symlink() else folder

    @cached_property
    def in_config(self) -> list[tuple[str, str, str]]:
        return config_hooks(self.repo)

    @cached_property
    def lefthook(self) -> "LefthookConfig":
        from gitmem.hosts.git.lefthook import LefthookConfig

        return LefthookConfig(self.repo.root)

    @property
    def husky(self) -> bool:
        """Husky 9 rewrites `.husky/_`, whose scripts run the user's, one folder up."""
        return self.folder.name == "_" and (self.folder / "h").is_file()

    @cached_property
    def husky_to_come(self) -> Path | None:
        """Husky's folder in a fresh clone, where the first `npm install` will turn off the hooks under .git."""
        folder = self.repo.root / ".husky"
        if folder.is_symlink() or not any(path.is_file() for path in folder.glob("*-*")):
            return None
        return folder if self.in_git_folder else None

    @property
    def in_git_folder(self) -> bool:
        return self.folder.resolve().is_relative_to(self.repo.common_dir.resolve())

    @property
    def in_work_tree(self) -> bool:
        return not self.in_git_folder and self.folder.is_relative_to(self.repo.root)

    @cached_property
    def is_shared(self) -> bool:
        """Whether other repositories may run this folder's hooks too."""
        return not (self.in_git_folder or self.in_work_tree) or has_global_hooks(self.repo)

    def scripts(self, event: str) -> list[Path]:
        """The script that git runs, then the one that it hands on to, where a tool owns the first."""
        script = self.folder / event
        if self.husky:
            return [script, self.folder.parent / event]
        if pre_commit.OWN_SCRIPT.search(hook_scripts.read(script)):
            return [script, self.folder / f"{event}.legacy"]
        return [script]

    def every_place(self, event: str) -> list[Path]:
        """Also where an install wrote before `core.hooksPath` was set, and where other tools move a hook."""
        folders = filter(None, (self.folder, self._default_folder, self.husky_to_come))
        plain = (folder / f"{event}{ending}" for folder in folders for ending in ("", ".legacy", ".old"))
        return list(dict.fromkeys([*self.scripts(event), *plain]))

    def running(self, event: str) -> list[Path]:
        first, *rest = self.scripts(event)
        if not hook_scripts.is_executable(first):
            return []
        return [first, *(script for script in rest if self.husky or hook_scripts.is_executable(script))]

    def is_lefthooks(self, script: Path) -> bool:
        return _LEFTHOOKS_OWN in hook_scripts.read(script)

    def framework_checks(self, event: str) -> bool:
        return (
            event in self.configured
            and self._runs(event, pre_commit.CALLS_FRAMEWORK)
            and not self._other_config(event)
        )

    def framework_remedy(self) -> tuple[str, str]:
        """Why the framework does not run the check here, and the command that starts one."""
        program = pre_commit.program(self.config_name)
        if other := self._other_config("pre-commit"):
            return f"the hook was installed for {other}", "gitmem install git"
        if program == "pre-commit" and self.repo.git.maybe("config", "core.hooksPath"):
            return "pre-commit does not install itself while core.hooksPath is set", "gitmem install git"
        return f"{program} is not installed here", f"{program} install"

    def calls_gitmem(self, script: Path) -> bool:
        return bool(_CALLS_GITMEM.search(hook_scripts.read(script)))

    def is_text_link(self, script: Path) -> bool:
        """Whatever is written to it would be committed as the link's target."""
        return self.shown(script) in self.repo.links_as_text

    def lefthook_runs(self, event: str) -> bool:
        return self._runs(event, _CALLS_LEFTHOOK)

    def found(self, event: str) -> Iterator[Hook]:
        """The hooks that run gitmem. If there are none, those that were meant to."""
        hooks = [*self._in_framework(event), *self.in_lefthook(event), *self._plain(event)]
        yield from [hook for hook in hooks if not hook.problem] or hooks

    def in_lefthook(self, event: str) -> Iterator[Hook]:
        for name, command, is_off in self.lefthook.commands(event):
            if not _CALLS_GITMEM.search(os.fsencode(command)):
                continue
            if is_off:
                yield Hook(event, name, "lefthook's config skips it; remove `skip` or `exclude_tags`")
            elif not self.lefthook_runs(event):
                yield Hook(event, name, "lefthook is not installed here; run `lefthook install`")
            else:
                yield Hook(event, name, "" if _is_on_path() else _NOT_ON_PATH)

    def shown(self, path: Path) -> str:
        return (path.relative_to(self.repo.root) if path.is_relative_to(self.repo.root) else path).as_posix()

    def _runs(self, event: str, call: re.Pattern[bytes]) -> bool:
        texts = [hook_scripts.read(script) for script in self.running(event)]
        texts += [os.fsencode(command) for _, at, command in self.in_config if at == event]
        return any(map(call.search, texts))

    def _in_framework(self, event: str) -> Iterator[Hook]:
        if self.framework_checks(event):
            yield Hook(event, self.config_name)
        elif event == "pre-commit" and event in self.configured:
            cause, command = self.framework_remedy()
            yield Hook(event, self.config_name, f"{cause}; run `{command}`")

    def _other_config(self, event: str) -> str:
        return pre_commit.other_config(
            hook_scripts.read(self.folder / event), self.repo.root, self.config_name
        )

    def _plain(self, event: str) -> Iterator[Hook]:
        for name, at, command in self.in_config:
            if at == event and _CALLS_GITMEM.search(os.fsencode(command)):
                yield Hook(event, f"git config hook.{name}")
        for script in self.every_place(event):
            if _CALLS_GITMEM.search(text := hook_scripts.read(script)):
                yield Hook(event, self.shown(script), self._problem(event, script, text))

    def _problem(self, event: str, script: Path, text: bytes) -> str:
        if script.parent == self.husky_to_come:
            return "Husky is not set up here; install the project's packages, or run `gitmem install git`"
        if script not in self.scripts(event):
            cause = (
                "another tool moved it aside" if script.suffix else "core.hooksPath has git look elsewhere"
            )
            return f"{cause}; run `gitmem install git`"
        if self.husky and not (self.folder / event).exists():  # Early releases of 9 lack pre-merge-commit.
            return "this Husky does not run that hook; upgrade it"
        if script not in self.running(event):
            return "it is not executable; run `gitmem install git`"
        if not _is_on_path() and not hook_scripts.names_folder(text, commands_folder()):
            return _NOT_ON_PATH
        return ""


def _is_on_path() -> bool:
    import shutil

    return bool(shutil.which("gitmem"))


def commands_folder() -> Path:
    import sysconfig

    return Path(sysconfig.get_path("scripts"))
