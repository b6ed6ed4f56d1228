"""Each memory file's claims, from the cache where its content was read before."""

import json
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from gitmem.check.claims import Claim
from gitmem.memory.document import UnreadableError, split_lines
from gitmem.memory.files import MemoryFile
from gitmem.memory.memo import Memo, digest
from gitmem.memory.workspace import Workspace
from gitmem.repo.snapshots import Snapshot

_STORED = tuple("kind line column token name triggers form value context sought group".split())
#: Readings kept beyond those of this run: those of other branches.
_SPARE = 100
_TRIGGERS = _STORED.index("triggers")


class Fault(NamedTuple):
    """An error in a memory file."""

    line: int
    kind: str
    message: str
    digest: str  # tells it from another, without holding a secret


@dataclass(frozen=True)
class Reading:
    file: MemoryFile
    triggers: str  # of all its claims, a line each, so that most files are cleared without unpacking them
    packed: str
    faults: Sequence[Fault]
    watches: Mapping[str, str]

    def claims(self, triggered_by: Set[str] | None = None) -> list[Claim]:
        if triggered_by is not None and triggered_by.isdisjoint(self.triggers.split("\n")):
            return []
        rows = json.loads(self.packed)
        if triggered_by is not None:
            rows = [row for row in rows if not triggered_by.isdisjoint(row[_TRIGGERS])]
        if rows and not self.lines:  # The cache can know a blob that this clone has lost.
            return []
        fields: list[Any] = [[tuple(each) if type(each) is list else each for each in row] for row in rows]
        place = {"file": self.file.path, "scope": self.file.scope, "in_skill": self.file.role == "skill"}
        return [Claim(*row, **place) for row in fields]  # type: ignore[arg-type]

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.file)


def lines_of(file: MemoryFile) -> list[str]:
    """Without the cost of parsing front matter. Empty if the file cannot be opened."""
    try:
        return split_lines(file.read().decode("utf-8-sig", "replace"))
    except UnreadableError:
        return []


def read(workspace: Workspace, files: Iterable[MemoryFile]) -> list[Reading]:
    cache = Memo("claims", workspace.repo.root if workspace.in_repo else workspace.folder, spare=_SPARE)
    readings = []
    for file in files:
        # Not by path, since teams keep a copy of each skill for each agent.
        key = f"{_content_id(file)} {file.role} {file.name}"
        record = cache.find(key)
        if record is None:
            from gitmem.check.extraction import extract

            claims, faults, watches = extract(file)
            triggers = "\n".join({trigger for claim in claims for trigger in claim.triggers})
            packed = json.dumps([tuple(getattr(claim, name) for name in _STORED) for claim in claims])
            record = (triggers, packed, [tuple(fault) for fault in faults], watches)
            # A file that could not be opened may open next time.
            if not any(fault.kind == "unreadable" for fault in faults):
                cache.put(key, record)
        readings.append(
            Reading(file, record[0], record[1], [Fault(*fault) for fault in record[2]], record[3])
        )
    cache.save()
    return readings


def read_claims(workspace: Workspace, files: Iterable[MemoryFile]) -> dict[str, list[Claim]]:
    """Candidates, by file. Most have no witness, and never will."""
    return {reading.file.path: reading.claims() for reading in read(workspace, files)}


def _content_id(file: MemoryFile) -> str:
    if isinstance(file.source, Snapshot):
        return file.source.content_id(file.path)
    try:
        return digest(file.read())
    except UnreadableError:
        return ""
