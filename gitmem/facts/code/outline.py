"""What every way of reading a file gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from gitmem.base.patterns import lazy
from gitmem.facts.fact import Fact

_QUOTED = lazy(r"""(?s)[A-Za-z@$]{0,2}#*("{3}|'{3}|["'`])(.*)\1#*""")
_NUMBER = r"-?\d[\d_]*(?:\.\d+)?"
_PLAIN = lazy(rf"(?i)({_NUMBER})(?:[uif]\d{{1,2}}|usize|[ulfd]{{1,2}})?|(true|false)")
_SECONDS = lazy(r"(?i)(\d+)(?: ?\* ?time\.Second|\.seconds)|[\w.:]*(?:secs\(|seconds\(|\(seconds=)(\d+)\)")
_LITERAL = rf"""(?i:({_NUMBER}|true|false)|["']([^"'\n]{{1,80}})["'])(?=\s*(?:[,);}}\]]|$))"""
#: A default among an option's arguments, or the fallback of a setting that may be missing.
_DEFAULT = lazy(
    rf"""(?:\bdefault\w*\s*[=:(]|\b(?:Field|Option)\(|(?i:env)[^"']*["']\w+["'],|\|\||\?\?|\bor\b|unwrap_or\()\s*{_LITERAL}"""
)


class Spot(NamedTuple):
    """What surrounds one place in a file."""

    in_comment: bool = False
    string: str | None = None  # the content of the string that it is in
    declarations: Sequence[Fact] = ()  # those that reach over it


class Outline(Protocol):
    def at(self, place: range) -> Spot:
        """`place` holds offsets into the file's bytes."""

    def declarations(self) -> list[Fact]:
        """All of them, with the file's sets."""


def unquoted(text: str) -> str:
    match = _QUOTED.fullmatch(text)
    return match[2] if match else text.removeprefix(":")


def literal_value(expression: str) -> str | None:
    """The string, number or truth value that an expression is, or has as its default."""
    expression = expression.strip()
    if plain := _PLAIN.fullmatch(expression):
        return plain[1] or plain[2]
    if seconds := _SECONDS.fullmatch(expression):
        return seconds[seconds.lastindex or 0]
    quoted = _QUOTED.fullmatch(expression)
    if quoted and quoted[1] not in quoted[2]:
        return quoted[2]
    default = _DEFAULT.search(expression) if expression[:1] not in "{[" else None
    return (default[1] or default[2]) if default else None
