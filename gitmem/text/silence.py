"""What the author has taken out of the check: `<!-- gitmem:ignore -->`, and other comments."""

import re

from gitmem.base.patterns import lazy
from gitmem.memory.document import Document
from gitmem.text.blocks import blocks
from gitmem.text.inline import read_inline

_IGNORE = lazy(r"<!--\s{0,5}gitmem\s?:\s?ignore\b[^>]{0,200}-->", re.IGNORECASE)


def ignored_lines(document: Document) -> set[int]:
    """Line numbers. A marker silences its line or, standing alone, the next block."""
    marked = {
        index: line
        for index, line in enumerate(document.lines)
        if "<!--" in line and _IGNORE.search(read_inline(line).masked)
    }
    ignored = {index + 1 for index in marked}
    alone = {index for index, line in marked.items() if not _IGNORE.sub("", line).strip(" \t>")}
    if not alone:
        return ignored
    lines = tuple("" if index in alone else line for index, line in enumerate(document.lines))
    waiting = sorted(alone, reverse=True)
    group = None
    for block in blocks(document._replace(lines=lines)):
        chosen = False
        while waiting and waiting[-1] < block.end:
            marker = waiting.pop()
            chosen = True
            # Above a list or a table it silences all of it; between two items, the next one.
            group = block.group if block.group > marker else None
        if chosen or (
            group is not None and group in (block.group, *(parent.group for parent in block.parents))
        ):
            ignored.update(range(block.start + 1, block.end + 1))
    return ignored


def without_comments(document: Document) -> Document:
    """The document with its HTML comments blanked, and every column kept."""
    if not any("<!--" in line for line in document.lines):
        return document
    lines = list(document.lines)
    opened: tuple[int, int] | None = None
    for index, line in enumerate(document.lines):
        if "<!--" not in line and not (opened and "-->" in line):
            continue
        masked = line if opened else read_inline(line).masked
        characters = list(line)
        for mark in re.finditer("<!--|-->", masked):
            if mark[0] == "<!--":
                opened = opened or (index, mark.start())
            elif opened:
                first, column = opened
                if first < index:
                    lines[first:index] = [lines[first][:column], *[""] * (index - first - 1)]
                    column = 0
                characters[column : mark.end()] = " " * (mark.end() - column)
                opened = None
        lines[index] = "".join(characters)
        # Blanks at the margin would turn what follows into an indented code block.
        if line.lstrip().startswith("<!--") and lines[index].strip():
            lines[index] = "." + lines[index][1:]
    return document._replace(lines=tuple(lines))
