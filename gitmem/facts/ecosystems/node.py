"""npm, pnpm, yarn, bun and deno."""

import re

from gitmem.base.formats import read_json, read_jsonc, read_yaml, strings, table
from gitmem.facts.ecosystems.declarations import Manifest

_SECTIONS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def read(manifest: Manifest, text: str) -> None:
    if manifest.name == "package.json":
        _package(manifest, read_json(text))
    elif manifest.name == "pnpm-workspace.yaml":
        _workspace(manifest, read_yaml(text))
    else:
        _deno(manifest, read_jsonc(text))


def _package(manifest: Manifest, data: object) -> None:
    top = table(data)
    manifest.package = str(top.get("name", ""))
    manifest.declare("own", manifest.package or "project", top.get("version"))
    for name, body in table(data, "scripts").items():
        manifest.task("npm", name, body)
    programs = top.get("bin")
    if isinstance(programs, str):  # one program, named after the package
        programs = {manifest.package.rpartition("/")[2]: programs}
    for name, target in table(programs).items():
        manifest.task("bin", name, target)
    for section in _SECTIONS:
        for name, spec in table(data, section).items():
            manifest.declare("depends", name, spec)
    for name, spec in table(data, "engines").items():
        manifest.declare("requires", name, spec)
    for name, spec in table(data, "volta").items():
        manifest.declare("pins", name, spec)
    tool, _, version = str(top.get("packageManager", "")).partition("@")
    manifest.declare("pins", tool, version.partition("+")[0])
    _workspace(manifest, top.get("workspaces"))


def _workspace(manifest: Manifest, data: object) -> None:
    manifest.workspace(strings(data, "packages") or strings(data), "package.json")
    for catalog in [table(data, "catalog"), *table(data, "catalogs").values()]:
        for name, spec in table(catalog).items():
            manifest.declare("depends", name, spec)


def _deno(manifest: Manifest, data: object) -> None:
    manifest.package = str(table(data).get("name", ""))
    members = strings(data, "workspace", "members") or strings(data, "workspace")
    manifest.workspace(members, "deno.json", "deno.jsonc", "package.json")
    for name, body in table(data, "tasks").items():
        manifest.task("deno", name, body)
    for alias, target in table(data, "imports").items():
        if match := re.search(r"(?:^npm:|^jsr:|/x/|\.sh/)(@?[^@]+)@?([^/]*)", str(target)):
            manifest.declare("depends", match[1], match[2])
            manifest.declare("depends", alias.rstrip("/"), match[2])
