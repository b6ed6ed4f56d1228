"""Reads many objects through one git process."""

from contextlib import suppress

from gitmem.base.decoding import path_bytes
from gitmem.repo.git import Git, Process

_CHUNK = 1 << 16


class Blobs:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: Process | None = None

    def read(self, name: str, limit: int, kind: str = "blob") -> bytes | None:
        """At most `limit` + 1 bytes, so that the caller can tell an oversized blob. None if it is absent."""
        self._process = self._process or self._git.start("cat-file", "--batch")
        pipes = self._process
        assert pipes.stdin and pipes.stdout
        with suppress(BrokenPipeError):
            pipes.stdin.write(path_bytes(f"{name}\n"))
            pipes.stdin.flush()
        header = pipes.stdout.readline().split()
        if len(header) != 3 or not header[2].isdigit():
            if not header:  # Some gits die, rather than say "missing", in a partial clone.
                self.close()
            return None
        size = int(header[2])
        data: bytes = pipes.stdout.read(min(size, limit + 1))
        if size - len(data) > _CHUNK:
            self.close()
        else:
            pipes.stdout.read(size - len(data) + 1)
        return data if header[1] == kind.encode() else None

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            with suppress(OSError, ValueError):
                process.communicate()
