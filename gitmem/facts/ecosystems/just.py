"""just. A module's recipe is named `module::recipe`."""

import re

from gitmem.base.patterns import lazy
from gitmem.facts.ecosystems.declarations import Include, Manifest

#: The name, past its parameters; what it needs; and its indented body.
_RECIPE = lazy(
    r"""^@?([A-Za-z_][\w-]*)(?:[ \t](?:[^:\n"']|"[^"\n]*"|'[^'\n]*')*+)?:(?!=)([^\n]*)((?:\n+[ \t][^\n]*)*)""",
    re.MULTILINE,
)
_JUSTFILES = ("justfile", "Justfile", "JUSTFILE", ".justfile")


def read(manifest: Manifest, text: str) -> None:
    manifest.fragment = manifest.name.endswith(".just")
    text = re.sub(r"(?m)^[ \t]*#.*\\$", "", text).replace("\\\n", " ")
    for name, needs, body in _RECIPE.findall(text):
        manifest.task("just", name, needs + body)
    for name, target in re.findall(r"(?m)^alias\s+([\w-]+)\s*:=\s*(\S+)", text):
        manifest.task("just", name, f"alias {target}")
    for optional, path in re.findall(r"""(?m)^import(\??)\s+x?["']([^"'\n]+)""", text):
        manifest.to_include.append(Include((path,), read, bool(optional)))
    for name, path in re.findall(
        r"""(?m)^mod\??[ \t]+([\w-]+)[ \t]*(?:x?["']([^"'\n]+)["'][ \t]*)?(?:#|$)""", text
    ):
        manifest.task("just", name)
        inside = (f"{path or name}/{file}" for file in ("mod.just", *_JUSTFILES))
        paths = (path or f"{name}.just", *inside)
        manifest.to_include.append(Include(paths, read, prefix=f"{name}::", runner="just"))
    if re.search(r"(?m)^set[ \t]+fallback[ \t]*(:=[ \t]*true[ \t]*)?(#|$)", text):
        above = ("../" * up + file for up in range(1, manifest.path.count("/") + 1) for file in _JUSTFILES)
        manifest.to_include.append(Include(tuple(above), read, optional=True))
