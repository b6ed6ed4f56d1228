"""Adds to and removes from JSON with comments, and leaves every other character where it is.

json5 reads such text but cannot write it back, so this finds where each value stands.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gitmem.base.formats import read_jsonc

Keys = Sequence[str | int]
_TOKEN = re.compile(
    r"""(?s)(?P<comment>//[^\r\n]*|/\*.*?\*/)|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[{}\[\]:,]|[^\s{}\[\]:,/]+"""
)


@dataclass
class _JsonNode:
    lead: int  # where its key starts, or in a list its value
    start: int
    end: int = 0
    comma: int | None = None  # the one that follows it
    members: dict[str | int, "_JsonNode"] = field(default_factory=dict)


def appended(text: str, keys: Keys, key: str | None, value: object) -> str:
    """`text` with one more member at the end of the object, or with no `key` the list, at `keys`."""
    node = _find(text, keys)
    last = max(node.members.values(), key=lambda member: member.start, default=None)
    label = "" if key is None else f"{json.dumps(key)}: "
    newline = "\r\n" if "\r\n" in text else "\n"
    close = node.end - 1
    at = len(text[:close].rstrip())
    if last and "\n" not in text[node.start : close]:
        new = f" {label}{json.dumps(value)}"
    else:
        unit = match[1] if (match := re.search(r'(?m)^([ \t]+)"', text)) else "  "
        outer = _indent(text, node.start)
        indent = _indent(text, last.lead) if last and "\n" in text[node.start : last.lead] else outer + unit
        new = f"\n{label}{json.dumps(value, indent=unit)}".replace("\n", newline + indent)
        if not last and "\n" not in text[at:close]:
            return text[:at] + new + newline + outer + text[close:]
    if last and last.comma is None:
        return f"{text[: last.end]},{text[last.end : at]}{new}{text[at:]}"
    return text[:at] + new + ("," if last else "") + text[at:]


def removed(text: str, keys: Keys) -> str:
    """`text` without the member at `keys`, and without the comma that it needed."""
    parent = _find(text, keys[:-1])
    node = parent.members[keys[-1]]
    before = text[: node.lead].rstrip()
    after = text[node.end :]
    if node.comma is not None:
        after = text[node.end : node.comma] + text[node.comma + 1 :]
    elif commas := [member.comma for member in parent.members.values() if member.comma is not None]:
        before = before[: max(commas)] + before[max(commas) + 1 :]
    gap = text[len(text[: node.lead].rstrip()) : node.lead]
    # The line break before it may be what ends a comment.
    return before + (gap if "\n" in gap and not re.match(r"[ \t]*\r?\n", after) else "") + after


def replaced(text: str, keys: Keys, value: str) -> str:
    """`text` with another value for the member at `keys`."""
    node = _find(text, keys)
    return text[: node.start] + json.dumps(value) + text[node.end :]


def has_comment(text: str, keys: Keys) -> bool:
    node = _find(text, keys)
    return any(token["comment"] for token in _TOKEN.finditer(text[node.lead : node.end] if keys else text))


def _indent(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip())]


def _find(text: str, keys: Keys) -> _JsonNode:
    tokens = (token for token in _TOKEN.finditer(text) if not token["comment"])
    node = _parse(next(tokens), tokens)
    for key in keys:
        node = node.members[key]
    return node


def _parse(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> _JsonNode:
    """The text is known to be valid."""
    node = _JsonNode(first.start(), first.start(), first.end())
    member = node
    while first[0] in ("{", "["):
        token = next(tokens)
        if token[0] in ("}", "]"):
            node.end = token.end()
            break
        if token[0] == ",":
            member.comma = token.start()
        elif first[0] == "[":
            member = node.members[len(node.members)] = _parse(token, tokens)
        else:
            next(tokens)  # the colon
            name = read_jsonc(token[0]) if token[0][0] in "\"'" else token[0]
            member = node.members[name] = _parse(next(tokens), tokens)
            member.lead = token.start()
    return node
