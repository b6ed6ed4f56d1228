"""pyproject.toml and its elders, requirements files, tox, nox and poe."""

import ast
import re
from collections.abc import Iterable
from typing import Any

from gitmem.base.formats import (
    items,
    read_ini,
    read_json,
    read_python,
    read_toml,
    read_yaml,
    string,
    strings,
    table,
)
from gitmem.facts.ecosystems.declarations import DeclaredRole, Include, Manifest

_TOX_NAMES_LIMIT = 500


def read(manifest: Manifest, text: str) -> None:
    name = manifest.name
    if name == "pyproject.toml":
        _pyproject(manifest, read_toml(text))
    elif name == "tox.toml":
        _tox_table(manifest, read_toml(text))
    elif name == "pixi.toml":
        _pixi(manifest, read_toml(text))
    elif name.startswith("poe_tasks."):
        _poe_file(manifest, text)
    elif name == "pipfile":
        data = read_toml(text)
        for package, spec in (table(data, "packages") | table(data, "dev-packages")).items():
            manifest.declare("depends", package, spec)
        manifest.declare("pins", "python", table(data, "requires").get("python_version"))
    elif name in ("setup.cfg", "tox.ini"):
        _ini(manifest, text)
    elif name in ("setup.py", "noxfile.py"):
        _script(manifest, read_python(text))
    elif name.endswith((".txt", ".in")):
        _requirements_file(manifest, text)


def _requirements_file(manifest: Manifest, text: str) -> None:
    # A compiled file also lists what its packages need, with a remark on who needs it.
    entries = re.split(r"\n(?=\w)", text) if "# via" in text else [text]
    for entry in entries:
        is_indirect = "# via" in entry and not re.search(r"#.*(-r |\(|\.in\b)", entry)
        _requirements(manifest, entry.split("\n"), "uses" if is_indirect else "depends")
    for path in re.findall(r"(?m)^(?:-r|--requirement)[ =]*(\S+)", text):
        manifest.to_include.append(Include((path,), _requirements_file))
    for name in re.findall(r"(?m)^[^#\n]+#egg=([\w.-]+)", text):
        manifest.declare("depends", name)


def _requirements(manifest: Manifest, lines: Iterable[str], role: DeclaredRole = "depends") -> None:
    from packaging.requirements import InvalidRequirement, Requirement

    for line in lines:
        try:
            requirement = Requirement(re.split(r"\s#|\s--|\s\\", line)[0].strip())
        except InvalidRequirement:  # an option, a comment or a path
            continue
        manifest.declare(role, requirement.name, str(requirement.specifier))


def _pyproject(manifest: Manifest, data: dict[str, Any]) -> None:
    project, poetry = table(data, "project"), table(data, "tool", "poetry")
    manifest.package = string(project, "name") or string(poetry, "name")
    manifest.declare("own", manifest.package or "project", project.get("version") or poetry.get("version"))
    manifest.declare("requires", "python", project.get("requires-python"))
    hatch = [*table(data, "tool", "hatch", "envs").values()]
    for group in [
        project.get("dependencies"),
        items(data, "build-system", "requires"),
        items(data, "tool", "uv", "dev-dependencies"),
        *table(project, "optional-dependencies").values(),
        *table(data, "dependency-groups").values(),
        *table(data, "tool", "pdm", "dev-dependencies").values(),
        *(items(env, key) for env in hatch for key in ("dependencies", "extra-dependencies")),
    ]:
        _requirements(manifest, strings(group))
    dynamic = table(data, "tool", "setuptools", "dynamic")
    for holder, key in (
        (project, "optional-dependencies"),
        (dynamic, "optional-dependencies"),
        (poetry, "extras"),
    ):
        for name, packages in table(holder, key).items():
            manifest.task("extra", name, " ".join(strings(packages)))
    for group in [table(dynamic, "dependencies"), *table(dynamic, "optional-dependencies").values()]:
        manifest.to_include += [Include((path,), _requirements_file) for path in strings(group, "file")]
    if "dependencies" in strings(project, "dynamic") and not ("dependencies" in dynamic or poetry):
        manifest.unread = "its build backend computes its dependencies"
    _pixi(manifest, table(data, "tool", "pixi"))
    uv = table(data, "tool", "uv", "workspace")
    manifest.workspace(
        [*strings(uv, "members"), *(f"!{glob}" for glob in strings(uv, "exclude"))], "pyproject.toml"
    )
    groups = [table(group, "dependencies") for group in table(poetry, "group").values()]
    for group in [table(poetry, "dependencies"), table(poetry, "dev-dependencies"), *groups]:
        for name, spec in group.items():
            manifest.declare("requires" if name == "python" else "depends", name, spec)
    for scripts in (
        table(project, "scripts"),
        table(project, "gui-scripts"),
        table(poetry, "scripts"),
        table(data, "tool", "pdm", "scripts"),
    ):
        for name, target in scripts.items():
            manifest.task("bin", name, target)
    _poe(manifest, table(data, "tool", "poe"))
    _tox_table(manifest, table(data, "tool", "tox"))


def _pixi(manifest: Manifest, pixi: dict[str, Any]) -> None:
    for owner in [pixi, *table(pixi, "feature").values(), *table(pixi, "target").values()]:
        for name, spec in (table(owner, "dependencies") | table(owner, "pypi-dependencies")).items():
            manifest.declare("requires" if name == "python" else "depends", name, spec)


