"""A count such as "four modules" is still the size of its set."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.sets import changes, describe, readings
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.view import Facts
from gitmem.facts.words import word_parts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

_NUMBERS = "three four five six seven eight nine ten eleven twelve".split()
_SIZES = {word: size for size, word in enumerate(_NUMBERS, start=3)}
_COUNT = re.compile(
    rf"(?i)(?<![\w.~+<>–-])([3-9]|[1-9]\d\d?|{'|'.join(_NUMBERS)})\** ((?:[a-z-]+ ){{0,2}}?[a-z]{{2,}}s)\b"
)
#: A number before one of these is a measure, not a count. "thi" is "this" read as a plural.
_UNITS = frozenset(
    "second minute hour day week month year time line char character byte bit space step token thi".split()
)
_FILLER = frozenset("all supported available known default builtin valid allowed enum list type name".split())
#: A folder below this depth is one of many, so the line must give its path.
_DEEPEST_UNNAMED = 2


class Count(NamedTuple):
    noun: str
    size: int
    words: tuple[str, ...]  # in the singular
    folders: tuple[str, ...]  # that the line names


class CountRule(Rule[Count]):
    id, kind, subject = "count", "value", Count
    in_audit = in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Count]]:
        from gitmem.text.inline import Span
        from gitmem.text.paths import named_places

        if passage.mode not in ("prose", "drawing"):
            return
        for match in _COUNT.finditer(passage.text):
            words, number = tuple(sorted(_singular(match[2]))), match[1].lower()
            if _UNITS.isdisjoint(words):
                size = int(number) if number.isdigit() else _SIZES[number]
                nearby = [triggers.near(word + ending) for word in words for ending in ("", "s")]
                count = Count(match[2], size, words, named_places(passage))
                span = Span(match.start(), match[1])
                yield self.claim(passage, span, count, triggers.FILES_CHANGED, *nearby)

    def matches(self, subject: Count, place: Place, facts: Facts) -> Iterator[Match]:
        endings = tuple(f"/{each}" for each in subject.folders)
        for fact in facts.sets(subject.words, need=1):
            is_named = fact.sort is Sort.FOLDER and f"/{fact.path}".endswith(endings)
            if is_named or _is_called(fact, subject):
                for reading, members in readings(fact).items():
                    # An enum often ends in a case for all the rest.
                    if subject.size in (len(members), len(members.keys() - {"unknown", "none", "other"})):
                        yield Match(fact._replace(owner=reading))  # `changes` reads it back from `owner`.

    def explain(self, claim: Claim[Count], was: Witness, diff: Diff) -> Verdict | None:
        new, gained, lost = changes(was.fact, diff) or (was.fact, [], [])
        message = f"{claim.token} was the size of {describe(new, gained, lost)}"
        return Verdict(message, None, "suspect", (new,)) if len(gained) != len(lost) else None


def _is_called(fact: Fact, count: Count) -> bool:
    """Whether the line counts this set by its name: "three kinds" does not name `OperationKind`."""
    if fact.sort is Sort.FOLDER and fact.path.count("/") > _DEEPEST_UNNAMED:
        return False
    words = _singular(fact.name) - _FILLER
    return bool(words) and words.issubset(count.words)


@lru_cache(maxsize=1 << 12)
def _singular(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in word_parts(text) if len(word) > 2)


RULE = CountRule()
