"""A setting that the line names has the stated value."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.settings import LITERAL, as_match, new_value, plain, same
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting

if TYPE_CHECKING:
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage

_KEY = r"(?:--)?[A-Za-z_][\w.-]{1,80}+"
#: A whole code span that sets a key: `timeout = 30`.
_ASSIGNED = re.compile(rf"[\"']?({_KEY})[\"']?(\s*[:=]\s*)[\"']?({LITERAL})[\"']?[,;]?")
#: What follows a key in backticks and gives its value: " defaults to 30", " (`fast`)".
_STATED = re.compile(
    r"(?i)`?\**\s*(?:[:=|]|\(=?|[—–-]|,)?\s*(?:\(?(?:is|are|defaults?|currently|now|set|to|by|of)\b:?\s*){0,4}"
    rf"\**(?:`[\"']?({LITERAL})[\"']?`|(\d[\d_]*(?:\.\d+)?|true|false)\b(?![.,]\d))"
)
#: Or, further on in its line: "`PORT`: where it listens (default: 8080)".
_DEFAULT = re.compile(
    rf"(?i)`[^`]{{0,120}}?\bdefaults?(?: to| is|:)?\s+[`\"']*"
    rf"(?:(?<=[`\"'])({LITERAL})[`\"']|(\d[\d_]*(?:\.\d+)?|true|false)\b)"
)
#: "Set `DEBUG=true` to ..." tells the reader what to do, and not what is.
_INSTRUCTS = re.compile(
    r"(?i)(\b(set|setting|export|pass|add|if|when|unless|with|override|try|enable|or)|[.;:,-] use|^use)\b[^.;]{0,25}$"
)
_INSTRUCTION_REACH = 40
#: A sign or a word that joins a key to its value. Without one, the two only stand side by side.
_JOINS = re.compile(r"(?i)[:=|(]|\b(is|are|defaults?|to)\b")


class Setting(NamedTuple):
    key: str
    value: str


class ValueRule(Rule[Setting]):
    id, kind, subject = "value", "value", Setting
    in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Setting]]:
        if passage.mode != "prose" or passage.is_heading:
            return
        for span in passage.code:
            if stated := _stated(passage, span):
                key, value = stated
                setting = Setting(key.rpartition(".")[2], value.text)
                yield self.claim(passage, value, setting, _trigger(setting), label=setting.key)

    def sought(self, subject: Setting) -> list[str]:
        return [subject.key]

    def matches(self, subject: Setting, place: Place, facts: Facts) -> Iterator[Match]:
        def may_give_it(seen: Sighting) -> bool:
            return plain(subject.value) in seen.after.lower().replace("_", "")

        for key in dict.fromkeys([subject.key, subject.key.lstrip("-")]):
            found = facts.named(key, may_give_it, tests=False)
            yield from (as_match(fact, place) for fact in found if same(fact.value, subject.value))

    def explain(self, claim: Claim[Setting], was: Witness, diff: Diff) -> Verdict | None:
        return new_value(claim, was, diff)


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


def _trigger(setting: Setting) -> str:
    # Code may spell a long or round number in another way, so then the loss of the key alone must do.
    may_be_respelled = re.search(r"\d{4}|_|\.0$", setting.value)
    texts = [setting.key] if may_be_respelled else [setting.key, setting.value]
    return " ".join(map(triggers.lost, texts)).strip()


RULE = ValueRule()
