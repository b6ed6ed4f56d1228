"""Chooses the items that fit."""

from collections.abc import Sequence

from gitmem.recall.load.items import Loadable, Rank, size

#: Entries that match nothing take at most this share of the room before the files' best sections get theirs.
_ENTRY_SHARE = 0.6
#: And rules take at most this share of the rest before gotchas and commands get theirs.
_RULE_SHARE = 0.65
_LABEL_BYTES = 10
#: On average, for the blank line before a section and the note where one is cut.
_SECTION_BYTES = 8


def choose(items: Sequence[Loadable], room: int, memory_budget: int) -> list[Loadable]:
    """Those that fit in `room` bytes, the most needed first."""
    fit = _Fit(room, memory_budget)
    ranked = sorted((item for item in items if item.rank != Rank.NAMED), key=lambda i: (i.rank, i.order))
    for item in ranked:
        if item.rank < Rank.ENTRY:
            fit.offer(item)
    entries = [item for item in ranked if item.rank == Rank.ENTRY]
    fit.offer_in_turn(entries, spare=int(fit.room * (1 - _ENTRY_SHARE)))
    spare = int(fit.room * (1 - _RULE_SHARE))
    for item in ranked:
        if item.rank in (Rank.MUST, Rank.KEY):
            fit.offer(item, spare if item.rank == Rank.MUST else 0)
    fit.offer_in_turn(entries, spare=0)
    for rank in (Rank.MUST, *(rank for rank in Rank if rank > Rank.KEY)):
        for item in ranked:
            # A diary is read from its newest day, so older days do not fill the gaps that it leaves.
            if item.rank == rank and not fit.offer(item) and rank == Rank.DIARY and fit.room < room // 10:
                break
    return fit.chosen


class _Fit:
    def __init__(self, room: int, characters: int) -> None:
        self.room, self.characters = room, characters
        self._whole = room, characters
        self.chosen: list[Loadable] = []
        self._taken: set[tuple[str, int, str]] = set()
        self._shown: set[object] = set()
        self._sections: dict[str, list[Loadable]] = {}  # the chosen parts and excerpts, by file
        self._excerpts: set[str] = set()

    def offer(self, item: Loadable, spare: int = 0) -> bool:
        if _key(item) in self._taken:
            return True
        if item.follows and _key(item.follows) not in self._taken:
            return False
        neighbours = self._sections.get(item.file, [])
        # Several files often have the same line.
        if item.is_excerpt and (
            item.text.strip() in self._excerpts or any(n.holds(item) for n in neighbours)
        ):
            return True
        if item.rank == Rank.OPENING and any(not n.is_excerpt and n.title == item.title for n in neighbours):
            return True
        held = [other for other in neighbours if other.is_excerpt and item.holds(other)]
        cost = size(item.text) - sum(size(other.text) + _SECTION_BYTES for other in held)
        if cost > self.room - spare or item.characters > self.characters:
            return False
        extras = {item.label: size(item.label) + _LABEL_BYTES} | {
            f"{item.file}:{index}": size(heading) + 1 for index, heading in item.headings
        }
        cost += sum(more for key, more in extras.items() if key not in self._shown)
        cost += _SECTION_BYTES if item.kind == "section" else 0
        if cost > self.room - spare:
            return False
        self.room, self.characters = self.room - cost, self.characters - item.characters
        self.chosen.append(item)
        self._taken.add(_key(item))
        self._shown |= {*extras, f"{item.file}:{item.lines.start}"}
        if item.kind == "section":
            self._sections[item.file] = [*(other for other in neighbours if other not in held), item]
            self._excerpts.update([item.text.strip()] if item.is_excerpt else [])
        return True

    def offer_in_turn(self, entries: Sequence[Loadable], spare: int) -> None:
        """No entry is loaded while a newer one is left out, unless that one could never fit."""
        room, characters = self._whole
        for item in entries:
            could_fit = item.characters <= characters and size(item.text) + size(item.label) < room
            if could_fit and not self.offer(item, spare):
                break


def _key(item: Loadable) -> tuple[str, int, str]:
    # Ranking makes copies of an item, so `follows` may point at an earlier copy.
    return item.file, item.lines.start, item.text
