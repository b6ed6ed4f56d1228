"""The small files from which version managers choose a language's version."""

import re

from gitmem.base.formats import without_comments
from gitmem.facts.ecosystems.declarations import Manifest

_TOOLS = {".nvmrc": "node", "rust-toolchain": "rust"}


def read(manifest: Manifest, text: str) -> None:
    text = without_comments(text, "#")
    if manifest.name in (".tool-versions", ".sdkmanrc"):
        for tool, listed in re.findall(r"(?m)^[ \t]*([\w-]+)[ \t=]([^#\n]*)", text):
            # `python 3.12.1 3.11.7` pins two, and `java temurin-21.0.2+13` one.
            for version in re.findall(r"(?<!\S)(?:[A-Za-z-]+)?(\d[\d.]*)", listed):
                manifest.declare("pins", tool, version)
    elif manifest.name in _TOOLS or manifest.name.startswith("."):
        tool = _TOOLS.get(manifest.name) or manifest.name[1:].removesuffix("-version")
        for version in re.findall(r"(?m)^[^\d\n]*(\d[\d.]*)", text):
            manifest.declare("pins", tool, version)
