"""Reads and writes that stay inside a folder, and that a crash cannot leave half done."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from gitmem.base.errors import GitmemError, OutsideError

if TYPE_CHECKING:
    from gitmem.repo.repository import Repo

_TEMPORARY = ".gitmem-tmp"
_ABANDONED_SECONDS = 60
_LOCK_SECONDS = 60
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6)


def inside(root: Path, path: Path) -> Path:
    """The real path, which must lie under `root` and outside git's own folder."""
    real, real_root = Path(os.path.realpath(path)), Path(os.path.realpath(root))
    if not real.is_relative_to(real_root) or ".git" in map(str.lower, real.relative_to(real_root).parts):
        raise OutsideError(
            f"{path} leads outside {root}, so it is neither read nor written; make it a plain file"
        )
    return real


def in_work_tree(repo: "Repo", path: Path) -> Path:
    """As `inside`, for a repository. It also follows the links that git keeps as text files."""
    from gitmem.repo.links import through_text_links

    return inside(repo.root, Path(through_text_links(repo, str(path))))


def read(path: Path, limit: int) -> bytes | None:
    """At most `limit` + 1 bytes. None if there is no such file."""
    try:
        with open(path, "rb") as file:
            return file.read(limit + 1)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None


def write(path: Path, data: bytes, *, sweep: bool = True) -> None:
    """Replace the file in one step, keeping its permissions. The caller has resolved any link."""
    temporary = path.with_name(f".{os.urandom(6).hex()}{_TEMPORARY}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if sweep:  # It lists the folder, so whoever writes many files there asks for it once.
            sweep_folder(path.parent)
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(path.stat().st_mode))
        _when_free(lambda: os.replace(temporary, path))
    except OSError as error:
        with suppress(OSError):
            temporary.unlink()
        raise GitmemError(
            f"cannot write {path}: {error.strerror}; nothing was lost, so fix that and retry"
        ) from None


def delete(path: Path) -> None:
    _when_free(path.unlink)


def _when_free(action: Callable[[], None]) -> None:
    """Windows refuses to replace or delete a file while an editor, a scanner or another gitmem has it open."""
    for seconds in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(seconds)
    return action()


def unused_name(path: Path) -> Path:
    """`path`, or the first of `name-2.md`, `name-3.md` and so on that is free."""
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


@contextmanager
def locked(lock_file: Path) -> Iterator[None]:
    """Held around any write that reads first. One thread may take it again while it holds it."""
    from filelock import FileLock, Timeout

    try:
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(lock_file, timeout=_LOCK_SECONDS, is_singleton=True)
        lock.acquire()
    except Timeout:
        raise GitmemError(f"another gitmem has held {lock_file} for a minute; retry when it ends") from None
    except OSError as error:
        raise GitmemError(
            f"cannot write in {lock_file.parent}: {error.strerror}; fix that and retry"
        ) from None
    try:
        yield
    finally:
        lock.release()


def sweep_folder(folder: Path, seconds: float = _ABANDONED_SECONDS) -> None:
    """Removes what a killed writer left behind, more than `seconds` ago."""
    for leftover in folder.glob(f".*{_TEMPORARY}"):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > seconds:
                leftover.unlink()
