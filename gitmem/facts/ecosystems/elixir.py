"""Mix. Its file is a program, so only the usual forms are read."""

import re

from gitmem.base.formats import without_comments
from gitmem.facts.ecosystems.declarations import Manifest

#: `{:name, "~> 1.2"}`, or `{:name, github: "owner/name"}`.
_DEPENDENCY = r'\{:(\w+),\s*(?:"([~<>= ]*\d[^"]*)"|(?:git|github|path|in_umbrella):)'
#: `setup: ["deps.get"]`, or `"ecto.reset": &reset/1`.
_ALIAS = r'(?:"([\w.:-]+)"|\b(\w+)):\s+(\[[^\]]*\]|"[^"]*"|&\S+)'


def read(manifest: Manifest, text: str) -> None:
    text = without_comments(text, "#")
    settings = dict(reversed(re.findall(r'\b(app|version|elixir|apps_path):?\s+[:"]([^",\n]+)', text)))
    manifest.package = settings.get("app", "")
    manifest.declare("own", manifest.package or "project", settings.get("version"))
    manifest.declare("requires", "elixir", settings.get("elixir"))
    if "apps_path" in settings:
        manifest.workspace([f"{settings['apps_path']}/*"], "mix.exs")
    for name, spec in re.findall(_DEPENDENCY, text):
        manifest.declare("depends", name, spec)
    aliases = re.search(r"(?ms)^([ \t]*)defp? aliases\b(.*?)^\1end", text)
    for quoted, plain, body in re.findall(_ALIAS, aliases[2]) if aliases else ():
        manifest.task("mix", quoted or plain, body)
