"""The lines of memory, each with its terms, the paths and names that it mentions, and its traits."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from sys import intern
from typing import Any

from gitmem.memory.document import Document, UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.memo import Memo, digest
from gitmem.memory.workspace import Workspace
from gitmem.text.terms import LINE_LIMIT, terms

_UNREVIEWED_ROLES = ("archive", "index", "notes")
_SPARE = 100
_LIST = r"[,|/、] ?[^,|/、]{1,30}(?:[,|、]| and | or )"
_COUNT = (
    r"(?i)(?<![\w.])(?:\d+\+?|two|three|four|five|six|seven|eight|nine|ten|both) (?:[\w-]+ ){0,2}[a-z]+s\b"
)


@dataclass(frozen=True, eq=False)
class Line:
    path: str
    scope: str  # the folder that its file speaks of
    number: int
    text: str
    terms: frozenset[str]
    paths: tuple[str, ...]  # what looks like a file or a folder
    names: tuple[str, ...]  # what looks like a name in code
    above: tuple[int, ...]  # the numbers of its nearest heading, and of the lines that introduce it
    block: int  # shared by the lines of one paragraph, list, table or fence
    #: heading, snippet, table, skill, list, count, version, history (it tells the past, or forbids), and the
    #: cues not-yet, perishable and guidance.
    traits: tuple[str, ...]
    personal: bool = False

    @cached_property
    def key(self) -> tuple[str, str]:
        """The same for each copy of the line."""
        return self.scope, wording(self.text)

    @cached_property
    def code(self) -> str:
        """What the line marks as code: its code spans or, in a snippet, all before a comment."""
        if "snippet" in self.traits:
            return re.split(r"(?:^|\s)(?:#|//|—)\s", self.text)[0]
        return " ".join(self.text.split("`")[1::2])

    @property
    def is_statement(self) -> bool:
        """Whether it says something of the repository that may be false."""
        if "history" in self.traits:
            return False
        if self.names or self.paths or "`" in self.text.lstrip("` "):
            return True
        if "snippet" in self.traits:
            return bool(self.code.strip()) and "skill" not in self.traits
        words = self.key[1].split()
        is_title = "heading" in self.traits or self.text.rstrip("*_ ").endswith((":", "："))
        if ("count" in self.traits or any(map(str.isdigit, self.key[1]))) and "skill" not in self.traits:
            return True
        is_sentence = len(words) > 1 or len(self.terms) > 4
        return is_sentence and not is_title and {"guidance", "skill"}.isdisjoint(self.traits)


def wording(text: str) -> str:
    """A line's text without its indent, bullet or spacing, which change as the line moves."""
    return re.sub(r"^(?:[-*+]|\d+[.)]) ", "", " ".join(text.split()))


def copies(lines: Iterable[Line]) -> dict[tuple[str, str], list[Line]]:
    """The lines by their key. The first of each is the copy that most agents read."""
    grouped: dict[tuple[str, str], list[Line]] = {}
    for line in lines:
        grouped.setdefault(line.key, []).append(line)
    for group in grouped.values():
        group.sort(key=lambda line: (line.personal, "skill" in line.traits, line.path.count("/")))
    return grouped


def read_lines(workspace: Workspace, files: Iterable[MemoryFile]) -> list[Line]:
    """In the order of the files. One that cannot be read has none; the check names the cause."""
    cache = Memo("lines", workspace.home, spare=_SPARE)
    found = []
    for file in files:
        if file.role in _UNREVIEWED_ROLES or file.store == "global":
            continue
        try:
            rows = cache.get(digest(file.read()), lambda file=file: list(_rows(file.document)))  # type: ignore[misc]
        except UnreadableError:
            continue
        role = ("skill",) if file.role == "skill" else ()
        found += [
            Line(file.path, file.scope, number, text, frozenset(map(intern, words.split("\t"))), tuple(paths),
                 tuple(names), tuple(above), block, (*traits, *role), file.is_private)
            for number, text, words, paths, names, above, block, traits in rows
        ]  # fmt: skip
    cache.save()
    return found


def _rows(document: Document) -> Iterator[tuple[Any, ...]]:
    from gitmem.memory import marked
    from gitmem.memory.untrusted import secret_line_numbers
    from gitmem.text.blocks import blocks
    from gitmem.text.names import mentioned_names
    from gitmem.text.paths import mentioned_paths
    from gitmem.text.silence import ignored_lines, without_comments
    from gitmem.text.stance import Stance, cue, folded, of_heading

    if any(marked.INSTALLED in line for line in document.lines):
        return
    left_out = ignored_lines(document) | secret_line_numbers(document.lines)
    left_out |= {index + 1 for index in marked.owned_lines(document.lines)}
    visible = without_comments(document)
    for block in blocks(visible):
        # The document's title is above every line, and so says nothing of any.
        headings = [heading for heading in block.headings if heading.level > 1]
        planned = any(cue("plan_heading").search(folded(heading.text[:300])) for heading in headings)
        past = not planned and any(of_heading(heading.text) is Stance.SILENT for heading in headings)
        above = [other.start + 1 for other in (*block.headings[-1:], *block.parents)]
        for index in range(block.start + block.fenced, block.end):
            text = visible.lines[index][:LINE_LIMIT]
            if index + 1 in left_out or not (words := terms(text)):
                continue
            traits = {
                "heading": block.kind == "heading",
                "snippet": block.kind == "code",
                "history": past,
                "list": re.search(_LIST, text.strip("| ").replace(" | ", " ")),
                "count": re.search(_COUNT, text),
                "not-yet": planned or cue("not_yet").search(folded(text)),
                "version": re.search(r"\d\.\d|\bv\d", text),
                "table": text.lstrip().startswith("|"),
                "perishable": cue("perishable").search(folded(text)),
                "guidance": cue("guidance").search(folded(text)),
            }
            paths, names = mentioned_paths(text), mentioned_names(text)
            group = block.group if block.group >= 0 else block.start
            held = [trait for trait, holds in traits.items() if holds]
            words_kept = "\t".join(sorted(words))
            yield index + 1, document.lines[index], words_kept, paths, names, above, group, held
