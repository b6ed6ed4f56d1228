"""Each memory file's claims, from the cache where its content was read before."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cached_property, partial
from itertools import compress, groupby
from operator import itemgetter
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.base.decoding import source_text
from gitmem.base.globs import matching_names
from gitmem.check.claims import AnyClaim, Claim, Fault, Place
from gitmem.check.rules import rule
from gitmem.facts.triggers import fires
from gitmem.memory.config import Config
from gitmem.memory.document import UnreadableError, split_lines
from gitmem.memory.files import MemoryFile
from gitmem.memory.memo import Memo, digest
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from gitmem.check.extraction import Extracted

#: Readings kept beyond those of this run: those of other branches.
_SPARE = 100
_VERSIONS = 2


class _StoredClaims(NamedTuple):
    file: MemoryFile
    # Three strings of lines, so that most claims are cleared without being unpacked.
    first_keys: str  # the first change key of each trigger
    row_numbers: str  # for each of those, the rows that have it
    packed: str  # a row of JSON for each claim
    faults: Sequence[Fault] = ()
    watches: Mapping[str, str] = MappingProxyType({})
    is_link: bool = False  # its one line is a symbolic link's target


class FileClaims(_StoredClaims):
    """A subclass, as a bare tuple could not keep what it has unpacked."""

    def claims(self, change_keys: Set[str] | None = None) -> list[AnyClaim]:
        """All of them, or those that a change with these keys triggers."""
        rows = self._rows() if change_keys is None else self._fired(change_keys)
        # The cache can know a blob that this clone has lost.
        return list(map(self._unpacked, rows)) if rows and self.lines else []

    def claims_on(self, line: int) -> list[AnyClaim]:
        return list(map(self._unpacked, self._rows_by_line.get(line, ())))

    def watches_touched(self, change: Change) -> dict[str, str]:
        """Those whose target the change touched, or all if it touched this file."""
        if self.file.path in change.touched:
            return dict(self.watches)
        names = {target: target.partition("#")[0] for target in self.watches}
        return {
            target: self.watches[target]
            for target, name in names.items()
            if not change.touched.isdisjoint((name, change.after.follow(name) or name))
        }

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.file)

    def _rows(self) -> list[list[Any]]:
        return _parsed(self.packed.split("\n"))

    def _fired(self, change_keys: Set[str]) -> list[list[Any]]:
        firsts = self.first_keys.split("\n")
        if change_keys.isdisjoint(firsts):
            return []
        listed = compress(self.row_numbers.split("\n"), map(change_keys.__contains__, firsts))
        numbers = sorted(set(map(int, " ".join(listed).split())))
        rows = _parsed(map(self.packed.split("\n").__getitem__, numbers))
        return [row for row in rows if fires(row[5], change_keys)]

    @cached_property
    def _rows_by_line(self) -> dict[int, list[list[Any]]]:
        return {line: list(rows) for line, rows in groupby(self._rows(), itemgetter(1))}

    def _unpacked(self, row: list[Any]) -> AnyClaim:
        name, line, column, token, values, triggers, label, hedged = row
        record = rule(name).subject
        types = record.__annotations__.values()
        subject = record(*(typed(value) for typed, value in zip(types, values, strict=True)))
        place = Place(self.file.path, self.file.scope, self.file.role == "skill")
        return Claim(name, line, column, token, subject, tuple(triggers), label, hedged, place)


def _parsed(rows: Iterable[str]) -> list[list[Any]]:
    return list(json.loads(f"[{','.join(rows)}]"))


def pack(claims: Sequence[AnyClaim]) -> tuple[str, str, str]:
    """A reading's three strings, from claims in the order of their lines."""
    numbers = defaultdict(list)
    for number, claim in enumerate(claims):
        for trigger in claim.triggers:
            numbers[trigger.partition(" ")[0].replace("\n", " ")].append(str(number))
    encode = json.JSONEncoder(separators=(",", ":")).encode
    rows = (encode(claim[:-1]) for claim in claims)  # all but its place
    return "\n".join(numbers), "\n".join(map(" ".join, numbers.values())), "\n".join(rows)


