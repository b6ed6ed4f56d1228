"""Where a file uses a name, in the code that its strings hold too."""

import re
from collections.abc import Iterator

from gitmem.base.decoding import source_text
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import ending
from gitmem.facts.imports import SCRIPTS
from gitmem.facts.reading import Source
from gitmem.facts.words import Sighting

#: What opens code inside a string.
_OPENERS = {
    "py": r"""\b(?i:[ft]r?|r[ft])("{3}|'{3}|["'])(?:(?!\1).)*?(?<!\{)(?:\{\{)*\{(?!\{)""",
    f"{SCRIPTS} kt kts": r"(?<!\\)\$\{",
    "rb rake ex exs": r"(?<!\\)#\{",
    "swift": r"(?<!\\)\\(?=\()",
    "cs": r"""\$@?"+[^"]*?(?<!\{)\{(?!\{)""",
}
_OPENER = {kind: opener for kinds, opener in _OPENERS.items() for kind in kinds.split()}
#: Code so far, which has closed its own strings, but not the bracket that it stands in.
_CODE = r"""(?:\{[^{}]*\}|'[^']*'|"[^"]*"|`[^`]*`|[^}'"`])*+\Z"""
_SWIFT_CODE = r"""\((?:\([^()]*\)|"[^"]*"|[^)"])*+\Z"""
_REACH = 1000


def uses_in(code: Source, name: str) -> Iterator[Fact]:
    """None in a file where a local variable has the name."""
    facts = list(code.named(name))
    if any(fact.kind is FactKind.LOCAL for fact in facts):
        return
    yield from (fact for fact in facts if fact.kind is FactKind.USE)
    strings = {fact.line: fact for fact in facts if fact.kind is FactKind.MENTION}
    for seen in code.places(name) if strings else ():
        if (string := strings.get(seen.line)) and _is_code(seen, string):
            qualifier = re.search(r"(\w+)(?:\.|::)$", seen.before)
            yield string._replace(kind=FactKind.USE, owner=qualifier[1] if qualifier else "")


def _is_code(seen: Sighting, string: Fact) -> bool:
    kind = ending(string.path)
    if kind not in _OPENER:
        return False
    plain_quotes = "" if kind == "py" else "'\"" if kind in SCRIPTS.split() else "'"
    if any(quote + string.text + quote in seen.before + string.name + seen.after for quote in plain_quotes):
        return False
    before = source_text(seen.text[max(seen.place.start - _REACH, 0) : seen.place.start])
    return bool(re.search(_OPENER[kind] + (_SWIFT_CODE if kind == "swift" else _CODE), before, re.DOTALL))
