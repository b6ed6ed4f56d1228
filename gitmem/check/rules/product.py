"""A product that prose names with a capital, such as a provider or a tool, still has a trace in the code."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Sort
from gitmem.facts.files import is_production, is_test, within
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: A capital in mid-sentence, where the next word has none: the words of a title or a bold label are no names.
_NAME = re.compile(r"(?:(?<=[a-z,+&] )|(?<=[(/]))[A-Z][A-Za-z0-9]{2,20}(?![\w-]|\.\w| [A-Z][a-z]|\*\*)")
#: One stray word proves nothing. A product that was built in stood in at least this many places.
_PLACES = 3


class Product(NamedTuple):
    name: str


class ProductRule(Rule[Product]):
    id, kind, subject = "product", "symbol", Product
    in_audit = in_skills = False
    is_fallback = True

    def claims(self, passage: "Passage") -> Iterator[Claim[Product]]:
        from gitmem.text.inline import Span

        if passage.mode not in ("prose", "drawing") or passage.is_heading:
            return
        for match in _NAME.finditer(passage.bare):
            name = match[0]
            yield self.claim(passage, Span(match.start(), name), Product(name), triggers.lost(name))

    def sought(self, subject: Product) -> list[str]:
        return list(dict.fromkeys([subject.name, subject.name.lower(), subject.name.upper()]))

    def matches(self, subject: Product, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in (fact for each in self.sought(subject) for fact in facts.quoting(each, tests=False)):
            if is_production(fact.path, place.scope):
                yield Match(fact, 0, fact.sort is not Sort.MENTION and within(place.scope, fact.path))

    def explain(self, claim: Claim[Product], was: Witness, diff: Diff) -> Verdict | None:
        if len(was.facts) < _PLACES:
            return None
        # It may live on in the name of a file, or inside a longer name.
        word, homes = claim.token.lower(), {fact.path for fact in was.facts}
        if any(word in path.lower() for path in diff.now.paths.files if not is_test(path)):
            return None
        if any(word.encode() in diff.now.source(path).data.lower() for path in homes):
            return None
        return Verdict(f"the code no longer mentions {claim.token}; {was.fact.path} did", level="suspect")


RULE = ProductRule()