def wanted(claims: Iterable[AnyClaim], config: Config) -> list[AnyClaim]:
    """Those that the team's config neither disables nor ignores."""
    patterns = [pattern + "*" * pattern.endswith("/") for pattern in config.ignore]
    return [
        claim
        for claim in claims
        if claim.rule not in config.disable
        if not any(matching_names(pattern, _names(claim)) for pattern in patterns)
    ]


def _names(claim: AnyClaim) -> list[str]:
    """By convention, a subject's first field is the name of what the claim is about."""
    name = str(claim.subject[0])
    return [claim.token, claim.label or name, name, name.rstrip("/")]


def lines_of(file: MemoryFile) -> list[str]:
    """Without the cost of parsing front matter. Empty if the file cannot be opened."""
    try:
        return split_lines(source_text(file.read()))
    except UnreadableError:
        return []


def read(
    workspace: Workspace, files: Iterable[MemoryFile], deadline: float | None = None
) -> list[FileClaims]:
    """Past the deadline, only the files that were read before are in the answer."""
    cache = Memo("claims", workspace.repo.root if workspace.in_repo else workspace.folder, spare=_SPARE)
    # Not by path, since teams keep a copy of each skill for each agent.
    keyed = [(f"{_content_id(file)} {file.role} {file.name}", file) for file in files]
    records = {key: cache.find(key) for key, _ in keyed}
    if new := {
        key: file for key, file in sorted(keyed, key=lambda each: urgency(each[1])) if not records[key]
    }:
        from gitmem.check.extraction import extract_all

        extracted = extract_all(list(new.values()), partial(_earlier_sections, cache), _record, deadline)
        for key, record in zip(new, extracted, strict=True):
            records[key] = record
            # A file that could not be opened may open next time.
            if record and not any(Fault(*fault).kind == "unreadable" for fault in record[3]):
                cache.put(key, record)
        cache.save()
    return [_reading(file, records[key]) for key, file in keyed if records[key]]


def urgency(file: MemoryFile) -> int:
    """Returns 0 for the instruction files at the root, which every agent reads, and most for a skill."""
    return 0 if (file.role, file.scope) == ("instructions", "") else 1 + (file.role in ("skill", "topic"))


def _record(extracted: "Extracted") -> tuple[Any, ...]:
    return *pack(extracted.claims), extracted.faults, extracted.watches, json.dumps(extracted.sections)


def _reading(file: MemoryFile, record: Sequence[Any]) -> FileClaims:
    change_keys, numbers, packed, faults, watches, _ = record
    return FileClaims(file, change_keys, numbers, packed, [*map(Fault._make, faults)], watches)


def _earlier_sections(cache: Memo, file: MemoryFile) -> dict[str, tuple[int, list[AnyClaim]]]:
    """Returns the start and the claims of each section of the last few files that had this name."""
    found = {}
    for record in [each for each in cache.ending_with(f" {file.role} {file.name}") if each[-1] != "{}"][
        :_VERSIONS
    ]:
        reading = _reading(file, record)
        for mark, (start, end) in json.loads(record[-1]).items():
            if mark not in found:
                found[mark] = (
                    start,
                    [claim for line in range(start, end) for claim in reading.claims_on(line + 1)],
                )
    return found


def read_claims(workspace: Workspace, files: Iterable[MemoryFile]) -> dict[str, list[AnyClaim]]:
    """The claims that could turn stale, by file. Most have no witness, and never will."""
    return {
        reading.file.path: [
            c for c in reading.claims() if rule(c.rule).in_audit and not rule(c.rule).is_fallback
        ]
        for reading in read(workspace, files)
    }


def _content_id(file: MemoryFile) -> str:
    if isinstance(file.source, Snapshot):
        return file.source.content_id(file.path)
    try:
        return digest(file.read())
    except UnreadableError:
        return file.path
