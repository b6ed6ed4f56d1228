"""The team, local and global stores: one shape, in three places."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from gitmem.base import places
from gitmem.memory import disk
from gitmem.memory.config import CONFIG_NAME
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.names import ARCHIVE, TEAM_STORE, role_in_store
from gitmem.repo.repository import Repo

_PRIVATE_INSTALL = ".private-install"


class Store(NamedTuple):
    name: StoreName
    root: Path
    lock_file: Path
    #: No path of the store may lead out of this repository. A personal store may link where its owner likes.
    fence: Repo | None = None

    @classmethod
    def team(cls, repo: Repo) -> "Store":
        return cls("team", repo.root / TEAM_STORE, _lock_file(repo), repo)

    @classmethod
    def local(cls, repo: Repo) -> "Store":
        return cls("local", repo.common_dir / "gitmem", _lock_file(repo))

    @classmethod
    def of_user(cls) -> "Store":
        root = Path(places.global_store())
        return cls("global", root, root / ".lock")

    @property
    def config_file(self) -> Path:
        return self.root / CONFIG_NAME

    @property
    def is_private_install(self) -> bool:
        """Of the local store: whether gitmem was set up for this clone alone, and so must leave `git status` clean."""
        return (self.root / _PRIVATE_INSTALL).exists()

    def note_install(self, *, private: bool) -> None:
        if private:
            self.write(_PRIVATE_INSTALL, b"")
        elif self.is_private_install:
            (self.root / _PRIVATE_INSTALL).unlink()
            with suppress(OSError):
                self.root.rmdir()

    def lock(self) -> AbstractContextManager[None]:
        return disk.locked(self.lock_file)

    def locate(self, name: str) -> Path:
        """The real place of a path in the store."""
        path = self.root / name
        return disk.in_work_tree(self.fence, path) if self.fence else Path(os.path.realpath(path))

    def write(self, name: str, data: bytes) -> Path:
        path = self.locate(name)
        disk.write(path, data)
        return path

    def archive(self, name: str, data: bytes) -> Path:
        """Keep `data` under `.archive/`, never over other text. A repeat of a cut-short run adds no copy."""
        path = self.locate(f"{ARCHIVE}/{name}")
        for earlier in (path, *sorted(path.parent.glob(f"*-[0-9]*{path.suffix}"))):
            if earlier.name.startswith(path.stem) and disk.read(earlier, len(data)) == data:
                return earlier
        path = disk.unused_name(path)
        disk.write(path, data)
        return path

    def make_categories(self, names: Sequence[str]) -> list[str]:
        """Returns those that were not there, in any letter case."""
        present = {name.lower() for name in os.listdir(self.root)}
        missing = [name for name in names if name.lower() not in present]
        for name in missing:
            self.locate(name).mkdir()
        return missing

    def files_on_disk(self) -> list[MemoryFile]:
        """A personal store's files. The team's are found in a snapshot."""
        found, seen = [], set()
        for folder, subfolders, names in os.walk(self.root, followlinks=True):
            real = os.path.realpath(folder)
            if real in seen:
                subfolders.clear()
                continue
            seen.add(real)
            subfolders[:] = sorted(name for name in subfolders if name == ARCHIVE or not name.startswith("."))
            for path in (Path(folder, name) for name in names):
                if (role := role_in_store(path.relative_to(self.root).as_posix())) and os.path.isfile(path):
                    found.append(MemoryFile(path.as_posix(), role, path, store=self.name, personal=True))
        return sorted(found, key=lambda file: file.path)


def _lock_file(repo: Repo) -> Path:
    """Text moves from the team store to the local one, so they share a lock, which git never sees."""
    if os.access(repo.common_dir, os.W_OK):
        return repo.common_dir / "gitmem.lock"
    # Agents' sandboxes leave the work tree and the temporary folder writable, and .git read-only.
    import tempfile

    return Path(tempfile.gettempdir(), f"gitmem-{repo.object_id(os.fsencode(repo.common_dir))[:16]}.lock")
