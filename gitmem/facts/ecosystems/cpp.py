"""CMake, vcpkg and Conan, for C and C++."""

import re

from gitmem.base.formats import items, read_json, string, table, without_comments
from gitmem.facts.ecosystems.declarations import Manifest
from gitmem.facts.ecosystems.naming import versioned_by

_FETCHES = ("find_package", "fetchcontent_declare", "externalproject_add")
#: `zlib/1.3.1`, or `zlib/[>=1.2]`.
_CONAN = r"""(?m)(?:^|["'])([\w.+-]+)/([\w.]+|\[)"""
_TARGETS = ("add_custom_target", "add_executable", "add_library")
_VALUE_LIMIT = 200


def read(manifest: Manifest, text: str) -> None:
    if manifest.name == "vcpkg.json":
        for entry in items(read_json(text), "dependencies"):
            manifest.declare("depends", string(entry, "name") or string(entry), table(entry).get("version>="))
    elif manifest.name.startswith("conanfile."):
        for name, version in re.findall(_CONAN, without_comments(text, "#")):
            manifest.declare("depends", name, version)
    else:
        _cmake(manifest, without_comments(text, "#"))


def _cmake(manifest: Manifest, text: str) -> None:
    manifest.fragment = True
    variables: dict[str, str] = {}
    for command, arguments in re.findall(r"(?m)^[ \t]*(\w+)[ \t]*\(([^()]*)", text):
        arguments = re.sub(r"\$\{(\w+)\}", lambda match: variables.get(match[1], "%"), arguments)
        command, (name, *rest) = command.lower(), arguments.replace('"', " ").split() or [""]
        tagged = re.search(r"(?:GIT_TAG|VERSION)\s+\"?v?(\d[\d.]*)\b", arguments)
        version = tagged[1] if tagged else rest[0] if rest and re.fullmatch(r"[\d.]+", rest[0]) else ""
        if command in _FETCHES:
            manifest.declare("depends", name, version)
        elif command == "cpmaddpackage" and name == "NAME" and rest:
            manifest.declare("depends", rest[0], version)
        elif command in _TARGETS:
            manifest.computed_task("cmake", name, " ".join(rest))
        elif command == "project":
            variables["PROJECT_NAME"] = name
            manifest.declare("own", name, version)
        elif command == "cmake_minimum_required" and version:
            manifest.declare("requires", "cmake", f">={version}")
        elif command == "set" and rest:
            variables[name] = rest[0][:_VALUE_LIMIT]
            if name == "CMAKE_CXX_STANDARD":
                manifest.declare("pins", "cpp", version)
            elif (tool := versioned_by(name)) and re.fullmatch(r"v?\d[\d.]*", rest[0]):
                is_own = tool in ("project", variables.get("PROJECT_NAME", "").lower())
                manifest.declare("own" if is_own else "pins", tool, rest[0].removeprefix("v"))
