"""New lines that are close to an older one on the same subject, and so may repeat or contradict it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set

from gitmem.check.findings import Evidence, Finding
from gitmem.memory.untrusted import one_line
from gitmem.review.result import line_to_read
from gitmem.text.lines import Line, copies
from gitmem.text.rarity import Rarity
from gitmem.text.terms import NAME, NUMBER, is_pair

#: The least cosine of two lines' words. Members of one list are alike by nature, so they need more.
_NEAR, _NEAR_IN_ONE_LIST = 0.45, 0.6
_LEAST_SHARED = 3
#: What the score of a pair would be if its lines had the very same words.
_TOP_SCORE = 0.2
_MOST_NEW = 200
_NO_STATEMENT = frozenset({"heading", "snippet", "skill", "history"})


def near_pairs(lines: Sequence[Line], new: Sequence[Line]) -> Iterator[Finding]:
    """For each of the `new` lines that has one, its nearest among the rest of `lines`."""
    fresh = copies(line for line in new if _NO_STATEMENT.isdisjoint(line.traits))
    if not fresh:
        return
    older = [same[0] for key, same in copies(lines).items() if key not in fresh]
    holders: dict[str, list[Line]] = defaultdict(list)
    for line in older:
        for word in _words(line) if _NO_STATEMENT.isdisjoint(line.traits) else ():
            holders[word].append(line)

    weight = Rarity([_words(line) for line in older], against_code=False).of
    for same in list(fresh.values())[:_MOST_NEW]:
        line, words = same[0], _words(same[0])
        shared = Counter(other for word in sorted(words) for other in holders.get(word, ()))
        scored = [
            (weight(words & _words(other)) / math.sqrt(weight(words) * weight(_words(other))), other)
            for other, number in shared.most_common(20)
            if number >= min(_LEAST_SHARED, max(len(words), 2)) and _may_be_rivals(line, other)
        ]
        near = [(likeness, other) for likeness, other in scored if likeness >= _threshold(line, other)]
        if near:
            likeness, other = max(near, key=lambda pair: pair[0])
            place = f"{one_line(other.path, 120)}:{other.number}"
            excerpt = Evidence(other.path, other.number, f" {one_line(other.text, 300)}")
            why = f"this new line and {place} are on one subject; check that they agree"
            yield line_to_read(line, why, (excerpt,), _TOP_SCORE * likeness)


def _words(line: Line) -> Set[str]:
    return {term for term in line.terms if not is_pair(term) and term[0] not in (NAME, NUMBER)}


def _may_be_rivals(line: Line, other: Line) -> bool:
    """Lines that each name their own file or function have two subjects. Personal text stays personal."""
    named, theirs = {*line.paths, *line.names}, {*other.paths, *other.names}
    one_subject = named <= theirs or theirs <= named
    return one_subject and line.scope == other.scope and (line.personal or not other.personal)


def _threshold(line: Line, other: Line) -> float:
    return _NEAR_IN_ONE_LIST if (line.path, line.block) == (other.path, other.block) else _NEAR
