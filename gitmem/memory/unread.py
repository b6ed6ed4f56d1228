"""Folders that look like memory, and that gitmem does not read."""

import posixpath
import re
from dataclasses import dataclass

from gitmem.base.patterns import lazy
from gitmem.memory.names import FOREIGN_FOLDERS, ORDINARY_DOCS, TEAM_STORE
from gitmem.memory.workspace import Workspace
from gitmem.repo.ignores import patterns

#: The top folder that says that it is for agents: `ai-docs`, `.memory`, `docs/memory`, `.tool/rules`.
_FOLDER = lazy(
    r"(?i)(?:[^/]+/)??(?:\.?(?:ai|agents?|llm|claude|cline|cursor)[-_](?:docs?|notes|context|rules|memory|memories)"
    r"|\.?(?:project[-_])?(?:memory|memories|memory[-_]?bank)|\.ai|\.context)(?=/)"
    r"|\.[^/]+/(?:rules|guidelines|instructions|knowledge|learnings|steering)(?=/)"
)
_NOT_OURS = FOREIGN_FOLDERS | {"test", "tests", "fixtures", "testdata", "examples", "templates", TEAM_STORE}
#: A folder with less markdown than this is code, such as a memory allocator's.
_MARKDOWN_SHARE = 0.6


@dataclass(frozen=True)
class UnreadFolder:
    folder: str
    files: int
    include: str  # the pattern that makes it memory


def unread_folders(workspace: Workspace) -> list[UnreadFolder]:
    if not workspace.in_repo:
        return []
    read = {path for file in workspace.files for path in (file.path, *file.aliases)}
    indexed = {posixpath.dirname(path) for path in read if path.endswith("/MEMORY.md") and path[0] == "."}
    excluded = patterns(workspace.config.exclude).match_file
    folders: dict[str, list[str]] = {}
    for path in workspace.work_tree.files:
        parent = posixpath.dirname(path)
        folder = match[0] if (match := _FOLDER.match(path)) else parent if parent in indexed else ""
        if folder and _NOT_OURS.isdisjoint(folder.split("/")):
            folders.setdefault(folder, []).append(path)
    found = []
    for folder, paths in sorted(folders.items()):
        markdown = [path for path in paths if path.endswith(".md")]
        unread = [
            path
            for path in markdown
            if not (path in read or posixpath.basename(path).lower() in ORDINARY_DOCS or excluded(path))
        ]
        if unread and len(markdown) >= _MARKDOWN_SHARE * len(paths):
            literal = re.sub(r"[\\*?\[]", r"\\\g<0>", folder)
            found.append(UnreadFolder(folder, len(unread), f"{literal}/**/*.md"))
    return found
