"""The records that say "still true" of lines. Each call of `verify` adds one file, so branches never conflict.

A record knows a line by its wording, and holds the fingerprints of the code that it was read against.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from hashlib import sha256
from pathlib import Path

from gitmem.base.decoding import path_bytes, path_text
from gitmem.base.errors import OutsideError
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT
from gitmem.memory.names import TEAM_STORE, VERIFIED
from gitmem.memory.stores import Store
from gitmem.memory.workspace import Workspace
from gitmem.repo.folders import children
from gitmem.repo.snapshots import Snapshot
from gitmem.review.named import CodeRef, NamedCode
from gitmem.text.lines import Line, wording

#: A file of version 1 holds one line, and is named for its id. One of version 2 has a `line` row for each.
_NAME = re.compile(r"([0-9a-f]{16})-([0-9a-f]{8})|v2-[0-9a-f]{16}")
_ROW = re.compile(r"(?m)^(?:line ([0-9a-f]{16})-([0-9a-f]{8})\b.*|suspect ([\w-]+)\r?|(\w+:\w+) (.+?)\r?)$")
#: Version 1 did not say which suspects its reader had seen.
_ANY_RULE = "*"
_TEXT_KEPT = 300


@dataclass(frozen=True)
class Record:
    """That one line was read."""

    line_id: str
    context_id: str
    code: dict[str, str]  # each PATH or PATH#SYMBOL with its fingerprint
    suspects: set[str]  # the rules that doubted the line when it was read
    text: str = field(default="", compare=False)  # only for whoever reads the file
    #: Of its file: from the root, or absolute in a personal store.
    path: str = field(default="", compare=False)


def line_id(text: str) -> str:
    """Users commit these, so the way to make one never changes."""
    return sha256(wording(text).encode()).hexdigest()[:16]


def parse_records(path: str, data: bytes | None) -> list[Record]:
    name = _NAME.fullmatch(path.rpartition("/")[2])
    found = [Record(name[1], name[2], {}, {_ANY_RULE}, path=path)] if name and name[1] else []
    for id_, context_id, rule, mark, target in _ROW.findall(path_text(data or b"")):
        if id_:
            found.append(Record(id_, context_id, {}, set(), path=path))
        elif found and rule:
            found[-1].suspects.add(rule)
        elif found:
            found[-1].code[target] = mark
    return found


def record_file(records: Iterable[Record]) -> tuple[str, bytes]:
    """The name in its store, and the content, of the file that holds these."""
    rows = []
    for record in records:
        rows.append(f"line {record.line_id}-{record.context_id} {wording(record.text)[:_TEXT_KEPT]}".rstrip())
        rows += [f"{mark} {target}" for target, mark in sorted(record.code.items())]
        rows += [f"suspect {rule}" for rule in sorted(record.suspects)]
    data = path_bytes("\n".join(["# Verified with gitmem. Records, version 2.", *rows, ""]))
    return f"{VERIFIED}/v2-{sha256(data).hexdigest()[:16]}", data


def record_paths(store: Store) -> list[Path]:
    return sorted(path for path in store.locate(VERIFIED).glob("*") if _NAME.fullmatch(path.name))


def fingerprint(snapshot: Snapshot, target: str) -> str:
    """As `--watch` has it. A folder stands for the names in it, since its content changes every day."""
    from gitmem.check.watches import current

    if target.endswith("/"):
        return f"names:{line_id(' '.join(children(snapshot, target)))[:12]}"
    return current(snapshot, target) or current(snapshot, target.partition("#")[0]) or "file:none"


class VerifiedLines:
    """Tells which lines were read against the code of one snapshot."""

    def __init__(self, workspace: Workspace, snapshot: Snapshot, lines: Sequence[Line]) -> None:
        self._workspace, self._snapshot, self._lines = workspace, snapshot, lines
        self._fingerprint = cache(partial(fingerprint, snapshot))

    def records(self, line: Line) -> list[Record]:
        """Those of its wording, but for any that is of its equal in another folder or under another heading."""
        found = self._records.get(line_id(line.text), []) if self._records else []
        others = self._contexts[line.key[1]] - {self.context_id(line)} if found else set()
        return [record for record in found if record.context_id not in others]

    def context_id(self, line: Line) -> str:
        above = (self._at[key].text for number in line.above if (key := (line.path, number)) in self._at)
        return line_id(" ".join([line.scope, *above]))[:8]

    def clears(self, line: Line, rule: str, before: Snapshot | None) -> bool:
        """Whether the line holds, and its reader had seen this rule's doubt or verified it within this change."""
        seen = (
            record
            for record in self.records(line)
            if {rule, _ANY_RULE} & record.suspects or _is_new(record, before)
        )
        return any(map(self.is_current, seen)) and self.holds(line)

    def is_current(self, record: Record) -> bool:
        """Whether the code is still as it was read."""
        return all(self._fingerprint(target) == mark for target, mark in record.code.items())

    def holds(self, line: Line, concerning: Iterable[str] = (), before: Snapshot | None = None) -> bool:
        """Whether the line was verified, and the code that it names has not changed since.

        A line that names no code was verified against one change. It holds for the files `concerning` it
        that the record lists, and throughout a change that brings the record, which `before` then lacks.
        """
        for record in filter(self.is_current, self.records(line)):
            named = self._named[line]
            if all(str(target) in record.code for target in named) and (
                named or record.code.keys() >= set(concerning) or _is_new(record, before)
            ):
                return True
        return False

    @cached_property
    def named_code(self) -> NamedCode:
        return NamedCode(self._snapshot, self._lines)

    @cached_property
    def _at(self) -> dict[tuple[str, int], Line]:
        return {(line.path, line.number): line for line in self._lines}

    @cached_property
    def _contexts(self) -> dict[str, set[str]]:
        """By wording, where memory has each line that has a record."""
        found = defaultdict(set)
        for line in (line for line in self._lines if line_id(line.text) in self._records):
            found[line.key[1]].add(self.context_id(line))
        return found

    @cached_property
    def _named(self) -> dict[Line, list[CodeRef]]:
        """Of every line that has a record, since one scan of the code serves them all."""
        return self.named_code.of([line for line in self._lines if line_id(line.text) in self._records])

    @cached_property
    def _records(self) -> dict[str, list[Record]]:
        """By line id."""
        found: dict[str, list[Record]] = defaultdict(list)
        for path, data in dict(self._record_files()).items():
            for record in parse_records(path, data):
                found[record.line_id].append(record)
        return found

    def _record_files(self) -> Iterator[tuple[str, bytes | None]]:
        """A record on disk counts before it is staged."""
        for path in self._snapshot.files:
            if path.startswith(f"{TEAM_STORE}/{VERIFIED}/") and _NAME.fullmatch(path.rpartition("/")[2]):
                yield path, self._snapshot.read(path)
        for store in (self._workspace.store("team"), self._workspace.store("local")):
            with suppress(OutsideError):  # It leads outside the repository, which discovery has said.
                for file in record_paths(store):
                    name = f"{VERIFIED}/{file.name}"
                    path = f"{TEAM_STORE}/{name}" if store.name == "team" else file.as_posix()
                    yield path, disk.read(store.locate(name), FILE_LIMIT)


def _is_new(record: Record, before: Snapshot | None) -> bool:
    if before is None or not record.path.startswith(f"{TEAM_STORE}/"):
        return False
    return record not in parse_records(record.path, data) if (data := before.read(record.path)) else True
