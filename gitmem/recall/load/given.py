"""What a session has been given, line by line, since a section and an excerpt of it are the same words."""

import re
from collections.abc import Iterable

from gitmem.memory.memo import digest
from gitmem.recall.load.items import Loadable
from gitmem.recall.sessions import Session

_RECORD = "loaded"
_MARKS = r"  \[(?:STALE|SUSPECT|ERROR): .*"


class Given:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._keys = dict.fromkeys((session.read(_RECORD) or "").split())

    def has(self, item: Loadable) -> bool:
        """A new mark makes a line new."""
        return all(_key(item.file, line) in self._keys for line in _lines(item))

    def has_line(self, file: str, line: str) -> bool:
        return _key(file, line) in self._keys

    def add(self, items: Iterable[Loadable], *, afresh: bool) -> None:
        self.add_lines([(item.file, line) for item in items for line in _lines(item)], afresh=afresh)

    def add_lines(self, lines: Iterable[tuple[str, str]], *, afresh: bool = False) -> None:
        """Each is a file's path and a line's text."""
        keys = [_key(file, text) for file, line in lines for text in {line, re.sub(_MARKS, "", line)}]
        self._keys = dict.fromkeys(keys) if afresh else self._keys | dict.fromkeys(keys)
        if keys or afresh:
            self._session.keep(_RECORD, " ".join(self._keys))


def _lines(item: Loadable) -> list[str]:
    text = item.text.removeprefix(f"[{item.title}]") if item.kind == "entry" else item.text
    # History's counts grow with each commit, which is no news.
    text = re.sub(r" \([\d,]+ of .*?\)", "", text) if item.kind == "history" else text
    return [line for line in text.split("\n") if line.strip()]


def _key(file: str, line: str) -> str:
    # Without the spaces and dashes that pad a table, which `load` takes out.
    return digest(file, "".join(line.split()).replace("---", "").replace("-|", "|"))[:12]
