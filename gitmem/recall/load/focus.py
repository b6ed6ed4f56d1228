"""The lines and entries that concern the paths asked about, in the order in which they get room."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gitmem.memory.entries import Entry
from gitmem.recall.load.concern import Candidate, LineScore, concerns
from gitmem.recall.load.items import Loadable, MatchOrder, Rank
from gitmem.recall.load.parts import Parts
from gitmem.recall.load.subjects import Subject, Terms
from gitmem.text.sections import Section, Unit, text_of

#: An agent's hook, which nobody asked, gives only so many lines that do not name the file itself.
_MOST_UNASKED = 8
#: No budget holds more.
_MOST = 400
#: About what a line costs besides its text.
_OVERHEAD_BYTES = 16
#: From this score, a line comes before the rest of a nested instruction file, even if it is not sure.
_LIKELY = 2.0


@dataclass(frozen=True)
class Found:
    lines: list[Loadable]
    entries: dict[str, tuple[float, ...]]  # each one's order, by its file


class Focus:
    """Collects what could concern the subjects, since a term counts by how rare it is in all of memory."""

    def __init__(self, subjects: Sequence[Subject], *, only_sure: bool) -> None:
        self._subjects, self._only_sure = subjects, only_sure
        self._units: dict[Candidate, tuple[Parts, Section, range]] = {}
        self._entries: dict[Candidate, Entry] = {}

    def add_file(self, parts: Parts, *, is_elsewhere: bool, start: int = 0) -> None:
        """Its lines from the index `start` on."""
        document = parts.file.document
        for section in parts.sections:
            heading = [Unit(section.start, section.body)] if section.level else []
            for unit in (*heading, *section.units):
                if unit.stop > start:
                    terms = Terms(text_of(document, range(*unit[:2])))
                    key = parts.file.path, section.start
                    line = Candidate(
                        terms, parts.file.scope, key, unit in heading, unit.is_code, is_elsewhere
                    )
                    self._units[line] = parts, section, range(*unit[:2])

    def add_entry(self, entry: Entry) -> None:
        self._entries[Candidate(Terms(entry.text), "", entry.file.path, is_elsewhere=bool(entry.paths))] = (
            entry
        )

    def find(self) -> Found:
        found = concerns([*self._units, *self._entries], self._subjects, only_sure=self._only_sure)
        ranked = sorted(found, key=lambda line: _order(line, found[line]))
        if self._only_sure:
            others = set([line for line in ranked if not found[line].names_path][_MOST_UNASKED:])
            ranked = [line for line in ranked if line not in others]
        lines = [
            item for line in ranked[:_MOST] if line in self._units for item in self._items(line, found[line])
        ]
        entries = {
            self._entries[line].file.path: (MatchOrder.ENTRY, 0, -found[line].score)
            if found[line].is_sure
            else _order(line, found[line])
            for line in ranked
            if line in self._entries
        }
        return Found(lines, entries)

    def _items(self, line: Candidate, concern: LineScore) -> Iterator[Loadable]:
        parts, section, lines = self._units[line]
        order = _order(line, concern)
        if (item := parts.excerpt(section, lines, Rank.MATCH, order)).text:
            yield item
        if line.is_heading and concern.names_path:  # The whole section is about the file.
            yield from (
                replace(part, rank=Rank.MATCH, order=(MatchOrder.SCOPED_REST, 0))
                for part in parts.of(section)
            )


def _order(line: Candidate, concern: LineScore) -> tuple[float, ...]:
    """The best odds for each byte come first."""
    worth = concern.score - math.log(len(line.terms.text.encode("utf-8", "replace")) + _OVERHEAD_BYTES)
    return MatchOrder.LINE if concern.is_sure or concern.score >= _LIKELY else MatchOrder.WEAK_LINE, -worth
