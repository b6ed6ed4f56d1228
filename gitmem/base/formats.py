"""The parsers of manifests and configs, and ways to read their data that hold for any shape."""

import json
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import ast
    import configparser
    from xml.etree import ElementTree


#: One that never closes matches too, or it would be scanned again from each quote inside it.
_JSON_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_JSON_COMMENT, _LAST_COMMA = r"//.*|/\*(?s:.*?)(?:\*/|\Z)", r",(?=\s*[\]}])"


class Unparsable(ValueError):
    """The format's parser refused the file. Any other exception in a reader is a bug, and is not caught."""


@contextmanager
def _parsing(name: str, *errors: type[Exception]) -> Iterator[None]:
    errors += (ValueError, RecursionError)
    try:
        yield
    except errors as error:
        raise Unparsable(f"it is not valid {name}") from error


def read_json(text: str) -> Any:
    with _parsing("JSON"):
        return json.loads(text)


def read_jsonc(text: str) -> Any:
    # Every commit reads agents' configs, and importing json5 would take longer than the check.
    plain = text
    for extra in (_JSON_COMMENT, _LAST_COMMA):
        plain = re.sub(f"{_JSON_STRING}|{extra}", lambda match: match[1] or " ", plain)
    with suppress(ValueError, RecursionError):
        return json.loads(plain)
    import json5

    with _parsing("JSON"):
        return json5.loads(text)


def read_toml(text: str) -> dict[str, Any]:
    import tomllib

    with _parsing("TOML"):
        return tomllib.loads(text)


def read_yaml(text: str) -> Any:
    """Every scalar stays a string, so `3.10` keeps its zero."""
    import yaml

    with _parsing("YAML", yaml.YAMLError):
        return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def read_xml(text: str) -> "ElementTree.Element":
    from xml.etree import ElementTree

    with _parsing("XML", ElementTree.ParseError):
        return ElementTree.fromstring(text.strip())


def read_ini(text: str) -> "configparser.ConfigParser":
    import configparser

    config = configparser.ConfigParser(interpolation=None, strict=False)
    with _parsing("INI", configparser.Error):
        config.read_string(text)
    return config


def read_python(text: str) -> "ast.Module":
    import ast

    with _parsing("Python", SyntaxError, MemoryError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def table(data: Any, *keys: str) -> dict[str, Any]:
    """The mapping under these keys, or an empty one."""
    found = at(data, keys)
    return found if isinstance(found, dict) else {}


def items(data: Any, *keys: str) -> list[Any]:
    """The list under these keys. A lone value is a list of one."""
    found = at(data, keys)
    return found if isinstance(found, list) else [found] if found else []


def strings(data: Any, *keys: str) -> list[str]:
    return [item for item in items(data, *keys) if isinstance(item, str)]


def string(data: Any, *keys: str) -> str:
    found = at(data, keys)
    return found if isinstance(found, str) else ""


def at(data: Any, keys: Sequence[str | int]) -> Any:
    """The value under these keys and indexes, or None."""
    for key in keys:
        try:
            data = data[key]
        except (LookupError, TypeError):
            return None
    return data


def flat(value: object) -> str:
    """A YAML value's own words, two levels deep at most, since aliases can make the rest vast."""
    return "\n".join(word for item in _members(value) for word in _members(item) if isinstance(word, str))


def _members(value: object) -> list[object]:
    return list(value.values()) if isinstance(value, dict) else items(value)


def without_comments(text: str, mark: str) -> str:
    """For build scripts, which are read by pattern: drops the lines that are commented out."""
    return "\n".join(line for line in text.split("\n") if not line.lstrip().startswith(mark))
