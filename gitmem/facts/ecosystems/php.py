"""Composer."""

from gitmem.base.formats import read_json, string, strings, table
from gitmem.facts.ecosystems.declarations import Manifest


def read(manifest: Manifest, text: str) -> None:
    data = read_json(text)
    manifest.package = string(data, "name")
    manifest.declare("own", manifest.package or "project", table(data).get("version"))
    for name, spec in (table(data, "require") | table(data, "require-dev")).items():
        manifest.declare("requires" if name == "php" else "depends", name, spec)
    for name, body in table(data, "scripts").items():
        for spelling in [name, *strings(data, "scripts-aliases", name)]:
            manifest.task("composer", spelling, body)
