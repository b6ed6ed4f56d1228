"""The instruction files that an agent's own config names. Only markdown in the repository counts."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence

from gitmem.base import globs
from gitmem.memory.agents import PLACES
from gitmem.memory.names import MARKDOWN
from gitmem.repo.snapshots import Snapshot

#: One that never closes matches too, or it would be scanned again from each quote inside it.
_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_COMMENT, _LAST_COMMA = r"//.*|/\*(?s:.*?)(?:\*/|\Z)", r",(?=\s*[\]}])"
_VALUES_LIMIT = 100


def file_names(snapshot: Snapshot, agent: str) -> list[str]:
    """The names that the agent was told to look for in each folder."""
    names = _values(snapshot, agent, in_any_folder=True)
    return [name for name in names if name.lower().endswith(MARKDOWN) and name.isprintable()]


def named_paths(snapshot: Snapshot, agent: str, among: Sequence[str]) -> list[str]:
    """Those of the paths that the agent was told to read at its start."""
    found = []
    for glob in _values(snapshot, agent, in_any_folder=False):
        found += globs.matching(glob, among) + [path for path in among if path.startswith(f"{glob}/")]
    return [path for path in found if path.lower().endswith(MARKDOWN)]


def setting(data: bytes | None, name: str, key: str) -> list[str]:
    """The strings under a dotted key."""
    value = value_of(data, name, key)
    values = value if isinstance(value, list) else [value]
    return [each for each in values[:_VALUES_LIMIT] if each and isinstance(each, str)]


def value_of(data: bytes | None, name: str, key: str) -> object:
    """What a JSON or TOML file has under a dotted key. A file that its agent would refuse has nothing."""
    keys = key.split(".")
    if not data or keys[-1].encode() not in data:
        return None
    try:
        value = _parsed(data.decode("utf-8-sig"), name)
    except (ValueError, RecursionError):
        return None
    for part in keys:
        value = value.get(part) if isinstance(value, dict) else None
    return value


def _values(snapshot: Snapshot, agent: str, *, in_any_folder: bool) -> Iterator[str]:
    for files, key, of_names in PLACES[agent].settings:
        for name in files.split() if of_names == in_any_folder else ():
            real = snapshot.follow(name) if name in snapshot.files else None
            paths = map(posixpath.normpath, setting(snapshot.read(real) if real else None, name, key))
            yield from (path for path in paths if not path.startswith(("/", "../", "~")))


def _parsed(text: str, name: str) -> object:
    if name.endswith(".toml"):
        import tomllib

        return tomllib.loads(text)
    # Every commit comes here, and importing a parser for JSON with comments would take longer than the check.
    for extra in (_COMMENT, _LAST_COMMA):
        text = re.sub(f"{_STRING}|{extra}", lambda match: match[1] or " ", text)
    return json.loads(text)
