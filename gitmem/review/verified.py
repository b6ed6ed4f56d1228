"""The records that say "still true" of a line: one small file each, so that branches never conflict.

A record is named after the line's wording, and holds the fingerprints of the code that it was read against.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path

from gitmem.base.decoding import path_bytes, path_text
from gitmem.base.errors import GitmemError
from gitmem.memory import disk
from gitmem.memory.names import TEAM_STORE
from gitmem.memory.stores import Store
from gitmem.memory.workspace import Workspace
from gitmem.repo.folders import children
from gitmem.repo.snapshots import Snapshot
from gitmem.review.named import NamedCode, Target
from gitmem.text.lines import Line, wording

#: Every version of gitmem passes over a store's hidden folders, and over files with no ending.
FOLDER = ".verified"
_SIZE_LIMIT = 64 * 1024
_NAME = re.compile(r"([0-9a-f]{16})-[0-9a-f]{8}")
_ROW = re.compile(r"(?m)^(\w+:\w+) (.+?)\r?$")


@dataclass(frozen=True)
class Record:
    path: str  # from the repository's root, or absolute in a personal store
    code: Mapping[str, str]  # each PATH or PATH#SYMBOL with its fingerprint

    @classmethod
    def parse(cls, path: str, data: bytes | None) -> "Record":
        rows = _ROW.findall(path_text(data or b""))
        return cls(path, {target: mark for mark, target in rows})

    def render(self, text: str) -> bytes:
        rows = [f"{mark} {target}" for target, mark in sorted(self.code.items())]
        return path_bytes("\n".join([f"# Verified: {wording(text)[:300]}", *rows, ""]))


def line_id(text: str) -> str:
    """Users commit these, so the way to make one never changes."""
    return sha256(wording(text).encode()).hexdigest()[:16]


def record_name(text: str, context: Sequence[str]) -> str:
    """`context` tells the line from its equal under another heading, or in another folder."""
    return f"{FOLDER}/{line_id(text)}-{line_id(' '.join(context))[:8]}"


def id_in(path: str) -> str | None:
    """The line id in a record's path. None for any other file."""
    folder, _, name = path.rpartition("/")
    match = _NAME.fullmatch(name) if folder.endswith(f"/{FOLDER}") else None
    return match[1] if match else None


def record_paths(store: Store) -> list[Path]:
    return sorted(path for path in store.locate(FOLDER).glob("*") if id_in(path.as_posix()))


def fingerprint(snapshot: Snapshot, target: str) -> str:
    """As `--watch` has it. A folder stands for the names in it, since its content changes every day."""
    from gitmem.check.watches import current

    if target.endswith("/"):
        return f"names:{line_id(' '.join(children(snapshot, target)))[:12]}"
    return current(snapshot, target) or current(snapshot, target.partition("#")[0]) or "file:none"


class Verified:
    """Tells which lines were read against the code of one snapshot."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot, lines: Sequence[Line]) -> None:
        self._workspace, self._snapshot, self._lines = workspace, snapshot, lines

    def records(self, text: str) -> list[Record]:
        if not self._readers:
            return []
        return [Record.parse(path, read()) for path, read in self._readers.get(line_id(text), {}).items()]

    def holds(self, line: Line, concerning: Iterable[str] = (), before: Snapshot | None = None) -> bool:
        """Whether the line was verified, and the code that it names has not changed since.

        A line that names no code was verified against one change. It holds for the files `concerning` it
        that the record lists, and throughout a change that brings the record, which `before` then lacks.
        """
        for record in self.records(line.text):
            if any(fingerprint(self._snapshot, target) != mark for target, mark in record.code.items()):
                continue
            named = self._named[line]
            if all(str(target) in record.code for target in named) and (
                named or record.code.keys() >= set(concerning) or self._is_new(record, before)
            ):
                return True
        return False

    @cached_property
    def named_code(self) -> NamedCode:
        return NamedCode(self._snapshot, self._lines)

    @cached_property
    def _named(self) -> dict[Line, list[Target]]:
        """Of every line that has a record, since one scan of the code serves them all."""
        return self.named_code.of([line for line in self._lines if line_id(line.text) in self._readers])

    def _is_new(self, record: Record, before: Snapshot | None) -> bool:
        if before is None or not record.path.startswith(f"{TEAM_STORE}/"):
            return False
        earlier = before.read(record.path)
        return earlier is None or Record.parse(record.path, earlier) != record

    @cached_property
    def _readers(self) -> dict[str, dict[str, Callable[[], bytes | None]]]:
        """By line id. A record on disk counts before it is staged."""
        found: dict[str, dict[str, Callable[[], bytes | None]]] = defaultdict(dict)
        for path in self._snapshot.files:
            if path.startswith(f"{TEAM_STORE}/{FOLDER}/") and (name := id_in(path)):
                found[name][path] = partial(self._snapshot.read, path)
        for store in (self._workspace.store("team"), self._workspace.store("local")):
            with suppress(GitmemError):  # It leads outside the repository, which discovery has said.
                for file in record_paths(store):
                    name = f"{FOLDER}/{file.name}"
                    path = f"{TEAM_STORE}/{name}" if store.name == "team" else file.as_posix()
                    found[id_in(path) or ""][path] = partial(disk.read, store.locate(name), _SIZE_LIMIT)
        return found
