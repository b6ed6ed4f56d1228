"""The rules on a setting's value."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Excuse, Loss, Match, Place, Rule, Subject, Verdict
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_production, is_test, within
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting, word_parts

if TYPE_CHECKING:
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage


LITERAL = r"[\w./@+-]{1,80}"
_SETTINGS = (
    FactKind.KEY,
    FactKind.MEMBER,
    FactKind.OPTION,
    FactKind.ENV,
    FactKind.FLAG,
    FactKind.SETTING,
    FactKind.BOUND,
)
_CHARACTERS_SHOWN = 100
_KEY = r"(?:--)?[A-Za-z_][\w.-]{1,80}+"
#: A whole code span that sets a key: `timeout = 30`.
_ASSIGNED = lazy(rf"[\"']?({_KEY})[\"']?(\s*[:=]\s*)[\"']?({LITERAL})[\"']?[,;]?")
#: What follows a key in backticks and gives its value: " defaults to 30", " (`fast`)".
_STATED = lazy(
    r"(?i)`?\**\s*(?:[:=|]|\(=?|[—–-]|,)?\s*(?:\(?(?:is|are|defaults?|currently|now|set|to|by|of)\b:?\s*){0,4}"
    rf"\**(?:`[\"']?({LITERAL})[\"']?`|(\d[\d_]*(?:\.\d+)?|true|false)\b(?![.,]\d))"
)
#: Or, further on in its line: "`PORT`: where it listens (default: 8080)".
_DEFAULT = lazy(
    rf"(?i)`[^`]{{0,120}}?\bdefaults?(?: to| is|:)?\s+[`\"']*"
    rf"(?:(?<=[`\"'])({LITERAL})[`\"']|(\d[\d_]*(?:\.\d+)?|true|false)\b)"
)
#: "Set `DEBUG=true` to ..." tells the reader what to do, and not what is.
_INSTRUCTS = lazy(
    r"(?i)(\b(set|setting|export|pass|add|if|when|unless|with|override|try|enable|or)|[.;:,-] use|^use)\b[^.;]{0,25}$"
)
_INSTRUCTION_REACH = 40
#: A sign or a word that joins a key to its value. Without one, the two only stand side by side.
_JOINS = lazy(r"(?i)[:=|(]|\b(is|are|defaults?|to)\b")
#: A verb after a code span.
_DOES = lazy(r"[\"']?` (?!(is|as|was|plus|unless|across)\b)[a-z]+s\b")
#: In a key's name these add nothing that a sentence would repeat.
FILLER = frozenset(
    "default id name max min maximum minimum num number value seconds secs sec ms the of in per".split()
)
#: A number by itself, with a unit, or at the end of a range. No piece of a version, a date, a time or a path.
_NUMBER = lazy(
    r"(?:(?<![\w.#/§-])|(?<=[ (]\d-)|(?<=[ (]\d\d-))\d{1,9}+(?:\.\d+)?+"
    r"(?=(?:-\d{1,9}+)?(?:m?s|[mhdx]|px|[KMG]B)?(?![\w/-]|[.,:]\d))"
)
_LABEL_END = lazy(r"(?i)([:=|]|\b(is|are|to|of|default))[\s*]+(\d+-)?$")
#: How many characters before and after a number are read for its words, and for its label.
_WORDS_BEFORE, _WORDS_AFTER = 60, 30
_LABEL_BEFORE, _LABEL_AFTER = 25, 15


def _new_settings(loss: Loss[Any]) -> tuple[Fact, ...]:
    """Returns the setting with each value that is new, from its own file or, if that is gone, from any."""
    from gitmem.facts.moves import home_now

    for old in sorted(loss.facts, key=lambda fact: fact.path.count("/")):
        path = old.path if old.path in loss.now.paths.files else home_now(old.path, loss.diff)
        earlier = {fact.value for fact in loss.diff.lost.source(old.path).named(old.name)}
        now = loss.now.source(path).named(old.name) if path else loss.now.named(old.name)
        alike = (fact for fact in now if fact.kind is old.kind and (path or fact.owner == old.owner))
        if found := tuple(
            fact for fact in alike if fact.value and fact.value not in earlier and not is_test(fact.path)
        ):
            return found
    return ()


def may_be_same_value(loss: Loss[Any]) -> bool:
    """30 may have become `30s`, `1m`, 30_000 of a smaller unit, or a variable."""
    stated = loss.token
    scaled = {str(int(stated[:20]) * factor) for factor in (1000, 1024)} if stated.isdecimal() else set()
    return any(
        not re.fullmatch(LITERAL, value)
        or _plain(value) in scaled
        or (scaled and re.fullmatch(r"\d+[A-Za-z]+", value))
        for value in (fact.value or "" for fact in _new_settings(loss))
    )


def only_a_bound(loss: Loss[Any]) -> bool:
    """A comparison may be one of many that test the same thing."""
    return loss.was.kind is FactKind.BOUND


def line_is_about_the_choice(loss: Loss[Any]) -> bool:
    """A line that opens with a named value, or says what `key: value` does, is true whichever one the code picks."""
    before, after = loss.line[: loss.claim.column], loss.line[loss.claim.column + len(loss.token) :]
    is_named = loss.token[0].isalpha() and loss.token.lower() not in ("true", "false")
    is_subject = not re.search(r"[^\W\d]", before) or (not before.endswith("`") and _DOES.match(after))
    return is_named and bool(is_subject) and not re.match(r"(?i)[^.;]*default", after)


class SettingRule(Rule[Subject]):
    kind, in_skills = "value", False
    lowers: Sequence[Excuse] = may_be_same_value, only_a_bound, line_is_about_the_choice

    def describe(self, loss: Loss[Subject]) -> Verdict | None:
        found = _new_settings(loss)
        values = sorted({fact.value or "" for fact in found})
        if not values and loss.was.kind is FactKind.BOUND:
            from gitmem.facts.successors import swapped_for

            found, values = (loss.was,), swapped_for(loss.token, loss.was, loss.diff)
        if not values or _meaning(loss.token) in map(_meaning, values):
            return None
        fix = _respelled(values[0], loss.token) if len(values) == 1 else None
        shown = " or ".join(values)[:_CHARACTERS_SHOWN]
        return loss.said("changed", shown, fix, name=found[0].name, source=found[0].path, evidence=found)


class StatedValue(NamedTuple):
    key: str
    value: str


class ValueRule(SettingRule[StatedValue]):
    """A setting that the line names has the stated value."""

    id, subject = "value", StatedValue
    example = "`MAX_RETRIES` is 3.", "It becomes 5."

    def claims(self, passage: "Passage") -> Iterator[Claim[StatedValue]]:
        if passage.mode != "prose" or passage.is_heading:
            return
        for span in passage.code:
            if stated := _stated(passage, span):
                key, value = stated
                setting = StatedValue(key.rpartition(".")[2], value.text)
                yield self.claim(passage, value, setting, _trigger(setting), label=setting.key)

    def grep_terms(self, subject: StatedValue) -> list[str]:
        return [subject.key]

    def matches(self, subject: StatedValue, place: Place, facts: Facts) -> Iterator[Match]:
        def may_give_it(seen: Sighting) -> bool:
            return _plain(subject.value) in seen.after.lower().replace("_", "")

        for key in dict.fromkeys([subject.key, subject.key.lstrip("-")]):
            found = facts.named(key, may_give_it, tests=False)
            yield from (
                _as_match(fact, place) for fact in found if _plain(fact.value or "") == _plain(subject.value)
            )


class Labelled(NamedTuple):
    value: str
    words: tuple[str, ...]
    follows_label: bool


class LabelledValueRule(SettingRule[Labelled]):
    """A number in prose is the value of the setting whose words stand around it."""

    id, subject = "labelled-value", Labelled
    example = "Line length: 88.", "`line-length = 88` becomes 120."
    is_judged_late = True

    def claims(self, passage: "Passage") -> Iterator[Claim[Labelled]]:
        from gitmem.text.inline import Span

        if passage.mode != "prose" or passage.is_heading:
            return
        numbers = _NUMBER.finditer(
            passage.bare, marker.end() if (marker := re.match(r"\W*\d+[.)] ", passage.bare)) else 0
        )
        spans = [Span(match.start(), match[0]) for match in numbers]
        literals = (span for span in passage.code if re.fullmatch(LITERAL, span.text))
        spans += [span for span in literals if re.search(r"\d", span.text)]
        for span in spans:
            before = re.split(r"[.;] ", passage.text[max(span.column - _WORDS_BEFORE, 0) : span.column])[-1]
            after = re.split(r"[.;,] ", passage.text[span.end : span.end + _WORDS_AFTER])[0]
            if words := tuple(sorted(_words(f"{before} {after}"))):
                beside = re.findall(r"[A-Za-z]+", f"{before[-_LABEL_BEFORE:]} {after[:_LABEL_AFTER]}")
                label = max(beside or words, key=len)
                labelled = Labelled(span.text, words, bool(_LABEL_END.search(before)))
                yield self.claim(passage, span, labelled, triggers.lost(span.text), label=label)

    def grep_terms(self, subject: Labelled) -> list[str]:
        return [subject.value]

    def matches(self, subject: Labelled, place: Place, facts: Facts) -> Iterator[Match]:
        near = set(subject.words)

        # A single digit stands in too many lines for one word to tell whose it is.
        least = 1 if len(subject.value) > 1 or subject.follows_label else 2

        def is_its_name(words: set[str]) -> bool:
            return len(words) >= least and words <= near

        def follows_its_name(seen: Sighting) -> bool:
            return any(map(is_its_name, _names_in(seen.before))) and not seen.before.startswith("FROM ")

        for fact in facts.valued(subject.value, follows_its_name, near, partial(_counts, place)):
            if is_its_name(_words(fact.name)):
                yield _as_match(fact, place)


def _stated(passage: "Passage", span: "Span") -> tuple[str, "Span"] | None:
    """The key in this code span, and the value that the line says it has."""
    from gitmem.text.inline import Span

    is_instruction = _INSTRUCTS.search(passage.bare[max(span.column - _INSTRUCTION_REACH, 0) : span.column])
    if match := _ASSIGNED.fullmatch(span.text):
        key, sign, value = match.groups()
        # `FOO=1` is how one types a variable before a command.
        is_switch = sign == "=" and value.lower() in ("1", "0", "true", "false")
        return None if is_instruction or is_switch else (key, Span(span.column + match.start(3), value))
    if not re.fullmatch(_KEY, span.text):
        return None
    match = None if is_instruction else _STATED.match(passage.text, span.end)
    if not match or not _JOINS.search(match[0]):
        match = _DEFAULT.match(passage.text, span.end)
    if not match:
        return None
    group = match.lastindex or 0
    return span.text, Span(match.start(group), match[group])


def _trigger(setting: StatedValue) -> str:
    # Code may spell a long or round number in another way, so then the loss of the key alone must do.
    may_be_respelled = re.search(r"\d{4}|_|\.0$", setting.value)
    texts = [setting.key] if may_be_respelled else [setting.key, setting.value]
    return " ".join(map(triggers.lost, texts)).strip()


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in word_parts(text) if word not in FILLER and len(word) > 1}


@lru_cache(maxsize=1 << 14)
def _names_in(code: str) -> list[set[str]]:
    """Returns the words of each name in a piece of code."""
    return list(filter(None, map(_words, set(re.findall(r"\w+", code)))))


def _counts(place: Place, path: str) -> bool:
    """A test or an example that keeps the old value is no excuse, and nor is another package."""
    return (within(place.scope, path) or "/" not in path) and is_production(path, place.scope)


def _as_match(fact: Fact, place: Place) -> Match:
    counts = _counts(place, fact.path)
    return Match(fact, 0 if counts else 1, proves=counts and fact.kind in _SETTINGS)


def _respelled(found: str, stated: str) -> str | None:
    if stated in ("true", "false") and found.lower() in ("true", "false"):
        return found.lower()
    is_number = [bool(re.fullmatch(r"-?[\d_.]+", value)) for value in (found, stated)]
    return found if is_number[0] == is_number[1] else None


def _meaning(value: str) -> float | str:
    """The same for each spelling of a value: `0.50` and `.5`, `yes` and `true`. But 3.10 may be a version."""
    plain = _plain(value)
    if re.fullmatch(r"-?\d*\.?\d+(e-?\d{1,2})?", plain) and not re.fullmatch(r"[1-9]\d*\.\d+0", plain):
        return float(plain)
    return {"yes": "true", "on": "true", "no": "false", "off": "false"}.get(plain, plain)


def _plain(value: str) -> str:
    return value.lower().replace("_", "").removesuffix(".0")


RULES = ValueRule, LabelledValueRule
