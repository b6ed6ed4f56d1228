"""mise: its tools, its tasks, and the scripts in its task folders."""

import posixpath
import re
from functools import partial
from typing import Any

from gitmem.base.formats import items, read_toml, strings, table
from gitmem.facts.ecosystems.declarations import Include, Manifest


def read(manifest: Manifest, text: str) -> None:
    if match := re.fullmatch(r"(.*?)/?(?:\.config/)?\.?mise[-/]tasks/(.+)", manifest.path):
        manifest.folder = match[1]
        _script(manifest.path[: match.start(2)], manifest, text)
        return
    data = read_toml(text)
    home = manifest.folder
    manifest.folder = re.sub(r"(^|/)(\.config(/mise)?|\.?mise)(/conf\.d)?$", "", home)
    _tasks(manifest, table(data, "tasks"))
    for name in strings(data, "task_config", "includes"):
        path = posixpath.join(manifest.folder, name)
        from_home = posixpath.relpath(f"/{path}", f"/{home}")
        if name.endswith(".toml") or "::" in name:  # `git::` starts a remote one
            manifest.to_include.append(Include((from_home,), _tasks_file))
        else:
            scripts = partial(_script, f"{posixpath.normpath(path)}/")
            manifest.to_include.append(Include((f"{from_home}/**",), scripts, optional=True))
    for tool, versions in table(data, "tools").items():
        for version in items(versions):
            manifest.declare("pins", re.split(r"[:/]", tool)[-1], version)


def _tasks_file(manifest: Manifest, text: str) -> None:
    _tasks(manifest, read_toml(text))


def _tasks(manifest: Manifest, tasks: dict[str, Any]) -> None:
    for name, task in tasks.items():
        body = [task.get(key, "") for key in ("depends", "run")] if isinstance(task, dict) else task
        for spelling in [name, *strings(task, "alias")]:
            manifest.task("mise", spelling, body)


def _script(folder: str, manifest: Manifest, text: str) -> None:
    name = re.sub(r"\.\w+$|/_default$", "", manifest.path.removeprefix(folder)).replace("/", ":")
    aliases = re.findall(r'"([^"]+)"', "".join(re.findall(r"MISE\]? alias.*", text)))
    for spelling in [name, *aliases]:
        manifest.task("mise", spelling, text)
