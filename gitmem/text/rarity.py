"""How much it says that two texts share a term."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from itertools import chain

from gitmem.text.terms import is_exact, is_pair, terms

#: Words that most changes to most code have, however rare they are in memory.
_CODE_WORDS = """
    0 1 10 2 3 4 5 6 8 action add api app array assert async await back base body bool build call case
    change check class client code com command config const contain content context count create current
    data default description dir directory else empty enable end entry env error event example exist expect
    fail false field file filter find first format found full function generate get git github handle header
    http id import include index info input instead int invalid item json keep key last let line list load
    local log main map match max message model module name need never new next non null number object one
    only open option os out output parse pass path per process project read remove request require resolve
    response result return root run same select self server service session set source src start state
    status step string support system tag target test text time token tool true try type update url use
    user validate value var version warn without write
    go js md py rb rs ts tsx
"""
_COMMON, _COMMON_PAIR = 0.3, 0.5
#: A name or a number that memory repeats is no less exact for that.
_LEAST_EXACT = 0.55
#: A short memory has too few lines to show which words are common, so it counts as longer by this.
_PADDING = 100


@cache
def _in_any_code() -> frozenset[str]:
    return frozenset(term for word in _CODE_WORDS.split() for term in terms(word))


def is_common(term: str) -> bool:
    return _in_any_code().issuperset(term.split())


class Rarity(dict[str, float]):
    """From 0 to 1 for each term, by how few of memory's lines have it."""

    def __init__(self, lines: Collection[Iterable[str]], *, against_code: bool = True) -> None:
        """`against_code` sets rare terms further apart, and discounts the words that any code has."""
        self._against_code = against_code
        self.size = len(lines) + _PADDING
        self._counts = Counter(chain.from_iterable(lines))

    def __missing__(self, term: str) -> float:
        value = math.log(self.size / (self._counts[term] or 1)) / math.log(self.size)
        if self._against_code:
            value **= 2
            if is_common(term):
                value *= _COMMON_PAIR if is_pair(term) else _COMMON
            elif is_exact(term):
                value = max(value, _LEAST_EXACT)
        # Such fractions add up exactly, so the order of a set cannot decide between two lines.
        self[term] = round(value * 1024 + 1) / 1024
        return self[term]

    def of(self, shared: Iterable[str]) -> float:
        return sum(map(self.__getitem__, shared))

    def amount(self, shared: Iterable[str]) -> float:
        """Each further term adds less."""
        return math.log1p(self.of(shared))

    def best(self, shared: Iterable[str]) -> float:
        return max(map(self.__getitem__, shared), default=0)

    def likeness(self, one: frozenset[str], other: frozenset[str]) -> float:
        """From 0 to 1: the cosine of two texts' terms."""
        shared = self.of(one & other)
        return shared and shared / math.sqrt((self.of(one) + 1) * (self.of(other) + 1))
