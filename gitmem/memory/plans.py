"""File changes that are worked out in memory, shown as a diff, and written in an order that loses nothing."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT, Document, split_lines
from gitmem.memory.edits import appended, why_not_editable, with_lines
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import ARCHIVE, TEAM_STORE
from gitmem.memory.secrets import fit_for_diff
from gitmem.memory.stores import Store
from gitmem.memory.workspace import Workspace


@dataclass(frozen=True)
class FileEdit:
    path: str
    old: bytes | None  # None for a new file
    new: bytes | None  # None for a removed one

    @property
    def action(self) -> str:
        return "create" if self.old is None else "remove" if self.new is None else "edit"

    @property
    def diff(self) -> str:
        from difflib import unified_diff

        old, new = (split_lines(source_text(data or b"")) for data in (self.old, self.new))
        before, after = (self.path if data is not None else "/dev/null" for data in (self.old, self.new))
        lines = unified_diff(old, new, before, after, n=2, lineterm="")
        return "\n".join(map(fit_for_diff, lines))


class Plan:
    """Paths are spelled as memory files spell them: from the repository's root, or absolute.

    Text only ever moves into new files. So new files are written first and removals come last, and a
    run that is killed leaves each fact whole in one place at least.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._old: dict[str, bytes | None] = {}
        self._new: dict[str, bytes | None] = {}
        self._late: set[str] = set()
        self._documents: dict[bytes, Document] = {}
        self._created: dict[str, MemoryFile] = {}

    def read(self, path: str) -> bytes | None:
        """The file as it would be once the plan so far is applied."""
        if path not in self._old:
            workspace = self.workspace
            self._old[path] = self._new[path] = (
                workspace.work_tree.read(path)
                if workspace.why_absent(path)
                else disk.read(workspace.locate(path), FILE_LIMIT)
            )
        return self._new[path]

    def document(self, file: MemoryFile) -> Document:
        data = self.read(file.path) or b""
        if data not in self._documents:
            self._documents[data] = Document.parse(data, file.path)
        return self._documents[data]

    def files(self, existing: Sequence[MemoryFile]) -> list[MemoryFile]:
        """Those that would remain, and the memory files that the plan adds."""
        known = {**self._created, **{file.path: file for file in existing}}
        return [file for path, file in sorted(known.items()) if self.read(path) is not None]

    def create(self, path: str, data: bytes) -> bool:
        """Plans a new file, unless that name is taken, even by a link that leads nowhere."""
        named = Path(path) if os.path.isabs(path) else self.workspace.repo.root / path
        if os.path.lexists(named) and path not in self._old:
            return False
        if self.read(path) is not None:
            return False
        self._new[path] = data
        return True

    def add(self, store: Store, name: str, data: bytes) -> str:
        """Plans a new entry in a store. A name that a cut-short run already wrote is left as it is."""
        path = path_in(store, name)
        self.create(path, data)
        file = MemoryFile(path, "entry", self.workspace.locate(path), store=store.name)
        self._created[path] = file._replace(personal=store.name != "team")
        return path

    def archive(self, store: Store, name: str, data: bytes) -> str:
        """Keeps `data` under `.archive/`, never over other text, and never twice."""
        first = path_in(store, f"{ARCHIVE}/{name}")
        path, number = first, 1
        while self.read(path) not in (None, data):
            number += 1
            path = f"{first.removesuffix('.md')}-{number}.md"
        self._new[path] = data
        return path

    def may_edit(self, file: MemoryFile) -> bool:
        return file.path in self._created or why_not_editable(self.workspace, file) is None

    def write(self, file: MemoryFile, data: bytes | None) -> None:
        """Plans new content for a memory file, or with None its removal."""
        if not self.may_edit(file):
            raise GitmemError(f"{file.path} was left alone: {why_not_editable(self.workspace, file)}")
        self.read(file.path)
        self._new[file.path] = data

    def replace_lines(self, file: MemoryFile, lines: Mapping[int, Sequence[str]]) -> None:
        if lines:
            self.write(file, with_lines(self.read(file.path) or b"", lines))

    def write_late(self, file: MemoryFile) -> None:
        """For a file that loses text: while it is whole, a second run can still fix the links to it."""
        self._late.add(file.path)

    def append(self, path: str, lines: Sequence[str]) -> None:
        self.put(path, appended(self.read(path) or b"", lines))

    def put(self, path: str, data: bytes | None) -> None:
        """Plans the content of a file that needs no guard, such as the generated index. None removes it."""
        self.read(path)
        self._new[path] = data

    @property
    def edits(self) -> list[FileEdit]:
        """In the order of writing."""
        edits = [
            FileEdit(path, self._old[path], new) for path, new in self._new.items() if new != self._old[path]
        ]
        return sorted(edits, key=lambda e: (e.old is not None, e.new is None, e.path in self._late, e.path))

    def apply(self) -> None:
        """The caller holds the store's lock, and held it while the plan was made."""
        edits = self.edits
        for edit in edits:
            self._expect_unchanged(edit)
        swept: set[Path] = set()
        for edit in edits:
            path = self._expect_unchanged(edit)
            if edit.new is not None:
                disk.write(path, edit.new, sweep=path.parent not in swept)
                swept.add(path.parent)
            else:
                disk.delete(Path(edit.path) if os.path.isabs(edit.path) else path)
        self.workspace.refresh()

    def _expect_unchanged(self, edit: FileEdit) -> Path:
        # Editors take no lock.
        path = self.workspace.locate(edit.path)
        if disk.read(path, FILE_LIMIT) != edit.old:
            raise GitmemError(f"{edit.path} changed while gitmem was working on it; run the command again")
        return path


def path_in(store: Store, name: str) -> str:
    return f"{TEAM_STORE}/{name}" if store.name == "team" else (store.root / name).as_posix()
