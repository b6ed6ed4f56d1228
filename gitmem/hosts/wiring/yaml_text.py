"""Adds to and removes from YAML, and leaves every other character where it is.

A YAML library that writes the file back would indent and quote it anew, so PyYAML only finds the places.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from gitmem.hosts.wiring.jsonc import Keys

_LINE_END = re.compile(r"\r?\n|\Z")
_COMMENT_LINE = re.compile(r"\r?\n( *)#[^\r\n]*")


@dataclass
class _YamlNode:
    lead: int  # where its key starts, or in a list its value
    start: int
    end: int
    is_flow: bool = False  # written with brackets or braces
    members: dict[str | int, "_YamlNode"] = field(default_factory=dict)


class _Indented(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def loads(text: str) -> Any:
    """Raises ValueError."""
    try:
        return yaml.safe_load(text)
    except yaml.MarkedYAMLError as error:
        raise ValueError(
            f"line {error.problem_mark.line + 1 if error.problem_mark else 1}: {error.problem}"
        ) from None
    except yaml.YAMLError as error:
        raise ValueError(str(error).partition("\n")[0]) from None


def appended(text: str, keys: Keys, key: str | None, value: object, remark: str = "") -> str:
    """`text` with one more member at the end of the mapping, or with no `key` the list, at `keys`.

    What stands at `keys` may also be empty. `remark` becomes a comment beside the member.
    """
    newline = "\r\n" if "\r\n" in text else "\n"
    path = _path(text, keys)
    lines = _block([value] if key is None else {key: value}, remark)
    if not path:
        return text + newline * (text[-1:] not in ("", "\n")) + newline.join([*lines, ""])
    node = path[-1]
    last = next(reversed(node.members.values()), None)
    if last and not node.is_flow:
        column = _column(text, _line_start(text, last))
        if key is None:  # pre-commit's own examples put three spaces after the dash.
            gap = " " * (_column(text, last.lead) - column - 2)
            lines = [f"-{gap}{lines[0][1:]}", *(gap + line for line in lines[1:])]
        at = _after_comments(text, _line_end(text, last.end), column)
        return text[:at] + "".join(newline + " " * column + line for line in lines) + text[at:]
    if not last and len(path) > 1 and not path[-2].is_flow:
        indent, at = " " * (_column(text, node.lead) + 2), _line_end(text, node.end)
        below = "".join(newline + indent + line for line in lines)
        return text[: node.start].rstrip(" ") + text[node.end : at] + below + text[at:]
    new = json.dumps(value) if key is None else f"{json.dumps(key)}: {json.dumps(value)}"
    if remark:
        new += f"  # {remark}{newline}{' ' * (_column(text, node.lead) + 2)}"
    at = last.end if last else node.end - 1
    return text[:at] + (f", {new}" if last else new) + text[at:]


def removed(text: str, keys: Keys, remark: str = "") -> str:
    """`text` without the member at `keys`, and without its remark."""
    *_, parent, node = _path(text, keys)
    if not parent.is_flow:
        start, end = text.rfind("\n", 0, _line_start(text, node)), _line_end(text, node.end)
        if start < 0:
            return re.sub(r"^\r?\n", "", text[end:])
        rest = text[: start - (text[start - 1 : start] == "\r")] + text[end:]
        if len(parent.members) == 1 and isinstance(keys[-1], int):  # With no items, it would be no list.
            colon = rest.index(":", parent.lead) + 1
            return f"{rest[:colon]} []{rest[colon:]}"
        return rest
    after = re.sub(rf"^  # {re.escape(remark)}\r?\n *", "", text[node.end :]) if remark else text[node.end :]
    if earlier := [member.end for member in parent.members.values() if member.end <= node.lead]:
        return text[: max(earlier)] + after
    return text[: node.lead] + re.sub(r"^\s*,[ \t]*", "", after)


def has_comment(text: str, keys: Keys) -> bool:
    """Whether a comment stands in the lines of the member at `keys`, which holds nothing else."""
    node = _path(text, keys)[-1]
    end = _line_end(text, node.end)
    return "#" in text[node.lead : _after_comments(text, end, _column(text, node.lead))]


def source_of(text: str, keys: Keys) -> str:
    """The text of the member at `keys`, to the end of its last line."""
    node = _path(text, keys)[-1]
    return text[node.lead : _line_end(text, node.end)]


def _block(value: object, remark: str) -> list[str]:
    first, *rest = yaml.dump(value, Dumper=_Indented, sort_keys=False, width=1000).splitlines()
    return [f"{first}  # {remark}" if remark else first, *rest]


def _column(text: str, position: int) -> int:
    return position - text.rfind("\n", 0, position) - 1


def _line_start(text: str, member: _YamlNode) -> int:
    """Where its key stands, or in a list its dash."""
    if member.lead < member.start:
        return member.lead
    dashes = [dash.end() - 1 for dash in re.finditer(r"(?m)^ *-(?=\s)", text[: member.lead + 1])]
    return dashes[-1] if dashes else member.lead


def _line_end(text: str, position: int) -> int:
    # A block of literal text ends after its last line break.
    found = _LINE_END.search(text, len(text[:position].rstrip()))
    return found.start() if found else len(text)


def _after_comments(text: str, position: int, column: int) -> int:
    """Comments that are indented deeper belong to the member above them, such as a hook that is switched off."""
    while (comment := _COMMENT_LINE.match(text, position)) and len(comment[1]) > column:
        position = comment.end()
    return position


def _path(text: str, keys: Keys) -> list[_YamlNode]:
    """The nodes from the root down to `keys`. There are none in an empty document."""
    events = (
        event for event in yaml.parse(text) if isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent)
    )
    root = _parse(next(events, None), events)
    if root is None or root.start == root.end:
        return []
    path = [root]
    for key in keys:
        if key not in path[-1].members:
            raise ValueError(f"`{key}` comes from a YAML alias, which gitmem does not edit")
        path.append(path[-1].members[key])
    return path


def _parse(first: Any, events: Iterator[Any]) -> _YamlNode | None:
    """None at the end of a collection."""
    if not isinstance(first, yaml.NodeEvent):
        return None
    event: Any = first
    node = _YamlNode(event.start_mark.index, event.start_mark.index, event.end_mark.index)
    if isinstance(first, yaml.CollectionStartEvent):
        node.is_flow = bool(first.flow_style)
        while member := _parse(event := next(events), events):
            name: str | int = len(node.members)
            if isinstance(first, yaml.MappingStartEvent):
                lead, name = member.start, getattr(event, "value", name)
                member = _parse(next(events), events) or member
                member.lead = lead
            node.members.pop(name, None)  # Of two equal keys, the later counts.
            node.members[name], node.end = member, member.end
        if node.is_flow:
            node.end = event.end_mark.index
    return node
