"""Each sentence as a subject and a stance on it, read quickly from raw lines, so that many can be compared."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gitmem.text.terms import stem

_OPENS_BLOCK = re.compile(r"\s*(?:>\s*)*(?:[-*+] |\d+[.)] |#|\||```|~~~)")
_MARKER = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)]) )?")
_SENTENCE = re.compile(r"(?:`[^`]*`|[^.!?;`]|[.!?;](?![\s*_]|$))+")
_TOKEN = re.compile(r"[\w'’]+(?:[./:-]\w+)*")
_NUMBER = re.compile(r"v?(\d+(?:\.\d+)*)([a-z]{0,3})")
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
#: A sentence with one of these tells what happened, leans on another, or is only a command to copy.
_NO_CLAIM = re.compile(
    r"(?i)\b(?:was|were|previously|formerly|used to|(?:19|20)\d\d-\d\d)\b|→|->|\[[ x]\]"
    r"|^\W*(?:it|its|they|this|that|these|those|then|otherwise|else|if|when|unless)\b|^`[^`]*`$"
)
_LONGEST = 300


class Sentence(NamedTuple):
    line: int
    text: str
    before: str  # its paragraph, up to it
    subject: str  # its words as stems, without numbers and negations
    numbers: tuple[str, ...]
    negation: str  # the word, if it is negated

    @property
    def stance(self) -> str:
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
    for start, paragraph in texts:
        for match in _SENTENCE.finditer(paragraph):
            text = match[0].strip()
            if 5 < len(text) <= _LONGEST and not _NO_CLAIM.search(text):
                words, numbers, negations = _read(text)
                if len(words) > 1 and len(negations) < 2:
                    at = match.end() - len(match[0].lstrip())
                    line, before = start + paragraph.count("\n", 0, at), paragraph[max(at - _LONGEST, 0) : at]
                    yield Sentence(line, text, before, " ".join(words), (*numbers,), "".join(negations))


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
    for token in _TOKEN.findall(text):
        word, number, is_negation = _read_token(token)
        if number and previous in _LABELS:
            words.append(number)
        elif number:
            numbers.append(number)
        negations += [token] * is_negation
        words += [word] * bool(word)
        previous = token.lower()
    return words, numbers, negations


@lru_cache(maxsize=1 << 15)
def _read_token(token: str) -> tuple[str, str, bool]:
    """Its word, its number, and whether it negates. `30s` has a word and a number."""
    lower = token.lower().replace("’", "'").strip("_'")
    if match := _NUMBER.fullmatch(_SPELLED.get(lower, lower)):
        return match[2], match[1], False
    word = "" if lower in _NEGATIONS else lower.removesuffix("n't")
    return ("" if word in _FILLERS else stem(word)), "", word != lower
