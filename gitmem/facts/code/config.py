"""Outlines JSON, TOML and YAML with their parsers. A file that they reject is read line by line."""

import json
from collections.abc import Iterator
from functools import cached_property

from gitmem.base.decoding import source_text
from gitmem.facts.code.lexed import LexedConfig
from gitmem.facts.fact import Fact, FactKind

FORMATS = ("json", "toml", "yaml")


class ParsedConfig(LexedConfig):
    def declarations(self) -> list[Fact]:
        if self._by_line is None:
            return super().declarations()
        return [fact for facts in self._by_line.values() for fact in facts]

    def _on_line(self, number: int, line: str) -> Iterator[Fact]:
        return (
            super()._on_line(number, line) if self._by_line is None else iter(self._by_line.get(number, ()))
        )

    @cached_property
    def _by_line(self) -> dict[int, list[Fact]] | None:
        text = source_text(self._data)
        try:
            keys = list(_keys(_parsed(self._lexer, text), "", set()))
        except (ValueError, RecursionError):
            return None
        found: dict[int, list[Fact]] = {}
        at, line = 0, 1
        for owner, key, value in keys:
            # The parsers give no positions, but they keep the file's order.
            next_at = _next_key(text, key, at)
            line += text.count("\n", at, next_at) - text.count("\n", next_at, at)
            at = next_at
            scalar = None if isinstance(value, dict | list) else _spelled(value)
            found.setdefault(line, []).append(Fact(FactKind.KEY, key, self._path, line, line, owner, scalar))
            if isinstance(value, dict | list) and not any(isinstance(item, dict | list) for item in value):
                members = tuple(map(_spelled, value))
                found[line].append(Fact(FactKind.SET, key, self._path, line, line, owner, members=members))
        return found


def _parsed(language: str, text: str) -> object:
    if language == "json":
        return json.loads(text, parse_float=str)
    if language == "toml":
        import tomllib

        return tomllib.loads(text, parse_float=str)
    import yaml

    try:
        return list(yaml.load_all(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except yaml.YAMLError as error:
        raise ValueError from error


def _keys(data: object, owner: str, seen: set[int]) -> Iterator[tuple[str, str, object]]:
    """Each key with its table's name and its value. What a YAML alias repeats is read once."""
    if not isinstance(data, dict | list) or id(data) in seen:
        return
    seen.add(id(data))
    for key, value in data.items() if isinstance(data, dict) else (("", item) for item in data):
        if key:
            yield owner, str(key), value
        yield from _keys(value, str(key) or owner, seen)


def _next_key(text: str, key: str, start: int) -> int:
    """Where the key is next written as one. TOML may return to a table, so the search can start again."""
    for begin in (start, 0):
        at = text.find(key, begin)
        while at >= 0:
            head = text[text.rfind("\n", max(at - 200, 0), at) + 1 or max(at - 200, 0) : at]
            after = text[at + len(key) : at + len(key) + 40].lstrip("\"' \t")
            is_table = head.lstrip().startswith("[") and after[:1] in "]."
            is_whole = not head[-1:].isalnum() and head[-1:] != "_"
            if is_whole and (after[:1] in ":=." or is_table) and not head.lstrip().startswith("#"):
                return at + 1
            at = text.find(key, at + 1)
    return start


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
