"""Pairs lines of memory with the edits that may concern them, and measures each pair."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from gitmem.facts.files import is_config, is_test, within
from gitmem.review.edits import CodeEdits, Edit
from gitmem.text.lines import Line
from gitmem.text.rarity import Rarity, is_common
from gitmem.text.terms import NUMBER, is_exact, is_pair, terms

_CANDIDATES, _EDITS_PER_LINE = 90, 4
#: A term in more edits than this leads to the first of them only.
_EDITS_PER_TERM = 40
#: A longer edit is more than a new member of a set.
_ROWS_OF_A_MEMBER = 12
_IN_EVERY_FOLDER = frozenset({"mod", "index", "__init__", "page", "route"})
_TRAITS = ("count", "list", "heading", "snippet", "skill", "history", "version", "perishable")

Signals = dict[str, float]


@dataclass(frozen=True)
class Pair:
    line: Line
    edit: Edit
    signals: Signals


class Matcher:
    def __init__(self, lines: Sequence[Line], diff: CodeEdits, rarity: Rarity | None = None) -> None:
        distinct = {line.key: line for line in lines}.values()
        self.rarity = Rarity([line.terms for line in distinct]) if rarity is None else rarity
        self.said = frozenset().union(*(terms(line) for text in diff.messages for line in text.split("\n")))
        self._at = {(line.path, line.number): line for line in lines}
        # A line that memory only gains is compared with the others in `near.py`.
        memory = {line.path for line in lines}
        self._edits = [edit for edit in diff.edits if edit.path not in memory or (edit.rows and edit.removed)]
        self._edits_with: dict[str, list[tuple[Edit, float]]] = defaultdict(list)
        self._edits_named: dict[str, list[Edit]] = defaultdict(list)
        self._added: set[str] = set()
        self._losses: Counter[str] = Counter()
        for edit in self._edits:
            self._index(edit)
        self._worth = {term: max(worth for _, worth in edits) for term, edits in self._edits_with.items()}
        self._vanished, self._is_docs = diff.vanished, all(edit.is_prose for edit in self._edits)
        self._memory = memory
        self._rows = cache(self._weigh_rows)

    def pairs(self, lines: Iterable[Line]) -> Iterator[Pair]:
        """For the lines that share the most with the change, the edits with which they share it."""
        for line in heapq.nlargest(_CANDIDATES, lines, self._promise):
            above = self._above(line)
            shared: dict[Edit, float] = defaultdict(float)
            for term in sorted(line.terms & self._worth.keys()):
                for edit, worth in self._edits_with[term][:_EDITS_PER_TERM]:
                    shared[edit] += worth
            for edit in self._named_by([line, *above]):
                shared[edit] += 1
            # Only the commits' messages may lead to it.
            if not shared and self._edits and line.terms & self.said:
                shared[max(self._edits, key=lambda edit: len(edit.rows))] = 1
            edits = (
                edit
                for edit in sorted(shared, key=shared.__getitem__, reverse=True)
                if _may_concern(edit, line)
            )
            common = self._of_line(line)
            for edit in islice(edits, _EDITS_PER_LINE):
                signals = (
                    self._of_words(line, edit) | self._of_rows(line, edit) | _of_names(line, above, edit)
                )
                yield Pair(line, edit, common | signals | _of_edit(line, edit))

    def _index(self, edit: Edit) -> None:
        lost, factor = edit.removed - edit.added, 0.5 if is_test(edit.path) else 1
        for term in edit.removed | edit.added | edit.enclosing:
            worth = self.rarity[term] * (1 + (term in lost) + (term in edit.gone)) * factor
            self._edits_with[term].append((edit, worth))
        # Where a set gained a member, the line has those that stand around it.
        for term in edit.around - edit.added - edit.removed if edit.only_adds else ():
            self._edits_with[term].append((edit, self.rarity[term] * factor / 2))
        for name in {*edit.inside, *(path.rpartition("/")[2] for path in (edit.old, edit.new) if path)}:
            self._edits_named[name].append(edit)
        self._added |= edit.added
        self._losses.update(lost)

    def _promise(self, line: Line) -> float:
        """A first, quick score."""
        shared = sum(map(self._worth.__getitem__, line.terms & self._worth.keys()))
        shared += self.rarity.of(line.terms & self.said)
        named = any(self._named_by([line, *self._above(line)]))
        return (shared / math.sqrt(len(line.terms) + 10) + 0.3 * named) * (
            0.6 if "skill" in line.traits else 1
        )

    def _above(self, line: Line) -> list[Line]:
        return [above for number in line.above if (above := self._at.get((line.path, number)))]

    def _named_by(self, lines: Iterable[Line]) -> Iterator[Edit]:
        for line in lines:
            for name in (*line.names, *(path.rpartition("/")[2] for path in line.paths)):
                yield from self._edits_named.get(name, ())[:_EDITS_PER_TERM]

    def _of_line(self, line: Line) -> Signals:
        """What holds of the line and the change as a whole, whichever edit it is paired with."""
        own, rarity = line.terms, self.rarity
        whole, lost = rarity.of(own) + 1, own & self._losses.keys()
        return {
            "change share": rarity.of(own & self._worth.keys()) / whole,
            "change lost best": rarity.best(lost - self._added),
            "change lost often": self._lost_often(lost),
            "vanished": rarity.best(own & self._vanished),
            "docs only": self._is_docs,
            "has names": bool(line.names),
            "messages": bool(self.said),
            "message words": rarity.amount(own & self.said),
            "message share": rarity.of(own & self.said) / whole,
            **{trait: trait in line.traits for trait in _TRAITS},
            "has number": any(map(str.isdigit, line.key[1])),
            "nested": "/" in line.path,
            "line size": math.log(whole),
            "change size": math.log(len(self._edits) or 1),
            "memory size": math.log(rarity.size),
        }

    def _of_words(self, line: Line, edit: Edit) -> Signals:
        own, rarity, amount = line.terms, self.rarity, self.rarity.amount
        removed, added, shared = own & edit.removed, own & edit.added, own & edit.terms
        lost, gained, gone = removed - added, added - removed, own & edit.gone
        return {
            "members around": math.log1p(self._members_around(line, edit)),
            "nothing lost": not lost,
            "in memory": edit.path in self._memory,
            "gone name": amount(filter(is_exact, gone)),
            "gone best": rarity.best(gone),
            "lost number": rarity.best(filter(_is_number, lost)),
            "lost often": self._lost_often(lost),
            "replaced": amount(lost) * bool(removed & added),
            "fresh": amount(own & edit.fresh),
            "around": amount(shared - removed - added),
            "enclosing": amount(own & edit.enclosing),
            "path words": amount(own & terms(edit.path)),
            "not yet": ("not-yet" in line.traits) * amount(gained),
        }

    def _members_around(self, line: Line, edit: Edit) -> int:
        """How many members of the line's list stand beside one that it lacks, each in a row or a file of its own."""
        if "list" not in line.traits and "count" not in line.traits:
            return 0
        if not edit.rows:
            return sum(not is_pair(term) and not is_common(term) for term in line.terms & edit.around)
        kept = [line.terms & terms(row.text) for row in edit.rows if row.sign == " "]
        shared_by_all = frozenset.intersection(*kept) if kept else frozenset()
        return len({terms_of_row - shared_by_all for terms_of_row in kept} - {frozenset()}) * (
            len(edit.rows) < _ROWS_OF_A_MEMBER
        )

    def _lost_often(self, lost: Iterable[str]) -> float:
        return max((self.rarity[term] * math.log(self._losses[term]) for term in lost), default=0)

    def _weigh_rows(self, edit: Edit) -> list[tuple[str, frozenset[str], float]]:
        changed = ((row.sign, terms(row.text)) for row in edit.rows if row.sign != " ")
        return [(sign, row, math.sqrt(self.rarity.of(row) + 1)) for sign, row in changed]

    def _of_rows(self, line: Line, edit: Edit) -> Signals:
        """The line's likeness to the removed row, and to the added one, that is most like it."""
        best, most = dict.fromkeys("-+", 0.0), dict.fromkeys("-+", 0.0)
        for sign, row, length in self._rows(edit):
            if shared := line.terms & row:
                weight = self.rarity.of(shared)
                best[sign], most[sign] = max(best[sign], weight / length), max(most[sign], weight)
        removed, added = (best[sign] / math.sqrt(self.rarity.of(line.terms) + 1) for sign in "-+")
        return {
            "like removed": math.sqrt(removed),
            "like removed prose": removed * edit.is_prose,
            "like added": added,
            "row added": math.log1p(most["+"]),
        }


