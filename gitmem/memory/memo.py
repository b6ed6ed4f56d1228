"""Answers that are costly to work out, kept between runs under a digest of all that decides them."""

import json
import marshal
import os
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from gitmem.base import places

try:  # The same function, without the wait for OpenSSL to load.
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

_UNUSED_SECONDS = 30 * 24 * 3600


def digest(*parts: str | bytes) -> str:
    summed = blake2b(digest_size=16)
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode("utf-8", "surrogatepass")
        summed.update(b"%d:%s" % (len(data), data))
    return summed.hexdigest()


@cache
def code_stamp() -> str:
    """Changes with gitmem's code and its libraries, so that no answer outlives the code that gave it."""
    marks = [sys.version]
    folders = [folder for folder in sys.path if folder.endswith("-packages")]
    for libraries in folders:
        with suppress(OSError):
            marks.append(str(os.stat(libraries).st_mtime_ns))
    package = os.path.dirname(os.path.dirname(__file__))
    # An install shows in the time of the folder that it goes into. A checkout is edited in place.
    marks += [] if os.path.dirname(package) in folders else sorted(_file_marks(package))
    return digest("\n".join(marks))


def _file_marks(folder: str) -> list[str]:
    marks = []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith((".py", ".scm")):
                facts = entry.stat()
                marks.append(f"{entry.name} {facts.st_size} {facts.st_mtime_ns}")
            elif entry.name != "__pycache__" and entry.is_dir():
                marks += _file_marks(entry.path)
    return marks


def expire_beside(path: str | os.PathLike[str]) -> None:
    """Before a new cache file is made, removes those of its sort that have gone unused for a month."""
    if not os.path.exists(path):
        with suppress(OSError), os.scandir(os.path.dirname(path)) as others:
            for other in others:
                facts = other.stat()
                if time.time() - max(facts.st_atime, facts.st_mtime) > _UNUSED_SECONDS:
                    os.unlink(other)


def _seal(data: bytes) -> bytes:
    """Fits only if this code wrote the data, and nothing has damaged it."""
    return f"{code_stamp()} {len(data)} {zlib.crc32(data)}\n".encode()


class Memo:
    """One table of JSON values for one folder. If it is lost, damaged or read-only, only time is lost."""

    def __init__(self, name: str, owner: str | os.PathLike[str], *, spare: int) -> None:
        """`spare` is how many answers stay that this run did not ask for."""
        self._path = os.path.join(places.cache_folder(), name, f"{digest(os.fspath(owner))}.table")
        self._spare = spare
        self._used: dict[str, Any] = {}
        self._new: set[str] = set()

    @cached_property
    def _kept(self) -> dict[str, Any]:
        with suppress(OSError, ValueError), open(self._path, "rb") as file:
            seal, data = file.readline(), file.read()
            if seal == _seal(data):
                return dict(marshal.loads(data))
        return {}

    def find(self, key: str) -> Any:
        if key not in self._used and key in self._kept:
            self._used[key] = self._kept[key]
        return self._used.get(key)

    def ending_with(self, ending: str) -> list[Any]:
        """Returns the answers of earlier runs whose keys end so, the latest first."""
        return [value for key, value in reversed(self._kept.items()) if key.endswith(ending)]

    def put(self, key: str, value: Any) -> None:
        self._used[key] = value
        self._new.add(key)

    def get(self, key: str, make: Callable[[], Any]) -> Any:
        if self.find(key) is None:
            self.put(key, make())
        return self._used[key]

    def save(self) -> None:
        if not self._new:
            return
        new, self._new = self._new, set()
        unused = [item for item in self._kept.items() if item[0] not in self._used]
        # Marshal reads back several times as fast as JSON does, but takes only plain values.
        self._used |= json.loads(json.dumps({key: self._used[key] for key in new}))
        table = {**dict(unused[max(len(unused) - self._spare, 0) :]), **self._used}
        data = marshal.dumps(table)
        temporary = f"{self._path}.{os.urandom(6).hex()}"
        expire_beside(self._path)
        try:
            os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
            with open(temporary, "wb") as file:
                file.writelines((_seal(data), data))
            os.replace(temporary, self._path)
        except OSError:
            with suppress(OSError):
                os.unlink(temporary)
