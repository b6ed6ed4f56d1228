"""The rules on a function's parameters."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_production, is_test
from gitmem.facts.parameters import arity, brackets_if_defined, parameters_of
from gitmem.facts.reading import Where
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting, squashed

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


_SHOWN = 120
#: Distances. A signature that gave every parameter is nearer than a call that merely fits.
_COMPLETE, _FITS = range(2)


def _redefined(loss: Loss[Any]) -> Fact | None:
    """Returns the witness's function as it is now."""
    left = loss.now.source(loss.diff.new_names.get(loss.path) or loss.path).named(loss.was.name)
    return next(
        (fact for fact in left if (fact.kind, fact.owner) == (FactKind.DEFINITION, loss.was.owner)), None
    )


def _definitions(function: str, facts: Facts, where: Where, via: str = "") -> Iterator[Fact]:
    """Only in files that have the function today, since a line is compared with what it has become."""
    for path in facts.files_to_ask(function, via):
        if not is_test(path) and function.encode() in facts.now.source(path).data:
            found = facts.named_in(path, function, where, via)
            yield from (fact for fact in found if fact.kind is FactKind.DEFINITION)


class Parameter(NamedTuple):
    name: str
    function: str
    every: tuple[str, ...]  # all the parameters that the line gives the function


def takes_any_keyword(loss: Loss[Parameter]) -> bool:
    return "**" in (_redefined(loss) or loss.was).members


def only_renamed_in_place(loss: Loss[Parameter]) -> bool:
    """The line may only be naming the argument, and a new name in the same place leaves that true."""
    return len((_redefined(loss) or loss.was).members) == len(loss.was.members)


class ParameterRule(Rule[Parameter]):
    """A function takes the parameter."""

    id, kind, subject = "parameter", "symbol", Parameter
    example = "Call `load_user(key, cache)`.", "`cache` is dropped."
    drops, lowers = (takes_any_keyword,), (only_renamed_in_place,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Parameter]]:
        from gitmem.text.names import written_names

        for call in written_names(passage):
            every = tuple(each.text for each in call.parameters)
            for span in call.parameters:
                parameter = Parameter(span.text, call.span.text, every)
                yield self.claim(passage, span, parameter, triggers.lost(span.text))

    def grep_terms(self, subject: Parameter) -> list[str]:
        return [subject.function]

    def matches(self, subject: Parameter, place: Place, facts: Facts) -> Iterator[Match]:
        def may_take_it(seen: Sighting) -> bool:
            return seen.defines_with(subject.name)

        for fact in _definitions(subject.function, facts, may_take_it, via=subject.name):
            if is_production(fact.path, place.scope) and subject.name in fact.members:
                # Another function of that name is an excuse only if it fits the whole line.
                fits = set(subject.every) <= set(fact.members)
                yield Match(fact, 0 if fits else 1, proves=fits)

    def describe(self, loss: Loss[Parameter]) -> Verdict | None:
        new = _redefined(loss)
        return (
            loss.said("gone", name=new.name, evidence=(new,))
            if new and loss.token not in new.members
            else None
        )


class Call(NamedTuple):
    function: str
    arguments: tuple[str, ...]
    is_distinctive: bool
    only_names: bool  # of parameters, so that the `parameter` rule tells of one that goes


def still_fits(loss: Loss[Call]) -> bool:
    """The function takes that many arguments, though the line's signature lacks a new optional one."""
    new = _redefined(loss) or loss.was
    return arity(parameters_of(new) or [], new.path).admits(len(loss.subject.arguments))


def no_argument_named(loss: Loss[Call]) -> bool:
    """The line may mean another function of that name."""
    return not any(_named(loss.subject, parameters_of(loss.was) or []))


class CallRule(Rule[Call]):
    """A call or a signature has as many arguments as its function takes."""

    id, kind, subject = "call", "symbol", Call
    example = "`send_mail(to, body)`, also in a fence", "It comes to need a third argument."
    in_skills = False
    lowers = still_fits, no_argument_named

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

    def grep_terms(self, subject: Call) -> list[str]:
        return [subject.function]

    def matches(self, subject: Call, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in _definitions(subject.function, facts, brackets_if_defined):
            if not is_production(fact.path, place.scope):
                continue
            parameters = parameters_of(fact)
            if parameters is None:
                yield Match(fact, proves=False)
            elif len(parameters) == len(subject.arguments) and all(_named(subject, parameters)):
                yield Match(fact, _COMPLETE)
            elif arity(parameters, fact.path).admits(len(subject.arguments)):
                yield Match(fact, _FITS, subject.is_distinctive)

    def describe(self, loss: Loss[Call]) -> Verdict | None:
        call, new = loss.subject, _redefined(loss)
        before, now = parameters_of(loss.was) or [], parameters_of(new) if new else None
        if new is None or now is None or (call.only_names and len(now) < len(before)):
            return None
        # A parameter may be renamed under a call. A new one that is optional matters only to a signature.
        if still_fits(loss) and (len(now) <= len(before) or not call.only_names or len(before) < 2):
            return None
        return loss.said("changed", ", ".join(now)[:_SHOWN], source=new.path, evidence=(new,))


def _named(call: Call, parameters: list[str]) -> Iterator[bool]:
    """For each argument, whether it opens with the name or the type of the parameter in its place."""
    for argument, parameter in zip(call.arguments, parameters, strict=False):
        first = re.match(r"\W{0,3}(\w+)", argument)
        own = map(squashed, re.findall(r"\w+", parameter.partition("=")[0]))
        yield first is not None and squashed(first[1]) in own


RULES = ParameterRule, CallRule
