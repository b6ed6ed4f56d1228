"""Each sentence as a subject and a value, read quickly from raw lines, so that many can be compared."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gitmem.base.patterns import lazy
from gitmem.text.dates import find_date
from gitmem.text.terms import squashed, stem, tokens

_OPENS_BLOCK = lazy(r"\s*(?:>\s*)*(?:[-*+] |\d+[.)] |#|\||```|~~~)")
_MARKER = lazy(r"[\s>]*(?:(?:[-*+]|\d+[.)]) )?")
_SENTENCE = lazy(r"(?:`[^`]*`|[^.!?;`]|[.!?;](?![\s*_]|$))+")
_NUMBER = lazy(r"v?(\d+(?:\.\d+)*)([a-z]{0,3})")
_SPELLED = {
    word: str(n) for n, word in enumerate("zero one two three four five six seven eight nine ten".split())
}
_NEGATIONS = frozenset({"not", "never", "no", "cannot"})
#: Words whose absence changes no meaning. `before`, `all` and `may` are not among them.
_FILLERS = frozenset(
    "a an the is are be do does always must should shall will can ca wo we you please now longer ever".split()
)
#: A number after one of these is a name, so it is part of the subject.
_LABELS = frozenset(
    "step phase stage tier level layer part option case item issue pr task rule round week day sprint wave gate"
    " section chapter line row example priority pass batch story milestone code status exit http".split()
)
#: A sentence with one of these tells what happened.
_PAST = lazy(r"(?i)\b(?:was|were|previously|formerly|used to)\b|→|->|\[[ x]\]")
#: This one leans on another, or is only a command to copy.
_NO_SUBJECT = lazy(
    r"(?i)\W*(?:it|its|they|this|that|these|those|then|otherwise|else|if|when|unless)\b|`[^`]*`$"
)
_LONGEST = 300
#: "The API port" has one value at a time. "The port" alone may be any of several.
_SETTING_NOUNS = "port|timeout|limit|version|size|ttl|interval|threshold|length|level|budget|count|retries"
#: Named with a version, these are one thing in a project. The manifests add its dependencies.
_RUNTIMES = frozenset("node python ruby php java go rust deno bun swift kotlin".split())
_NAME = r"`[A-Za-z_][\w.-]*`|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+|[A-Z]{3,}(?==)"
_SCALAR = r"v?\d+(?:\.\d+)*|true|false"
_IS = r"(?: is set to | defaults to | is | ?= ?|: )"
_UNIT = r"(?: ?(?:[mk]?s|[kmg]i?b|%|(?:milli)?seconds?|minutes?|hours?|days?))?"
_SETTINGS = (
    rf"(?:[Tt]he )?({_NAME})({_IS})`?({_SCALAR})`?((?i:{_UNIT}))",
    rf"(?:[Ss]et )?`([A-Za-z_][\w.-]*)( ?= ?)({_SCALAR})`()",
    rf"(?i)(?:the )?+((?:[a-z-]+ ){{1,3}}(?:{_SETTING_NOUNS}))({_IS})`?({_SCALAR})`?({_UNIT})",
)
_VERSIONED = r"(?<![\w.-])([A-Za-z][\w-]*)(?:\.js)?[*`:]* \(?v?(\d{1,2}(?:\.\d+)*)(?![\w+%-]|\.\d)"


class Sentence(NamedTuple):
    line: int
    text: str
    before: str  # its paragraph, up to it
    subject: str  # its words as stems, without numbers and negations
    numbers: tuple[str, ...]
    negation: str  # the word, if it is negated
    in_passing: bool = False  # the subject is only one name in it, so a difference proves less

    @property
    def value(self) -> str:
        return ",".join([*"!" * bool(self.negation), *self.numbers])

    def disagrees_with(self, other: "Sentence") -> bool:
        """20 and 20.1 agree. So do "not 2" and "3", or "not 2" and "not 3"."""
        if len(self.numbers) != len(other.numbers):
            return False
        if self.negation or other.negation:
            return not (self.negation and other.negation) and self.numbers == other.numbers
        return bool(self._numbers_against(other))

    def token_against(self, other: "Sentence") -> str:
        return next(iter(self._numbers_against(other)), self.negation or self.text.split()[0])

    def _numbers_against(self, other: "Sentence") -> list[str]:
        pairs = zip(self.numbers, other.numbers, strict=False)
        return [a for a, b in pairs if not f"{a}.".startswith(f"{b}.") and not f"{b}.".startswith(f"{a}.")]


def sentences(texts: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
    """Those of at least two words that may state a rule or a fact. Snippets are not told from prose here."""
    for sentence in (each for each in _cut(texts) if not _NO_SUBJECT.match(each.text)):
        words, numbers, negations = _read(sentence.text)
        if (setting := setting_in(sentence.text)) and (len(words) < 2 or setting[1].isalpha()):
            yield sentence._replace(subject=" ".join(_read(" ".join(setting[0]))[0]), numbers=setting[1:])
        elif len(words) > 1 and len(negations) < 2:
            yield sentence._replace(subject=" ".join(words), numbers=(*numbers,), negation="".join(negations))


def values_in_passing(texts: Iterable[tuple[int, str]], versioned: Collection[str]) -> Iterator[Sentence]:
    """Yields a sentence for each name that it gives a value, and each runtime or `versioned` name with a version."""
    from gitmem.text.stance import Stances

    for sentence in _cut(texts):
        text = sentence.text
        found = [(one[1].strip("`"), one) for one in re.finditer(rf"({_NAME}){_IS}`?({_SCALAR})\b", text)]
        for one in re.finditer(_VERSIONED, text):
            if (name := one[1].lower()) in _RUNTIMES or name in versioned:
                found.append((f"the version of {name}", one))
        for subject, one in found:
            if not Stances(text).at(one.start(2)):
                yield sentence._replace(subject=subject, numbers=(one[2].lstrip("v"),), in_passing=True)


def setting_in(text: str) -> tuple[tuple[str, ...], str] | None:
    """Returns the setting and its value, if the text says nothing else."""
    has_value = len(text) < 200 and re.search(r"\d|true|false", text)
    match = next(filter(None, (re.fullmatch(each, text) for each in _SETTINGS)), None) if has_value else None
    if not match or find_date(text):
        return None
    # A default and a setting may both be true, and so may 60 seconds and 1 minute. v2.0 and 2 are one value.
    key = (match[1].strip("`"), "default" if "default" in match[2] else "", match[4].strip().lower())
    return key, re.sub(r"^v|(\.0+)+$", "", match[3])


def _cut(texts: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
    """Yields each sentence that may claim something, with no subject yet."""
    for line, paragraph in texts:
        counted = 0
        for match in _SENTENCE.finditer(paragraph):
            text = match[0].strip()
            if 5 < len(text) <= _LONGEST and not _PAST.search(text) and not find_date(text):
                at = match.end() - len(match[0].lstrip())
                line, counted = line + paragraph.count("\n", counted, at), at
                yield Sentence(line, text, paragraph[max(at - _LONGEST, 0) : at], "", (), "")


def paragraphs(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each paragraph or list item, with the number of its first line."""
    start, kept = 0, list[str]()
    for number, line in enumerate([*lines, ""], 1):
        if kept and (not line.strip() or _OPENS_BLOCK.match(line) or line.startswith("---")):
            yield start, "\n".join(kept)
            kept = []
        if line.strip() and not line.lstrip().startswith(("#", "|", "```", "~~~", "---", "<!--")):
            start = start if kept else number
            kept.append(_MARKER.sub("", line, 1))


def _read(text: str) -> tuple[list[str], list[str], list[str]]:
    words: list[str] = []
    numbers: list[str] = []
    negations: list[str] = []
    previous = ""
    for token in text.replace("=", " ").split():
        word, number, is_negation = _read_token(token)
        if number and previous in _LABELS:
            words.append(number)
        elif number:
            numbers.append(number)
        negations += [token.strip("*_,:()")] * is_negation
        words += [word] * bool(word)
        previous = token.strip("*_(`").lower()
    return words, numbers, negations


@lru_cache(maxsize=1 << 15)
def _read_token(token: str) -> tuple[str, str, bool]:
    """Its word, its number, and whether it negates. `30s` has a word and a number."""
    plain, contractions = re.subn("n['’]t", "", token.lower())
    lower = squashed("/".join(tokens(plain)))
    if not re.search(r"\d[-:]\d", plain) and (match := _NUMBER.fullmatch(_SPELLED.get(lower, lower))):
        return match[2], match[1], False
    is_plain = lower in _NEGATIONS or lower in _FILLERS
    return "" if is_plain else stem(lower), "", lower in _NEGATIONS or bool(contractions)
