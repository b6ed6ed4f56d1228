"""A call or a signature that the line spells out still has as many arguments as its function takes."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Sort
from gitmem.facts.files import is_production
from gitmem.facts.parameters import arity, brackets_if_defined, parameters_of
from gitmem.facts.view import Facts
from gitmem.facts.words import squashed

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

_SHOWN = 120
#: Distances. A signature that gave every parameter is nearer than a call that merely fits.
_COMPLETE, _FITS = range(2)


class Call(NamedTuple):
    function: str
    arguments: tuple[str, ...]
    is_distinctive: bool
    only_names: bool  # of parameters, so that the `parameter` rule tells of one that goes


class CallRule(Rule[Call]):
    id, kind, subject = "call", "symbol", Call
    in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Call]]:
        from gitmem.text.calls import written_calls
        from gitmem.text.names import DISTINCTIVE, written_names

        for span, arguments in written_calls(passage):
            is_distinctive = bool(DISTINCTIVE.search(span.text))
            only_names = any(name.span == span and name.parameters for name in written_names(passage))
            call = Call(span.text, tuple(arguments), is_distinctive, only_names)
            # A plain name such as `Open` is this function only if the line also names its parameters.
            if is_distinctive or (
                arguments[1:] and all(re.match(r"\w+\??($|[ :=])", each) for each in arguments)
            ):
                yield self.claim(passage, span, call, triggers.lost(span.text))

    def sought(self, subject: Call) -> list[str]:
        return [subject.function]

    def matches(self, subject: Call, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in facts.named(subject.function, brackets_if_defined, tests=False):
            if fact.sort is not Sort.DEFINITION or not is_production(fact.path, place.scope):
                continue
            parameters = parameters_of(fact)
            if parameters is None:
                yield Match(fact, proves=False)
            elif len(parameters) == len(subject.arguments) and all(_named(subject, parameters)):
                yield Match(fact, _COMPLETE)
            elif arity(parameters, fact.path).admits(len(subject.arguments)):
                yield Match(fact, _FITS, subject.is_distinctive)

    def explain(self, claim: Claim[Call], was: Witness, diff: Diff) -> Verdict | None:
        call, path = claim.subject, diff.new_names.get(was.fact.path) or was.fact.path
        left = diff.now.source(path).named(call.function)
        new = next(
            (fact for fact in left if (fact.sort, fact.owner) == (Sort.DEFINITION, was.fact.owner)), None
        )
        before, now = parameters_of(was.fact) or [], parameters_of(new) if new else None
        if new is None or now is None or (call.only_names and len(now) < len(before)):
            return None
        fits = arity(now, path).admits(len(call.arguments))
        # A parameter may be renamed under a call. A new one that is optional matters only to a signature.
        if fits and (len(now) <= len(before) or not call.only_names or len(before) < 2):
            return None
        message = f"{call.function}() in {path} now takes ({', '.join(now)[:_SHOWN]})"
        is_sure = not fits and any(_named(call, before))
        return Verdict(message, level="stale" if is_sure else "suspect", evidence=(new,))


def _named(call: Call, parameters: list[str]) -> Iterator[bool]:
    """For each argument, whether it opens with the name or the type of the parameter in its place."""
    for argument, parameter in zip(call.arguments, parameters, strict=False):
        first = re.match(r"\W{0,3}(\w+)", argument)
        own = map(squashed, re.findall(r"\w+", parameter.partition("=")[0]))
        yield first is not None and squashed(first[1]) in own


RULE = CallRule()
