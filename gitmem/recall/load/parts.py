"""Cuts one memory file into items."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest

from gitmem.check.findings import Finding
from gitmem.memory.files import MemoryFile
from gitmem.memory.marked import pointer_lines
from gitmem.memory.memo import Memo, digest
from gitmem.memory.names import bank_part
from gitmem.memory.untrusted import one_line
from gitmem.recall.load.items import Layer, Loadable, Rank
from gitmem.recall.load.marks import mark, marked
from gitmem.text.emphasis import Force, rules
from gitmem.text.sections import Section, sections
from gitmem.text.stance import is_record

#: A longer section is loaded a part at a time, from its start.
PART_CHARACTERS = 900
_TITLE_LIMIT = 60
#: A rule this near the top, or under a heading such as "Gotchas", counts as an order however it is worded.
_OPENING_LINES = 30
#: No budget holds more of one force. A long rule waits a turn for each so many characters.
_MOST_RULES, _TURN_CHARACTERS = 100, 100
_OPENING_UNITS = 20
_RANKS = {
    "key": Rank.KEY,
    "stressed": Rank.STRESSED,
    "rule": Rank.RULE,
    "plan": Rank.BACKGROUND,
    "background": Rank.BACKGROUND,
}
#: For a bank's sections whose headings say nothing.
_BANK_PARTS = {"context": Rank.RULE, "product": Rank.BACKGROUND, "progress": Rank.BACKGROUND}
#: Rules that only tell an agent how to read and keep a memory bank.
_BANK_MANUALS = ("/memory-bank-instructions.md", "/memory-bank.md", "/memory-bank.mdc")


class Parts:
    def __init__(
        self, file: MemoryFile, layer: Layer, findings: Sequence[Finding], memo: Memo, *, squeezed: bool
    ) -> None:
        """`squeezed` takes out the padding that aligns a table, which can be half of its bytes."""
        self.file, self.layer, self.findings = file, layer, findings
        self.sections, self._memo, self._squeezed = sections(file.document, memo), memo, squeezed
        self.label = one_line(file.path, 300)
        tops = [section for section in self.sections if section.level == 1]
        self.title = tops[0] if len(tops) == 1 else None
        self._part = bank_part(file.path) if file.role == "bank" else ""
        self._is_record = is_record(file)
        # A workflow is loaded for the task that it matches, and `load` does what a bank's manual describes.
        self._is_reference = self._part == "tasks" or file.path.lower().endswith(_BANK_MANUALS)

    @cached_property
    def lines(self) -> list[str]:
        """As they are printed."""
        document = self.file.document
        lines = marked(document.lines, self.findings)
        for index in (*document.front, *pointer_lines(document.lines)):
            lines[index] = ""
        return (
            [_squeeze(line) if line.startswith("|") else line for line in lines] if self._squeezed else lines
        )

    def by_section(self) -> Iterator[Loadable]:
        for section, after in zip_longest(self.sections, self.sections[1:]):
            has_text = any(line.strip() for line in self.lines[section.body : section.end])
            # A bare heading comes with the sections under it. With none, it is the note itself.
            has_heading = section.level and self.lines[section.start]
            if has_text or (has_heading and not (after and after.level > section.level)):
                yield from self.of(section)

    def of(self, section: Section) -> Iterator[Loadable]:
        rank, day = self._rank(section)
        before = None
        for number, lines in enumerate(self._cut(section)):
            before = self._item(
                section, lines, rank, (-day, number, self.file.role != "instructions"), before
            )
            yield before

    def rules(self, start: int = 0) -> Iterator[Loadable]:
        """Its musts, nevers and warnings from the index `start` on, ordered so that the files take turns."""
        lines = self.file.document.lines
        each = ((at, *rule) for at, section in enumerate(self.sections) for rule in rules(lines, section))
        found = (
            [] if self._is_reference else self._memo.get(digest("rules", "\n".join(lines)), lambda: [*each])
        )
        turns: Counter[int] = Counter()
        for place, first, stop, force in found:
            section = self.sections[place]
            rank, day = self._rank(section)
            if stop <= start or (rank == Rank.DIARY and force != Force.ORDER):
                continue
            if rank == Rank.DIARY:
                force = Force.ADVICE
            elif force == Force.RULE and (first < _OPENING_LINES or rank <= Rank.STRESSED):
                force = Force.ORDER
            turns[force] += 1
            if turns[force] <= _MOST_RULES:
                turn = turns[force] + sum(map(len, lines[first:stop])) // _TURN_CHARACTERS
                rank = Rank.ADVICE if force == Force.ADVICE else Rank.MUST
                item = self.excerpt(section, range(first, stop), rank, (force, bool(day), -day, turn))
                yield from [item] if item.text else ()

    def openings(self) -> Iterator[Loadable]:
        """The first lines of each section that starts with one long block, for a budget that cannot hold it."""
        for section in self.sections:
            first = range(section.body, (*section.breaks, section.end)[bool(section.breaks)])
            if sum(map(len, self.lines[first.start : first.stop])) > PART_CHARACTERS:
                for number, unit in enumerate(section.units[:_OPENING_UNITS]):
                    yield self.excerpt(
                        section, range(*unit[:2]), Rank.OPENING, (number, self._rank(section)[0])
                    )

    def excerpt(self, section: Section, lines: range, rank: Rank, order: tuple[float, ...]) -> Loadable:
        """It is printed under its own section's heading alone."""
        is_below = section.level and section is not self.title and lines.start > section.start
        return self._item(section, lines, rank, order, above=[section] if is_below else [])

    def warnings(self, before: int) -> Iterator[Loadable]:
        """For a file that the agent reads by itself: what is false in the lines that it got."""
        for finding in self.findings:
            if finding.line < before:
                lines = range(finding.line - 1, finding.line)
                label, text = f"{self.label}, which you have read", f"line {finding.line}: {mark(finding)}"
                rank = Rank.RULE if finding.level == "suspect" else Rank.WARNING
                yield Loadable(
                    "warning", self.layer, label, text, rank, (), self.file.path, lines, findings=[finding]
                )

    def _breaks(self, section: Section) -> Iterator[int]:
        """Between blocks, and between the lines of a block that is very long and holds no fence."""
        for first, stop in pairwise([section.start, *section.breaks[1:], section.end]):
            yield first
            block = "\n".join(self.lines[first:stop])
            if len(block) > 3 * PART_CHARACTERS and "```" not in block and "~~~" not in block:
                yield from (i for i in range(max(first, section.body) + 2, stop) if self.lines[i].strip())
        yield section.end

    def _cut(self, section: Section) -> Iterator[range]:
        start, characters = section.start, 0
        for first, stop in pairwise(self._breaks(section)):
            more = sum(map(len, self.lines[first:stop]))
            if characters and characters + more > PART_CHARACTERS:
                yield range(start, first)
                start, characters = first, 0
            characters += more
        yield range(start, section.end)

    def _rank(self, section: Section) -> tuple[Rank, int]:
        """Returns its rank by its headings and, for a diary, its day. The file's title says nothing."""
        if self._is_reference:
            return Rank.BACKGROUND, 0
        chain = [one for one in (section, *reversed(section.above)) if one is not self.title]
        # The date on a bank's context says when it was last true, and on "Known issues" when they were known.
        day = next((one.day for one in chain if one.day and one.topic not in ("key", "stressed")), 0)
        is_past = self._is_record or any(one.topic == "history" for one in chain)
        if is_past or (day and (self._part != "context" or day % 100)):
            return Rank.DIARY, day
        usual = _BANK_PARTS.get(self._part, Rank.PLAIN) if self._part else Rank.RULE
        return next((_RANKS[one.topic] for one in chain if one.topic in _RANKS), usual), 0

    def _item(
        self,
        section: Section,
        lines: range,
        rank: Rank,
        order: tuple[float, ...],
        follows: Loadable | None = None,
        above: Sequence[Section] | None = None,
    ) -> Loadable:
        """With `above`, an excerpt."""
        is_below = section.level and lines.start > section.start
        chain = above if above is not None else [*section.above, section] if is_below else section.above
        shown = [index for one in chain for index in range(one.start, one.body)]
        return Loadable(
            "section",
            self.layer,
            self.label,
            "\n".join(self.lines[lines.start : lines.stop]).strip("\n"),
            rank,
            order,
            self.file.path,
            lines,
            title=_title(section.title),
            level=0 if section is self.title else section.level,
            headings=tuple((index, self.lines[index]) for index in shown),
            follows=follows,
            findings=[f for f in self.findings if f.line - 1 in lines or f.line - 1 in shown],
            is_excerpt=above is not None,
        )


@lru_cache(maxsize=16)
def _title(title: str) -> str:
    return one_line(title, _TITLE_LIMIT)


def _squeeze(row: str) -> str:
    return re.sub(r"(?<=---)-+(?=:? ?\||$)|(?<=\S ) +(?=\|)", "", row[:2000]) + row[2000:]
