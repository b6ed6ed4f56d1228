"""A type still has the method or field that the line gives it, whatever else has that name."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, renamed
from gitmem.check.rules.lingering import has_new_head
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_sample, is_test
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

_DECLARED = (Sort.DEFINITION, Sort.MEMBER)


class Member(NamedTuple):
    name: str
    owner: str


class MemberRule(Rule[Member]):
    id, kind, subject = "member", "symbol", Member

    def claims(self, passage: "Passage") -> Iterator[Claim[Member]]:
        from gitmem.text.names import written_names

        for name in written_names(passage):
            if name.owner:
                member = Member(name.span.text, name.owner)
                yield self.claim(passage, name.span, member, triggers.lost(member.name))

    def sought(self, subject: Member) -> list[str]:
        return [subject.name, subject.owner]

    def matches(self, subject: Member, place: Place, facts: Facts) -> Iterator[Match]:
        from gitmem.facts.code.hints import may_declare, may_open_type

        def is_qualified(seen: Sighting) -> bool:
            return seen.before.rstrip(".:->").endswith(subject.owner)

        def may_be_its_member(seen: Sighting) -> bool:
            return is_qualified(seen) or may_declare(subject.name, seen)

        owner = subject.owner.encode()
        for path in facts.files_with(subject.name):
            if is_test(path) or owner not in facts.source(path).data:
                continue
            may_own = any(map(may_open_type, facts.source(path).places(subject.owner)))
            for fact in facts.named_in(path, subject.name, may_be_its_member if may_own else is_qualified):
                if fact.owner == subject.owner:
                    yield Match(fact, 0, fact.sort in _DECLARED and not is_sample(fact.path, place.scope))

    def explain(self, claim: Claim[Member], was: Witness, diff: Diff) -> Verdict | None:
        from gitmem.facts.successors import name_now

        name, owner = claim.subject
        types = _outside_tests(owner, (Sort.DEFINITION,), diff.now)
        types = [fact for fact in types if fact.path == was.fact.path] or types
        if diff.lost.source(was.fact.path).overrides(was.fact):
            return None
        if not types:
            return _went_with_its_type(claim, was, diff.now)
        if new := name_now(name, was.fact.path, diff):
            return renamed(f"{owner}.{name}", new, was.fact.path)
        other_owners = {fact.owner for fact in _outside_tests(name, _DECLARED, diff.now)}
        bases = {base for fact in types for base in fact.members}
        if bases & other_owners:
            return None
        is_sure = not any(_may_get_it_elsewhere(name, each, other_owners, diff) for each in types)
        message = f"{owner} in {types[0].path} no longer has {name}"
        return Verdict(message, level="stale" if is_sure else "suspect")


def _may_get_it_elsewhere(name: str, owner: Fact, other_owners: set[str], diff: Diff) -> bool:
    """From a new base or annotation, or from a mixin or a macro if its file names it or another type that has it."""
    if has_new_head(owner.name, owner.path, diff):
        return True
    code = diff.now.source(owner.path)
    others = [fact for other in other_owners for fact in code.named(other) if fact.sort is Sort.DEFINITION]
    spans = [
        range(fact.line, fact.end_line + 1) for fact in others if not fact.line <= owner.line <= fact.end_line
    ]
    clues = (fact for clue in (name, *filter(None, other_owners)) for fact in code.quoting(clue))
    return any(all(fact.line not in span for span in spans) for fact in clues)


def _went_with_its_type(claim: Claim[Member], was: Witness, now: Facts) -> Verdict | None:
    """Only for a type with a plain name, as `symbol` tells of the others."""
    from gitmem.text.names import DISTINCTIVE

    owner = claim.subject.owner
    if DISTINCTIVE.search(owner) or any(fact.sort is Sort.USE for fact in now.in_use(owner)):
        return None
    return Verdict(f"{owner} and its {claim.token} are gone from the code; {was.fact.path} defined them")


def _outside_tests(name: str, sorts: tuple[Sort, ...], now: Facts) -> list[Fact]:
    return [fact for fact in now.named(name) if fact.sort in sorts and not is_test(fact.path)]


RULE = MemberRule()
