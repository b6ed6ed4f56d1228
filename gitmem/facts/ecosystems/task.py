"""Task."""

import re

from gitmem.base.formats import flat, read_yaml, string, strings, table
from gitmem.facts.ecosystems.declarations import Include, Manifest

_DEFAULT_FILES = [
    f"{name}{dist}.{end}"
    for name in ("Taskfile", "taskfile")
    for dist in ("", ".dist")
    for end in ("yml", "yaml")
]


def read(manifest: Manifest, text: str) -> None:
    if not manifest.name.endswith((".yml", ".yaml")):
        return
    data = read_yaml(text)
    manifest.fragment = manifest.name.partition(".y")[0] not in ("taskfile", "taskfile.dist")
    for name, task in table(data, "tasks").items():
        body = flat(
            {key: value for key, value in task.items() if key != "desc"} if isinstance(task, dict) else task
        )
        for spelling in [name, *strings(task, "aliases")]:
            manifest.task("task", spelling.replace("*", "%"), body)
    for name, entry in table(data, "includes").items():
        path = re.sub(r"^\{\{ *\.(ROOT|TASKFILE)_DIR *\}\}", ".", string(entry) or string(entry, "taskfile"))
        paths = (
            (path,)
            if path.endswith((".yml", ".yaml"))
            else tuple(f"{path}/{file}" for file in _DEFAULT_FILES)
        )
        prefixes = [f"{space}:" for space in (name, *strings(entry, "aliases"))]
        for prefix in [""] if string(entry, "flatten") == "true" else prefixes:
            optional = string(entry, "optional") == "true"
            manifest.to_include.append(Include(paths, read, optional, prefix, "task"))
