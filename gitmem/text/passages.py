"""A memory file as passages: each line with its marked-up parts and with what its surroundings add."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.memory.document import Document
from gitmem.text.blocks import Block, blocks
from gitmem.text.drawings import Node, read_drawing
from gitmem.text.inline import Inline, Span, read_inline, without_urls
from gitmem.text.shell import Invocation, read_commands
from gitmem.text.stance import Stance, Stances, cue, folded, of_heading, of_snippet_lines

SHELLS = frozenset(
    {"sh", "bash", "shell", "zsh", "fish", "console", "terminal", "powershell", "ps1", "pwsh", "cmd"}
)
PLAIN = frozenset({"", "text", "txt", "plain", "plaintext", "tree"})
#: Snippets that quote other documents or output, and so say nothing of their own.
QUOTED = frozenset({"markdown", "md", "diff", "patch", "log", "output", "gitignore", "mermaid"})
#: Front matter keys whose values are paths.
PATH_KEYS = ("paths", "globs", "applyto", "filematchpattern")
#: A word that may be a path, and its final slash.
_FOLDER = lazy(r"(?<![^\s(`*\[])[./@]{0,2}([\w.@\[\]-]{1,80}+(?:/[\w.@\[\]()-]{1,80}+){0,12})(/?)")
_LEAD = lazy(r"\s*(?:[-*+|]|\d+[.)])\s*(?:[*\[]*`([^`]+)`|\*\*([^*:]+)|\[?([\w./-]+)\]?(?:$|[:(]| [-–—(]))")
#: The first line of a type, or of a value of it whose fields follow.
_OPENS_TYPE = lazy(
    r"(?:\w+ )*(?:class|struct|interface|impl|protocol|enum|actor|object|trait) ([A-Z]\w+)"
    r"|.{0,80}?\b([A-Z]\w+) ?[({]\s*$"
)
_LABEL = lazy(r"[^:：|]{0,60}[:：]")
_HINTS = 6
#: No one reads a line this long, and cutting it keeps every later step quick.
LINE_LIMIT = 20_000


# Not frozen, which would double the time to make one. Only this module changes a passage.
@dataclass(eq=False, slots=True)
class Passage:
    line: int
    text: str
    #: prose; shell, drawing or code inside a fence; globs in front matter.
    mode: Literal["prose", "shell", "drawing", "code", "globs"]
    bare: str  # the text without its code spans, link targets and URLs, at the same columns
    stance: Callable[[int], Stance]  # at a column
    code: Sequence[Span] = ()
    links: Sequence[Span] = ()
    commands: Sequence[Invocation] = ()
    node: Node | None = None
    folders: tuple[str, ...] = ()  # named by the headings and items above it, nearest first
    lists_stack: bool = False  # it stands under a heading or label such as "Dependencies"
    group: int = -1
    snippet: str = field(default="", repr=False)  # the whole fence
    language: str = ""  # of the fence
    is_heading: bool = False
    section: str = ""  # the nearest heading above it, unless that is the title
    listed: tuple[str, ...] = ()  # on the last item of a list, table or drawn folder: the name of each item
    enclosing: str = ""  # in a snippet, the type whose body it is in
    continues: str = ""  # the program whose command line it goes on with, after a backslash

    @property
    def lead(self) -> Span | None:
        """The name with which an item, a row or a drawn node opens."""
        if self.node:
            return self.node.span
        match = _LEAD.match(self.text) if self.mode == "prose" else None
        return Span(match.start(match.lastindex or 0), match[match.lastindex or 0]) if match else None


def passages(document: Document, is_wanted: Callable[[Block], bool] = lambda _: True) -> Iterator[Passage]:
    found = list(_PassageReader(document).run(is_wanted))
    groups: dict[int, list[tuple[int, Span]]] = {}
    for index, passage in enumerate(found):
        if passage.group >= 0 and (lead := passage.lead):
            groups.setdefault(passage.group, []).append((index, lead))
    for items in groups.values():
        found[items[-1][0]].listed = tuple(span.text for _, span in items)
    return iter(found)


class _Context(NamedTuple):
    """What the headings and lead-ins above a block give to each of its lines."""

    stance: Stance
    folders: tuple[str, ...]
    lists_stack: bool
    section: str

    def passage(self, block: Block, index: int, text: str, bare: str) -> Passage:
        passage = Passage(index + 1, text, "prose", bare, _always(self.stance), folders=self.folders)
        passage.lists_stack, passage.section, passage.language = (
            self.lists_stack,
            self.section,
            block.language,
        )
        return passage


class _PassageReader:
    def __init__(self, document: Document) -> None:
        self.document, self.lines = document, [line[:LINE_LIMIT] for line in document.lines]
        self.blocks = blocks(document)
        titles = [block for block in self.blocks if block.kind == "heading" and block.level == 1]
        self.title = titles[0] if len(titles) == 1 else None
        self.paragraphs: dict[int, tuple[Inline, Stances]] = {}
        self.above: dict[int, tuple[Stance, tuple[str, ...], bool]] = {}

    def run(self, is_wanted: Callable[[Block], bool]) -> Iterator[Passage]:
        yield from self._front_matter()
        contexts: dict[tuple[int, ...], _Context] = {}
        for block in filter(is_wanted, self.blocks):
            key = tuple(other.start for other in (*block.headings[-1:], *block.parents))
            context = contexts[key] = contexts.get(key) or self._context(block)
            if block.kind == "heading":
                context = context._replace(stance=max(context.stance, self._handed_down(block)[0]))
            if context.stance is not Stance.SILENT:
                yield from (
                    self._snippet(block, context) if block.kind == "code" else self._prose(block, context)
                )

    def _context(self, block: Block) -> _Context:
        above = [self._handed_down(other) for other in (*block.headings, *block.parents)]
        return _Context(
            max((stance for stance, _, _ in above), default=Stance.CLAIMS),
            _chained([named for _, named, _ in above if named]),
            any(stack for _, _, stack in above),
            "".join(each.text for each in block.headings[-1:] if each is not self.title),
        )

    def _front_matter(self) -> Iterator[Passage]:
        globs = [glob for key in PATH_KEYS for glob in self.document.listed(key)][:100]
        key = ""
        for index in self.document.front if globs else ():
            text = self.lines[index]
            key = match[1].lower() if (match := re.match(r"(\w+)\s*:", text)) else key
            found = (re.search(rf"(?<![\w/*]){re.escape(glob)}(?![\w/*])", text) for glob in globs)
            if key in PATH_KEYS and (spans := [Span(match.start(), match[0]) for match in found if match]):
                yield Passage(index + 1, text, "globs", "", _always(Stance.CLAIMS), spans)

    def _paragraph(self, block: Block) -> tuple[Inline, Stances]:
        if block.start not in self.paragraphs:
            inline = read_inline("\n".join(self.lines[block.start : block.end]))
            self.paragraphs[block.start] = inline, Stances(inline.masked)
        return self.paragraphs[block.start]

    def _handed_down(self, block: Block) -> tuple[Stance, tuple[str, ...], bool]:
        """The stance that a heading or a lead-in gives what follows, its folders, and whether it lists a stack."""
        if block.start not in self.above:
            inline, stances = self._paragraph(block)
            if block.kind == "heading":
                # The date in a document's only title says when it was last true.
                stance = of_heading(read_inline(block.text).masked, dates=block is not self.title)
                stance = Stance.CLAIMS if block is self.title and stance is Stance.ILLUSTRATES else stance
            else:
                stance = Stance.CLAIMS if block.kind == "row" else stances.handed_down(item=block.item)
            text = block.text[-400:]
            stack = len(text) < 80 and bool(cue("stack").search(folded(inline.masked)))
            self.above[block.start] = stance, _folders_in(without_urls(text)), stack
        return self.above[block.start]

    def _prose(self, block: Block, context: _Context) -> Iterator[Passage]:
        inline, stances = self._paragraph(block)
        lines = self.lines[block.start : block.end]
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        code, links = _by_line(inline.code, starts), _by_line(inline.links, starts)
        for index, text in enumerate(lines):
            start = starts[index]
            here = context.passage(block, block.start + index, text, inline.masked[start : start + len(text)])
            here.stance = _at_least(context.stance, stances, start)
            here.code, here.links = code[index], links[index]
            here.group, here.is_heading = block.group, block.kind == "heading"
            here.commands = [run for span in here.code if " " in span.text for run in read_commands(span)[0]]
            if label := _LABEL.match(here.bare):
                here.lists_stack |= bool(cue("stack").search(folded(label[0])))
            yield here

    def _snippet(self, block: Block, context: _Context) -> Iterator[Passage]:
        if block.language in QUOTED:
            return
        content = block.content(self.lines)
        first, lines = content.start, self.lines[content.start : content.stop]
        runnable = is_runnable(block)
        nodes = read_drawing(lines) if runnable else {}
        snippet = "\n".join(lines)[:LINE_LIMIT]
        folder = program = enclosing = ""
        for index, (text, stance) in enumerate(zip(lines, of_snippet_lines(lines), strict=True)):
            if not text.strip():
                continue
            here = context.passage(block, first + index, text, without_urls(text))
            here.snippet, here.stance = snippet, _always(max(stance, context.stance))
            if nodes:
                here.mode, here.node = "drawing", nodes.get(index)
                here.group = first + here.node.parent_line if here.node else -1
                here.stance = _at_least(here.stance(0), Stances(here.bare.replace("#", "—")))
            elif runnable and re.fullmatch(r"\s*\|.*\|\s*", text):  # A table in a fence is quoted output.
                continue
            elif runnable:
                here.mode, here.continues = "shell", program
                here.commands, folder = read_commands(Span(0, text), folder)
                if "# " in text:
                    here.stance = _after_hash(here.bare, here.stance(0))
                if not text.rstrip().endswith("\\"):
                    program = ""
                elif here.commands and not program:
                    program = here.commands[-1].words[0].text
            else:
                if not text[0].isspace():
                    enclosing = (opens[1] or opens[2]) if (opens := _OPENS_TYPE.match(text)) else ""
                here.mode, here.enclosing = "code", enclosing if text[0].isspace() else ""
            yield here


def is_runnable(block: Block) -> bool:
    """Whether a snippet may hold commands or a drawn tree, and so is no source code."""
    return block.language in SHELLS or block.language in PLAIN


@cache
def _always(stance: Stance) -> Callable[[int], Stance]:
    return lambda _: stance


def _at_least(stance: Stance, stances: Stances, start: int = 0) -> Callable[[int], Stance]:
    return lambda column: max(stance, stances.at(start + column))


def _after_hash(bare: str, stance: Stance) -> Callable[[int], Stance]:
    """A command's remark is prose, in which even an example claims nothing."""
    start = f" {bare}".find(" # ") + 2
    remark = Stances(bare[start:])
    return lambda column: Stance.SILENT if column >= start and remark.at(column - start) else stance


def _by_line(spans: Sequence[Span], starts: Sequence[int]) -> list[list[Span]]:
    """Spans at their columns in each line. Of one that wraps, only the part on its first line."""
    found: list[list[Span]] = [[] for _ in starts]
    for span in spans:
        index = bisect_right(starts, span.column) - 1
        found[index].append(Span(span.column - starts[index], span.text.partition("\n")[0]))
    return found


def _folders_in(text: str) -> tuple[str, ...]:
    found = []
    for match in _FOLDER.finditer(text):
        path, slash = match[1].rstrip(".)"), match[2]
        if slash or match[0].startswith("/") or "/" in path:
            is_file = not slash and "." in path.rpartition("/")[2][1:]
            found.append(path.rpartition("/")[0] if is_file else path)
    return tuple(filter(None, found))[:_HINTS]


def _chained(levels: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    """Nested items name nested folders: `src/`, then `api/`, is `src/api`."""
    chain = ["/".join(level[0] for level in levels[start:]) for start in range(len(levels) - 1)]
    nearest_first = [folder for level in reversed(levels) for folder in level]
    return tuple(dict.fromkeys([*chain, *nearest_first]))[:_HINTS]
