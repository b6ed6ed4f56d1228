"""What a source file imports, read from its lines with no parser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.facts.files import ending

SCRIPTS = "ts tsx mts cts js jsx mjs cjs vue svelte astro"
#: Each has the group `module`, and `names` where the file may call the module, or its parts, something else.
_STATEMENTS = {
    "py pyi": (
        r"(?m)^[ \t]*from +(?P<module>[\w.]+) +import *(?P<names>\([^()]*\)|.*)",
        r"(?m)^[ \t]*import +(?P<module>[\w.]+)(?: +as +(?P<names>\w+))?",
        r"(?m)^[ \t]*import +[^,\n]+, *(?P<module>[\w.]+)(?: +as +(?P<names>\w+))?",
    ),
    SCRIPTS: (
        r"""\b(?:import|export|const|let|var)\b(?P<names>(?:\{[^{}]*\}|[\w$*, \t])+?)"""
        r"""(?:\bfrom|= *require\(|= *await import\()\s*["'](?P<module>[^"'\n]+)""",
    ),
    "go": (r'(?m)^(?:import |\t)(?:(?P<names>\w+) )?"(?P<module>[\w./-]+)"\r?$',),
}
_BY_ENDING = {kind: patterns for kinds, patterns in _STATEMENTS.items() for kind in kinds.split()}
_ELSEWHERE = (
    r"""(?m)^[ \t]*(?:pub )?(?:import|using|use|require|#include)(?: static)? ["'<]?(?P<module>[\w.:/\\-]+)"""
    r"(?P<names>\{[^;]*\}| as \w+)?",
)


class Import(NamedTuple):
    module: str  # as it is written
    names: list[str]  # those by which the file may use it

    @property
    def parts(self) -> list[str]:
        return re.findall(r"[\w@-]+", self.module)


def imports(path: str, text: str) -> Iterator[Import]:
    for pattern in _BY_ENDING.get(ending(path), _ELSEWHERE):
        for found in re.finditer(pattern, text):
            names = re.findall(r"\w+", found["names"] or "") or re.findall(r"\w+", found["module"])[-1:]
            yield Import(found["module"], names)
