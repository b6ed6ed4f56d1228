"""Which lines of memory concern some files, and how much."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from gitmem.facts.files import is_test
from gitmem.recall.load.subjects import Subject, Terms
from gitmem.text.rarity import Rarity

# A score is the logarithm of the odds that a change to the file makes the line false. The weights are a
# regression's, rounded, on lines that maintainers corrected; benchmarks/foresight.py measures them.
#: For a line that names the file: by its path, by a name that others share, by its class name or its folder.
PATH, NAMESAKE, STEM, FOLDER = 1.5, 0.5, 0.3, 0.3
#: For what both have. Each weighs the root of its terms' summed rarity in memory.
DEFINED, QUOTED, SPAN, PATH_PIECE, NUMBER, OWN_WORD, PHRASE = 0.5, 0.5, 0.3, 0.4, 2.0, 1.4, 0.7
#: For the share of the line's words that the file has, above its share of the average line's.
WORDS = 2.2
#: For the line's place. Its section counts by the share of its other lines that name something of the file's.
HEADING, CODE, ELSEWHERE, SECTION = -1.0, -0.6, -1.2, 0.4
_TEST_SHARE = 0.7
#: A name of this many letters counts as quoted wherever the file has it, as in `env.SHOP_LEDGER_TIMEOUT`.
_LONG_NAME = 16
#: The scores from which a line concerns a file: with a quoted name or a number, with words alone, and
#: with words alone once another line concerns it.
_WITH_A_SIGN, _BY_WORDS, _BESIDE_OTHERS = 2.5, 3.5, 1.0
#: Round numbers and years are in every file.
_COMMON_NUMBER = re.compile(r"\d0+|20\d\d|[01]\.\d")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A unit of a memory file, or a whole entry."""

    terms: Terms
    scope: str  # the folder that its file speaks of
    section: Hashable
    is_heading: bool = False
    is_code: bool = False
    is_elsewhere: bool = False  # its file or entry is for other paths than those asked about


@dataclass(frozen=True)
class LineScore:
    score: float
    is_sure: bool  # the line names the file, or something that the file defines
    names_path: bool


def concerns(
    lines: Sequence[Candidate], subjects: Sequence[Subject], *, only_sure: bool
) -> dict[Candidate, LineScore]:
    """The lines that concern any of the subjects. With `only_sure`, plain words are not compared."""
    if only_sure:
        lines = [line for line in lines if any(_may_be_sure(line.terms, subject) for subject in subjects)]
    memory = _Memory(lines)
    best: dict[Candidate, LineScore] = {}
    for subject in subjects:
        for line, found in memory.about(subject):
            if found.is_sure or not only_sure:
                other = best.get(line, found)
                best[line] = LineScore(
                    max(found.score, other.score),
                    found.is_sure or other.is_sure,
                    found.names_path or other.names_path,
                )
    sizes = Counter(line.section for line in lines)
    sure = Counter(line.section for line, found in best.items() if found.is_sure)

    def placed(line: Candidate, found: LineScore) -> LineScore:
        around = (sure[line.section] - found.is_sure) / (sizes[line.section] + 1)
        place = HEADING * line.is_heading + CODE * line.is_code + SECTION * around
        return LineScore(found.score + place, found.is_sure, found.names_path)

    return {line: placed(line, found) for line, found in best.items()}


def _may_be_sure(terms: Terms, subject: Subject) -> bool:
    is_named = subject.name in terms.text or (
        "/" in subject.folder and subject.folder.rpartition("/")[2] in terms.text
    )
    return is_named or not (
        terms.free_names.isdisjoint(subject.names) and terms.free_names.isdisjoint(subject.own_names)
    )


class _Memory:
    def __init__(self, lines: Sequence[Candidate]) -> None:
        self._lines = lines
        held = (line.terms for line in lines)
        kinds = [chain(t.names, t.spans, t.paths, t.numbers, t.words, t.phrases) for t in held]
        self._weight = Rarity(kinds, against_code=False).of

    @cached_property
    def _word_weights(self) -> list[float]:
        return [1 + self._weight(line.terms.words) for line in self._lines]

    def about(self, subject: Subject) -> Iterator[tuple[Candidate, LineScore]]:
        shares = [
            self._weight(line.terms.words & subject.words) / whole
            for line, whole in zip(self._lines, self._word_weights, strict=True)
        ]
        usual = math.fsum(shares) / max(len(shares), 1)
        judged = [
            self._judge(line, subject, share - usual) for line, share in zip(self._lines, shares, strict=True)
        ]
        if any(found.is_sure or found.score >= bar for found, bar in judged):
            for line, (found, bar) in zip(self._lines, judged, strict=True):
                if found.is_sure or (bar < math.inf and found.score >= _BESIDE_OTHERS):
                    yield line, found

    def _judge(self, line: Candidate, subject: Subject, word_share: float) -> tuple[LineScore, float]:
        """With the score that the line needs to count by itself, if it is not sure."""
        terms, text = line.terms, line.terms.text
        has_name = bool(subject.name) and subject.name in text
        is_named = (has_name or subject.folder.rpartition("/")[2] in text) and subject.target.named_in(
            text, line.scope
        )
        is_namesake = has_name and not is_named and bool(subject.bare_name.search(text))
        has_stem = not (has_name or terms.free_names.isdisjoint(subject.own_names))
        shared = terms.names & subject.names
        defined = (free := shared & terms.free_names) and free & subject.defined
        quoted = {name for name in shared - defined if len(name) >= _LONG_NAME or name in subject.quoted}
        spans = terms.spans and terms.spans & subject.defined
        pieces, numbers = terms.paths & subject.paths, terms.numbers & subject.numbers
        phrases = terms.phrases & subject.phrases
        shared_terms = (
            *((DEFINED, defined), (QUOTED, quoted), (SPAN, spans), (PATH_PIECE, pieces), (NUMBER, numbers)),
            *((OWN_WORD, terms.words & subject.own_words), (PHRASE, phrases)),
        )
        score = sum(weight * math.sqrt(self._weight(found)) for weight, found in shared_terms if found)
        score += is_named * (PATH if has_name else FOLDER) + NAMESAKE * is_namesake + STEM * has_stem
        score = (score + WORDS * word_share) * (_TEST_SHARE if is_test(subject.path) else 1)
        score += ELSEWHERE * line.is_elsewhere
        is_sure = is_named or (bool(has_stem or defined) and not line.is_elsewhere)
        has_sign = is_namesake or has_stem or defined or quoted or spans or pieces
        if has_sign or not all(map(_COMMON_NUMBER.fullmatch, numbers)):
            bar = _WITH_A_SIGN
        else:  # One shared word proves nothing, and nor does another file of the same name.
            has_words = len(terms.words & (subject.words | subject.own_words)) > 1 if score > 0 else False
            bar = _BY_WORDS if (has_words or numbers) and not has_name else math.inf
        return LineScore(score, is_sure, is_named), bar
