"""A number in prose is the value of the setting whose words stand around it: "Line length: 88"."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.settings import LITERAL, as_match, new_value
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting, word_parts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: In a key's name these add nothing that a sentence would repeat.
FILLER = frozenset(
    "default id name max min maximum minimum num number value seconds secs sec ms the of in per".split()
)
#: A number by itself, and no piece of a version, a date, a time or a path.
_NUMBER = re.compile(r"(?<![\w.#/§-])\d{2,9}(?:\.\d+)?(?![\w/-]|[.,:]\d)")
#: How many characters before and after a number are read for its words, and for its label.
_WORDS_BEFORE, _WORDS_AFTER = 60, 30
_LABEL_BEFORE, _LABEL_AFTER = 25, 15


class Labelled(NamedTuple):
    value: str
    words: tuple[str, ...]


class LabelledValueRule(Rule[Labelled]):
    id, kind, subject = "labelled-value", "value", Labelled
    in_skills, is_judged_late = False, True

    def claims(self, passage: "Passage") -> Iterator[Claim[Labelled]]:
        from gitmem.text.inline import Span

        if passage.mode != "prose" or passage.is_heading:
            return
        spans = [Span(match.start(), match[0]) for match in _NUMBER.finditer(passage.bare)]
        literals = (span for span in passage.code if re.fullmatch(LITERAL, span.text))
        spans += [span for span in literals if re.search(r"\d", span.text)]
        for span in spans:
            before = re.split(r"[.;] ", passage.text[max(span.column - _WORDS_BEFORE, 0) : span.column])[-1]
            after = re.split(r"[.;,] ", passage.text[span.end : span.end + _WORDS_AFTER])[0]
            if words := tuple(sorted(_words(f"{before} {after}"))):
                beside = re.findall(r"[A-Za-z]+", f"{before[-_LABEL_BEFORE:]} {after[:_LABEL_AFTER]}")
                label = max(beside or words, key=len)
                labelled = Labelled(span.text, words)
                yield self.claim(passage, span, labelled, triggers.lost(span.text), label=label)

    def sought(self, subject: Labelled) -> list[str]:
        return [subject.value]

    def matches(self, subject: Labelled, place: Place, facts: Facts) -> Iterator[Match]:
        near = set(subject.words)

        def shares_a_word(seen: Sighting) -> bool:
            return any(word in seen.before.lower() for word in near) and not seen.before.startswith("FROM ")

        for fact in facts.valued(subject.value, shares_a_word):
            if (words := _words(fact.name)) and words <= near:
                yield as_match(fact, place)

    def explain(self, claim: Claim[Labelled], was: Witness, diff: Diff) -> Verdict | None:
        return new_value(claim, was, diff)


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in word_parts(text) if word not in FILLER and len(word) > 1}


RULE = LabelledValueRule()