def _is_number(term: str) -> bool:
    return term[0] == NUMBER and not is_pair(term)


def _of_names(line: Line, above: Sequence[Line], edit: Edit) -> Signals:
    named, came_or_went = names_file(line, edit), edit.old != edit.new
    folders = (f"/{path.strip('/')}/" for path in line.paths)
    return {
        "names file": named,
        "names file that went": named and came_or_went and bool(edit.old),
        "heading names file": not named and any(names_file(each, edit) for each in above),
        "names folder": came_or_went and any(folder in f"/{edit.old or edit.new}" for folder in folders),
        "names definition": not edit.inside.isdisjoint(line.names),
        "heading names definition": any(not edit.inside.isdisjoint(each.names) for each in above),
    }


def _of_edit(line: Line, edit: Edit) -> Signals:
    return {
        "out of scope": not within(line.scope, edit.path),
        "in test": is_test(edit.path),
        "in config": is_config(edit.path),
        "in prose": edit.is_prose,
        "in comment": edit.is_comment,
        "path only": not edit.rows,
        "at root": "/" not in edit.path,
        "in changelog": "changelog" in edit.path.lower(),
        "new file": not edit.old,
        "only adds": edit.only_adds,
        "edit size": math.log1p(len(edit.rows)),
    }


def names_file(line: Line, edit: Edit) -> bool:
    """A bare name cannot mean a file that is new, nor tell one folder's `index.ts` from another's."""
    *folders, last = (edit.old or edit.new).split("/")
    is_anywhere = len(folders) > 1 and last.partition(".")[0] in _IN_EVERY_FOLDER
    bare_counts = edit.old and not (is_anywhere and line.terms.isdisjoint(terms(folders[-1])))
    names = [name for name in line.paths if bare_counts or "/" in name]
    return any(f"/{path}".endswith(f"/{name}") for name in names for path in (edit.old, edit.new))


def _may_concern(edit: Edit, line: Line) -> bool:
    """In the line's own file, only a correction does: it may have missed this line."""
    return edit.path != line.path or any(map(is_exact, line.terms & edit.removed - edit.added))
