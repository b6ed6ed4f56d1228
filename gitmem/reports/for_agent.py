"""A review as an agent gets it: our words outside the delimiters, and the repository's text inside."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from gitmem.base.printable import count, shortened
from gitmem.check.findings import Finding
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.untrusted import Quote, delimited
from gitmem.reports.advice import place
from gitmem.reports.grouping import grouped
from gitmem.review.result import Review
from gitmem.text.lines import wording

# These state facts: a host may take text that is worded as an order for an injection.
_CLOSING = (
    "Later sessions will trust these lines. A STALE one is false now. Any other may well be true still, so it "
    "needs a look at the code first. A false line needs the smallest edit that makes it true, in each place "
    "listed; a true one needs none, and `gitmem verify FILE:LINE` records that it was read."
)
_LINE_WIDTH, _ITEM_BYTES, _REPEATS = 300, 1100, 3


@dataclass(frozen=True)
class ReportedLine:
    key: str  # the same for as long as the line's wording is
    quote: Quote
    is_doubt: bool = False


def items(review: Review) -> list[ReportedLine]:
    """What is proved comes first."""
    review = review.as_on_disk()
    files = {file.path: file for file in review.memory}
    found = []
    for groups in by_line(review.findings):
        first = groups[0][0]
        key = f"{first.file} {wording(first.text) or first.message}"
        text = "\n".join([*restriction(files.get(first.file)), *described(groups, places_shown=1)])
        found.append(
            ReportedLine(key, Quote(f"{first.file} and the diff", text, _ITEM_BYTES), first.level == "review")
        )
    return found


def by_line(findings: Sequence[Finding]) -> list[list[Sequence[Finding]]]:
    """For each line, a group for each thing that was found there, with one finding for each copy of the line."""
    lines: dict[tuple[str, int], list[Sequence[Finding]]] = {}
    for group in grouped(findings):
        lines.setdefault((group[0].file, group[0].line), []).append(group)
    return list(lines.values())


def fitted(opening: str, all_items: Sequence[ReportedLine], limit: int) -> tuple[str, Sequence[ReportedLine]]:
    """The text in at most `limit` bytes, and the items that it holds."""
    kept: list[ReportedLine] = []
    for item in all_items:
        if len(_text(opening, [*kept, item], len(all_items)).encode()) <= limit:
            kept.append(item)
    return (_text(opening, kept, len(all_items) - len(kept)) if kept else ""), kept


def _text(opening: str, shown: Sequence[ReportedLine], left_out: int) -> str:
    more = f"{count(left_out, 'more line')} did not fit; `gitmem review` shows the rest." if left_out else ""
    return "\n".join(filter(None, [opening, delimited(item.quote for item in shown), more, _CLOSING]))


def restriction(file: MemoryFile | None) -> Iterator[str]:
    with suppress(UnreadableError):
        if file and file.is_brief:
            yield "(This is the brief. Only its author edits it, and may want to hear of this.)"
        elif file and file.document.has_generated_header:
            yield "(This file is generated, so an edit belongs in its source.)"


def described(
    groups: Sequence[Sequence[Finding]], places_shown: int, width: int = _LINE_WIDTH
) -> Iterator[str]:
    """One line of memory, what was found there, and the evidence from the first few places."""
    first, places = groups[0][0], list(map(place, groups[0]))
    more = f" and {len(places) - _REPEATS} more" if len(places) > _REPEATS else ""
    yield f"{', '.join(places[:_REPEATS])}{more}: {shortened(first.text, width)}"
    for found, *_ in groups:
        yield f"{'TO READ' if found.level == 'review' else found.level.upper()}: {found.message}"
    yield from (f"@@ {place(each)} @@\n{each.diff}" for each in first.evidence[:places_shown] if each.diff)
