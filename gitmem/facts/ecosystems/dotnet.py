""".NET projects and NuGet."""

import re

from gitmem.base.formats import read_jsonc, read_xml, table
from gitmem.facts.ecosystems.declarations import Manifest


def read(manifest: Manifest, text: str) -> None:
    if manifest.name == "global.json":
        manifest.declare("pins", "dotnet", table(read_jsonc(text), "sdk").get("version"))
        return
    for element in read_xml(text).iter():
        tag, value = element.tag.rpartition("}")[2], (element.text or "").strip()
        if tag in ("PackageReference", "PackageVersion"):
            version = element.get("Version") or element.findtext("{*}Version")
            manifest.declare("depends", element.get("Include", ""), version)
        elif tag in ("TargetFramework", "TargetFrameworks"):
            for version in re.findall(r"net(?:coreapp)?(\d+\.\d+)", value):
                manifest.declare("pins", "dotnet", version)
        elif tag == "LangVersion":
            manifest.declare("pins", "csharp", value)
        elif tag == "VersionPrefix":
            manifest.declare("own", "project", value)
