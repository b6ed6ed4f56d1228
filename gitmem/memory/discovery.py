"""Finds the memory files of a snapshot, through links and imports, and never outside it."""

import codecs
import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from gitmem.base.decoding import source_text
from gitmem.base.errors import OutsideError
from gitmem.base.patterns import lazy
from gitmem.memory import agent_settings, disk
from gitmem.memory.agents import PLACES
from gitmem.memory.config import CONFIG_NAME, Config, Notify
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import (
    CANDIDATE_ENDINGS,
    FOREIGN_FOLDERS,
    MARKDOWN,
    MEMORY_FOLDERS,
    ORDINARY_DOCS,
    TEAM_STORE,
    TOOL_FOLDERS,
    Role,
    classify,
    is_local_form,
    scope_of,
    sounds_personal,
)
from gitmem.repo.ignores import patterns
from gitmem.repo.snapshots import Snapshot, WorkTree

IMPORT_DEPTH = 5
TEAM_CONFIG = f"{TEAM_STORE}/{CONFIG_NAME}"
#: Rules out most paths of a large repository at half the cost of trying each ending.
_LAST_LETTERS = frozenset(ending[-2:] for ending in CANDIDATE_ENDINGS)
_IMPORT = lazy(rb"@(?<![^\s(*]@)([^\s@`()<>*]{1,300}\.(?:md|mdc|markdown|MD))(?![\w/])")
_CODE = rb"(?ms)^ *(```|~~~).*?(?:^ *\1|\Z)|`[^`\n]*`"
#: `[title](name.md)`, `[title]: name.md` or `[[name]]`, each to a markdown file.
_LINK = (
    rb"\](?:\(|:) *<?(?:\./)?([^\n<>()\[\]#]{1,200}?\.(?i:md|markdown))(?![\w/.])"
    rb"|\[\[([^\n\[\]#|]{1,200})[\]#|]"
)


def team_config(snapshot: Snapshot, notify: Notify) -> Config:
    """The team's settings as this snapshot has them."""
    real = snapshot.follow(TEAM_CONFIG)
    return Config().overlaid(snapshot.read(real) if real else None, TEAM_CONFIG, notify, team=True)


def discover(snapshot: Snapshot, config: Config, notify: Notify) -> list[MemoryFile]:
    """Each memory file once, under its real name. In a work tree, personal ones come too."""
    return _Discovery(snapshot, config, notify).run()


