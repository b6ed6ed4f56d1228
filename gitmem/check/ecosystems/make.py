"""Make."""

import re

from gitmem.check.ecosystems.declarations import Manifest

_RULE = re.compile(r"^([^\s#:=][^#:=\n]*?)::?(?![:=])([^\n]*)((?:\n\t[^\n]*)*)", re.MULTILINE)
_VARIABLE = re.compile(r"^(\w+)\s*[:?+]?=(.*)", re.MULTILINE)


def read(manifest: Manifest, text: str) -> None:
    manifest.fragment = manifest.name.endswith(".mk")
    text = text.replace("\\\n", " ")
    variables = dict(_VARIABLE.findall(text))
    for targets, needs, recipe in _RULE.findall(text.replace("\\:", "\0")):
        targets = re.sub(r"\$[({](\w+)[)}]", lambda match: variables.get(match[1], match[0]), targets)
        for target in targets.split():
            if not target.startswith(".") and target != "%":
                manifest.task("make", target.replace("\0", ":"), needs.partition("#")[0] + recipe)
