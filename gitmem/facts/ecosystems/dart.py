"""pub, for Dart and Flutter."""

from gitmem.base.formats import read_yaml, string, strings, table
from gitmem.facts.ecosystems.declarations import Manifest


def read(manifest: Manifest, text: str) -> None:
    data = read_yaml(text)
    manifest.package = string(data, "name")
    manifest.declare("own", manifest.package or "project", string(data, "version").partition("+")[0])
    for name, spec in table(data, "environment").items():
        manifest.declare("requires", "dart" if name == "sdk" else name, spec)
    for name, spec in (table(data, "dependencies") | table(data, "dev_dependencies")).items():
        manifest.declare("depends", name, spec)
    manifest.workspace(strings(data, "workspace"), "pubspec.yaml")
