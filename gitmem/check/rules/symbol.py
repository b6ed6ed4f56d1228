"""The rule on a name that stands by itself."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Verdict, missing_from
from gitmem.check.rules.names import NameRule, only_overrode, set_in_markup, took_its_place, type_gained_base
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_code, is_config, is_sample, is_test, within
from gitmem.facts.view import Facts
from gitmem.facts.words import kebab_case, squashed
from gitmem.repo.snapshots import Snapshot
from gitmem.text.styles import Marking

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


#: The distance at which each sort of fact proves a name, and below, at which it excuses the name's loss.
#: An excuse must be as near as the lost proof, so a local variable excuses a field but not a function.
_PROVES_AT = {FactKind.DEFINITION: 0, FactKind.LABEL: 1, FactKind.MEMBER: 2, FactKind.KEY: 3}
_EXCUSES_AT = {
    FactKind.USE: 0,
    FactKind.OPTION: 0,
    FactKind.MEMBER: 0,
    FactKind.LOCAL: 1,
    FactKind.KEY: 1,
    FactKind.STRING: 2,
    FactKind.MENTION: 3,
}
#: With no type before it, one of these is the language's own function, and not a method of the same name.
_BUILT_IN = frozenset(
    "fetch print println puts open input eval exec require format filter map sorted len range hash type"
    " panic recover make append copy close alert env config dump".split()
)
#: So many files whose names end in one word are a family, such as jobs or controllers.
_FAMILY = 3
_FROM = lazy(r"(?:\(\))?[`*]* (?:\w+ )?from (?:the )?[`*]*([\w@/-]+)")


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


def product_in_lower_case(loss: Loss[Symbol]) -> bool:
    """OpenShift outlives a type of that name, while the code still has `openshift`."""
    is_product = loss.subject.marking is Marking.PROSE and loss.token.isalpha() and loss.token[0].isupper()
    return is_product and any(loss.now.quoting(loss.token.lower()))


def from_a_library(loss: Loss[Symbol]) -> bool:
    """As in "`Context` from anyhow", where the project depends on a package of that name."""
    source = _FROM.match(loss.line, loss.claim.column + len(loss.token))
    if not source or any(found.package == source[1] for found in loss.now.manifests()):
        return False
    return any(each.name == source[1] for found in loss.now.manifests() for each in found.declared)


def _strings(loss: Loss[Symbol]) -> list[Fact]:
    near = (match.fact for match in loss.left if match.distance <= _EXCUSES_AT[FactKind.STRING])
    return [
        fact for fact in near if fact.kind in (FactKind.STRING, FactKind.LABEL) and not is_test(fact.path)
    ]


def now_a_string(loss: Loss[Symbol]) -> bool:
    """A table or a registry may define it by its name."""
    return any(fact.kind is FactKind.LABEL for fact in _strings(loss)) or took_its_place(_strings(loss), loss)


def lingers_as_string(loss: Loss[Symbol]) -> str:
    return next((fact.path for fact in _strings(loss)), "")


def may_be_namesake(loss: Loss[Symbol]) -> bool:
    """A shared skill may mean a field of its own, and a nested file a library's name that other code shared."""
    if loss.place.in_skill and loss.token.islower() and loss.subject.marking is not Marking.CALL:
        return True
    return not within(loss.place.scope, loss.path) and not loss.subject.is_marked


def teaches_a_pattern(loss: Loss[Symbol]) -> bool:
    """A snippet may define a function only to teach a pattern, which outlives its last copy."""
    return loss.subject.marking is Marking.DECLARED and not loss.token[0].isupper()


