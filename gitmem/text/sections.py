"""A document cut at its headings, and the places where it may be cut between them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from gitmem.memory.document import Document
from gitmem.memory.memo import Memo, digest
from gitmem.text.blocks import Block, blocks
from gitmem.text.dates import day_number
from gitmem.text.stance import topic_of

ITEM = r"\s*(?:[-*+]|\d+[.)])\s+"
RULER = r" {0,3}([-*_])(?: *\1){2,} *"
_STANDS_ALONE = r"\s*(?:[-*+] |\d+[.)] |\||[│├└])"
_SENTENCE_END = r"[.!?:。][*_`)\"']*\s*$"
#: A wrapped paragraph is cut at the first line that ends a sentence past the one length, or else at the other.
_ENOUGH, _TOO_LONG = 160, 600


class Unit(NamedTuple):
    """The smallest run of lines that reads alone: a list item, a row, a line of a fence, or a few sentences."""

    start: int
    stop: int
    is_code: bool = False


@dataclass(eq=False)
class Section:
    """A heading and the text up to the next heading of any level."""

    start: int  # index into the document's lines
    body: int  # the first line after the heading
    level: int  # 0 for the text above the first heading
    title: str
    topic: str  # as `stance.topic_of` reads the title
    day: int  # the title's date, as `dates.day_number` gives it
    breaks: Sequence[int]  # where each paragraph, outermost list item, table and fence starts
    _units: Sequence[Any]
    end: int
    above: tuple["Section", ...]  # those that it stands under, outermost first
    children: list["Section"] = field(default_factory=list)

    @property
    def lines(self) -> range:
        """With those of its subsections."""
        return range(self.start, self.children[-1].lines.stop if self.children else self.end)

    @cached_property
    def units(self) -> list[Unit]:
        return list(map(Unit._make, self._units))


def sections(document: Document, memo: Memo | None = None) -> list[Section]:
    """Returns sections that cover every line. With a memo, a text that was seen before is not parsed again."""
    rows = (
        memo.get(digest("\n".join(document.lines)), lambda: _outline(document))
        if memo
        else _outline(document)
    )
    found: list[Section] = []
    for row, end in zip(rows, [*(row[0] for row in rows[1:]), len(document.lines)], strict=True):
        chain = (*found[-1].above, found[-1]) if found else ()
        above = tuple(section for section in chain if 0 < section.level < row[2])
        if row[0] < end:
            found.append(Section(*row, end=end, above=above))  # type: ignore[misc]
            for parent in above[-1:]:
                parent.children.append(found[-1])
    return found


def outermost(document: Document, *, titled: bool = True) -> list[Section]:
    """If `titled`, a sole first-level heading is the file's title, and no section."""
    found = [section for section in document.derive(sections) if section.level and not section.above]
    return found[0].children if titled and len(found) == 1 and found[0].level == 1 else found


def _outline(document: Document) -> list[Any]:
    rows: list[Any] = [(0, 0, 0, "", "", 0, [], [])]
    for block in blocks(document):
        is_outer = _is_unindented(document, block)
        if block.kind == "heading" and is_outer:
            title = " ".join(block.text.split())
            rows.append(
                (block.start, block.end, block.level, title, topic_of(title), day_number(title), [], [])
            )
            continue
        if is_outer and (block.kind != "row" or block.start == block.group):
            rows[-1][6].append(block.start)
        rows[-1][7].extend(_units(document.lines, block))
    return rows


def _units(lines: Sequence[str], block: Block) -> Iterator[Unit]:
    if block.kind == "code":
        yield from (Unit(index, index + 1, True) for index in block.content(lines) if lines[index].strip())
        return
    start, characters = block.start, 0
    for index in range(block.start + 1, block.end):
        characters += len(lines[index - 1])
        is_full = characters > _ENOUGH and re.search(_SENTENCE_END, lines[index - 1][-9:])
        if is_full or characters > _TOO_LONG or re.match(_STANDS_ALONE, lines[index]):
            yield Unit(start, index)
            start, characters = index, 0
    yield Unit(start, block.end)


def pieces(document: Document, within: range) -> list[range]:
    """Returns each paragraph or outer bullet, with what it introduces, and each heading. They cover every word."""
    found, starts = blocks(document), []
    first, last = (
        bisect_left(found, at, key=lambda block: block.start) for at in (within.start, within.stop)
    )
    for index, block in enumerate(found[first:last], first):
        introduced = any(parent.item or parent.text.rstrip("*_").endswith(":") for parent in block.parents)
        step = re.match(r"\s*\d+[.)]", document.lines[block.start])
        follows = block.kind in ("code", "row") or step or introduced or not _is_unindented(document, block)
        if index == first or "heading" in (found[index - 1].kind, block.kind) or not follows:
            starts.append(block.start)
    return [trimmed(document, range(a, b)) for a, b in zip(starts, [*starts[1:], within.stop], strict=False)]


def trimmed(document: Document, lines: range) -> range:
    """Returns the lines without the blank ones and the rulers that close them."""
    text, stop = document.lines, lines.stop
    while stop > lines.start + 1 and not text[stop - 1].strip():
        stop -= 1
    if stop > lines.start + 2 and re.fullmatch(RULER, text[stop - 1]) and not text[stop - 2].strip():
        return trimmed(document, range(lines.start, stop - 1))
    return range(lines.start, stop)


def text_of(document: Document, lines: range) -> str:
    return "\n".join(document.lines[lines.start : lines.stop])


def _is_unindented(document: Document, block: Block) -> bool:
    return not document.lines[block.start].startswith(("  ", "\t"))
