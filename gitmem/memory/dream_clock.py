"""When a dream is due: enough days and enough sessions since the last one.

`owner` is a repository's common git folder, so that its worktrees share a clock, or the global store's
folder outside any repository. The clock is a folder of empty files, so writers need no lock, and where
it cannot be written no dream falls due.
"""

import os
import time
import zlib
from contextlib import suppress

from gitmem.base import places
from gitmem.base.decoding import path_bytes
from gitmem.memory.workspace import Workspace

_DAY = 24 * 60 * 60
_STARTED, _TOLD, _SESSION = "started", "told", "session-"

Owner = str | os.PathLike[str]


def note_session(workspace: Workspace, session: str, *, may_tell: bool = True) -> list[str]:
    """Counts the session, and returns the line that says a dream is due, if this is the time to say it."""
    config = workspace.config
    count_session(workspace.clone, session)
    due = may_tell and announce(workspace.clone, config.dream_days, config.dream_sessions)
    return [due] if due else []


def count_session(owner: Owner, session: str) -> None:
    """Counts this session, once however often it calls. The first call starts the clock."""
    _mark(owner, _STARTED)
    _mark(owner, _SESSION + _digest(session))


def is_due(owner: Owner, days: int, sessions: int) -> bool:
    folder = _folder(owner)
    try:
        age = time.time() - os.stat(os.path.join(folder, _STARTED)).st_mtime
        counted = sum(name.startswith(_SESSION) for name in os.listdir(folder))
    except OSError:
        return False
    return max(age, 0) >= days * _DAY and counted >= sessions


def announce(owner: Owner, days: int, sessions: int) -> str | None:
    """The line that says so, for the first caller after a dream falls due."""
    if is_due(owner, days, sessions) and _mark(owner, _TOLD):
        return "A dream is due: `gitmem dream` shows how it would tidy memory, and `--apply` does it."
    return None


def reset(owner: Owner) -> None:
    folder = _folder(owner)
    with suppress(OSError):
        for name in os.listdir(folder):
            with suppress(FileNotFoundError):
                os.unlink(os.path.join(folder, name))
    _mark(owner, _STARTED)


def _folder(owner: Owner) -> str:
    return os.path.join(places.state_folder(), "dreams", _digest(os.path.realpath(owner)))


def _digest(text: str) -> str:
    # Importing hashlib would cost more than the rest of this module.
    data = path_bytes(text)
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


def _mark(owner: Owner, name: str) -> bool:
    """Whether this call made the mark."""
    folder = _folder(owner)
    try:
        os.makedirs(folder, exist_ok=True)
        with open(os.path.join(folder, name), "x"):
            return True
    except OSError:
        return False
