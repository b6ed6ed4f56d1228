"""Go modules."""

import re

from gitmem.check.ecosystems.declarations import Manifest


def read(manifest: Manifest, text: str) -> None:
    if match := re.search(r"^module\s+(\S+)", text, re.MULTILINE):
        manifest.package = match[1]
    if match := re.search(r"^go\s+([\d.]+)", text, re.MULTILINE):
        manifest.declare("requires", "go", f">={match[1]}")
    if match := re.search(r"^toolchain\s+go([\d.]+)", text, re.MULTILINE):
        manifest.declare("pins", "go", match[1])
    for module, version in re.findall(r"^(?:require)?[ \t]+([\w.~/-]+)[ \t]+(v\S+)", text, re.MULTILINE):
        manifest.declare("depends", re.sub(r"[/.]v\d+$", "", module), version)
