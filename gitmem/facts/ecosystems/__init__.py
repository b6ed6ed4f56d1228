"""What manifests declare: tasks, dependencies and versions. Each ecosystem is a module with `read`.

The commit hook asks `ecosystem_of` before anything else loads, so this file imports no reader and no library.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gitmem.facts.ecosystems.declarations import Declared, Manifest, Task
    from gitmem.repo.snapshots import Snapshot

#: Each module with its files, in lower case: `name`, `folder/name`, `*ending`, `start*`, or `folder/` for all in one.
ECOSYSTEMS = {
    "node": "package.json deno.json deno.jsonc pnpm-workspace.yaml",
    "python": "pyproject.toml setup.cfg setup.py pipfile pixi.toml tox.ini tox.toml noxfile.py"
    " poe_tasks.toml poe_tasks.yaml poe_tasks.json requirements* *requirements.txt requirements/",
    "go": "go.mod go.work",
    "rust": "cargo.toml rust-toolchain.toml",
    "ruby": "gemfile *.gemspec rakefile *.rake",
    "php": "composer.json",
    "jvm": "pom.xml *.gradle *.gradle.kts *.versions.toml gradle-wrapper.properties",
    "dotnet": "*.csproj *.fsproj directory.packages.props directory.build.props global.json",
    "swift": "package.swift podfile",
    "cpp": "cmakelists.txt *.cmake vcpkg.json conanfile.txt conanfile.py",
    "dart": "pubspec.yaml",
    "elixir": "mix.exs",
    "make": "makefile makefile.* gnumakefile *.mk *.mak *.make",
    "just": "justfile .justfile *.just",
    "task": "taskfile* *.taskfile.yml",
    "mise": "mise.toml .mise.toml mise/config.toml .mise/config.toml mise/conf.d/ .mise/conf.d/"
    " mise-tasks/ .mise-tasks/ mise/tasks/ .mise/tasks/",
    "version_files": ".nvmrc .tool-versions rust-toolchain *-version .sdkmanrc",
    "deployment": "dockerfile* *.dockerfile containerfile docker-compose* compose.yml compose.yaml .gitlab-ci.yml"
    " .github/workflows/ .github/actions/ .pre-commit-config.yaml",
}
#: The ecosystems whose manifests define what each runner runs.
RUNNER_HOMES = {
    **{runner: (runner,) for runner in ("make", "just", "task", "mise")},
    **dict.fromkeys(["tox", "nox", "poe", "extra"], ("python",)),
    **dict.fromkeys(["npm", "deno"], ("node",)),
    "bin": ("python", "node"),
    "composer": ("php",),
    "rake": ("ruby",),
    "cmake": ("cpp",),
    "feature": ("rust",),
    "package": ("rust", "node", "python"),  # of a workspace, as `cargo test -p` names one
    "mix": ("elixir",),
}
#: All but those that only pin versions or define tasks.
WITH_PACKAGES = tuple(
    each for each in ECOSYSTEMS if each not in ("deployment", "version_files", "make", "just", "task")
)
#: The ecosystems whose manifests can include files of any name.
INCLUDING = ("make", "just", "task", "python")
_PATTERNS = [(pattern, module) for module, patterns in ECOSYSTEMS.items() for pattern in patterns.split()]
_NAMES = {pattern: module for pattern, module in _PATTERNS if "*" not in pattern and "/" not in pattern}
_ENDINGS = {pattern[1:]: module for pattern, module in _PATTERNS if pattern.startswith("*")}
_STARTS = {pattern[:-1]: module for pattern, module in _PATTERNS if pattern.endswith("*")}
_FOLDERS = {f"/{pattern}": module for pattern, module in _PATTERNS if "/" in pattern}
_ALL_ENDINGS, _ALL_STARTS = tuple(_ENDINGS), tuple(_STARTS)


def ecosystem_of(path: str) -> str | None:
    lower = f"/{path.lower()}"
    name = lower.rpartition("/")[2]
    if name.endswith(".md") or "/node_modules/" in lower or "/vendor/" in lower:
        return None
    if name in _NAMES:
        return _NAMES[name]
    if name.endswith(_ALL_ENDINGS):
        return next(module for ending, module in _ENDINGS.items() if name.endswith(ending))
    if name.startswith(_ALL_STARTS):
        return next(module for start, module in _STARTS.items() if name.startswith(start))
    if (
        "mise" in lower
        or "/.github/" in lower
        or ("/requirements/" in lower and name.endswith((".txt", ".in")))
    ):
        return next((module for folder, module in _FOLDERS.items() if folder in lower), None)
    return None


def manifest(snapshot: Snapshot, path: str) -> Manifest:
    """What one file declares, with the files that it includes. Nothing, if it is not there."""
    from gitmem.facts.ecosystems.loading import load

    return snapshot.derive(load, path, ecosystem_of(path))


def manifests(snapshot: Snapshot, *ecosystems: str) -> list[Manifest]:
    """Those of the given ecosystems, or all, nearest the root first."""
    found = snapshot.derive(_manifest_paths)
    return [manifest(snapshot, path) for path, module in found if not ecosystems or module in ecosystems]


def tasks(snapshot: Snapshot) -> list[Task]:
    return list(dict.fromkeys(task for found in manifests(snapshot) for task in found.tasks))


def dependencies(snapshot: Snapshot) -> list[Declared]:
    return [declared for declared in _declared(snapshot) if declared.role == "depends"]


def versions(snapshot: Snapshot) -> list[Declared]:
    """Those of languages, tools and the project itself."""
    return [declared for declared in _declared(snapshot) if declared.role != "depends"]


def _declared(snapshot: Snapshot) -> dict[Declared, None]:
    return dict.fromkeys(declared for found in manifests(snapshot) for declared in found.declared)


def _manifest_paths(snapshot: Snapshot) -> list[tuple[str, str]]:
    found = [(path, module) for path in snapshot.files if (module := ecosystem_of(path))]
    return sorted(found, key=lambda item: (item[0].count("/"), item[0]))
