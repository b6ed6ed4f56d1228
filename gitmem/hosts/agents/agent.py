"""An agent as a host: what `install` puts in its files, and how its hooks are answered."""

import json
import os
import shutil
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from gitmem.base.errors import GitmemError
from gitmem.hosts.agents.dialects import Dialect
from gitmem.hosts.agents.payload import Payload
from gitmem.hosts.protocol import Hook, InstallOptions, NotPrivateError, Reply, Target
from gitmem.hosts.wiring.pieces import Piece
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.settings import JsonHook
from gitmem.hosts.wiring.site import Site
from gitmem.memory.agent_settings import file_names, settings
from gitmem.memory.config import Notify
from gitmem.memory.marked import pointer_lines
from gitmem.memory.names import TEAM_STORE
from gitmem.memory.workspace import Workspace

#: sh puts in the default. To PowerShell it is one unset variable, which discards the stream too. cmd rejects it.
DROP_ERRORS = " 2>${gitmem_null-/dev/null}"


def hook_command(name: str, event: str, redirect: str = "") -> str:
    """A command for sh, PowerShell and cmd alike. Codex and Gemini tie their trust to its text.

    Exit 2 or 127 blocks a prompt on some hosts, and a teammate may have no gitmem. cmd has no `;`,
    and hands gitmem three more words, which it ignores.
    """
    return f"gitmem hook {name} {event}{redirect} ; exit 0"


def nested_hooks(
    name: str, path: str, matchers: Mapping[str, str], timeout: int = 30, redirect: str = ""
) -> Iterator[JsonHook]:
    """Claude Code's way to list hooks. `matchers` has each event, with the tools that it is for, if not all."""
    for event, matcher in matchers.items():
        command = hook_command(name, event, redirect)
        group: dict[str, object] = {"matcher": matcher} if matcher else {}
        group["hooks"] = [{"type": "command", "command": command, "timeout": timeout}]
        yield JsonHook(path, event, command, group, ("hooks", event))


def flat_hooks(name: str, path: str, events: Sequence[str], **fields: object) -> Iterator[JsonHook]:
    """Cursor's and Copilot's way. Each entry has `fields` beside its command."""
    for event in events:
        command = hook_command(name, event)
        yield JsonHook(path, event, command, {"command": command, **fields}, ("hooks", event), {"version": 1})


def switched_off(agent: str, key: str, workspace: Workspace, event: str, *, off: bool) -> str:
    """Why the agent runs no hook, if the setting `key` is `off`."""
    for name, value in settings(agent, key, workspace.repo.root).items():
        if isinstance(value, bool):
            return f"`{key}` is {json.dumps(off)} in {name}; remove it" if value == off else ""
    return ""


