"""Something that the line quotes stood in live code, and still does."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, line_of
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import ending, is_code, is_production, within
from gitmem.facts.view import Facts
from gitmem.facts.words import word_parts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: These words do not tell whose version a number is.
_UNTELLING = frozenset("version the and for with use uses from".split())
_VERSION = re.compile(r"v?\d+\.\d+\.\d+")
_RUNS_COMMANDS = ("sh", "yml", "yaml", "makefile", "justfile", "dockerfile")
#: Only these count as renamed. One call to a library may replace another and leave the line true.
_DATA = (Sort.STRING, Sort.KEY, Sort.MEMBER, Sort.DEFINITION)
_NAMES = (Sort.MEMBER, Sort.OPTION)
#: Distances. A sentence is the furthest, since a message may go on naming what the code no longer has.
_AS_QUOTED, _AS_IDENTIFIER, _IN_SENTENCE = range(3)
_CHARACTERS_READ, _FILES_PARSED = 400, 5
#: Code only refers to these names, which someone else defines: a class of a style sheet, a value that it is sent.
_REFERS_TO = re.compile(r"""(\bclass(Name)?=\W{1,2}[^"']*|[=!]=\s*["'])$""")
_MODEL_ID = re.compile(r"[a-z][\w./]*(?=.*\d)(-[\w.]+)+")
_STANDARD_HEADER = re.compile(
    r"(?i)(content|accept)-(type|length|encoding|language)|cache-control|user-agent"
)
_MEDIA_TYPE = re.compile(r"(application|text|image|audio|video|multipart)/[\w.+-]+")
#: What code has around a port. A round one could as well be a timeout.
_SERVES = r"(?i)port|listen|host|expose|:{0}|{0}:\d|^{0}$"


class Literal(NamedTuple):
    text: str
    is_key: bool = False  # a config key or a plain word, for which an identifier is a poor substitute
    words: tuple[str, ...] = ()  # for a version: the word before it, then the others of its line and heading
    in_passing: bool = False  # a name inside a longer piece of code, where a library's names stand too
    is_subject: bool = False  # its sentence opens with it


class LiteralRule(Rule[Literal]):
    id, kind, subject = "literal", "symbol", Literal
    in_skills, is_fallback = False, True

    def claims(self, passage: "Passage") -> Iterator[Claim[Literal]]:
        from gitmem.check.rules.env import FOREIGN
        from gitmem.text.literals import is_in_passing, is_key, is_subject, written_literals

        for span in written_literals(passage):
            if (
                (trigger := triggers.lost(span.text))
                and not FOREIGN.fullmatch(span.text)
                and not _STANDARD_HEADER.fullmatch(span.text)
            ):
                words = _naming_words(passage, span.column) if _VERSION.fullmatch(span.text) else ()
                marks = is_in_passing(span, passage), is_subject(span, passage)
                literal = Literal(span.text, is_key(span, passage), words, *marks)
                yield self.claim(passage, span, literal, trigger)

    def sought(self, subject: Literal) -> list[str]:
        return [subject.text]

    def matches(self, subject: Literal, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in facts.quoting(subject.text, tests=False):
            is_round = subject.text.isdigit() and subject.text.endswith("000")
            if is_round and not re.search(_SERVES.format(subject.text), fact.text):
                continue
            if is_production(fact.path, place.scope):
                yield _as_match(subject, place, fact)

    def explain(self, claim: Claim[Literal], was: Witness, diff: Diff) -> Verdict | None:
        from gitmem.facts.successors import name_now

        text = claim.token
        path, sorts = _home(text, was, diff)
        if _is_a_namesake(claim, was, sorts, diff.now):
            return None
        is_number = text.lstrip("v")[:1].isdigit()
        new = name_now(text, path, diff) if is_number or not sorts.isdisjoint(_DATA) else None
        left = {match.distance for match in self.matches(claim.subject, claim.place, diff.now)}
        if new and "-" in text and new.lower() == text.lower():
            return None  # Letter case does not count in the name of a header.
        if not new and left and (_AS_IDENTIFIER in left or text.isalpha()):
            return None
        kind = "value" if is_number else ""
        if not new:
            return Verdict(f"the code no longer has {text}; {path} did", level="suspect", kind=kind)
        message = f"{text} became {new} in {path}"
        if _is_sure_heir(claim, was, new, diff.now) and not _may_be_anothers(claim, was, diff):
            return Verdict(message, new, kind=kind)
        return Verdict(message, level="suspect", kind=kind)


def _home(text: str, was: Witness, diff: Diff) -> tuple[str, set[Sort]]:
    """The file that had it as data, or else the first that had it, with what it was there."""
    paths = list(dict.fromkeys(fact.path for fact in was.facts))[:_FILES_PARSED]
    found = ((path, {fact.sort for fact in diff.lost.source(path).named(text)}) for path in paths)
    first = next(found)
    return next((each for each in chain([first], found) if not each[1].isdisjoint(_DATA)), first)


def _naming_words(passage: "Passage", column: int) -> tuple[str, ...]:
    """The words that may say whose version stands at the column, starting with the one before it."""
    words = re.findall(r"[a-z]{3,}", passage.text[:column].lower())[-1:]
    words += sorted(word_parts(f"{passage.text[:_CHARACTERS_READ]} {passage.section}"))
    return tuple(word for word in words if len(word) > 2 and word not in _UNTELLING)


def _as_match(literal: Literal, place: Place, fact: Fact) -> Match:
    is_near = within(place.scope, fact.path)
    if fact.sort is Sort.MENTION:
        # A sentence only proves a phrase, a number or a path. It may use a single word in passing.
        return Match(fact, _IN_SENTENCE, is_near and bool(re.search(r"[ \d/]", literal.text)))
    if literal.is_key and fact.sort is Sort.USE and is_code(fact.path):
        # A plain word may be a keyword of the language.
        return Match(fact, _AS_IDENTIFIER, is_near and not literal.text.isalpha())
    is_mere_use = literal.in_passing and fact.sort is Sort.USE and is_code(fact.path)
    return Match(fact, _AS_QUOTED, is_near and not is_mere_use)


def _is_sure_heir(claim: Claim[Literal], was: Witness, new: str, now: Facts) -> bool:
    """Whether the line should surely say `new` instead."""
    if not _VERSION.fullmatch(claim.token):
        return new not in now.snapshot.text(claim.place.file)
    only_patch_moved = claim.token.split(".")[:2] == new.split(".")[:2]  # Bots do that all the time.
    return not only_patch_moved and claim.subject.words[0] in was.fact.text.lower()


def _may_be_anothers(claim: Claim[Literal], was: Witness, diff: Diff) -> bool:
    """Whether one line of code swapped someone else's name, of which the sentence may be as true as ever."""
    text, path = claim.token, was.fact.path
    places = list(diff.lost.source(path).places(text))
    if len(was.facts) != 1 or len(places) != 1:
        return False
    is_model = claim.subject.is_subject and _MODEL_ID.fullmatch(text)
    if not (is_model or _MEDIA_TYPE.fullmatch(text) or _REFERS_TO.search(places[0].before)):
        return False
    # "The model is ..." beside `model=` speaks of the code's choice.
    line = line_of(claim, diff.now).replace(text, " ")
    return word_parts(line).isdisjoint(word for word in word_parts(places[0].before) if len(word) > 3)


def _is_a_namesake(claim: Claim[Literal], was: Witness, sorts: set[Sort], now: Facts) -> bool:
    """Whether what the code lost is unlikely to be what the line speaks of."""
    text, paths = claim.token, {fact.path for fact in was.facts}
    if _VERSION.fullmatch(text):  # Many things have a version 2.0.0.
        return not any(word in f"{was.fact.path} {was.fact.text}".lower() for word in claim.subject.words)
    if text.isalpha() and not text.islower() and any(now.quoting(text.lower())):
        return True  # A product that the code now spells in lower case.
    made_from = text[2:].replace("-", "_") if text.startswith("--") else text.upper()
    if text.islower() and any(fact.sort in _NAMES for fact in now.source(was.fact.path).named(made_from)):
        return True  # A library may make it from the name of an enum's case, or of a parameter.
    if text.startswith("-") and was.fact.sort is not Sort.STRING and ending(was.fact.path) in _RUNS_COMMANDS:
        return True  # Another program still takes its flag.
    if text.startswith("-") and any(
        fact.sort is Sort.USE and is_code(fact.path) for fact in now.quoting(text)
    ):
        return True  # A script among the tests still takes it.
    if text.strip("/") in re.findall(r"[^\s/]+", now.snapshot.text(".gitignore")):
        return True  # It is still made at run time.
    name = text.rstrip("/").rpartition("/")[2]
    if (
        text.startswith(("~/", "$", "."))
        and "/" in text
        and any(fact.text == name for fact in now.quoting(name, tests=False))
    ):
        return True  # The code may build the path from its parts.
    # An import may spell a TypeScript file with `.js`.
    spellings = [text.strip("/"), *([f"{name.removesuffix('.js')}.ts"] if name.endswith(".js") else [])]
    return any(map(now.paths.ending_with, spellings)) or (Sort.LOCAL in sorts and len(paths) == 1)


RULE = LiteralRule()
