"""Brings MEMORY.md under its line limit: first the diary leaves it, then reference text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from gitmem.base.printable import count
from gitmem.memory import marked
from gitmem.memory.document import Document
from gitmem.memory.files import MemoryFile
from gitmem.text.dates import date_in, find_date
from gitmem.text.sections import ITEM, Section, outermost, pieces, text_of, trimmed
from gitmem.text.stance import is_diary_heading, is_log, topic_of
from gitmem.upkeep.drafts.filing import can_move, file_entry, headings_above, is_title, today
from gitmem.upkeep.drafts.links import Moves, href, moved_headings
from gitmem.upkeep.drafts.outcome import Chore, Draft
from gitmem.upkeep.dream.ages import Ages
from gitmem.upkeep.dream.archiving import archive_text, removal

BLOCK = "moved"
CATEGORY = "reference"
#: What an agent must see unasked is the last to move.
_ESSENTIAL = ("key", "stressed", "rule")
_POINTERS = 8
_CHUNK_LINES = 25
#: A longer section moves by its subsections, so that no more leaves than must.
_ENTRY_LINES = 60


@dataclass(frozen=True)
class _Part:
    lines: range
    title: str
    day: datetime | None = None  # a diary's


def shrink(draft: Draft, file: MemoryFile, ages: Ages) -> Moves:
    """Returns where links should now lead."""
    limit, document = draft.workspace.config.memory_lines, draft.document(file)
    if not limit or len(document.lines) <= limit:
        return {}
    chosen = _choose(document, limit)
    moves: Moves = {}
    pointers = list(marked.content(document.lines, BLOCK))
    if diary := sorted((part for part in chosen if part.day), key=lambda part: part.lines.start):
        path = archive_text(draft, file, (text_of(document, trimmed(document, part.lines)) for part in diary))
        days = sorted(f"{part.day:%Y-%m-%d}" for part in diary)
        pointers.append(f"- [Diary, {days[0]} to {days[-1]}]({href(file.path, path)})")
        draft.summary.append(f"{file.path}: {count(len(diary), 'dated section')} → {path}")
        for part in diary:
            moves |= moved_headings(draft, file, part.lines, path)
    for part in sorted((part for part in chosen if not part.day), key=lambda part: part.lines.start):
        text = text_of(document, trimmed(document, part.lines))
        above = headings_above(document, part.lines.start)
        # Dated today, old text would push newer entries out of the budget.
        day = ages.first_day(file, text)
        path = file_entry(draft, draft.store, CATEGORY, text, source=file.path, above=above, created=day)
        pointers.append(f"- [{marked.as_text(part.title)[:60]}]({href(file.path, path)})")
        draft.summary.append(f"{file.path}: “{part.title[:40]}” → {path}")
        moves |= moved_headings(draft, file, part.lines, path)
    if chosen:
        draft.replace_lines(file, removal(document.lines, (part.lines for part in chosen)))
        if len(pointers) >= _POINTERS:
            pointers = _by_folder(pointers)
        draft.write(file, marked.with_block(draft.read(file.path) or b"", file.path, BLOCK, pointers))
        draft.write_late(file)
    if (left := len(draft.document(file).lines)) > limit:
        ask = f"it has {left} lines, over the limit of {limit}, and no more can be moved safely; shorten it"
        draft.work_order.append(Chore(file.path, ask))
    return moves


def _by_folder(pointers: Sequence[str]) -> list[str]:
    """Many pointers would fill the file again, so they give way to one for each folder."""
    folders = dict.fromkeys(re.findall(r"(?m)\]\((\S*/)[^/\s]*\)$", "\n".join(pointers)))
    return [f"- [More in {folder}]({folder})" for folder in folders]


def _choose(document: Document, limit: int) -> list[_Part]:
    owned = marked.owned_lines(document.lines)
    block = marked.spans(document.lines).get(BLOCK)
    # The block of pointers may stand in the last section, and is no part of it.
    end = block.start if block and not "".join(document.lines[block.stop :]).strip() else len(document.lines)
    outline = outermost(document)
    diary = _oldest_first(list(_diary(document, outline, end)))
    reference = sorted(_reference(document, outline, end), key=_dispensable_first)

    def movable(part: _Part) -> bool:
        return owned.isdisjoint(part.lines) and can_move(text_of(document, part.lines), as_entry=not part.day)

    chosen: list[_Part] = []
    gone: set[int] = set()
    # Reference text is weighed in the next round, once all of the diary has gone.
    for part in [one for one in diary if movable(one)] or filter(movable, reference):
        pointers = min(len(chosen), 1) if part.day else len(chosen)  # The diary gets one in all.
        marks = 0 if block else 3  # a new block's two, and a blank line
        left = len(document.lines) - len(gone) + min(pointers, _POINTERS) + marks
        if chosen and left <= limit:
            break
        chosen.append(part)
        gone.update(part.lines)
    return chosen


def _dispensable_first(part: _Part) -> tuple[bool, bool, datetime, int]:
    """Then what has a date on it, oldest first, and then the longest."""
    day = date_in(part.title)
    return topic_of(part.title) in _ESSENTIAL, day is None, day or today(), -len(part.lines)


def _oldest_first(diary: Sequence[_Part]) -> list[_Part]:
    """Within one day, the file's own order of days says which end is the older."""
    days = [part.day for part in diary if part.day]
    parts = reversed(diary) if days and days[0] > days[-1] else diary
    return sorted(parts, key=lambda part: part.day or today())


def _diary(document: Document, outline: Sequence[Section], end: int, top: bool = True) -> Iterator[_Part]:
    if top:
        yield from _dated_items(
            document, range(document.front.stop, outline[0].lines.start if outline else end)
        )
    for section in outline:
        lines = range(section.lines.start, min(section.lines.stop, end))
        if (day := date_in(section.title)) and day <= today() and is_diary_heading(section.title):
            yield _Part(lines, section.title, day)
            continue
        if is_log(section.title):
            yield from _dated_items(document, range(section.body, min(section.end, end)))
        yield from _diary(document, section.children, end, top=False)


def _dated_items(document: Document, within: range) -> Iterator[_Part]:
    for piece in pieces(document, within):
        words = re.sub(ITEM, "", document.lines[piece.start], count=1).lstrip("*[(")
        if (found := find_date(words)) and not found.start() and (day := date_in(words)) and day <= today():
            yield _Part(piece, words, day)


def _reference(document: Document, outline: Sequence[Section], end: int, top: bool = True) -> Iterator[_Part]:
    if top:
        yield from _chunks(document, range(document.front.stop, outline[0].lines.start if outline else end))
    for section in outline:
        lines = range(section.lines.start, min(section.lines.stop, end))
        if is_title(document, section):
            yield from _chunks(document, range(section.body, min(section.end, end)))
            yield from _reference(document, section.children, end, top=False)
        elif len(lines) <= _ENTRY_LINES or not section.children:
            yield _Part(lines, section.title)
        else:
            yield from _reference(document, section.children, end, top=False)


def _chunks(document: Document, within: range) -> Iterator[_Part]:
    """Text under no heading moves in runs of whole paragraphs and bullets. The first of them stays."""
    start = None
    texts = [piece for piece in pieces(document, within) if not document.lines[piece.start].startswith("#")]
    found = texts[1:]
    for piece in found:
        start = piece.start if start is None else start
        if piece.stop - start >= _CHUNK_LINES or piece == found[-1]:
            yield _Part(range(start, piece.stop), re.sub(ITEM, "", document.lines[start], count=1))
            start = None
