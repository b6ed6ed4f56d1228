"""Cargo."""

from gitmem.base.formats import read_toml, string, strings, table
from gitmem.facts.ecosystems.declarations import Manifest

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")


def read(manifest: Manifest, text: str) -> None:
    data = read_toml(text)
    manifest.declare("pins", "rust", table(data, "toolchain").get("channel"))
    manifest.package = string(data, "package", "name")
    for package in (table(data, "package"), table(data, "workspace", "package")):
        manifest.declare("own", manifest.package or "project", package.get("version"))
        if isinstance(floor := package.get("rust-version"), str):
            manifest.declare("requires", "rust", f">={floor}")
        manifest.declare("pins", "edition", package.get("edition"))
    features = {name: strings(enables) for name, enables in table(data, "features").items()}
    for name, enables in features.items():
        manifest.task("feature", name, " ".join(enables))
    enabled = {name for enables in features.values() for name in enables}
    for owner in (data, table(data, "workspace"), *table(data, "target").values()):
        for section in _SECTIONS:
            for name, spec in table(owner, section).items():
                manifest.declare("depends", name, spec)
                manifest.declare("depends", string(spec, "package"), spec)
                # An optional dependency is a feature too, unless a feature names it with `dep:`.
                if table(spec).get("optional") and f"dep:{name}" not in enabled:
                    manifest.task("feature", name)
    excluded = [f"!{glob}" for glob in strings(data, "workspace", "exclude")]
    manifest.workspace([*strings(data, "workspace", "members"), *excluded], "cargo.toml")
