"""Ranks lines of memory by how likely a change has made them false."""

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from gitmem.check.findings import Evidence, Finding
from gitmem.memory.untrusted import one_line
from gitmem.review import score
from gitmem.review.edits import CodeEdits, Edit
from gitmem.review.excerpts import excerpt_of, rare_words
from gitmem.review.result import line_to_read
from gitmem.review.signals import Matcher, Pair, names_file
from gitmem.text.lines import Line, copies
from gitmem.text.rarity import is_common
from gitmem.text.terms import is_exact, terms

#: A second edit is shown if it has this share of the first one's odds.
_RUNNER_UP = 0.5
_ALIKE, _LEAST_LENIENCY = 0.7, 0.25
#: However short the memory, a smaller chance is worth no interruption.
_LEAST_SURE = 0.01
_NAMING = ("names file", "names folder", "names definition", "heading names file", "heading names definition")
_NAME_LIMIT = 120


@dataclass(frozen=True)
class Concern:
    """A line, and the edits that bear on it."""

    line: Line
    pairs: Sequence[tuple[float, Pair]]  # each with its odds, the best first
    matcher: Matcher

    @property
    def best(self) -> Pair:
        return self.pairs[0][1]

    @property
    def odds(self) -> float:
        return math.fsum(value for value, _ in self.pairs)

    def finding(self) -> Finding:
        shown = [pair for value, pair in self.pairs[:2] if value >= self.pairs[0][0] * _RUNNER_UP]
        return line_to_read(
            self.line, _why(self.best, self.matcher), [_excerpt(pair, self.matcher) for pair in shown]
        )


def rank(lines: Sequence[Line], candidates: Sequence[Line], diff: CodeEdits) -> Iterator[Finding]:
    """The candidates that the change concerns, the best first. `lines` is all of memory."""
    found = (
        concerns(Matcher(lines, diff), (same[0] for same in copies(candidates).values()))
        if diff.edits
        else []
    )
    leniency = score.leniency(len(lines))
    for concern in sorted(found, key=lambda concern: -concern.odds):
        if (chance := score.chance("edit", concern.odds)) < score.WORTH_READING * max(
            leniency, _LEAST_LENIENCY
        ):
            return
        is_sure = chance >= max(score.SURE * (1 if _misses(concern.best) else leniency), _LEAST_SURE)
        yield replace(concern.finding(), score=chance, sure=is_sure)


def concerns(matcher: Matcher, lines: Iterable[Line]) -> list[Concern]:
    pairs: dict[Line, list[tuple[float, Pair]]] = {}
    for pair in matcher.pairs(lines):
        if _has_a_reason(pair, matcher):
            pairs.setdefault(pair.line, []).append((score.odds("edit", pair.signals), pair))
    return [Concern(line, sorted(each, key=lambda pair: -pair[0]), matcher) for line, each in pairs.items()]


def _has_a_reason(pair: Pair, matcher: Matcher) -> bool:
    """One word that all code has is none, and neither are such words in a file's path."""
    # The files beside one that came or went bear only on a list of them.
    edit = pair.edit
    own = edit.terms if edit.rows or pair.signals["members around"] else edit.removed | edit.added
    shared = pair.line.terms & (own | matcher.said)
    several = len(shared) > 1 and bool(pair.edit.rows)
    return several or not all(map(is_common, shared)) or any(pair.signals[name] for name in _NAMING)


def _misses(pair: Pair) -> bool:
    """Whether the line names something in code, and the edit touches none of it."""
    names = frozenset().union(*map(terms, pair.line.names))
    is_touched = any(map(is_exact, names & (pair.edit.removed | pair.edit.added)))
    return bool(names) and not is_touched and not pair.signals["names definition"]


def _excerpt(pair: Pair, matcher: Matcher) -> Evidence:
    return excerpt_of(
        pair.edit.path,
        pair.edit.rows,
        lambda row: matcher.rarity.likeness(pair.line.terms, terms(row.text)),
        pair.edit.quote,
    )


def _why(pair: Pair, matcher: Matcher) -> str:
    line, edit, signals = pair.line, pair.edit, pair.signals
    path = one_line(edit.path, _NAME_LIMIT)

    def words(shared: Set[str]) -> str:
        said_already = terms(edit.path) if signals["names file"] else frozenset()
        return rare_words(line, shared - said_already, matcher.rarity)

    lost, gained = words(edit.removed - edit.added), words(edit.added - edit.removed)
    reasons = []
    if named := sorted(edit.inside & {*line.names}):
        reasons.append(f"it names `{named[0]}`, which changed in {path}")
    elif signals["heading names definition"]:
        reasons.append(f"it stands under `{min(edit.inside)}`, which changed in {path}")
    elif names_file(line, edit) or not edit.rows:
        reasons.append(
            f"it names {_fate(edit)}" if signals["names file"] else f"it may concern {_fate(edit)}"
        )
    elif signals["heading names file"]:
        reasons.append(f"it stands under {_fate(edit)}")
    subject = "the edit" if reasons else path
    if signals["not yet"] and gained:
        reasons.append(f"it speaks of something missing or planned, and {subject} gained {gained}")
    elif signals["like removed"] >= _ALIKE and lost:
        reasons.append(f"it resembles a line that {subject} lost")
    elif lost and edit.rows:
        reasons.append(f"{subject} lost {lost}")
    elif gained and edit.rows:
        reasons.append(f"{subject} gained {gained}")
    elif said := words(matcher.said):
        reasons.append(f"the commits' messages speak of {said}")
    elif not reasons:
        near = words(edit.terms)
        reasons.append(f"{path} changed near {near}" if near else f"{path} changed")
    return "; ".join(reasons)


def _fate(edit: Edit) -> str:
    old, new = one_line(edit.old, _NAME_LIMIT), one_line(edit.new, _NAME_LIMIT)
    if old and new:
        return f"{old}, which changed" if old == new else f"{old}, which moved to {new}"
    return f"{old}, which was deleted" if old else f"{new}, which is new"
