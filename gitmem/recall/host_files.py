"""The memory files that each agent reads by itself, where it stops reading, and those that its user turned off."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gitmem.base import globs
from gitmem.memory.agent_settings import named_paths, settings, strings_in
from gitmem.memory.discovery import imports_of
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace
from gitmem.recall.load.scopes import LOADED_ROLES, conditions
from gitmem.repo.links import is_behind_text_link


class Reader(NamedTuple):
    """Names have spaces between them. Of `a|b`, the agent reads the first that a folder has."""

    title: str
    since: str  # the first release that this is known to hold for, or the month of its docs
    source: str
    names: str  # of instruction files
    otherwise: str = ""  # those that it reads only where it finds none of `names`
    looks_above: bool = False  # whether one of `names` above the repository counts as found
    rules: str = ""  # globs
    glob_key: str = ""  # the front matter by which it keeps a rule until it opens a matching file
    from_root: bool = True  # whether it reads each folder from the root down to its own, or its own alone
    on_opening: bool = True  # whether it reads the instructions of a sub-folder once it opens a file there
    hops: int = 0  # how far it follows `@file`
    no_imports_in: str = ""
    limit: int | None = None  # bytes of all its files together; a limit above gitmem's own is left out
    #: The keys of its config that name more instruction files, change `limit`, and turn files off.
    names_key: str = ""
    limit_key: str = ""
    off_key: str = ""


_COPILOT = ".github/copilot-instructions.md AGENTS.md CLAUDE.md"
_COPILOT_RULES = ".github/instructions/**/*.instructions.md"
READERS = {
    "claude": Reader(
        "Claude Code",
        "2.1.277",
        "code.claude.com/docs/en/memory",
        "CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md",
        otherwise="AGENTS.md .claude/AGENTS.md",
        looks_above=True,
        rules=".claude/rules/**/*.md",
        glob_key="paths",
        hops=4,
        off_key="claudeMdExcludes",
    ),
    "codex": Reader(
        "Codex",
        "0.177.3",
        "codex-rs/core/src/agents_md.rs in openai/codex",
        "AGENTS.override.md|AGENTS.md|{}",
        on_opening=False,
        limit=32 * 1024,
        names_key="project_doc_fallback_filenames",
        limit_key="project_doc_max_bytes",
    ),
    "gemini": Reader(
        "Gemini CLI", "0.72.0", "@google/gemini-cli", "GEMINI.md {}", hops=5, names_key="context.fileName"
    ),
    "copilot": Reader(
        "Copilot CLI",
        "1.0.102",
        "docs.github.com/en/copilot/how-tos/copilot-cli/customize-copilot/add-custom-instructions",
        f"{_COPILOT} .claude/CLAUDE.md GEMINI.md",
        rules=_COPILOT_RULES,
        glob_key="applyto",
        hops=5,
        no_imports_in="GEMINI.md",
    ),
    "vscode": Reader(
        "Copilot in VS Code",
        "2026-12",
        "code.visualstudio.com/docs/agent-customization/custom-instructions",
        _COPILOT,
        rules=_COPILOT_RULES,
        from_root=False,
        on_opening=False,
    ),
    "cursor": Reader(
        "Cursor",
        "2026-12",
        "cursor.com/docs/rules",
        "AGENTS.md",
        rules="CLAUDE.md .cursor/rules/**/*.mdc",
        glob_key="globs",
        from_root=False,
    ),
    "opencode": Reader("OpenCode", "1.19.5", "opencode-ai", "AGENTS.md", otherwise="CLAUDE.md"),
    "kilo": Reader(
        "Kilo Code",
        "7.7.9",
        "packages/opencode/src/kilocode/rules-migrator.ts in Kilo-Org/kilocode",
        "AGENTS.md",
        otherwise="CLAUDE.md",
        rules=".kilo/rules/*.md .kilocode/rules/*.md .kilocoderules",
    ),
    "kiro": Reader(
        "Kiro",
        "3.0",
        "kiro.dev/docs/steering",
        "AGENTS.md",
        rules=".kiro/steering/*.md",
        from_root=False,
        on_opening=False,
    ),
}


class HostFiles:
    """For one agent, started in the folder `start` of the workspace's repository."""

    def __init__(self, host: str, workspace: Workspace, start: str = "") -> None:
        self._host, self._reader, self._workspace, self._start = host, READERS[host], workspace, start
        self._folders = _folders_down_to(start) if self._reader.from_root else [start]
        loaded = (file for file in workspace.files if file.store == "team" and file.role in LOADED_ROLES)
        self._by_name = {
            name: file
            for file in workspace.readable(loaded)
            for name in (file.path, *file.aliases)
            # An agent that opens a link which git keeps as text gets the link's text.
            if name == file.path or not is_behind_text_link(workspace.repo, name)
        }

    def read(self, opened: Sequence[str] = ()) -> Mapping[str, int | None]:
        """The real path of each file that the agent reads, with the number of bytes after which it stops.

        `opened` has the files that its own tools have just opened.
        """
        reader, folders = self._reader, self._folders
        lacks_names = not (self._named(reader.names, folders) or self._has_names_above())
        names = self._named(reader.otherwise if lacks_names else reader.names, folders)
        below = {folder for path in opened for folder in _folders_down_to(posixpath.dirname(path))}
        below = {folder for folder in below.difference(folders) if folder.startswith(self._start)}
        for folder in sorted(below) if reader.on_opening else ():
            names += self._named(reader.names, [folder]) or self._named(
                reader.otherwise * lacks_names, [folder]
            )
        for folder in folders:
            inner = [
                name.removeprefix(folder).lstrip("/") for name in self._by_name if name.startswith(folder)
            ]
            rules = (
                posixpath.join(folder, n)
                for glob in reader.rules.split()
                for n in globs.matching(glob, inner)
            )
            names += [name for name in rules if name in self._by_name and self._applies(name, opened)]
        names += named_paths(self._workspace.work_tree, self._host, list(self._by_name))
        found: dict[str, int | None] = {}
        room = self._limit()
        for file in self._with_imports(names):
            found[file.path], room = room, room and max(room - len(file.content), 0)
        return found

    def turned_off(self) -> set[str]:
        """The files that the agent's settings keep from it, and those that only they import."""
        if self._limit() == 0:
            return set(self.read())
        root = self._workspace.repo.root.as_posix()
        patterns = [glob for value in self._settings(self._reader.off_key) for glob in strings_in(value)]
        whole = {f"{root}/{name}".lstrip("/"): name for name in self._by_name}
        off = [whole[name] for glob in patterns for name in globs.matching(glob.lstrip("/"), whole)]
        reached = [file for file in self._with_imports(off) if file.imported_by or file.path in off]
        others = [name for name, file in self._by_name.items() if name not in off and not file.imported_by]
        kept = self._with_imports(others) if off else []
        return {self._by_name[name].path for name in off} | {f.path for f in reached if f not in kept}

    def _named(self, names: str, folders: Iterable[str]) -> list[str]:
        """Those of the names that these folders have. `{}` stands for the ones in the agent's config."""
        if "{}" in names:
            more = strings_in(next(iter(self._settings(self._reader.names_key)), None))
            names = names.replace("{}", ("|" if "|{}" in names else " ").join(more))
        choices = (
            [posixpath.join(folder, n) for n in group.split("|")]
            for folder in folders
            for group in names.split()
        )
        firsts = (next((name for name in choice if self._exists(name)), "") for choice in choices)
        return list(filter(None, firsts))

    def _exists(self, name: str) -> bool:
        return name in self._by_name or (self._workspace.repo.root / name).is_file()

    def _has_names_above(self) -> bool:
        # The user's own ~/.claude/CLAUDE.md does not count.
        folders = self._workspace.repo.root.parents if self._reader.looks_above else ()
        paths = (folder / name for folder in folders for name in self._reader.names.split())
        return any(path.is_file() and path.parent != Path.home() / ".claude" for path in paths)

    def _applies(self, rule: str, opened: Sequence[str]) -> bool:
        file = self._by_name[rule]
        patterns, on_request = conditions(file)
        inner = [path.removeprefix(file.scope).lstrip("/") for path in opened if path.startswith(file.scope)]
        return (
            globs.covers(file.document.listed(self._reader.glob_key), inner) if patterns else not on_request
        )

    def _with_imports(self, names: Sequence[str]) -> list[MemoryFile]:
        names = [name for name in names if name in self._by_name]
        importers = [name for name in names if posixpath.basename(name) != self._reader.no_imports_in]
        for _ in range(self._reader.hops):
            imported = (name for importer in importers for name in imports_of(self._by_name[importer]))
            importers = [
                name for name in dict.fromkeys(imported) if name in self._by_name and name not in names
            ]
            names += importers
        return list({self._by_name[name].path: self._by_name[name] for name in names}.values())

    def _limit(self) -> int | None:
        chosen = (
            value for value in self._settings(self._reader.limit_key) if type(value) is int and value >= 0
        )
        return next(chosen, self._reader.limit)

    def _settings(self, key: str) -> list[object]:
        root = self._workspace.repo.root
        return list(settings(self._host, key, root / self._start, root).values()) if key else []


def first_line_past(file: MemoryFile, limit: int | None) -> int | None:
    """The number of the first line that does not end within `limit` bytes."""
    if limit is None or len(data := file.read()) <= limit:
        return None
    return data.count(b"\n", 0, limit) + 1


def _folders_down_to(folder: str) -> list[str]:
    parts = PurePosixPath(folder).parts
    return ["/".join(parts[:depth]) for depth in range(len(parts) + 1)]
