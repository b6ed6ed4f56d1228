"""Why a commit matters to memory, if it does. Most do not."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from gitmem.base.patterns import lazy
from gitmem.facts.ecosystems import ecosystem_of
from gitmem.facts.ecosystems.declarations import Manifest
from gitmem.facts.ecosystems.loading import parse
from gitmem.facts.ecosystems.ranges import floors
from gitmem.facts.files import GRAMMARS, is_test
from gitmem.repo.changes import FileChange
from gitmem.repo.commits import Commit
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import READ_LIMIT

ChangeKind = Literal["breaking", "revert", "modules", "dependencies", "commands", "ci", "migrations"]

#: The endings of a product's own code, with their language's name.
LANGUAGES = {
    **{f".{name.lower()}": name for name in ("Vue", "Svelte", "Dart", "Scala", "Zig", "Lua")},
    **{f".{kind}": language.name for kind, language in GRAMMARS.items()},
    ".sh": "Shell",
}
#: Not the product's own code.
ASIDE = lazy(
    r"(?i)(?:^|/)(?:docs?|examples?|samples?|fixtures?|testdata|vendor|third_party|node_modules|dist|\.[^/]+)/"
    r"|\.(?:stories|min|d)\.\w+$"
)
CI = lazy(r"\.github/workflows/|\.gitlab-ci\.yml$|\.circleci/|\.ci/|Jenkinsfile$|azure-pipelines\.yml$")
MIGRATIONS = lazy(r"(?i)(?:^|/)(?:migrations?|migrate|alembic/versions)/")
#: The two ways of Conventional Commits: `feat(api)!: …`, and a footer.
_BREAKING_SUBJECT, _BREAKING_FOOTER = r"\w+(?:\([^)]*\))?!:", r"(?m)^BREAKING[ -]CHANGE"
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Reason:
    kind: ChangeKind
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}" if self.detail else self.kind


def reasons(repo: Repo, commit: Commit) -> list[Reason]:
    """Empty for noise: edits inside a module, tests, docs, lock files, and minor version bumps."""
    found = []
    if re.match(_BREAKING_SUBJECT, commit.subject) or re.search(_BREAKING_FOOTER, commit.message):
        found.append(Reason("breaking"))
    if re.match(r"(?i)revert\b", commit.subject):
        found.append(Reason("revert"))
    files = [file for file in commit.files if not is_test(file.new or file.old)]
    own = [file for file in files if not ASIDE.search(file.new or file.old)]
    changes: dict[ChangeKind, list[str]] = {}
    for kind, change in (*_modules(own), *(pair for file in own for pair in _declarations(repo, file))):
        changes.setdefault(kind, []).append(change)
    for file in commit.files:
        if CI.match(file.new or file.old) and _more_than_versions(repo, file):
            changes.setdefault("ci", []).append(posixpath.basename(file.new or file.old))
    return found + [Reason(kind, _listed(names)) for kind, names in changes.items()]


def _modules(files: Sequence[FileChange]) -> Iterator[tuple[ChangeKind, str]]:
    for file in files:
        path = file.new or file.old
        if file.old == file.new:
            continue
        if MIGRATIONS.search(path) and not file.old:
            yield "migrations", f"+{path}"
        elif posixpath.splitext(path)[1] in LANGUAGES and not path.endswith("__init__.py"):
            yield (
                "modules",
                f"{file.old} → {path}" if file.old and file.new else f"{'+' if file.new else '-'}{path}",
            )


def _declarations(repo: Repo, file: FileChange) -> Iterator[tuple[ChangeKind, str]]:
    path = file.new or file.old
    ecosystem = ecosystem_of(path)
    if ecosystem in (None, "deployment"):  # Images and workflows count as CI.
        return
    before, after = (parse(path, data, ecosystem) for data in _contents(repo, file))
    if before.broken or after.broken:
        return
    old, new = _major_versions(before), _major_versions(after)
    for key in dict.fromkeys([*new, *old]):
        if key not in old or key not in new:
            yield key[0], f"{'+' if key in new else '-'}{key[1]}"
        elif old[key] != new[key] and old[key] and new[key]:
            yield key[0], f"{key[1]} {old[key]} → {new[key]}"


def _major_versions(manifest: Manifest) -> dict[tuple[ChangeKind, str], str]:
    """Each package with its major version, and each task with none."""
    found: dict[tuple[ChangeKind, str], str] = {
        ("dependencies", one.name): next((str(floor[0]) for floor in floors(one.spec)), "")
        for one in manifest.declared
        if one.role != "own"
    }
    commands = (task for task in manifest.tasks if task.runner not in ("feature", "extra", "cmake"))
    return found | {("commands", task.name): "" for task in commands if not re.search(r"[%/]", task.name)}


def _more_than_versions(repo: Repo, file: FileChange) -> bool:
    old, new = (re.sub(rb"@\S+|#.*|\d+|\s", b"", data) for data in _contents(repo, file))
    return old != new


def _contents(repo: Repo, file: FileChange) -> Iterator[bytes]:
    for path, blob in ((file.old, file.old_id), (file.new, file.new_id)):
        yield (repo.blobs.read(blob, READ_LIMIT) if path and blob else None) or b""


def _listed(changes: Sequence[str]) -> str:
    names = list(dict.fromkeys(changes))
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
