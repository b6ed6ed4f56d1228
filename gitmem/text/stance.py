"""Whether a place in a line means that a thing is so, judged by its clause and by what stands above it."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache

from gitmem.base.patterns import lazy
from gitmem.memory.files import MemoryFile
from gitmem.text.cues import in_any_language
from gitmem.text.dates import DATE, find_date

_DATED_LINE = rf"\W{{0,12}}(?:on |in |le |el )?{DATE}"
#: A quotation mark, a bullet or a number, and a check box.
_MARKER = lazy(r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(\[[ x]\])?")
_SENTENCE_END = lazy(
    r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\betc.)(?<!\bp.)(?<!\bej.)(?<!\bex.)[*_]{0,2}\s|[。！？]"
)
_BAD_SNIPPET = (
    r"\W*?(❌|🚫|✗|(bad|wrong|incorrect|avoid|don't|do not|never|old|before:|before$"
    r"|deprecated|not this|instead of)(?!\w))"
)
_GOOD_SNIPPET = r"\W*?(✅|✓|(good|right|correct|do|use|new|after|prefer\w*|instead|better)\b)"
#: In a pattern: an escape, a character class, or a group's opening.
_PIECE = lazy(r"\\.|\[[^\]]*\]|\(\??")
#: What a heading may announce, each with a `*_heading` cue.
TOPICS = ("key", "stressed", "history", "rule", "plan", "background")
_RECORD_FOLDER = r"(?i)/(plans?|research|reflections?|creative|archived?|sessions?)/"
_RECORD_NAME = r"(?i)(change-?log|history|journal|sessions?|roadmap|todo|backlog)\.md"
_LABEL_WORDS = 7
_SENTENCE_LIMIT = 2000


class Stance(IntEnum):
    CLAIMS = 0
    ILLUSTRATES = 1  # only a snippet that is meant to be copied claims anything
    DISFAVOURS = 2  # it calls a thing deprecated or the like, which still says that it is there
    SILENT = 3


@cache
def cue(name: str) -> re.Pattern[str]:
    # No cue's groups are read, and keeping track of them would slow each search by a quarter.
    words = _PIECE.sub(lambda piece: "(?:" if piece[0] == "(" else piece[0], in_any_language(name))
    if name == "tag":
        return re.compile(
            rf"(?:[(\[（|]|\s[—–-]|:)[\s*_]{{0,4}}(?:{words})[*_]{{0,2}}\s?(?:[)\]）.,;:|—§]|in |since |$)"
        )
    if name == "pivot":
        return re.compile(rf"[;；|]|\s(?:[—–]|--?)\s|—|\bbut\b|[,:]\s(?=(?:{words})\b)|[，、](?={words})")
    if name in ("sentence", "clause", "onward", "example"):
        # These never start inside a word or a code span, nor at a space. Saying so spares trying each of them there.
        return re.compile(rf"(?:^|(?!(?<=[a-z])[a-z]| |§§))(?:{words})")
    if name.removesuffix("_heading") in ("key", "stressed", "rule", "background"):
        return re.compile(rf"(?<![a-z])(?:{words})")
    return re.compile(words)


def folded(text: str) -> str:
    """Lower case, with plain apostrophes and the same length."""
    lower = text.lower()
    if len(lower) != len(text):
        lower = "".join(char.lower()[0] for char in text)
    return lower.replace("’", "'").replace("\n", " ").replace("\t", " ")


@lru_cache(maxsize=512)
def of_heading(title: str, *, dates: bool = True) -> Stance:
    title = folded(title[:300])
    if any(cue(f"{sort}_heading").search(title) for sort in ("history", "retired", "plan", "forbid")):
        return Stance.SILENT
    if dates and find_date(title) and not cue("still_true").search(title):
        return Stance.SILENT
    return Stance.ILLUSTRATES if cue("example_heading").search(title) else Stance.CLAIMS


def topic_of(title: str) -> str:
    """Returns the first of `TOPICS` that a heading has a cue for, or nothing."""
    title = folded(title[:300])
    return next((topic for topic in TOPICS if cue(f"{topic}_heading").search(title)), "")


def is_record(file: MemoryFile) -> bool:
    """Whether a file's name says that all of it tells the past or plans, as a dated heading does of its section."""
    # An entry named sessions.md is about sessions.
    is_dated = file.role in ("bank", "topic") and find_date(file.name.replace("_", "-"))
    if file.role == "bank" and re.search(_RECORD_FOLDER, file.path):
        return True
    return file.role != "entry" and bool(is_dated or re.fullmatch(_RECORD_NAME, file.name))


def tells_to_create(lead: str) -> bool:
    """Whether the path that follows this text is yet to be made."""
    return bool(cue("creates").search(folded(lead)))


def tells_of_output(lead: str) -> bool:
    """Whether something is written to the path that follows this text."""
    return bool(cue("output").search(folded(lead)))


def teaches_a_style(text: str) -> bool:
    return bool(cue("style").search(folded(text)))


def prescribes(line: str) -> bool:
    """Whether the line tells people what to choose, which no change to one place in the code makes false."""
    return bool(cue("prescribes").search(folded(line)))


