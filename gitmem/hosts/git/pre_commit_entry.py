"""`gitmem install pre-commit`: the entry in the config of pre-commit, or of prek."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gitmem.base.formats import at
from gitmem.hosts.git import pre_commit
from gitmem.hosts.git.hooks import Hooks
from gitmem.hosts.protocol import Hook, InstallOptions, NotPrivateError, Target
from gitmem.hosts.wiring import config_files, yaml_text
from gitmem.hosts.wiring.pieces import InOneFile, LeftAloneError
from gitmem.hosts.wiring.site import Site
from gitmem.hosts.wiring.source import InstallSource, find_source
from gitmem.memory import disk
from gitmem.memory.workspace import Workspace

#: It tells our entry from one that someone wrote by hand, which `uninstall` leaves.
_REMARK = "from `gitmem install pre-commit`"
#: Only a new config gets the hook types. In an existing one they would run the user's hooks at merges too.
_NEW_CONFIG = "default_install_hook_types: [pre-commit, pre-merge-commit]\nrepos: []\n"


@dataclass(frozen=True)
class _Entry(InOneFile):
    path: str
    source: InstallSource | None = None  # None keeps the one that is there
    what: str = "hook"
    events: Sequence[str] = ()

    def is_in(self, text: str) -> bool:
        return _REMARK in text and self._index(text) is not None

    def added(self, text: str | None) -> str:
        text = text or ("" if self.path.endswith(".toml") else _NEW_CONFIG)
        settings, index = config_files.loads(self.path, text), self._index(text)
        if index is not None and self.source:
            present = settings["repos"][index]
            if (present["repo"], present.get("rev")) != (self.source.url, self.source.ref):
                return self.added(self._without(text, index))
        if pre_commit.our_hooks(settings):
            if self.source and index is None:
                raise LeftAloneError("it has an entry for gitmem that was written by hand")
            return text
        hook = {"id": "gitmem-check"}
        if at(settings, ("default_language_version", "python")):
            hook["language_version"] = "python3"  # The project's own Python may be too old for gitmem.
        # With no source, this only tries out how an earlier install changed the text.
        source = self.source or InstallSource("", "")
        entry = {"repo": source.url, "rev": source.ref, "hooks": [hook]}
        if not self.path.endswith(".toml") and "repos" not in settings:
            text = yaml_text.appended(text, (), "repos", [])
        return config_files.with_entry(self.path, text, ("repos",), None, entry, _REMARK)

    def removed(self, text: str) -> str | None:
        index = self._index(text)
        rest = text if index is None else self._without(text, index)
        return None if rest.replace("\r\n", "\n") in ("", _NEW_CONFIG) else rest

    def _without(self, text: str, index: int) -> str:
        hooks = config_files.loads(self.path, text)["repos"][index]["hooks"]
        if len(hooks) > 1 or hooks[0].keys() - {"id", "language_version"}:
            raise LeftAloneError("it was edited")
        return config_files.without_entry(self.path, text, ("repos", index), _REMARK)

    def _index(self, text: str) -> int | None:
        for index, source in enumerate(pre_commit.listed(config_files.loads(self.path, text), "repos")):
            if pre_commit.our_hooks({"repos": [source]}):
                written = text if self.path.endswith(".toml") else yaml_text.source_of(text, ("repos", index))
                if _REMARK in written:
                    return index
        return None


class PreCommitEntry:
    def detect(self, workspace: Workspace) -> bool:
        name, settings = pre_commit.read_config(workspace.repo.root)
        return (workspace.repo.root / name).is_file() and not pre_commit.our_hooks(settings)

    def install(self, workspace: Workspace, options: InstallOptions) -> list[str]:
        name, settings = pre_commit.read_config(workspace.repo.root)
        if options.private:
            raise NotPrivateError(f"the team shares {name}; `gitmem install --private git` runs beside it")
        keeps_source = options.source is None and pre_commit.our_hooks(settings)
        source = None if keeps_source else find_source(options.source)
        lines = Site.of_repository(workspace).add([_Entry(name, source)])
        written = disk.in_work_tree(workspace.repo, workspace.repo.root / name)
        from_here = shlex.quote(Path(os.path.relpath(written, workspace.folder)).as_posix())
        steps = [] if keeps_source else [f"`git add {from_here}`"]
        if not (hooks := Hooks(workspace.repo)).framework_checks("pre-commit"):
            command = hooks.framework_remedy()[1]
            if not command.startswith("gitmem") or all(hook.problem for hook in hooks.found("pre-commit")):
                steps.append(f"`{command}`")
        return [*lines, f"To do: run {' and '.join(steps)}."] if steps else lines

    def uninstall(self, workspace: Workspace, others: Sequence[Target]) -> list[str]:
        return Site.of_repository(workspace).remove([_Entry(name) for name in pre_commit.CONFIG_NAMES])

    def active(self, workspace: Workspace) -> list[Hook]:
        return []  # They are listed among git's hooks.


TARGET: Target = PreCommitEntry()
