"""The first line of a definition still has the words that the line uses of it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.decoding import source_text
from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.descriptions import lost_word, pieces, sentence_around
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Sort
from gitmem.facts.files import is_test
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting
from gitmem.text.styles import Marking

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: A word that moved into the first lines of the body is not lost.
_BODY_LINES = 6


class DescribedName(NamedTuple):
    name: str
    words: tuple[str, ...]


class SignatureRule(Rule[DescribedName]):
    id, kind, subject = "signature", "symbol", DescribedName
    in_audit = in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[DescribedName]]:
        from gitmem.text.names import written_names

        for name in written_names(passage):
            if name.marking not in (Marking.CODE, Marking.CALL):
                continue
            span = name.span
            sentence = " ".join(sentence_around(passage.text, span.column, span.end))
            if words := sorted(pieces(sentence) - pieces(span.text)):
                described = DescribedName(span.text, tuple(words))
                yield self.claim(passage, span, described, triggers.lost(span.text))

    def matches(self, subject: DescribedName, place: Place, facts: Facts) -> Iterator[Match]:
        def words_on_its_line(seen: Sighting) -> frozenset[str]:
            return frozenset(pieces(f"{seen.before} {seen.after}").intersection(subject.words))

        for fact in facts.named(subject.name, words_on_its_line, tests=False):
            if fact.sort is Sort.DEFINITION and not is_test(fact.path):
                had = pieces(fact.text).intersection(subject.words)
                yield Match(fact._replace(members=tuple(had)), len(subject.words) - len(had), bool(had))

    def explain(self, claim: Claim[DescribedName], was: Witness, diff: Diff) -> Verdict | None:
        code = diff.now.source(was.fact.path)
        for new in (fact for fact in code.named(claim.token) if fact.sort is Sort.DEFINITION):
            start = source_text(code.data).split("\n")[new.line - 1 :][:_BODY_LINES]
            lost = set(was.fact.members) - pieces(" ".join([new.text, *start]))
            return lost_word(f"{claim.token} in {new.path}", was.fact, lost, diff)
        return None


RULE = SignatureRule()
