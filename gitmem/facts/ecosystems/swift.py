"""Swift packages and CocoaPods. Their files are programs, so only the usual forms are read."""

import re

from gitmem.base.formats import without_comments
from gitmem.facts.ecosystems.declarations import Manifest

#: `.package(url: "…/owner/name.git", from: "1.2")`
_PACKAGE = r'\.package\([^)]{0,100}?url:\s*"[^"]*?([^"/]+/[^"/]+?)(?:\.git)?/?"(?:[^")]{0,60}"(\d[\d.]*)")?'
#: `pod "Name/Subspec", "~> 1.2"`
_POD = r"""(?m)^[ \t]*pod\s+["']([^"'/]+)[^"']*["'](?:\s*,\s*["']([^"']+))?"""


def read(manifest: Manifest, text: str) -> None:
    if match := re.search(r"swift-tools-version: ?([\d.]+)", text):
        manifest.declare("requires", "swift", f">={match[1]}")
    text = without_comments(text, "//")
    for name, version in re.findall(_PACKAGE, text):
        manifest.declare("depends", name, version)
    for name in re.findall(r'\.product\(\s*name:\s*"([^"]+)"', text):
        manifest.declare("depends", name)
    for platform, version in re.findall(r'\.(macOS|iOS|tvOS|watchOS|visionOS)\((?:\.v|")([\d_.]+)', text):
        manifest.declare("requires", platform, f">={version.replace('_', '.')}")
    for name, spec in re.findall(_POD, text):
        manifest.declare("depends", name, spec)
