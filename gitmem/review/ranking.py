"""Ranks lines of memory by how likely a change has made them false."""

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from gitmem.check.findings import Evidence, Finding
from gitmem.memory.untrusted import one_line
from gitmem.review.edits import Diff, Edit
from gitmem.review.excerpts import excerpt_of, rare_words
from gitmem.review.result import line_to_read
from gitmem.review.signals import Matcher, Pair, names_file
from gitmem.review.weights import BASE, SURE, WEIGHTS, WORTH_READING
from gitmem.text.lines import Line, copies
from gitmem.text.rarity import is_common
from gitmem.text.terms import is_exact, terms

#: A second edit is shown if it has this share of the first one's odds.
_RUNNER_UP = 0.5
#: A shorter memory than usual meets fewer changes by chance, so a lower score is worth an interruption there.
_FEWEST_LINES, _USUAL_LINES = 10, 100
_ALIKE = 0.7
_NAMING = [name for name in WEIGHTS if "names" in name]
_NAME_LIMIT = 120


def rank(lines: Sequence[Line], candidates: Sequence[Line], diff: Diff) -> Iterator[Finding]:
    """The candidates that the change concerns, the best first. `lines` is all of memory."""
    if not diff.edits:
        return
    matcher, grouped = Matcher(lines, diff), copies(candidates)
    scored: dict[Line, list[tuple[float, Pair]]] = {}
    for pair in matcher.pairs(group[0] for group in grouped.values()):
        if _has_a_reason(pair, matcher):
            scored.setdefault(pair.line, []).append((odds(pair), pair))
    totals = {line: math.fsum(value for value, _ in pairs) for line, pairs in scored.items()}
    sure = SURE * min(max(len(lines), _FEWEST_LINES) / _USUAL_LINES, 1)
    for line in sorted(totals, key=lambda line: -totals[line]):
        score = totals[line] / (1 + totals[line])
        if score < WORTH_READING:
            return
        (best_odds, best), *others = sorted(scored[line], key=lambda each: -each[0])
        shown = [best, *(pair for value, pair in others[:1] if value >= best_odds * _RUNNER_UP)]
        excerpts = tuple(_excerpt(pair, matcher) for pair in shown)
        found = line_to_read(line, _why(best, matcher), excerpts, score)
        yield replace(found, sure=score >= (SURE if _misses(best) else sure))


def odds(pair: Pair) -> float:
    return math.exp(BASE + sum(weight * pair.signals[name] for name, weight in WEIGHTS.items()))


def _has_a_reason(pair: Pair, matcher: Matcher) -> bool:
    """One word that all code has is none, and neither are such words in a file's path."""
    shared = pair.line.terms & pair.edit.terms | pair.line.terms & matcher.said
    several = len(shared) > 1 and bool(pair.edit.rows)
    return several or not all(map(is_common, shared)) or any(pair.signals[name] for name in _NAMING)


def _misses(pair: Pair) -> bool:
    """Whether the line names something in code, and the edit touches none of it."""
    names = frozenset().union(*map(terms, pair.line.names))
    touched = pair.signals["names definition"] or any(
        map(is_exact, names & (pair.edit.removed | pair.edit.added))
    )
    return bool(names) and not touched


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
