"""Pieces that go into an agent's JSON or TOML config, among the user's own settings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec

from gitmem.base.formats import at
from gitmem.hosts.wiring import jsonc
from gitmem.hosts.wiring.config_files import loads, with_entry, without_entry
from gitmem.hosts.wiring.jsonc import Keys
from gitmem.hosts.wiring.pieces import InOneFile, LeftAloneError

SERVER: Mapping[str, object] = {"command": "gitmem", "args": ["mcp"]}


@dataclass(frozen=True)
class JsonHook(InOneFile):
    """One entry at the end of a list: Codex ties each approval to a position."""

    path: str
    event: str
    command: str
    entry: Mapping[str, object]  # holds `command`, at any depth
    keys: Sequence[str]  # of the list
    seed: Mapping[str, object] = field(default_factory=dict)  # what a new file starts with
    what: str = "hooks"

    @property
    def events(self) -> Sequence[str]:
        return (self.event,)

    def is_in(self, text: str) -> bool:
        return self._place(text) is not None

    def added(self, text: str | None) -> str:
        if text and (place := self._place(text)):
            return self._with_our_tools(text, place)
        text = text or ""
        for key, value in self.seed.items() if not loads(self.path, text) else ():
            text = with_entry(self.path, text, (), key, value)
        return with_entry(self.path, text, self.keys, None, self.entry)

    def removed(self, text: str) -> str | None:
        while place := self._place(text):
            text = jsonc.removed(text, place)
        if not (at(loads(self.path, text), self.keys) or jsonc.has_comment(text, self.keys)):
            text = without_entry(self.path, text, self.keys)
        return _unless_bare(self.path, text, self.seed)

    def _with_our_tools(self, text: str, place: Keys) -> str:
        """`text` with the tools that an earlier install's matcher lacks. Those that the user added stay."""
        keys = (*place[: len(self.keys) + 1], "matcher")
        matcher = at(loads(self.path, text), keys)
        if not (isinstance(matcher, str) and re.fullmatch(r"[\w|]+", matcher)):
            return text
        ours = str(self.entry.get("matcher", matcher)).split("|")
        if set(ours) <= set(theirs := matcher.split("|")):
            return text
        if len(place) > len(self.keys) + 1:  # The matcher is that of the user's own hooks too.
            return self.added(jsonc.removed(text, place))
        return jsonc.replaced(text, keys, "|".join(dict.fromkeys(ours + theirs)))

    def _place(self, text: str) -> Keys | None:
        """The keys of our entry in the list, or of our hook alone where its group holds more."""
        if "gitmem" not in text:
            return None
        # The user may have put a folder before it, or changed where its errors go.
        call, settings = re.split(" 2>| ;", self.command)[0], loads(self.path, text)
        for keys in _holders(at(settings, self.keys), f"{call} ", tuple(self.keys)):
            in_group = isinstance(keys[-1], int) and len(keys) > len(self.keys) + 1
            is_shared = in_group and (len(at(settings, keys[:-1])) > 1 or jsonc.has_comment(text, keys[:-2]))
            return keys if is_shared else keys[: len(self.keys) + 1]
        return None


@dataclass(frozen=True)
class McpServer:
    paths: Sequence[str]  # all of one format
    table: str = "mcpServers"
    value: Mapping[str, object] = field(default_factory=lambda: SERVER)
    what: str = "MCP server"
    events: Sequence[str] = ()

    def is_in(self, text: str) -> bool:
        return "gitmem" in text and self._entry(text) == self.value

    def added(self, text: str | None) -> str:
        if text and self._entry(text) is not None:
            return text
        if not find_spec("mcp"):
            raise LeftAloneError("this gitmem lacks the extra `mcp`; `gitmem mcp` says how to get it")
        return with_entry(self.paths[0], text or "", (self.table,), "gitmem", self.value)

    def removed(self, text: str) -> str | None:
        return _unless_bare(self.paths[0], without_entry(self.paths[0], text, (self.table, "gitmem")), {})

    def _entry(self, text: str) -> object:
        return at(loads(self.paths[0], text), (self.table, "gitmem"))


def _unless_bare(name: str, text: str, seed: Mapping[str, object]) -> str | None:
    """None for a file that holds nothing of the user's."""
    if name.endswith(".toml"):
        return text or None
    return None if loads(name, text) in (seed, {}) and not jsonc.has_comment(text, ()) else text


def _holders(value: object, call: str, keys: tuple[str | int, ...]) -> Iterator[Keys]:
    if isinstance(value, dict) and call in f"{value.get('command')} ".replace(";", " "):
        yield keys
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _holders(inner, call, (*keys, key))
