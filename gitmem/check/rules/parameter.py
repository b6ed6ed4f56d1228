"""A function takes the parameter that the line gives it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Sort
from gitmem.facts.files import is_production
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


class Parameter(NamedTuple):
    name: str
    function: str
    every: tuple[str, ...]  # all the parameters that the line gives the function


class ParameterRule(Rule[Parameter]):
    id, kind, subject = "parameter", "symbol", Parameter

    def claims(self, passage: "Passage") -> Iterator[Claim[Parameter]]:
        from gitmem.text.names import written_names

        for call in written_names(passage):
            every = tuple(each.text for each in call.parameters)
            for span in call.parameters:
                parameter = Parameter(span.text, call.span.text, every)
                yield self.claim(passage, span, parameter, triggers.lost(span.text))

    def sought(self, subject: Parameter) -> list[str]:
        return [subject.function]

    def matches(self, subject: Parameter, place: Place, facts: Facts) -> Iterator[Match]:
        def may_take_it(seen: Sighting) -> bool:
            return seen.defines_with(subject.name)

        for fact in facts.named(subject.function, may_take_it, via=subject.name, tests=False):
            is_live = is_production(fact.path, place.scope)
            if is_live and fact.sort is Sort.DEFINITION and subject.name in fact.members:
                # Another function of that name is an excuse only if it fits the whole line.
                fits = set(subject.every) <= set(fact.members)
                yield Match(fact, 0 if fits else 1, proves=fits)

    def explain(self, claim: Claim[Parameter], was: Witness, diff: Diff) -> Verdict | None:
        function, path = claim.subject.function, was.fact.path
        left = [fact for fact in diff.now.source(path).named(function) if fact.sort is Sort.DEFINITION]
        if not left or any("**" in fact.members for fact in left):
            return None
        message = f"{function}() in {path} no longer takes {claim.token}"
        old, new = was.fact.members, left[0].members
        # The line may only be naming the argument, and a new name in the same place leaves that true.
        return Verdict(message, level="suspect" if len(old) == len(new) else "stale", evidence=(left[0],))


RULE = ParameterRule()
