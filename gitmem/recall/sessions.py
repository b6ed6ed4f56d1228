"""A session: its pins, its queue, and what it has been told.

Each pin, prompt and mark is a file of its own, so processes that write at once need no lock.
The per-prompt reminder imports this, so all but the lightest modules are imported late.
"""

import os
import sys
import time

from gitmem.base import places
from gitmem.base.errors import GitmemError
from gitmem.repo.stamps import worktree_of

TYPE_CHECKING = False  # `typing`, `collections` and OpenSSL would each add a tenth to a silent reminder.
if TYPE_CHECKING:
    from collections.abc import Callable
    from hashlib import sha256 as sha256
else:
    try:
        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        from hashlib import sha256

#: The first that is set names the session. All but ours are what agent hosts export to their shell tools.
ID_VARIABLES = (
    "GITMEM_SESSION",
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "COPILOT_AGENT_SESSION_ID",
    "KIRO_SESSION_ID",
)
IDLE_DAYS = 14
TEXT_LIMIT = 4000
_IDLE_SECONDS = IDLE_DAYS * 86400
_TOUCH_SECONDS = 3600


class Session:
    def __init__(self, key: str) -> None:
        # An id comes from outside, so only its digest may name a folder.
        self.folder = os.path.join(places.state_folder(), "sessions", _digest(key))
        idle = _idle_seconds(self.folder)
        if idle > _IDLE_SECONDS:
            _expire(os.path.dirname(self.folder))
        elif idle > _TOUCH_SECONDS:
            _quietly(os.utime, self.folder)

    @classmethod
    def find(cls, folder: str | os.PathLike[str], explicit_id: str | None = None) -> "Session":
        """The session with this id, else the environment's, else the default one of the folder's worktree."""
        name = explicit_id or next(filter(None, map(os.environ.get, ID_VARIABLES)), None)
        return cls(f"id {name}") if name else cls.of_worktree(folder)

    @classmethod
    def of_worktree(cls, folder: str | os.PathLike[str]) -> "Session":
        return cls(f"default {_home(folder)}")

    @classmethod
    def of_git_hooks(cls, folder: str | os.PathLike[str]) -> "Session":
        """Git hooks have their own, so that they use up nobody's reminder."""
        return cls(f"git {_home(folder)}")

    def pins(self) -> list[str]:
        """Oldest first. A pin's number is its place here, from 1."""
        return list(dict.fromkeys(self._texts("pins").values()))

    def pin(self, text: str) -> int:
        """Returns its number. The same text is pinned once."""
        return self._add("pins", text)

    def unpin(self, number: int) -> str:
        """Returns the text that it removed."""
        pins = self.pins()
        if not 1 <= number <= len(pins):
            raise GitmemError(f"this session has no pin {number}; `gitmem pins` lists them")
        for path, text in self._texts("pins").items():
            if text == pins[number - 1]:
                os.unlink(path)
        return pins[number - 1]

    def queued(self) -> list[str]:
        return list(dict.fromkeys(self._texts("queue").values()))

    def queue(self, text: str) -> int:
        """Returns its place in the queue."""
        return self._add("queue", text)

    def take_queue(self) -> list[str]:
        """Empties the queue. Of callers at the same moment, one alone gets each prompt."""
        taken = (text for path, text in self._texts("queue").items() if _quietly(os.unlink, path))
        return list(dict.fromkeys(taken))

    def first_time(self, key: str, group: str = "", *, unsure: bool = True) -> bool:
        """True once for each key. The answer is `unsure` where the state folder cannot be written."""
        path = os.path.join(self._marks(group), _digest(key))
        try:
            self._make(os.path.dirname(path))
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except OSError:
            return unsure and not os.path.exists(path)
        return True

    def clear(self, group: str) -> None:
        """Makes every key of the group new again, as after a compaction."""
        import shutil

        shutil.rmtree(self._marks(group), ignore_errors=True)

    def read(self, name: str) -> str | None:
        """What `keep` last kept under this name."""
        return _read(os.path.join(self.folder, name))

    def keep(self, name: str, text: str) -> bool:
        """Replaces a small record, whose name is the caller's constant. False if it cannot be written."""
        try:
            self._write(os.path.join(self.folder, name), text)
        except GitmemError:
            return False
        return True

    def _marks(self, group: str) -> str:
        return os.path.join(self.folder, f"once-{_digest(group)}")

    def _texts(self, kind: str) -> dict[str, str]:
        paths = _listing(os.path.join(self.folder, kind))
        return {path: text for path in paths if (text := _read(path))}

    def _add(self, kind: str, text: str) -> int:
        from gitmem.memory.secrets import secret_in

        text = text.replace("\r\n", "\n").strip()
        if not text:
            raise GitmemError("the text is empty; give it in quotes, or as - to read standard input")
        if len(text) > TEXT_LIMIT:
            raise GitmemError(f"the text is over {TEXT_LIMIT:,} characters; shorten it")
        if what := secret_in(text):
            raise GitmemError(f"the text holds {what}, so it was not kept; say where the secret is instead")
        if text not in self._texts(kind).values():
            self._write(os.path.join(self.folder, kind, f"{time.time_ns():020}-{_digest(text)}"), text)
        return list(dict.fromkeys([*self._texts(kind).values(), text])).index(text) + 1

    def _write(self, path: str, text: str) -> None:
        from pathlib import Path

        from gitmem.memory import disk

        _quietly(self._make, self.folder)  # If this fails, so will the write, which names the cause.
        disk.write(Path(path), text.encode("utf-8", "surrogatepass"))

    def _make(self, folder: str) -> None:
        if not os.path.isdir(self.folder):
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            _expire(os.path.dirname(self.folder))
        os.makedirs(folder, exist_ok=True)


def _home(folder: str | os.PathLike[str]) -> str:
    real = os.path.realpath(folder)
    return worktree_of(real) or real


def _digest(text: str) -> str:
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:24]


def _read(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "surrogatepass")
    except (OSError, UnicodeDecodeError):
        return None


def _listing(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name[0] != "."]
    except OSError:
        return []


def _quietly(action: "Callable[[str], object]", path: str) -> bool:
    try:
        action(path)
    except OSError:
        return False
    return True


def _idle_seconds(folder: str) -> float:
    try:
        return time.time() - os.stat(folder).st_mtime
    except OSError:
        return 0


def _expire(sessions: str) -> None:
    old = [folder for folder in _listing(sessions) if _idle_seconds(folder) > _IDLE_SECONDS]
    if not old:
        return
    import shutil
    from contextlib import suppress
    from pathlib import Path

    from gitmem.memory import disk

    # Under the lock each is looked at again, so that one which has just started afresh is spared.
    with suppress(GitmemError), disk.locked(Path(sessions, ".lock")):
        for folder in old:
            if _idle_seconds(folder) > _IDLE_SECONDS:
                trash = os.path.join(sessions, ".expired")
                shutil.rmtree(trash, ignore_errors=True)
                with suppress(OSError):
                    os.rename(folder, trash)
                shutil.rmtree(trash, ignore_errors=True)
