"""A document cut at its headings, and where it may be cut between them."""

from dataclasses import dataclass

from gitmem.memory.document import Document
from gitmem.memory.markdown import blocks
from gitmem.memory.memo import Memo, digest


@dataclass(frozen=True)
class Section:
    """A heading and the text up to the next heading of any level."""

    start: int  # index into the document's lines
    body: int  # the first line after the heading
    end: int
    level: int  # 0 for the text above the first heading
    title: str
    above: tuple["Section", ...]  # those that it stands under, outermost first
    #: Where each paragraph, outermost list item, table and fence starts.
    breaks: tuple[int, ...]


def sections(document: Document, memo: Memo | None = None) -> list[Section]:
    """They cover every line. With a memo, a text that was seen before is not parsed again."""
    rows = (
        memo.get(digest("\n".join(document.lines)), lambda: _outline(document))
        if memo
        else _outline(document)
    )
    found: list[Section] = []
    ends = [row[0] for row in rows[1:]] + [len(document.lines)]
    for (start, body, level, title, breaks), end in zip(rows, ends, strict=True):
        chain = (*found[-1].above, found[-1]) if found else ()
        above = tuple(section for section in chain if 0 < section.level < level)
        if start < end:
            found.append(Section(start, body, end, level, title, above, tuple(breaks)))
    return found


def _outline(document: Document) -> list[tuple[int, int, int, str, list[int]]]:
    rows: list[tuple[int, int, int, str, list[int]]] = [(0, 0, 0, "", [])]
    for block in blocks(document):
        outermost = not document.lines[block.start].startswith(("  ", "\t"))
        if block.kind == "heading":
            rows.append((block.start, block.end, block.level, " ".join(block.text.split()), []))
        elif outermost and (block.kind != "row" or block.start == block.group):
            rows[-1][4].append(block.start)
    return rows
