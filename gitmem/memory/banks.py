"""Where the one memory bank is, and what it calls each of its files."""

import posixpath
from collections import Counter
from typing import NamedTuple

from gitmem.memory.files import MemoryFile
from gitmem.memory.names import BANK, BANK_FOLDERS, CLINE_NAMES, TEAM_STORE, bank_part
from gitmem.memory.workspace import Workspace

OWN_FOLDER = f"{TEAM_STORE}/{BANK}"
#: The parts that every bank may have, in the order in which they are read.
PARTS = ("brief", "product", "context", "architecture", "tech", "tasks")


class Bank(NamedTuple):
    folder: str  # from the repository's root
    files: tuple[MemoryFile, ...]  # in reading order; none if the bank is yet to be started

    def file(self, part: str) -> MemoryFile | None:
        return next((file for file in self.files if bank_part(file.path) == part), None)

    def path(self, part: str) -> str:
        """The part's file, or the name that it would get here."""
        if file := self.file(part):
            return file.path
        names = {posixpath.basename(file.path).lower() for file in self.files}
        cline = any(name.lower() in names for name in CLINE_NAMES.values())
        return f"{self.folder}/{CLINE_NAMES[part] if cline and part in CLINE_NAMES else f'{part}.md'}"


def find_bank(workspace: Workspace) -> Bank:
    """The repository's bank. Of several, the one nearest the root, and then the one with the most parts."""
    workspace.require_repo()
    files = [file for file in workspace.files if file.role == "bank" and file.store == "team"]
    if not files:
        return Bank(OWN_FOLDER, ())
    depth = {_folder(file): len(file.scope.split("/")) if file.scope else 0 for file in files}
    parts = Counter(_folder(file) for file in files if bank_part(file.path) in PARTS)
    folder = min(depth, key=lambda name: (depth[name], -parts[name], name))
    return Bank(folder, tuple(sorted((file for file in files if _folder(file) == folder), key=reading_order)))


def reading_order(file: MemoryFile) -> tuple[int, int, str]:
    part = bank_part(file.path)
    return file.path.count("/"), PARTS.index(part) if part in PARTS else len(PARTS), file.path


def _folder(file: MemoryFile) -> str:
    """The bank's own folder, even for a file in one of its sub-folders."""
    for known in (f"{OWN_FOLDER}/", *BANK_FOLDERS):
        if (at := f"/{file.path.lower()}".find(f"/{known}")) >= 0:
            return file.path[: at + len(known) - 1]
    return posixpath.dirname(file.path)
