"""A document's blocks, each with its lines and with what stands above it."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from gitmem.memory.document import Document

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


class Block(NamedTuple):
    kind: Literal["heading", "text", "code", "row"]
    start: int  # index into the document's lines; a fence's own lines are included
    end: int
    headings: tuple["Block", ...]  # those above it, outermost first
    #: The text that introduces it: enclosing list items, the sentence before its list, its table's header.
    parents: tuple["Block", ...] = ()
    group: int = -1  # where its list, table or fence starts, so that siblings share it
    item: bool = False  # whether it opens a list item
    level: int = 0  # a heading's
    text: str = ""  # a heading's or a paragraph's, without markers
    language: str = ""  # a fence's
    fenced: bool = False

    def content(self, lines: Sequence[str]) -> range:
        """Returns the indexes of its lines, without a fence's own."""
        first, end = self.start + self.fenced, min(self.end, len(lines))
        is_closed = self.fenced and first < end and lines[end - 1].strip(" \t>").startswith(("```", "~~~"))
        return range(first, end - is_closed)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Inline tokens have no positions, so inline text is read from the lines. Without the HTML and
    # reference rules, text under <details> and link definitions stay paragraphs.
    rules = ["inline", "text_join", "html_block", "reference"]
    return MarkdownIt("commonmark", {"maxNesting": 40}).enable("table").disable(rules)


def blocks(document: Document) -> list[Block]:
    """A document is parsed once, however many read it."""
    return document.derive(_parse)


def _parse(document: Document) -> list[Block]:
    source = "\n".join("" if index in document.front else line for index, line in enumerate(document.lines))
    tokens = _parser().parse(source)
    found: list[Block] = []
    headings: list[Block] = []
    # For each open list, item or table: where it starts, and the block that introduces its content.
    containers: list[tuple[int, Block | None]] = []
    lead: Block | None = None  # the paragraph just before, which may introduce what comes next
    for position, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        above = tuple(headings)
        if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
            containers.append((start, lead))
        elif token.type == "list_item_open":
            containers.append((containers[-1][0], None))
            lead = None
        elif token.type in ("bullet_list_close", "ordered_list_close", "table_close", "list_item_close"):
            containers.pop()
            if token.type == "table_close" and found and found[-1].kind == "row":
                containers.pop()
            lead = None
        elif token.type == "heading_open":
            level = int(token.tag[1])
            headings = [heading for heading in headings if heading.level < level]
            found.append(
                Block("heading", start, end, tuple(headings), level=level, text=tokens[position + 1].content)
            )
            headings.append(found[-1])
            lead = None
        elif token.type == "paragraph_open":
            group = containers[-1][0] if containers else -1
            item = tokens[position - 1].type == "list_item_open"
            text = tokens[position + 1].content
            lead = Block("text", start, end, above, _parents(containers), group, item, text=text)
            found.append(lead)
            if item:
                containers[-1] = (group, lead)
        elif token.type in ("fence", "code_block"):
            parents = _parents([*containers, (start, lead)])
            language = token.info.strip().partition(" ")[0].lower()
            fenced = token.type == "fence"
            found.append(Block("code", start, end, above, parents, start, language=language, fenced=fenced))
            lead = None
        elif token.type == "tr_open":
            group = containers[-1][0]
            found.append(
                Block("row", start, end, above, _parents(containers), group, text=document.lines[start])
            )
            if tokens[position - 1].type == "thead_open":
                containers.append((group, found[-1]))
    return found


def _parents(containers: list[tuple[int, Block | None]]) -> tuple[Block, ...]:
    return tuple({block.start: block for _, block in containers if block}.values())