class SymbolRule(NameRule[Symbol]):
    """A function, type, constant, key or tool of that name is in the code."""

    id, subject = "symbol", Symbol
    example = "Call `verify_token()` first.", "It is renamed `check_token`."
    holds_by_any_use = holds_if_widespread = True
    drops = product_in_lower_case, only_overrode, from_a_library, now_a_string
    lowers = may_be_namesake, set_in_markup
    lowers_unless_renamed = lingers_as_string, type_gained_base, teaches_a_pattern

    def claims(self, passage: "Passage") -> Iterator[Claim[Symbol]]:
        from gitmem.text.names import written_names

        for name in written_names(passage):
            if name.is_distinctive:
                parameters = tuple(each.text for each in name.parameters)
                symbol = Symbol(name.span.text, name.marking, name.owner, parameters)
                yield self.claim(passage, name.span, symbol, triggers.lost(symbol.name))

    def matches(self, subject: Symbol, place: Place, facts: Facts) -> Iterator[Match]:
        if subject.is_plain_call and subject.parameters:
            first = subject.parameters[0]
            for fact in facts.named(subject.name, lambda seen: seen.defines_with(first)):
                if fact.kind is FactKind.DEFINITION and first in fact.members:
                    yield Match(fact, 0, _proves(subject, place, fact))
            return
        for fact in facts.in_use(subject.name):
            yield Match(fact, _EXCUSES_AT[fact.kind], proves=False)
        files_with_local = set()
        for fact in facts.named(subject.name):
            if fact.kind in _PROVES_AT:
                yield Match(fact, _PROVES_AT[fact.kind], _proves(subject, place, fact))
            if fact.kind is FactKind.LOCAL:
                files_with_local.add(fact.path)
            is_use_of_local = fact.kind is FactKind.USE and fact.path in files_with_local and not fact.owner
            if fact.kind in _EXCUSES_AT and not is_use_of_local:
                yield Match(fact, _excuse_distance(subject, fact), proves=False)

    def describe(self, loss: Loss[Symbol]) -> Verdict | None:
        left = loss.now.source(loss.path).named(loss.token) if loss.subject.is_plain_call else ()
        # If only its parameters changed, those are claims of their own.
        return None if any(fact.kind is FactKind.DEFINITION for fact in left) else super().describe(loss)

    def absence(self, claim: Claim[Symbol], now: Facts) -> Verdict | None:
        """A type that is nowhere may have been meant for one whose file ends in the same word: `ImportDataJob`."""
        name, words = claim.token, re.findall("[A-Z]+[a-z]*", claim.token)
        if (
            claim.subject.marking is not Marking.CODE
            or not name[0].isupper()
            or name.isupper()
            or len(words) < 2
        ):
            return None
        files = now.snapshot.derive(_files_by_last_word).get(words[-1].lower(), {})
        if len(files) < _FAMILY or squashed(name) in files or now.files_with(name):
            return None
        found = missing_from("", squashed(name), files, "like-named-files")
        return found._replace(name=name, now=files.get(found.now, ""))


def _files_by_last_word(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """Returns the files of code by the last word of their stem, and then by that stem, squashed."""
    index: dict[str, dict[str, str]] = {}
    for path in (path for path in snapshot.files if is_code(path) and not is_test(path)):
        stem = path.rpartition("/")[2].partition(".")[0]
        index.setdefault(kebab_case(stem).rpartition("-")[2], {})[squashed(stem)] = path
    return index


def _excuse_distance(symbol: Symbol, fact: Fact) -> int:
    # Dead names linger in lint rules, generated data and the strings of tests.
    if fact.kind in (FactKind.STRING, FactKind.MENTION) and (is_test(fact.path) or is_config(fact.path)):
        return _EXCUSES_AT[FactKind.MENTION]
    if fact.kind is FactKind.STRING:
        return _EXCUSES_AT[FactKind.STRING]
    is_tag_or_template = fact.kind is FactKind.MENTION and fact.text.count(" ") < 2
    return 0 if is_tag_or_template or "-" in symbol.name else _EXCUSES_AT[fact.kind]


def _proves(symbol: Symbol, place: Place, fact: Fact) -> bool:
    """Whether the fact is the repository's own definition of what the line names."""
    name = symbol.name
    if is_sample(fact.path, place.scope) or "override " in fact.text:
        return False
    if fact.kind is FactKind.LABEL and "-" in name and any(map(str.isdigit, name)):
        return False  # The id of a model or an image is someone else's to define.
    if symbol.is_plain_call and fact.owner and not symbol.owner and name in _BUILT_IN:
        return False
    if symbol.marking is Marking.DECLARED and (place.in_skill or fact.kind is not FactKind.DEFINITION):
        return False
    if place.in_skill and fact.kind in (FactKind.MEMBER, FactKind.KEY) and not symbol.owner:
        return False  # A shared skill may mean a variable or a field of its own.
    if is_test(fact.path):
        is_helper = fact.kind is FactKind.DEFINITION and not name.lower().startswith("test")
        return symbol.is_marked and is_helper and not symbol.is_plain_call
    if symbol.owner and symbol.owner != fact.owner and squashed(symbol.owner) not in squashed(fact.path):
        return False  # `Bun.write` is not the repository's own `write`.
    if fact.kind is FactKind.KEY:
        return symbol.is_marked and not ("-" in name or name.isupper() or fact.path.startswith(".github/"))
    if fact.kind is FactKind.DEFINITION or symbol.is_plain_call:
        return fact.kind is FactKind.DEFINITION
    # A capitalised word of prose may be a product's name, so only a top-level variable proves it.
    is_capitalised_prose = not symbol.is_marked and name[0].isupper() and not name.isupper()
    return not is_capitalised_prose or (fact.kind is FactKind.MEMBER and not fact.owner)


RULES = (SymbolRule,)
