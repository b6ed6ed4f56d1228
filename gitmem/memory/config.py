"""Settings: global, then team, then local `config.toml`."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from gitmem.base.decoding import memory_text
from gitmem.base.errors import GitmemError
from gitmem.memory.document import FILE_LIMIT

FORMAT = 1
CONFIG_NAME = "config.toml"
CHOICES = {"fail_on": ("stale", "suspect", "never"), "search": ("default", "best")}
#: Everyone gets the same findings, so these come from the team's config alone.
TEAM_ONLY = ("include", "exclude", "generated", "ignore", "disable", "fail_on")
#: A cloned repository must not start a download, or name a folder to read.
PERSONAL_ONLY = ("search", "search_model")

Notify = Callable[[str], None]


class Config(NamedTuple):
    format: int = FORMAT
    memory_budget: int = 4000
    load_budget: int = 9000
    memory_lines: int = 200
    dream_days: int = 3
    dream_sessions: int = 5
    large_reply_tokens: int = 12000
    review_on_stop: bool = True
    fail_on: str = "stale"
    trunk: str = ""
    search: str = "default"
    search_model: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    generated: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    disable: tuple[str, ...] = ()
    categories: Mapping[str, tuple[str, ...]] = MappingProxyType({})

    def overlaid(self, data: bytes | None, name: str, notify: Notify, *, team: bool) -> "Config":
        """These settings with those of one config file on top."""
        if not data:
            return self
        table = _table(data, name)
        _refuse_newer_format(table.get("format", FORMAT), name)
        changes = {}
        for key, value in table.items():
            if key not in self._fields:
                from difflib import get_close_matches

                [nearest] = get_close_matches(key.lower(), self._fields, n=1, cutoff=0)
                notify(f"{name}: unknown key `{key}` is ignored; the nearest is `{nearest}`")
            elif key in (PERSONAL_ONLY if team else TEAM_ONLY):
                owner = "your global or local" if team else "the team's"
                notify(f"{name}: `{key}` is ignored here; it counts only in {owner} config")
            else:
                changes[key] = _checked(key, value, getattr(self, key), name)
        changes["categories"] = {**self.categories, **changes.get("categories", {})}
        return self._replace(**changes)


def _table(data: bytes, name: str) -> dict[str, Any]:
    import tomllib

    if len(data) > FILE_LIMIT:
        raise GitmemError(f"{name} is over the 2 MB limit; shorten it")
    try:
        return tomllib.loads(memory_text(data))
    except UnicodeDecodeError:
        raise GitmemError(f"{name} is not UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise GitmemError(f"{name} is not valid TOML: {error}; fix it or remove it") from None


def _refuse_newer_format(version: object, name: str) -> None:
    if isinstance(version, int | float) and version > FORMAT:
        raise GitmemError(
            f"{name} has format {version}, and this gitmem reads up to {FORMAT}; upgrade gitmem"
        )


def _checked(key: str, value: Any, default: object, name: str) -> Any:
    if isinstance(default, bool):
        if isinstance(value, bool):
            return value
        wanted = "true or false"
    elif isinstance(default, int):
        if type(value) is int and value >= 0:
            return value
        wanted = "a whole number, 0 or more"
    elif key in CHOICES:
        if isinstance(value, str) and value.lower() in CHOICES[key]:
            return value.lower()
        wanted = f"one of {', '.join(CHOICES[key])}"
    elif isinstance(default, str):
        if isinstance(value, str):
            return value
        wanted = "a string"
    elif isinstance(default, tuple):
        if _is_strings(value):
            return tuple(value)
        wanted = "a list of strings"
    else:
        if isinstance(value, dict) and all(map(_is_strings, value.values())):
            return {category: tuple(words) for category, words in value.items()}
        wanted = "a table that gives each category a list of keywords"
    raise GitmemError(f"{name}: `{key}` must be {wanted}; fix it or remove it")


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
