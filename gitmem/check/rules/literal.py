"""The rule on anything else that a line quotes."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict
from gitmem.check.rules.names import set_in_markup
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import ending, is_code, is_production, is_test, within
from gitmem.facts.view import Facts
from gitmem.facts.words import word_parts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


#: These words do not tell whose version a number is.
_UNTELLING = frozenset("version the and for with use uses from".split())
_VERSION = lazy(r"v?\d+\.\d+\.\d+")
_RUNS_COMMANDS = ("sh", "yml", "yaml", "makefile", "justfile", "dockerfile")
#: Only these count as renamed. One call to a library may replace another and leave the line true.
_DATA = (FactKind.STRING, FactKind.KEY, FactKind.MEMBER, FactKind.DEFINITION)
_NAMES = (FactKind.MEMBER, FactKind.OPTION)
#: Distances. A sentence is the furthest, since a message may go on naming what the code no longer has.
_AS_QUOTED, _AS_IDENTIFIER, _IN_SENTENCE = range(3)
_CHARACTERS_READ, _FILES_PARSED = 400, 5
#: Before a string that the code only compares, passes on or picks for one object.
_ONLY_USES = lazy(r"""([=!]=|\w\(|[(,{]\s*\w+\s*[:=]|,)\s*["'][^"']*$|^\s+[a-z]\w*(: |=)["']$""")
_STANDARD_HEADER = lazy(r"(?i)(content|accept)-(type|length|encoding|language)|cache-control|user-agent")
#: What code has around a port. A round one could as well be a timeout.
_SERVES = r"(?i)port|listen|host|expose|:{0}|{0}:\d|^{0}$"


class Literal(NamedTuple):
    text: str
    is_key: bool = False  # a config key or a plain word, for which an identifier is a poor substitute
    words: tuple[str, ...] = ()  # for a version: the word before it, then the others of its line and heading
    in_passing: bool = False  # a name inside a longer piece of code, where a library's names stand too


def version_of_something_else(loss: Loss[Literal]) -> bool:
    """Many things have a version 2.0.0."""
    around = f"{loss.path} {loss.was.text}".lower()
    return bool(_VERSION.fullmatch(loss.token)) and not any(word in around for word in loss.subject.words)


def spelled_another_way(loss: Loss[Literal]) -> bool:
    """In other letter case, as an identifier, or as the enum's case or parameter that a library makes it from."""
    text = loss.token
    if text.isalpha() and not text.islower() and any(loss.now.quoting(text.lower())):
        return True
    made_from = text[2:].replace("-", "_") if text.startswith("--") else text.upper()
    if text.islower() and any(fact.kind in _NAMES for fact in loss.now.source(loss.path).named(made_from)):
        return True
    if loss.successor:
        return "-" in text and loss.successor.lower() == text.lower()
    return any(match.distance == _AS_IDENTIFIER or text.isalpha() for match in loss.left)


def flag_of_another_program(loss: Loss[Literal]) -> bool:
    """A script only passed it on, or one among the tests still takes it."""
    if not loss.token.startswith("-"):
        return False
    was_passed = loss.was.kind is not FactKind.STRING and ending(loss.path) in _RUNS_COMMANDS
    return was_passed or any(
        fact.kind is FactKind.USE and is_code(fact.path) for fact in loss.now.quoting(loss.token)
    )


def file_is_still_there(loss: Loss[Literal]) -> bool:
    """It is in the repository, is made at run time, or has its path built from parts."""
    text, now = loss.token, loss.now
    name = text.rstrip("/").rpartition("/")[2]
    is_outside = text.startswith(("~/", "$", ".")) and "/" in text
    if is_outside and any(fact.text == name for fact in now.quoting(name, tests=False)):
        return True
    # An import may spell a TypeScript file with `.js`.
    is_tracked = now.paths.ending_with(text.strip("/")) or (
        name.endswith(".js") and now.paths.ending_with(f"{name[:-3]}.ts")
    )
    return bool(is_tracked) or text.strip("/") in re.findall(r"[^\s/]+", now.snapshot.text(".gitignore"))


def was_a_local(loss: Loss[Literal]) -> bool:
    return len({fact.path for fact in loss.facts}) == 1 and FactKind.LOCAL in _home(loss)[1]


def no_declaration(loss: Loss[Literal]) -> bool:
    """Only a successor proves that a quoted text was the code's own."""
    return True


def version_not_named(loss: Loss[Literal]) -> bool:
    """The word before it on the line is not beside it in the code."""
    return bool(_VERSION.fullmatch(loss.token)) and loss.subject.words[0] not in loss.was.text.lower()


def only_patch_level(loss: Loss[Literal]) -> bool:
    return bool(_VERSION.fullmatch(loss.token)) and loss.token.split(".")[:2] == loss.successor.split(".")[:2]


def successor_is_not_new(loss: Loss[Literal]) -> bool:
    """Memory or other code had the new text before, so one place only switched between two that exist."""
    new = loss.successor
    if not new or _VERSION.fullmatch(loss.token):
        return False
    if new in loss.now.snapshot.text(loss.place.file):
        return True
    others = loss.now.files_with(new)[:_FILES_PARSED] if _is_only_used(loss) and not new[0].isdigit() else ()
    return any(any(loss.diff.lost.source(path).quoting(new)) for path in others if not is_test(path))


def someone_elses_name(loss: Loss[Literal]) -> bool:
    """The code only used the name, and the line is a rule for people, or is about the thing itself."""
    from gitmem.text.stance import prescribes

    if not loss.successor or not _is_only_used(loss):
        return False
    # "The model is ..." beside `model=` speaks of the code's choice.
    line = loss.line.replace(loss.token, " ")
    beside = {word for fact in loss.facts for word in word_parts(_before(fact, loss)) if len(word) > 3}
    return prescribes(line) or beside.isdisjoint(word_parts(line))


class LiteralRule(Rule[Literal]):
    """Something that the line quotes stands in live code."""

    id, kind, subject = "literal", "symbol", Literal
    example = "Settings go to `~/.shop/keys.json`.", '`"keys.json"` leaves the code.'
    in_skills, is_fallback, holds_if_widespread = False, True, True
    drops = (
        version_of_something_else,
        flag_of_another_program,
        file_is_still_there,
        was_a_local,
        spelled_another_way,
    )
    softens = (only_patch_level,)
    lowers = version_not_named, successor_is_not_new, someone_elses_name, set_in_markup
    lowers_unless_renamed = (no_declaration,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Literal]]:
        from gitmem.check.rules.env import FOREIGN
        from gitmem.text.literals import is_in_passing, is_key, written_literals

        for span in written_literals(passage):
            if (
                (trigger := triggers.lost(span.text))
                and not FOREIGN.fullmatch(span.text)
                and not _STANDARD_HEADER.fullmatch(span.text)
            ):
                words = _naming_words(passage, span.column) if _VERSION.fullmatch(span.text) else ()
                literal = Literal(span.text, is_key(span, passage), words, is_in_passing(span, passage))
                yield self.claim(passage, span, literal, trigger)

    def grep_terms(self, subject: Literal) -> list[str]:
        return [subject.text, subject.text.lower()] if subject.text.isalpha() else [subject.text]

    def matches(self, subject: Literal, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in facts.quoting(subject.text, tests=False):
            is_round = subject.text.isdigit() and subject.text.endswith("000")
            if is_round and not re.search(_SERVES.format(subject.text), fact.text):
                continue
            if is_production(fact.path, place.scope):
                yield _as_match(subject, place, fact)

    def describe(self, loss: Loss[Literal]) -> Verdict:
        from gitmem.facts.successors import name_now

        path, kinds = _home(loss)
        is_number = loss.token.lstrip("v")[:1].isdigit()
        new = name_now(loss.token, path, loss.diff) if is_number or not kinds.isdisjoint(_DATA) else None
        return loss.said(
            "renamed" if new else "gone", new or "", new, source=path, kind="value" if is_number else ""
        )


def _home(loss: Loss[Literal]) -> tuple[str, set[FactKind]]:
    """The file that had it as data, or else the first that had it, with what it was there."""
    paths = list(dict.fromkeys(fact.path for fact in loss.facts))[:_FILES_PARSED]
    found = ((path, {fact.kind for fact in loss.diff.lost.source(path).named(loss.token)}) for path in paths)
    first = next(found)
    return next((each for each in chain([first], found) if not each[1].isdisjoint(_DATA)), first)


def _before(fact: Fact, loss: Loss[Literal]) -> str:
    places = loss.diff.lost.source(fact.path).places(loss.token)
    return next((seen.before for seen in places if seen.line == fact.line), "")


def _is_only_used(loss: Loss[Literal]) -> bool:
    """Whether no place declared it. The name of a file or a URL is the code's own wherever it stands."""
    if re.search(r"^[./~-]|://|\.(json|ya?ml|toml|md|txt|db|log)$|^v?[\d.]+$", loss.token):
        return False
    return all(is_code(fact.path) and _ONLY_USES.search(_before(fact, loss)) for fact in loss.facts)


def _naming_words(passage: "Passage", column: int) -> tuple[str, ...]:
    """The words that may say whose version stands at the column, starting with the one before it."""
    words = re.findall(r"[a-z]{3,}", passage.text[:column].lower())[-1:]
    words += sorted(word_parts(f"{passage.text[:_CHARACTERS_READ]} {passage.section}"))
    return tuple(word for word in words if len(word) > 2 and word not in _UNTELLING)


def _as_match(literal: Literal, place: Place, fact: Fact) -> Match:
    is_near = within(place.scope, fact.path)
    if fact.kind is FactKind.MENTION and "://" not in literal.text:
        # A sentence only proves a phrase, a number or a path. It may use a single word in passing.
        return Match(fact, _IN_SENTENCE, is_near and bool(re.search(r"[ \d/]", literal.text)))
    if literal.is_key and fact.kind is FactKind.USE and is_code(fact.path):
        # A plain word may be a keyword of the language.
        return Match(fact, _AS_IDENTIFIER, is_near and not literal.text.isalpha())
    is_mere_use = literal.in_passing and fact.kind is FactKind.USE and is_code(fact.path)
    return Match(fact, _AS_QUOTED, is_near and not is_mere_use)


RULES = (LiteralRule,)
