"""What an agent's own config says, such as the instruction files that it names."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from gitmem.base import globs
from gitmem.base.decoding import memory_text
from gitmem.base.errors import GitmemError
from gitmem.memory import disk
from gitmem.memory.agents import CONFIGS, PLACES
from gitmem.memory.document import FILE_LIMIT
from gitmem.memory.names import MARKDOWN
from gitmem.repo.snapshots import Snapshot

_VALUES_LIMIT = 100
_SKILLS_LOCK = "skills-lock.json"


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


def installed_skills(snapshot: Snapshot) -> set[str]:
    """The names of the skills that a skill manager copied in from other projects."""
    lock = snapshot.read(_SKILLS_LOCK) if _SKILLS_LOCK in snapshot.files else None
    skills = _value(lock, _SKILLS_LOCK, "skills")
    rows = skills.items() if isinstance(skills, dict) else ()
    return {name for name, row in rows if isinstance(row, dict) and row.get("sourceType") != "local"}


def user_config(agent: str) -> Path:
    _, usual, variable = CONFIGS[agent]
    folder, name = posixpath.split(usual)
    return Path(os.path.abspath(os.path.expanduser(os.environ.get(variable) or folder)), name)


def settings(agent: str, key: str, *projects: Path) -> dict[str, Any]:
    """The value of a dotted key in each config that has one, by the config's name. The one that wins is first.

    The configs are those in the folders `projects`, and the user's own.
    """
    names = [(project, name) for project in projects for name in CONFIGS[agent][0].split()]
    found: dict[str, Any] = {}
    for project, name in [*names, (None, user_config(agent).as_posix())]:
        with suppress(GitmemError, OSError):
            data = disk.read(disk.inside(project, project / name) if project else Path(name), FILE_LIMIT)
            if (value := _value(data, name, key)) is not None:
                found.setdefault(name, value)
    return found


def strings_in(value: object) -> list[str]:
    """A setting that is one string or a list of them, as a list."""
    values = value if isinstance(value, list) else [value]
    return [each for each in values[:_VALUES_LIMIT] if each and isinstance(each, str)]


def _value(data: bytes | None, name: str, key: str) -> object:
    """What a JSON or TOML file has under a dotted key. A file that its agent would refuse has nothing."""
    keys = key.split(".")
    if not data or keys[-1].encode() not in data:
        return None
    from gitmem.base.formats import at, read_jsonc, read_toml

    try:
        return at((read_toml if name.endswith(".toml") else read_jsonc)(memory_text(data)), keys)
    except ValueError:
        return None


def _values(snapshot: Snapshot, agent: str, *, in_any_folder: bool) -> Iterator[str]:
    for files, key, of_names in PLACES[agent].settings if agent in PLACES else ():
        for name in files.split() if of_names == in_any_folder else ():
            real = snapshot.follow(name) if name in snapshot.files else None
            paths = map(
                posixpath.normpath, strings_in(_value(snapshot.read(real) if real else None, name, key))
            )
            yield from (path for path in paths if not path.startswith(("/", "../", "~")))
