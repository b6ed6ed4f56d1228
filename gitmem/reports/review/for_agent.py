"""A review as an agent gets it: our words outside the delimiters, and the repository's text inside."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from gitmem.base.printable import count, shortened
from gitmem.check.findings import Finding
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.untrusted import Quote, delimited
from gitmem.reports.grouping import grouped
from gitmem.reports.review import wording
from gitmem.review.doubts import Doubt, Review
from gitmem.text.lines import wording as plain

# These state facts: a host may take text that is worded as an order for an injection.
_CLOSING = (
    "Later sessions will trust these lines. A STALE one is false now. Any other may well be true still, so it "
    "needs a look at the code first. A false line needs the smallest edit that makes it true, in each place "
    "listed; a true one needs none, and `gitmem verify FILE:LINE` records that it was read."
)
_LINE_WIDTH, _ITEM_BYTES, _REPEATS, _HUNK_LINES = 300, 1100, 3, 6


@dataclass(frozen=True)
class Item:
    key: str  # the same for as long as the line's wording is
    quote: Quote
    is_doubt: bool = False


def items(review: Review) -> list[Item]:
    """What is proved comes first. A line with several findings is one item."""
    by_line: dict[str, list[Sequence[Finding]]] = {}
    for group in grouped(review.report.findings):
        first = group[0]
        by_line.setdefault(plain(first.text) or f"{first.file} {first.message}", []).append(group)
    files = {file.path: file for file in review.files}

    def quote(path: str, lines: Iterator[str]) -> Quote:
        text = "\n".join([*_restriction(files.get(path)), *lines])
        return Quote(f"{path} and the diff", text, _ITEM_BYTES)

    found = [Item(key, quote(groups[0][0].file, _finding(groups))) for key, groups in by_line.items()]
    return found + [Item(plain(d.line.text), quote(d.line.path, _doubt(d)), True) for d in review.doubts]


def fitted(opening: str, all_items: Sequence[Item], limit: int) -> tuple[str, Sequence[Item]]:
    """The text in at most `limit` bytes, and the items that it holds."""
    kept: list[Item] = []
    for item in all_items:
        if len(_text(opening, [*kept, item], len(all_items)).encode()) <= limit:
            kept.append(item)
    return (_text(opening, kept, len(all_items) - len(kept)) if kept else ""), kept


def _text(opening: str, shown: Sequence[Item], left_out: int) -> str:
    more = f"{count(left_out, 'more line')} did not fit; `gitmem review` shows the rest." if left_out else ""
    return "\n".join(filter(None, [opening, delimited(item.quote for item in shown), more, _CLOSING]))


def _restriction(file: MemoryFile | None) -> Iterator[str]:
    with suppress(UnreadableError):
        if file and file.is_brief:
            yield "(This is the brief. Only its author edits it, and may want to hear of this.)"
        elif file and file.document.has_generated_header:
            yield "(This file is generated, so an edit belongs in its source.)"


def _finding(groups: Sequence[Sequence[Finding]]) -> Iterator[str]:
    first = groups[0][0]
    yield _places([f"{each.file}:{each.line}" for each in groups[0]], first.text)
    yield from (f"{group[0].level.upper()}: {group[0].message}" for group in groups)
    yield from first.hunk.splitlines()[:_HUNK_LINES]


def _doubt(doubt: Doubt) -> Iterator[str]:
    yield _places([wording.place(line) for line in doubt.lines], doubt.line.text)
    yield f"TO READ: {doubt.why}"
    if (excerpt := doubt.excerpts[0]).diff:
        yield f"@@ {wording.source(excerpt)} @@\n{excerpt.diff}"


def _places(places: Sequence[str], text: str) -> str:
    more = f" and {len(places) - _REPEATS} more" if len(places) > _REPEATS else ""
    return f"{', '.join(places[:_REPEATS])}{more}: {shortened(text, _LINE_WIDTH)}"
