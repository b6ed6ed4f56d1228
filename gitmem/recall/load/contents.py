"""The table of contents of what was left out."""

from collections.abc import Sequence
from itertools import groupby

from gitmem.base.printable import count
from gitmem.recall.load.items import Item, Rank, size

LABEL = "==> not loaded: headings, by line number <=="
_STALE_LINES = 6


def contents(left: Sequence[Item], room: int) -> str:
    """As deep as `room` allows. Every file is named before any heading is, and diaries come last."""
    parts = (item for item in left if item.kind == "section" and not item.is_excerpt)
    files = [list(group) for _, group in groupby(parts, lambda item: item.label)]
    offers: list[tuple[tuple[float, ...], int, int, str]] = []
    for number, items in enumerate(files):
        offers.append(((-1, min(item.rank for item in items)), number, -1, _file_row(items)))
        rows = _heading_rows(items)
        top = min((row[1] for row in rows), default=0)
        for place, (index, level, item, title) in enumerate(rows):
            late = item.rank == Rank.DIARY
            worth = (late, level - top, item.rank, item.order[0] if late else 0, place)
            offers.append((worth, number, index, f"{'  ' * (level - top + 1)}{index + 1} {title}"))
    room -= size(LABEL) + 1
    kept = []
    for _, number, index, row in sorted(offers):
        room -= size(row)
        if room < 0:
            break
        kept.append((number, index, row))
    return "\n".join([LABEL, *(row for _, _, row in sorted(kept))]) if kept else ""


def _file_row(items: Sequence[Item]) -> str:
    lines = sum(len(item.lines) for item in items)
    row = f"{items[0].label} ({count(lines, 'line')} from line {items[0].lines.start + 1}"
    stale = sorted({f.line for item in items for f in item.findings if f.level == "stale"})
    if stale:
        more = "…" if len(stale) > _STALE_LINES else ""
        row += f"; STALE at {', '.join(map(str, stale[:_STALE_LINES]))}{more}"
    return f"{row})"


def _heading_rows(items: Sequence[Item]) -> list[tuple[int, int, Item, str]]:
    """One row a section. The file's own title is no section."""
    starts = [next(parts) for _, parts in groupby(items, lambda item: (item.title, item.level))]
    rows = [item for item in starts if item.level]
    return [(i.lines.start, i.level, i, f"{i.title} (the rest)" if i.follows else i.title) for i in rows]
