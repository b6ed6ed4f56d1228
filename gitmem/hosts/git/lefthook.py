"""lefthook. It writes its scripts anew whenever its config changes, so gitmem goes in the config."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from typing import Any

from gitmem.base.decoding import memory_text
from gitmem.base.errors import GitmemError
from gitmem.base.formats import at
from gitmem.hosts.git.pre_commit import listed
from gitmem.hosts.wiring import config_files
from gitmem.hosts.wiring.pieces import InOneFile, LeftAloneError
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT

_EXTENSIONS = (".yml", ".yaml", ".json", ".jsonc", ".toml")
_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
#: In the order in which lefthook looks for them.
SHARED_NAMES = tuple(stem + extension for extension in _EXTENSIONS for stem in _STEMS)
LOCAL_NAMES = tuple(f"{stem}-local{extension}" for extension in _EXTENSIONS for stem in _STEMS)
_EXTENDS_LIMIT = 50
#: lefthook skips a command that has no files left. One that names this is judged by its own `files`.
_OWN_FILES = " # {files}"
_OUR_RUN = re.compile(
    r"if command -v gitmem >/dev/null; then gitmem hook git [\w-]+( \{0\})?; fi( # \{files\})?"
)


@dataclass(frozen=True)
class LefthookCommand(InOneFile):
    """gitmem's command in one of lefthook's hooks."""

    path: str
    event: str
    narrowed: bool = False  # lefthook would pass over some commits, or some pushes
    stdin_is_taken: bool = False  # by a job that runs at the same time, and would lose part of it
    what: str = "lefthook"
    events: Sequence[str] = ()

    @property
    def _run(self) -> str:
        # `{0}` stands for git's arguments. On Windows, lefthook cannot pass on a double quote.
        arguments = " {0}" if self.event.startswith("post-") else ""
        event = "review" if self.stdin_is_taken else self.event
        return f"if command -v gitmem >/dev/null; then gitmem hook git {event}{arguments}; fi"

    def is_in(self, text: str) -> bool:
        return "gitmem" in text and bool(_OUR_RUN.fullmatch(str(at(self._entry(text), ["run"]))))

    def added(self, text: str | None) -> str:
        if self.is_in(text := text or ""):
            return text
        if self._entry(text) is not None:
            raise LeftAloneError("it has a command named gitmem")
        entry: dict[str, Any] = {"run": self._run}
        if self.narrowed:
            entry = {"run": self._run + _OWN_FILES, "files": f"echo {shlex.quote(self.path)}"}
        if self.event == "pre-push" and not self.stdin_is_taken:
            entry["use_stdin"] = True
        return config_files.with_entry(self.path, text, (self.event, "commands"), "gitmem", entry)

    def removed(self, text: str) -> str | None:
        rest = config_files.without_entry(self.path, text, (self.event, "commands", "gitmem"))
        return rest if rest.strip("{} \r\n") else None

    def _entry(self, text: str) -> Any:
        return at(config_files.loads(self.path, text), (self.event, "commands", "gitmem"))


class LefthookConfig:
    """What lefthook would run here, as far as the repository's own files tell."""

    def __init__(self, root: Path) -> None:
        self.root = root
        chosen = os.environ.get("LEFTHOOK_CONFIG")
        self.shared = self._first([chosen] if chosen else SHARED_NAMES)
        self.local = self._first(LOCAL_NAMES)
        self._files = dict(self._read([name for name in (self.shared, self.local) if name]))

    @property
    def exists(self) -> bool:
        return bool(self.shared or self.local)

    @property
    def local_name(self) -> str:
        """The personal config, or the name for a new one. Older releases want it spelled as the shared one."""
        return self.local or re.sub(
            r"(?=\.\w+$)", "-local", self.shared if self.shared in SHARED_NAMES else "lefthook.yml"
        )

    def has_hook(self, event: str) -> bool:
        return any(event in settings for settings in self._files.values())

    def command(self, path: str, event: str) -> LefthookCommand:
        hooks = [settings.get(event) for settings in self._files.values()]
        if event != "pre-push":
            return LefthookCommand(
                path, event, any(at(hook, [key]) for hook in hooks for key in ("files", "exclude"))
            )
        is_read = any(job.get("use_stdin") for hook in hooks for name, job in _jobs(hook) if name != "gitmem")
        return LefthookCommand(path, event, True, is_read and any(at(hook, ["parallel"]) for hook in hooks))

    def commands(self, event: str) -> Iterator[tuple[str, str, bool]]:
        """For each command of a hook: its file, its text, and whether it is switched off."""
        hooks = [(name, settings.get(event)) for name, settings in self._files.items()]
        for name, hook in hooks:
            for label, job in _jobs(hook):
                # A later file overrides the hook, and the job that has the same name.
                alike = [other for _, each in hooks for key, other in _jobs(each) if label and key == label]
                is_off = _is_skipped([each for _, each in hooks]) or _is_skipped(alike or [job])
                excluded = {str(tag) for _, each in hooks for tag in listed(each, "exclude_tags")}
                is_off = is_off or not excluded.isdisjoint(map(str, [label, *listed(job, "tags")]))
                yield name, str(job.get("run", "")), is_off

    def _first(self, names: Sequence[str]) -> str | None:
        return next((name for name in names if (self.root / name).is_file()), None)

    def _read(self, names: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each file, followed by those that it extends."""
        for _ in range(_EXTENDS_LIMIT):
            if not names:
                return
            name = names.pop(0)
            # lefthook runs nothing from a broken config, and says why itself.
            with suppress(GitmemError, OSError, ValueError):
                data = disk.read(disk.inside(self.root, self.root / name), FILE_LIMIT) or b""
                settings = config_files.loads(name, memory_text(data))
                yield name, settings
                found = (glob(str(pattern), root_dir=self.root) for pattern in listed(settings, "extends"))
                names[:0] = [Path(path).as_posix() for paths in found for path in sorted(paths)]


def _jobs(hook: object) -> Iterator[tuple[object, dict[str, Any]]]:
    """Each command and job, with its name if it has one."""
    commands = at(hook, ["commands"])
    if isinstance(commands, dict):
        yield from ((name, job) for name, job in commands.items() if isinstance(job, dict))
    for job in listed(hook, "jobs"):
        if isinstance(job, dict):
            yield job.get("name"), job
            yield from _jobs(job.get("group"))


def _is_skipped(layers: Sequence[object]) -> bool:
    said = [skip for layer in layers if (skip := at(layer, ["skip"])) is not None]
    return bool(said) and said[-1] is True
