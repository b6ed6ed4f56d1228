"""Go modules."""

import re

from gitmem.base.patterns import lazy
from gitmem.facts.ecosystems.declarations import Manifest

_REQUIRED = lazy(r"^(?:require)?[ \t]+([\w.~/-]+)[ \t]+(v\S++)([ \t]*// indirect)?", re.MULTILINE)


def read(manifest: Manifest, text: str) -> None:
    if match := re.search(r"^module\s+(\S+)", text, re.MULTILINE):
        manifest.package = match[1]
    if match := re.search(r"^go\s+([\d.]+)", text, re.MULTILINE):
        manifest.declare("requires", "go", f">={match[1]}")
    if match := re.search(r"^toolchain\s+go([\d.]+)", text, re.MULTILINE):
        manifest.declare("pins", "go", match[1])
    tools = _arguments("tool", text)
    for module, version, indirect in _REQUIRED.findall(text):
        # An indirect module comes and goes with another, unless it holds one of the project's tools.
        if not indirect or any(f"{tool}/".startswith(f"{module}/") for tool in tools):
            manifest.declare("depends", re.sub(r"[/.]v\d+$", "", module), version)
    manifest.workspace(_arguments("use", text), "go.mod")


def _arguments(directive: str, text: str) -> list[str]:
    """From both of its forms: one to a line, and a block in parentheses."""
    found = re.findall(rf"(?m)^{directive}\b[ \t]*(\([^)]*|.*)", re.sub(r"//.*", "", text))
    return re.findall(r'[^\s("]+', " ".join(found))
