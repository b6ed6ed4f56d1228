"""One memory file, wherever it lives."""

from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from gitmem.memory import disk
from gitmem.memory.config import Config
from gitmem.memory.document import FILE_LIMIT, Document, UnreadableError
from gitmem.memory.memo import Memo, digest
from gitmem.memory.names import Role, bank_part, is_local_form
from gitmem.repo.ignores import patterns
from gitmem.repo.snapshots import Snapshot

StoreName = Literal["team", "local", "global"]


class _MemoryFile(NamedTuple):
    #: Relative to the repository's root, or absolute in the local and global stores.
    path: str
    role: Role
    #: Its snapshot, or its real place on disk if git does not see it.
    source: Snapshot | Path
    scope: str = ""  # the folder that it speaks of
    store: StoreName = "team"  # every file in the work tree is the team's, unless it is `personal`
    #: In a personal store, git-ignored, or untracked and either named as personal or reached only from a personal
    #: file. It never blocks, and its text never moves to a committed file.
    personal: bool = False
    imported_by: str = ""
    aliases: tuple[str, ...] = ()  # the links that lead to it
    is_auto_memory: bool = False  # Claude Code's own notes in the home folder, which gitmem only reads


class MemoryFile(_MemoryFile):
    """A subclass, as a bare tuple could not keep its document."""

    _held: bytes | UnreadableError | None = None

    def hold(self) -> int:
        """Keeps its content, so that reading it again needs no git. Returns its size."""
        try:
            self._held = self.read()
        except UnreadableError as error:
            self._held = error
            return 0
        return len(self._held)

    def read(self) -> bytes:
        if isinstance(self._held, UnreadableError):
            raise self._held
        if self._held is not None:
            return self._held
        try:
            data = (
                disk.read(self.source, FILE_LIMIT)
                if isinstance(self.source, Path)
                else self.source.read(self.path)
            )
        except OSError as error:
            raise UnreadableError(self.path, f"cannot be opened: {error.strerror}") from None
        if data is None:
            raise UnreadableError(
                self.path, "cannot be opened; check its permissions, and that this clone has it"
            )
        return data

    @cached_property
    def content(self) -> bytes:
        """As `read`, but only once, for readers that would otherwise each open the file."""
        return self.read()

    @cached_property
    def version(self) -> str:
        """A digest of its content."""
        return digest(self.content)

    @cached_property
    def document(self) -> Document:
        """Raises UnreadableError, which names the cause."""
        return Document.parse(self.read(), self.path)

    def parse(self, memo: Memo) -> None:
        """Fills `document`, with no YAML parser if the memo knows this content."""
        if "document" not in self.__dict__:
            known = memo.find(self.version)
            document = self.__dict__["document"] = Document.parse(self.content, self.path, known)
            if document.front and not known:
                memo.put(self.version, (document.meta, document.front.start, document.front.stop))

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_private(self) -> bool:
        """Whether to quote it to nobody else. A `.local.md` file may have been staged by mistake."""
        return self.personal or is_local_form(self.path)

    @property
    def safe_store(self) -> StoreName:
        """The store that may take its text. What git ignores goes with the local one, and so into no commit."""
        return "local" if self.personal and self.store == "team" else self.store

    @property
    def is_brief(self) -> bool:
        return self.role == "bank" and bank_part(self.path) == "brief"

    def is_generated(self, config: Config) -> bool:
        listed = bool(config.generated) and patterns(config.generated).match_file(self.path)
        return listed or self.document.has_generated_header