def names_other_project(before: str, after: str) -> bool:
    """Whether the name between these texts is that of a project to go and look at."""
    return bool(cue("other_project").search(folded(f"{before}§{after}")))


def is_log(title: str) -> bool:
    """Whether the dates in or under a heading are those of events."""
    return any(cue(name).search(folded(title)) for name in ("log", "history_heading"))


def is_diary_heading(title: str) -> bool:
    """Whether a dated heading surely opens a diary's entry. "Deploy rules (2026-03-01)" may be a reference."""
    in_passing = re.search(rf"\([^()]*{DATE}", title)
    return not cue("still_true").search(folded(title)) and (not in_passing or is_log(title))


class Stances:
    """The stance at each place of one paragraph, whose code spans are masked."""

    def __init__(self, masked: str) -> None:
        self._text = folded(masked)
        self._marks = bytearray(len(masked) + 1)
        self._unread: list[tuple[int, int]] = []
        marker = _MARKER.match(self._text)
        start, box = (marker.end(), marker[1]) if marker else (0, None)
        if box:  # A box may be a plan, a deed or a step of a checklist, whose commands are meant.
            self._mark(0, len(masked), Stance.SILENT if box == "[x]" else Stance.ILLUSTRATES)
        if re.compile(_DATED_LINE).match(self._text, start):
            self._mark(0, len(masked), Stance.SILENT)
            return
        for struck in re.finditer(r"~~[^~]{1,500}~~", self._text):
            self._mark(*struck.span(), Stance.SILENT)
        for begin, end in _pieces(_SENTENCE_END, self._text, start, len(masked)):
            for at in range(begin, end, _SENTENCE_LIMIT):
                self._unread.append((at, min(at + _SENTENCE_LIMIT, end)))

    def at(self, offset: int) -> Stance:
        # Most sentences name nothing, so each is read only once it is asked about.
        index = bisect(self._unread, (offset + 1,)) - 1
        if index >= 0 and offset < self._unread[index][1]:
            self._sentence(*self._unread.pop(index))
        return Stance(self._marks[offset])

    def handed_down(self, *, item: bool) -> Stance:
        """What this paragraph makes of the list or snippet that it introduces."""
        text = self._text.rstrip(" *_")
        introduces = text.endswith((":", "："))
        label = len(text.split()) <= _LABEL_WORDS and (
            introduces or item or self._text.rstrip().endswith("**")
        )
        by_label = of_heading(text) if label else Stance.CLAIMS
        by_clause = self.at(max(len(text) - 1, 0)) if introduces else self.at(0) if item else Stance.CLAIMS
        return max(by_label, by_clause)

    def _sentence(self, start: int, end: int) -> None:
        text = self._text[start:end]
        if cue("sentence").search(text):
            self._mark(start, end, Stance.SILENT)
            return
        for tag in cue("tag").finditer(text):
            is_faded = cue("disfavoured").search(tag[0]) or "legacy" in tag[0]
            self._mark(start, start + tag.end(), Stance.DISFAVOURS if is_faded else Stance.SILENT)
        # A cue inside brackets reaches no further than they do; one outside reaches into them.
        outer = text
        for aside in re.finditer(r"[(（][^()（）]{1,500}[)）]", text):
            self._clauses(aside[0], start + aside.start())
            outer = outer[: aside.start()] + " " * len(aside[0]) + outer[aside.end() :]
        self._clauses(outer, start)

    def _clauses(self, text: str, offset: int) -> None:
        if match := cue("example").search(text):
            stop = re.compile(r"[;|]|\s[—–]\s|$").search(text, match.end())
            self._mark(
                offset + match.start(), offset + (stop.start() if stop else len(text)), Stance.ILLUSTRATES
            )
        for start, end in _pieces(cue("pivot"), text, 0, len(text)):
            clause = text[start:end]
            if cue("clause").search(clause):
                self._mark(offset + start, offset + end, Stance.SILENT)
                continue
            if cue("disfavoured").search(clause):
                self._mark(offset + start, offset + end, Stance.DISFAVOURS)
            if match := cue("onward").search(clause):
                self._mark(offset + start + match.start(), offset + end, Stance.SILENT)

    def _mark(self, start: int, end: int, stance: Stance) -> None:
        self._marks[start:end] = self._marks[start:end].translate(_at_least(stance))


@cache
def _at_least(stance: Stance) -> bytes:
    return bytes(max(byte, stance) for byte in range(256))


def of_snippet_lines(lines: Sequence[str]) -> Iterator[Stance]:
    """A comment such as `// Bad` or `# Before` silences a snippet until one such as `// Good`."""
    silent = False
    for line in lines:
        comment = re.search(r"(?:^|\s)(?://|#|--|/\*|<!--)\s*(.*)|([❌✅🚫].*)", line[:300])
        words = folded(comment[1] or comment[2] or "") if comment else ""
        bad = bool(words) and bool(re.match(_BAD_SNIPPET, words))
        if comment and not line[: comment.start()].strip():
            silent = bad or (silent and not re.match(_GOOD_SNIPPET, words))
        yield Stance.SILENT if silent or bad else Stance.CLAIMS


def _pieces(boundary: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for match in boundary.finditer(text, start, end):
        yield start, match.end()
        start = match.end()
    yield start, end
