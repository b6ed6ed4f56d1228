"""What stands between the brackets of a call or a definition, in any language that has such brackets."""

import re
from functools import lru_cache
from typing import NamedTuple

from gitmem.base.decoding import source_text
from gitmem.base.patterns import lazy
from gitmem.facts.fact import Fact
from gitmem.facts.words import Sighting

#: A comment, a string, an arrow or a comparison, none of which opens or closes anything; else a word or a sign.
_PIECE = lazy(
    r"((?<!\S)(?://|# ).*|/\*.*?\*/)"
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){0,80}'(?!\w)|`[^`]*`|[=-]>|\s[<>]=?\s|\w+|\s+(?=\s)|\W"""
)
#: Type parameters may stand between a name and its brackets, and so may the `=` of an arrow function.
_OPENING = lazy(r"(?:<[^()]{1,200}>|\[[^()]{1,200}\])?(?: = (?:async )?(?:function ?)?)?\(")
_CHARACTERS_READ = 2000
#: These take no argument of a call: the receiver, and bare markers such as Python's `*`.
_NOT_PASSED = lazy(r"(&('\w+ )?)?(mut )?(self|cls|this)([: ].*)?|[*/&]|void", re.DOTALL)
_TAKES_ANY = lazy(r"\*{1,2}\w|.*\.\.\.|(vararg|params) ", re.DOTALL)
_HAS_DEFAULT = lazy(r"(?<![=!<>])=(?![=>])|^\w+\?:|\\\\")
_DECLARES_TYPE = lazy(r"\b(class|struct|record|enum|interface|type)\b")
#: What may stand before a function's name: words, types and Go's receiver, but no operator.
_MAY_DEFINE = lazy(
    r"(?!\s*(return|await|new|if)\b)(func \(.*\) |\s*pub\(\w+\) [\w ]*|[^=.(]*(?<!->)(def self\.)?)"
)
#: Just before a name that is only called: an attribute's bracket, `new`, or a key's colon.
_BEFORE_A_CALL = lazy(r"(#\[|@|\bnew |\w: )$")
#: A call that is a statement of its own. A constructor's declaration looks the same, but for its capital.
_STATEMENT = lazy(r"\s*[a-z]\w*\((?!.*(=>|:)).*\);\s*")
#: Far more arguments than any call has.
_ANY_NUMBER = 1000


class Arity(NamedTuple):
    """How many arguments a function takes."""

    least: int
    most: int

    def admits(self, count: int) -> bool:
        return self.least <= count <= self.most


def in_brackets(text: str) -> list[str] | None:
    """The items of the brackets that open the text. None if it has none, or they do not close."""
    if not (opening := _OPENING.match(text)):
        return None
    items, depth = [""], 0
    for match in _PIECE.finditer(text, opening.end(), _CHARACTERS_READ):
        piece = "" if match[1] else match[0]
        depth += (piece in ("(", "[", "{", "<")) - (piece in (")", "]", "}", ">"))
        if depth < 0:
            return [" ".join(item.split()) for item in items if item.strip()] if piece == ")" else None
        if piece == "," and not depth:
            items.append("")
        else:
            items[-1] += piece
    return None


def passed(items: list[str]) -> list[str]:
    """The parameters for which a call gives an argument."""
    return [item for item in items if not _NOT_PASSED.fullmatch(item)]


def brackets_if_defined(seen: Sighting) -> tuple[str, ...] | None:
    """What the place has in its brackets, if it may define a function."""
    line = seen.before + source_text(seen.text[seen.place.start : seen.place.stop]) + seen.after
    if (
        not _MAY_DEFINE.fullmatch(seen.before)
        or _BEFORE_A_CALL.search(seen.before)
        or _STATEMENT.fullmatch(line)
    ):
        return None
    return _brackets_opening(seen.text[seen.place.stop : seen.place.stop + _CHARACTERS_READ])


@lru_cache(maxsize=512)  # An edit leaves most places of a file as they were.
def _brackets_opening(code: bytes) -> tuple[str, ...] | None:
    items = in_brackets(source_text(code))
    return None if items is None else ("", *items)


def parameters_of(definition: Fact) -> list[str] | None:
    """None for a type, or where its first lines do not show them all."""
    before, _, after = definition.text.partition(definition.name)
    items = None if _DECLARES_TYPE.search(before) else in_brackets(after)
    if items and definition.path.endswith(".dart") and items[-1].startswith(("[", "{")):
        return None  # These brackets hold any number of optional or named parameters.
    # In a definition, `&name` is Ruby's block.
    return None if items is None else [item for item in passed(items) if not re.fullmatch(r"&\w+", item)]


def arity(parameters: list[str], path: str) -> Arity:
    def is_required(item: str) -> bool:
        is_ruby_default = path.endswith(".rb") and re.match(r"\w+: \S", item)
        return not (_TAKES_ANY.match(item) or _HAS_DEFAULT.search(item) or is_ruby_default)

    most = _ANY_NUMBER if any(map(_TAKES_ANY.match, parameters)) else len(parameters)
    return Arity(sum(map(is_required, parameters)), most)
