"""A link to a heading finds it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.places import WrittenPath, resolve
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.headings import slug
from gitmem.facts.view import Facts
from gitmem.text.styles import Style

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


class Anchor(NamedTuple):
    file: str  # empty for the memory file itself
    heading: str


class AnchorRule(Rule[Anchor]):
    id, kind, subject = "anchor", "path", Anchor

    def claims(self, passage: "Passage") -> Iterator[Claim[Anchor]]:
        from gitmem.text.paths import written_paths

        for link in written_paths(passage):
            if link.anchor:
                trigger = triggers.edited(link.name.rpartition("/")[2]) if link.name else triggers.OWN_FILE
                yield self.claim(passage, link.span, Anchor(link.name, link.anchor), trigger)

    def matches(self, subject: Anchor, place: Place, facts: Facts) -> Iterator[Match]:
        link = WrittenPath(subject.file, Style.LINK)
        for path in resolve(link, place, facts.now.paths)[1] if subject.file else [place.file]:
            headings = facts.headings(facts.now.snapshot.follow(path) or path)
            yield from (Match(fact) for fact in headings if fact.name == slug(subject.heading))

    def explain(self, claim: Claim[Anchor], was: Witness, diff: Diff) -> Verdict:
        return Verdict(f"{was.fact.path} no longer has the heading #{claim.subject.heading}")


RULE = AnchorRule()
