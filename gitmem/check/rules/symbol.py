"""A function, type, constant, key or tool of that name is in the code."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, line_of, renamed
from gitmem.check.rules.lingering import has_new_head, only_linger
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_config, is_sample, is_test, within
from gitmem.facts.view import Facts
from gitmem.facts.words import squashed
from gitmem.text.styles import Marking

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: The distance at which each sort of fact proves a name, and below, at which it excuses the name's loss.
#: An excuse must be as near as the lost proof, so a local variable excuses a field but not a function.
_PROVES_AT = {Sort.DEFINITION: 0, Sort.LABEL: 1, Sort.MEMBER: 2, Sort.KEY: 3}
_EXCUSES_AT = {
    Sort.USE: 0,
    Sort.OPTION: 0,
    Sort.MEMBER: 0,
    Sort.LOCAL: 1,
    Sort.KEY: 1,
    Sort.STRING: 2,
    Sort.MENTION: 3,
}
#: With no type before it, one of these is the language's own function, and not a method of the same name.
_BUILT_IN = frozenset(
    "fetch print println puts open input eval exec require format filter map sorted len range hash type"
    " panic recover make append copy close alert env config dump".split()
)
_FROM = re.compile(r"(?:\(\))?[`*]* (?:\w+ )?from (?:the )?[`*]*([\w@/-]+)")


class Symbol(NamedTuple):
    name: str
    marking: Marking
    owner: str = ""
    parameters: tuple[str, ...] = ()

    @property
    def is_marked(self) -> bool:
        """Whether the line writes it as code or as a call."""
        return self.marking in (Marking.CODE, Marking.CALL)

    @property
    def is_plain_call(self) -> bool:
        """Whether it is a call of one lower-case word, such as `run()`, which many things are named."""
        return self.marking is Marking.CALL and self.name.isalpha() and self.name.islower()


class SymbolRule(Rule[Symbol]):
    id, kind, subject = "symbol", "symbol", Symbol

    def claims(self, passage: "Passage") -> Iterator[Claim[Symbol]]:
        from gitmem.text.names import written_names

        for name in written_names(passage):
            if name.is_distinctive:
                parameters = tuple(each.text for each in name.parameters)
                symbol = Symbol(name.span.text, name.marking, name.owner, parameters)
                yield self.claim(passage, name.span, symbol, triggers.lost(symbol.name))

    def sought(self, subject: Symbol) -> list[str]:
        return [subject.name]

    def matches(self, subject: Symbol, place: Place, facts: Facts) -> Iterator[Match]:
        if subject.is_plain_call and subject.parameters:
            first = subject.parameters[0]
            for fact in facts.named(subject.name, lambda seen: seen.defines_with(first)):
                if fact.sort is Sort.DEFINITION and first in fact.members:
                    yield Match(fact, 0, _proves(subject, place, fact))
            return
        for fact in facts.in_use(subject.name):
            yield Match(fact, _EXCUSES_AT[fact.sort], proves=False)
        files_with_local = set()
        for fact in facts.named(subject.name):
            if fact.sort in _PROVES_AT:
                yield Match(fact, _PROVES_AT[fact.sort], _proves(subject, place, fact))
            if fact.sort is Sort.LOCAL:
                files_with_local.add(fact.path)
            is_use_of_local = fact.sort is Sort.USE and fact.path in files_with_local and not fact.owner
            if fact.sort in _EXCUSES_AT and not is_use_of_local:
                yield Match(fact, _excuse_distance(subject, fact), proves=False)

    def explain(self, claim: Claim[Symbol], was: Witness, diff: Diff) -> Verdict | None:
        from gitmem.facts.successors import name_now

        name, path = claim.token, was.fact.path
        is_product = claim.subject.marking is Marking.PROSE and name.isalpha() and name[0].isupper()
        if is_product and any(diff.now.quoting(name.lower())):
            return None  # OpenShift outlives a type of that name, while the code still has `openshift`.
        if claim.subject.is_plain_call and _is_still_defined(was, diff.now):
            return None  # Only its parameters changed, and other rules tell of those.
        if diff.lost.source(path).overrides(was.fact) or _is_given_to_a_library(claim, diff.now):
            return None
        left = self.matches(claim.subject, claim.place, diff.now)
        near = (match.fact for match in left if match.distance <= _EXCUSES_AT[Sort.STRING])
        strings = [fact for fact in near if fact.sort in (Sort.STRING, Sort.LABEL) and not is_test(fact.path)]
        if any(fact.sort is Sort.LABEL for fact in strings) or not only_linger(strings, was, diff):
            return None
        is_sure = _surely_means(claim, path)
        if is_sure and (new := name_now(name, path, diff)):
            return renamed(name, new, path)
        if strings:
            message = f"{path} no longer defines {name}; it lingers as a string in {strings[0].path}"
            return Verdict(message, level="suspect")
        # A snippet may define a function only to teach a pattern, which outlives its last copy.
        may_be_pattern = claim.subject.marking is Marking.DECLARED and not name[0].isupper()
        is_sure = is_sure and not has_new_head(was.fact.owner, path, diff)
        message = f"{name} is gone from the code; {path} defined it"
        return Verdict(message, level="stale" if is_sure and not may_be_pattern else "suspect")


def _is_still_defined(was: Witness, now: Facts) -> bool:
    return any(fact.sort is Sort.DEFINITION for fact in now.source(was.fact.path).named(was.fact.name))


def _is_given_to_a_library(claim: Claim[Symbol], now: Facts) -> bool:
    """As in "`Context` from anyhow", where the project depends on a package of that name."""
    source = _FROM.match(line_of(claim, now), claim.column + len(claim.token))
    packages = [each for found in now.manifests() for each in found.declared] if source else []
    is_own = source and any(found.package == source[1] for found in now.manifests())
    return bool(source and not is_own and any(each.name == source[1] for each in packages))


def _surely_means(claim: Claim[Symbol], path: str) -> bool:
    """Whether the line means the definition in that file, and not another thing of the same name."""
    if claim.place.in_skill and claim.token.islower() and claim.subject.marking is not Marking.CALL:
        return False  # A shared skill may mean a field of its own.
    # A nested memory file may mean a library's name that code elsewhere happened to share.
    return within(claim.place.scope, path) or claim.subject.is_marked


def _excuse_distance(symbol: Symbol, fact: Fact) -> int:
    # Dead names linger in lint rules, generated data and the strings of tests.
    if fact.sort in (Sort.STRING, Sort.MENTION) and (is_test(fact.path) or is_config(fact.path)):
        return _EXCUSES_AT[Sort.MENTION]
    if fact.sort is Sort.STRING:
        return _EXCUSES_AT[Sort.STRING]
    is_tag_or_template = fact.sort is Sort.MENTION and fact.text.count(" ") < 2
    return 0 if is_tag_or_template or "-" in symbol.name else _EXCUSES_AT[fact.sort]


def _proves(symbol: Symbol, place: Place, fact: Fact) -> bool:
    """Whether the fact is the repository's own definition of what the line names."""
    name = symbol.name
    if is_sample(fact.path, place.scope) or "override " in fact.text:
        return False
    if fact.sort is Sort.LABEL and "-" in name and any(map(str.isdigit, name)):
        return False  # The id of a model or an image is someone else's to define.
    if symbol.is_plain_call and fact.owner and not symbol.owner and name in _BUILT_IN:
        return False
    if symbol.marking is Marking.DECLARED and (place.in_skill or fact.sort is not Sort.DEFINITION):
        return False
    if place.in_skill and fact.sort in (Sort.MEMBER, Sort.KEY) and not symbol.owner:
        return False  # A shared skill may mean a variable or a field of its own.
    if is_test(fact.path):
        is_helper = fact.sort is Sort.DEFINITION and not name.lower().startswith("test")
        return symbol.is_marked and is_helper and not symbol.is_plain_call
    if symbol.owner and symbol.owner != fact.owner and squashed(symbol.owner) not in squashed(fact.path):
        return False  # `Bun.write` is not the repository's own `write`.
    if fact.sort is Sort.KEY:
        return symbol.is_marked and not ("-" in name or name.isupper() or fact.path.startswith(".github/"))
    if fact.sort is Sort.DEFINITION or symbol.is_plain_call:
        return fact.sort is Sort.DEFINITION
    # A capitalised word of prose may be a product's name, so only a top-level variable proves it.
    is_capitalised_prose = not symbol.is_marked and name[0].isupper() and not name.isupper()
    return not is_capitalised_prose or (fact.sort is Sort.MEMBER and not fact.owner)


RULE = SymbolRule()