@dataclass(frozen=True)
class Agent:
    name: str
    own_paths: Sequence[str]  # paths that show that a repository uses it
    pieces: Sequence[Piece]
    dialect: Dialect | None = None  # None if it has no hooks
    approval: str = ""  # what the user must still do
    #: The dialect of another agent, where that one is running this one's hooks.
    caller: Callable[[Payload], Dialect | None] = lambda payload: None
    #: Why the agent would pass over the hook for an event, and the next step.
    obstacle: Callable[[Workspace, str], str] = lambda workspace, event: ""
    #: What a private install writes, if that is not the hooks in their usual files.
    personal: Sequence[Piece] = ()
    in_home: bool = False
    #: Whether the pointer goes in an instruction file that the agent's config names.
    follows_config: bool = False

    def detect(self, workspace: Workspace) -> bool:
        return any(os.path.lexists(workspace.repo.root / path) for path in self.own_paths)

    def install(self, workspace: Workspace, options: InstallOptions) -> list[str]:
        site = self._site(workspace)
        if options.private and not self.in_home:
            lines = site.add(self._private_pieces(site), private=True)
        else:
            lines = site.add(self._pieces(workspace, to_add=True)) + site.remove(self._only_personal())
        if not shutil.which("gitmem"):
            lines.append(f"The agent needs gitmem on PATH: add {sysconfig.get_path('scripts')} to it.")
        return [*lines, f"To do: {self.approval}"] if self.approval else lines

    def uninstall(self, workspace: Workspace, others: Sequence[Target]) -> list[str]:
        site = self._site(workspace)
        agents = [other for other in others if isinstance(other, Agent) and other.name != self.name]
        needed = (piece for other in agents if other._is_in(site) for piece in other.pieces)
        return site.remove([*self._pieces(workspace), *self._only_personal()], needed)

    def active(self, workspace: Workspace) -> list[Hook]:
        site = self._site(workspace)
        missing = "" if shutil.which("gitmem") else "gitmem is not on PATH; add it"
        # Where there are hooks, the instructions are only their fallback.
        pieces = [*self._pieces(workspace), *self._only_personal()]
        found = [piece for piece in pieces if piece.events and site.has(piece)]
        hooks = [piece for piece in found if piece.events != ("instructions",)]
        return [
            Hook(event, site.shown(piece), missing or self.obstacle(workspace, event))
            for piece in hooks or found
            for event in piece.events
        ]

    def handle(self, event: str, args: Sequence[str], notify: Notify) -> Reply:
        """Never fails: the person's work goes on, and `status` shows the cause."""
        from gitmem.hosts.agents.quick import drop_digest
        from gitmem.recall.failures import clear_failure, record_failure

        hook, folder, payload = f"{self.name} {event}", os.curdir, None
        try:
            payload = Payload(b"" if sys.stdin.isatty() else sys.stdin.buffer.read(), event)
            folder = payload.folder
            output = self._output(event, " ".join([hook, *args]), payload, notify)
        except Exception as error:
            notify(f"{hook} gave nothing: {record_failure(folder, hook, error).cause}")
            if payload:
                with suppress(OSError):  # Only a full run can end the failure.
                    drop_digest(payload.session())
            return Reply()
        clear_failure(folder, hook)
        return Reply(output)

    def _output(self, event: str, route: str, payload: Payload, notify: Notify) -> str:
        from gitmem.hosts.agents.answers import answer
        from gitmem.recall.load.scopes import LOADED_ROLES

        moment, dialect = payload.moment, self.caller(payload) or self.dialect
        if not (moment and dialect):
            raise GitmemError(f"this gitmem has no {self.name} hook for {event!r}; upgrade it")
        workspace = Workspace(Path(payload.folder), notify)
        if workspace.in_repo and workspace.store("local").is_private_install:
            dialect = replace(dialect, remember=dialect.remember.replace("remember", "remember --local"))
        elif payload.plugin_folder and not self._is_adopted(workspace):
            has_memory = any(file.role in (*LOADED_ROLES, "entry") for file in workspace.files)
            if not (has_memory or payload.main_session().pins()):
                return ""
            # A guest starts no turn, and suggests no new file.
            dialect = replace(dialect, remember="", speaks=tuple(set(dialect.speaks) - {"stop"}))
        text = answer(
            workspace, dialect, payload, moment, f"{route} plugin" if payload.plugin_folder else route
        )
        output = dialect.shape(moment, text) if text else ""
        return output if isinstance(output, str) else json.dumps(output)

    def _is_adopted(self, workspace: Workspace) -> bool:
        """Whether the repository has a team store, or was set up for this agent or another."""
        if not workspace.in_repo:
            return False
        files = workspace.readable(file for file in workspace.files if file.role in ("instructions", "rule"))
        has_store = (workspace.repo.root / TEAM_STORE).is_dir()
        return (
            has_store
            or self._is_in(self._site(workspace))
            or any(pointer_lines(f.document.lines) for f in files)
        )

    def _pieces(self, workspace: Workspace, *, to_add: bool = False) -> list[Piece]:
        """The pointer goes in a file that the agent's config has it read, and is found wherever it once went."""
        named = (
            file_names(workspace.work_tree, self.name) if self.follows_config and workspace.in_repo else []
        )

        def moved(pointer: Pointer) -> Pointer:
            if not to_add:
                return replace(pointer, paths=(*pointer.paths, *named, "AGENTS.md"))
            return replace(
                pointer, paths=[name for name in pointer.paths if name in named] or named or pointer.paths
            )

        return [moved(piece) if isinstance(piece, Pointer) else piece for piece in self.pieces]

    def _site(self, workspace: Workspace) -> Site:
        return Site.of_user() if self.in_home else Site.of_repository(workspace)

    def _only_personal(self) -> list[Piece]:
        return [piece for piece in self.personal if piece not in self.pieces]

    def _private_pieces(self, site: Site) -> Sequence[Piece]:
        hooks = [piece for piece in self.pieces if piece.events not in ((), ("instructions",))]
        if not (hooks or self.personal):
            raise NotPrivateError(
                "it has no hooks, and reads only the instruction files that the team shares"
            )
        return hooks if hooks and all(map(site.has, hooks)) else self.personal or hooks

    def _is_in(self, site: Site) -> bool:
        return any(piece.events and site.has(piece) for piece in self.pieces)