class _Discovery:
    def __init__(self, snapshot: Snapshot, config: Config, notify: Notify) -> None:
        self.snapshot, self.config, self.notify = snapshot, config, notify
        self.excluded = patterns(config.exclude).match_file if config.exclude else lambda _: False
        self.found: dict[str, MemoryFile] = {}
        #: The files that only `include` names, and that nothing imports.
        self.only_included: set[str] = set()

    def run(self) -> list[MemoryFile]:
        named = [
            path
            for path in self.snapshot.files
            if path[-2:] in _LAST_LETTERS and path.endswith(CANDIDATE_ENDINGS)
        ]
        # A file's own name decides its role before any link to it does.
        named.sort(key=set(self.snapshot.links).__contains__)
        installed = agent_settings.installed_skills(self.snapshot)
        for path in [*named, *self._behind_linked_folders(), *self._ignored()]:
            # Like any dependency, such a skill says nothing of this project.
            is_installed = installed and path.partition("/skills/")[2].partition("/")[0] in installed
            if not is_installed and (sort := classify(path)):
                self._add(path, *sort)
        self._add_configured(named)
        if self.config.include:
            for path in patterns(self.config.include).match_files(self.snapshot.files):
                if new := self._add(str(path), "rule", ""):
                    self.only_included.add(new.path)
        # The team's files come first, since what they reach is the team's too.
        self._add_imports(personal=False)
        self._add_imports(personal=True)
        # The root's MEMORY.md stands among the project's own docs.
        indexes = [file for path, file in self.found.items() if path.endswith("/MEMORY.md")]
        for index in sorted(indexes, key=lambda file: file.personal):
            self._add_topics(index)
        return sorted(self.found.values(), key=lambda file: file.path)

    def _add_imports(self, *, personal: bool) -> None:
        importers = [f for f in self.found.values() if f.role == "instructions" and f.personal == personal]
        for depth in range(IMPORT_DEPTH + 1):
            added = (new for file in importers for new in self._import(file, too_deep=depth == IMPORT_DEPTH))
            importers = [new for new in added if personal or not new.personal]

    def _add_configured(self, candidates: list[str]) -> None:
        others = [path for path in candidates if path not in self.found]
        for agent in PLACES:
            endings = tuple(f"/{name}" for name in agent_settings.file_names(self.snapshot, agent))
            for path in others if endings else ():
                if f"/{path}".endswith(endings) and self._is_new(path):
                    self._add(path, "instructions", scope_of(path))
            for path in agent_settings.named_paths(self.snapshot, agent, others):
                if self._is_new(path):
                    self._add(path, "rule", "")

    def _is_new(self, path: str) -> bool:
        return not classify(path) and FOREIGN_FOLDERS.isdisjoint(path.split("/"))

    def _add_topics(self, index: MemoryFile) -> None:
        """The files that an index links to: those beside it, and those below it that `include` names."""
        if index.role not in ("instructions", "rule"):
            return
        folders = index.path.split("/")[:-1]
        own = next((depth for depth, folder in enumerate(folders) if folder in TOOL_FOLDERS), None)
        scope = index.scope if own is None else "/".join(folders[:own])
        for linked, wiki_linked in re.findall(_LINK, re.sub(_CODE, b" ", _content(index))):
            name = unquote(source_text(linked or wiki_linked.removesuffix(b".md") + b".md"))
            path = "/".join([*folders, name])
            if path in self.only_included:
                self.found[path] = self.found[path]._replace(role="topic", scope=scope)
            elif name.isprintable() and "/" not in name and name.lower() not in ORDINARY_DOCS:
                self._add(path, "topic", scope, index)

    def _add(self, path: str, role: Role, scope: str, by: MemoryFile | None = None) -> MemoryFile | None:
        """`by` is the file that imports it, or the index that links to it."""
        if self.excluded(path):
            return None
        importer = None if role == "topic" else by
        real, source = self._locate(path)
        if real is None:
            how = f"{importer.path} imports {path}, which" if importer else path
            self.notify(f"{how} leads outside the repository, so it is neither read nor written")
        elif real in self.found:
            if real != path:
                self.found[real] = self.found[real]._replace(aliases=(*self.found[real].aliases, path))
        elif source is not None and not self.excluded(real):
            is_own = self._is_untracked(real) and (
                sounds_personal(path, scope) or is_local_form(real) or bool(by and by.personal)
            )
            self.found[real] = MemoryFile(
                real,
                role,
                source,
                scope,
                personal=isinstance(source, Path) or is_own,
                imported_by=importer.path if importer else "",
                aliases=(path,) if real != path else (),
            )
            return self.found[real]
        return None

    def _is_untracked(self, path: str) -> bool:
        return isinstance(self.snapshot, WorkTree) and self.snapshot.uncommitted.get(path) == "??"

    def _locate(self, path: str) -> tuple[str | None, Snapshot | Path | None]:
        """The real name, which is None outside the repository, and where to read it, if it is there."""
        facts = self.snapshot.files.get(path, "")
        # A file that differs from the index may do so because a folder above it is now a link.
        if facts.startswith("100") and not facts.endswith(" -"):
            return path, self.snapshot
        real = None if path.startswith("~/") else self.snapshot.follow(path)
        if real is None or real in self.snapshot.files or not isinstance(self.snapshot, WorkTree):
            return real, self.snapshot if real in self.snapshot.files else None
        repo = self.snapshot.repo
        try:
            on_disk = disk.inside(repo.root, repo.root / real)
        except OutsideError:
            return None, None
        real = repo.relative(on_disk)
        if real in self.snapshot.files:
            return real, self.snapshot
        # A link may not turn an ignored file of another sort, such as .env, into memory.
        return real, on_disk if on_disk.is_file() and real.endswith(CANDIDATE_ENDINGS) else None

    def _behind_linked_folders(self) -> Iterator[str]:
        """`.claude/skills` is often a link to a folder with another name."""
        for link in self.snapshot.links:
            if not link.endswith(MARKDOWN) and (link == TEAM_STORE or classify(f"{link}/any/file.md")):
                real = self.snapshot.follow(link)
                if real is None:
                    self.notify(f"{link} leads outside the repository, so it is neither read nor written")
                elif real:
                    inner = (path for path in self.snapshot.files if path.startswith(f"{real}/"))
                    yield from (link + path[len(real) :] for path in inner)

    def _ignored(self) -> Iterator[str]:
        if not isinstance(self.snapshot, WorkTree):
            return
        root = self.snapshot.repo.root
        for path in self.snapshot.ignored:
            if not path.endswith("/"):
                yield path
            elif path.partition("/")[0] in (TEAM_STORE, *MEMORY_FOLDERS):
                for folder, subfolders, names in os.walk(root / path):
                    if ".git" in names or ".git" in subfolders:  # agents keep worktrees under .claude/
                        subfolders.clear()
                        continue
                    subfolders[:] = [name for name in subfolders if name != "node_modules"]
                    yield from ((Path(folder) / name).relative_to(root).as_posix() for name in names)

    def _import(self, file: MemoryFile, *, too_deep: bool) -> Iterator[MemoryFile]:
        for path in imports_of(file):
            self.only_included.discard(path)
            if too_deep and path not in self.found:
                self.notify(
                    f"{file.path} imports {path}, past the limit of {IMPORT_DEPTH} deep; it is not read"
                )
            elif new := self._add(path, "instructions", file.scope, file):
                yield new


def imports_of(file: MemoryFile) -> Iterator[str]:
    """The paths that the file names as `@path`, from the repository's root."""
    data = _content(file)
    for match in _IMPORT.finditer(re.sub(_CODE, b" ", data)) if _IMPORT.search(data) else ():
        target = source_text(match[1])
        folder = "" if target.startswith("~/") else posixpath.dirname(file.path)
        yield posixpath.normpath(posixpath.join(folder, target))


def _content(file: MemoryFile) -> bytes:
    """Empty if it cannot be read, which those who use the file report."""
    try:
        return file.read().removeprefix(codecs.BOM_UTF8)
    except UnreadableError:
        return b""
