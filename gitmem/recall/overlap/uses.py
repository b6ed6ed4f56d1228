"""Where a file uses a name, in the code that its strings hold too, and which module it takes the name from."""

import re
from collections.abc import Iterator

from gitmem.base.decoding import source_text
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import ending
from gitmem.facts.reading import Source
from gitmem.facts.words import Sighting

_SCRIPTS = "ts tsx mts cts js jsx mjs cjs vue svelte astro"
#: What opens code inside a string.
_OPENERS = {
    "py": r"""\b(?i:[ft]r?|r[ft])("{3}|'{3}|["'])(?:(?!\1).)*?(?<!\{)(?:\{\{)*\{(?!\{)""",
    f"{_SCRIPTS} kt kts": r"(?<!\\)\$\{",
    "rb rake ex exs": r"(?<!\\)#\{",
    "swift": r"(?<!\\)\\(?=\()",
    "cs": r"""\$@?"+[^"]*?(?<!\{)\{(?!\{)""",
}
_OPENER = {kind: opener for kinds, opener in _OPENERS.items() for kind in kinds.split()}
#: Code so far, which has closed its own strings, but not the bracket that it stands in.
_CODE = r"""(?:\{[^{}]*\}|'[^']*'|"[^"]*"|`[^`]*`|[^}'"`])*+\Z"""
_SWIFT_CODE = r"""\((?:\([^()]*\)|"[^"]*"|[^)"])*+\Z"""
_REACH = 1000
_FROM_IMPORT = r"(?m)^\s*from +(?P<module>[\w.]+) +import *(?P<names>\([^()]*\)|.*)"
_PLAIN_IMPORT = r"(?m)(?:^\s*import +|(?<=,) *)(?P<module>[\w.]+)(?: +as +(?P<alias>\w+))?"
_SCRIPT_IMPORT = (
    r"""\b(?:import|export|const|let|var)\b(?P<names>(?:\{[^{}]*\}|[\w$*, \t])+?)"""
    r"""(?:\bfrom|= *require\(|= *await import\()\s*["'](?P<module>[^"'\n]+)"""
)


def uses_in(code: Source, name: str) -> Iterator[Fact]:
    """None in a file where a local variable has the name."""
    facts = list(code.named(name))
    if any(fact.sort is Sort.LOCAL for fact in facts):
        return
    yield from (fact for fact in facts if fact.sort is Sort.USE)
    strings = {fact.line: fact for fact in facts if fact.sort is Sort.MENTION}
    for seen in code.places(name) if strings else ():
        if (string := strings.get(seen.line)) and _is_code(seen, string):
            qualifier = re.search(r"(\w+)(?:\.|::)$", seen.before)
            yield string._replace(sort=Sort.USE, owner=qualifier[1] if qualifier else "")


def _is_code(seen: Sighting, string: Fact) -> bool:
    kind = ending(string.path)
    if kind not in _OPENER:
        return False
    plain_quotes = "" if kind == "py" else "'\"" if kind in _SCRIPTS.split() else "'"
    if any(quote + string.text + quote in seen.before + string.name + seen.after for quote in plain_quotes):
        return False
    before = source_text(seen.text[max(seen.place.start - _REACH, 0) : seen.place.start])
    return bool(re.search(_OPENER[kind] + (_SWIFT_CODE if kind == "swift" else _CODE), before, re.DOTALL))


def packages_of(use: Fact, text: str) -> list[str]:
    """The packages that a Python or JavaScript file imports the name, or what qualifies it, from.

    Empty if it may come from elsewhere: by a relative import, or by none.
    """
    word, kind = use.owner or use.name, ending(use.path)
    is_python = kind in ("py", "pyi")
    if not (is_python or kind in _SCRIPTS.split()):
        return []
    imports = re.finditer(_FROM_IMPORT if is_python else _SCRIPT_IMPORT, text)
    modules = [one["module"] for one in imports if word in re.findall(r"\w+", one["names"])]
    for line in re.findall(r"(?m)^\s*import .*", text) if is_python and use.owner else ():
        plain = re.finditer(_PLAIN_IMPORT, line)
        modules += [one["module"] for one in plain if word == (one["alias"] or one["module"].split(".")[-1])]
    # A script's project may call its own root `@/`, `~/`, `#src` or `$lib`.
    packages = [re.match(r"\w+" if is_python else r"(?:@[\w.-]+/)?\w[\w.-]*", one) for one in modules]
    return [package[0] for package in packages if package] if all(packages) else []
