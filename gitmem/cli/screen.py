"""What a long audit shows on stderr until its report is ready."""

import sys

from gitmem.api.checking import Finding
from gitmem.cli.console import notice

_MOST_EARLY = 15


class Screen:
    def __init__(self, *, is_audit: bool) -> None:
        self._is_live, self._status = is_audit and sys.stderr.isatty(), ""
        self._shown: set[tuple[str, int]] = set()

    def __enter__(self) -> "Screen":
        self.status("Reading memory and code")
        return self

    def __exit__(self, *_: object) -> None:
        self.status("")

    def status(self, text: str) -> None:
        self._status = text
        if self._is_live:
            print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)

    def progress(self, done: int, total: int) -> None:
        if done % 5 == 0:
            self.status(f"Reading history: {done:,} of {total:,} commits")

    def finding(self, found: Finding) -> None:
        if len(self._shown) < _MOST_EARLY and (found.file, found.line) not in self._shown:
            self._shown.add((found.file, found.line))
            status = self._status
            self.status("")
            notice(f"so far: {found.file}:{found.line}: {found.level} {found.kind}: {found.message}")
            self.status(status)