def _poe_file(manifest: Manifest, text: str) -> None:
    parser = {"toml": read_toml, "json": read_json}.get(manifest.name.rpartition(".")[2], read_yaml)
    data = parser(text)
    _poe(manifest, table(data, "tool", "poe") or table(data))


def _poe(manifest: Manifest, poe: dict[str, Any]) -> None:
    for owner in [poe, *table(poe, "groups").values()]:
        for name, body in table(owner, "tasks").items():
            manifest.task("poe", name, body)
    for entry in items(poe, "include"):
        manifest.to_include.append(Include((string(entry) or string(entry, "path"),), _poe_file))
    if "include_script" in poe:
        manifest.unread = "a script generates some of its tasks"


def _tox_table(manifest: Manifest, tox: dict[str, Any]) -> None:
    environments = table(tox, "env")
    for name in dict.fromkeys([*environments, *strings(tox, "env_list")]):
        manifest.task("tox", name, environments.get(name, ""))
    if len(strings(tox, "env_list")) < len(items(tox, "env_list")):
        manifest.unread = "it computes the names of some tox environments"
    if legacy := string(tox, "legacy_tox_ini"):
        _ini(manifest, legacy)


def _ini(manifest: Manifest, text: str) -> None:
    config = read_ini(text)
    listed = [
        config.get(tox, key, fallback="") for tox in ("tox", "tox:tox") for key in ("envlist", "env_list")
    ]
    # tox also runs a factor that only a condition names, as `lint` in `lint: ruff check`.
    for _, setting in config.items("testenv") if "testenv" in config else ():
        listed += re.findall(r"(?m)^([\w{},.-]+):\s", setting)
    sections = dict.fromkeys(_expanded(" ".join(listed)), "")
    for section in config.sections():
        if section.startswith("testenv:"):
            body = config.get(section, "commands", fallback="")
            sections.update(dict.fromkeys(_expanded(section.removeprefix("testenv:")), body))
    for name, body in sections.items():
        manifest.task("tox", name, body)
    manifest.declare("requires", "python", config.get("options", "python_requires", fallback=""))
    required = config.get("options", "install_requires", fallback="").strip()
    _requirements(manifest, required.split("\n"))
    for path in re.findall(r"[^\s,]+", required[5:]) if required.startswith("file:") else ():
        manifest.to_include.append(Include((path,), _requirements_file))
    for _, extra in config.items("options.extras_require") if "options.extras_require" in config else ():
        _requirements(manifest, extra.split("\n"))
    _console_scripts(manifest, config.get("options.entry_points", "console_scripts", fallback="").split("\n"))


def _expanded(names: str) -> list[str]:
    """`py{311,312}-unit` is two of tox's environments, and so is `py3{11-12}-unit`."""
    names = re.sub(
        r"(?<=[{,])(\d{1,3})-(\d{1,3})(?=[,}])",
        lambda span: ",".join(map(str, range(int(span[1]), int(span[2]) + 1))),
        names,
    )
    found = re.findall(r"(?:[^\s,{]|\{[^}]*\})+", names)
    for _ in range(4):
        pieces = [re.split(r"\{([^}]*)\}", name, maxsplit=1) for name in found[:_TOX_NAMES_LIMIT]]
        found = [
            p[0] + option.strip() + "".join(p[2:]) for p in pieces for option in "".join(p[1:2]).split(",")
        ]
    return found


def _console_scripts(manifest: Manifest, lines: Iterable[str]) -> None:
    for line in lines:
        if match := re.fullmatch(r"\s*([\w.-]+)\s*=\s*([\w.]+:[\w.]+)\s*", line):
            manifest.task("bin", match[1], match[2])


def _script(manifest: Manifest, module: ast.Module) -> None:
    constants = {
        ast.unparse(node.targets[0]): node.value for node in module.body if isinstance(node, ast.Assign)
    }
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef):
            for decorator in (each for each in node.decorator_list if "session" in ast.unparse(each)):
                keywords = decorator.keywords if isinstance(decorator, ast.Call) else []
                names = [name for keyword in keywords if keyword.arg == "name" for name in _strings(keyword)]
                manifest.task("nox", (names or [node.name])[0], "\n".join(map(ast.unparse, node.body)))
        elif isinstance(node, ast.keyword) and node.arg in ("install_requires", "extras_require"):
            named = [constants.get(each.id) for each in ast.walk(node) if isinstance(each, ast.Name)]
            sources = [each for each in (node, *named) if each]
            if any(isinstance(each, ast.Call) for source in sources for each in ast.walk(source)):
                manifest.unread = "it computes its requirements"
            _requirements(manifest, [line for each in sources for line in _strings(each)])
        elif isinstance(node, ast.keyword) and node.arg == "python_requires":
            manifest.declare("requires", "python", "".join(_strings(node)))
        elif isinstance(node, ast.keyword) and node.arg == "entry_points":
            _console_scripts(manifest, _strings(node))


def _strings(node: ast.AST) -> list[str]:
    return [
        each.value
        for each in ast.walk(node)
        if isinstance(each, ast.Constant) and isinstance(each.value, str)
    ]
