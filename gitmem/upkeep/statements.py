"""What memory says, one statement at a time, so that statements can be compared."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gitmem.memory.document import Document
from gitmem.memory.files import MemoryFile
from gitmem.memory.marked import owned_lines
from gitmem.memory.names import TEAM_STORE
from gitmem.memory.topics import reach_of, subject_of_file
from gitmem.text.blocks import Block, blocks
from gitmem.text.contradictions import SPOKEN_ROLES, narrowing
from gitmem.text.sections import ITEM
from gitmem.upkeep.drafts.outcome import Draft, quote


@dataclass(frozen=True)
class Statement:
    file: MemoryFile
    lines: range
    text: str
    topic: tuple[str, ...]  # the headings and lead-ins that narrow it
    #: It can go without harming other text: a whole entry, or a bullet or paragraph that leads nowhere.
    free: bool
    #: Where and when it is loaded. Empty for what is loaded everywhere.
    reach: tuple[str, ...] = ()

    @property
    def is_entry(self) -> bool:
        return self.file.role == "entry" and self.free

    @property
    def place(self) -> str:
        return f"{self.file.path}:{self.lines.start + 1}"

    def __str__(self) -> str:
        return f"{self.place}: {quote(self.text)}"


def statements(draft: Draft, files: Iterable[MemoryFile]) -> list[Statement]:
    spoken = (file for file in files if file.role in SPOKEN_ROLES)
    return [found for file in spoken for found in _statements(file, draft.document(file))]


def is_kept_by_gitmem(file: MemoryFile) -> bool:
    """An instruction file may be the only one that its agent reads, so no line of it counts as spare."""
    return file.role in ("entry", "bank") or is_memory_file(file)


def is_memory_file(file: MemoryFile) -> bool:
    return file.name.lower() == "memory.md" and not file.scope and file.role == "instructions"


def standing(file: MemoryFile) -> int:
    """Of two copies, the lower one stays: it is the brief, or more agents are sure to read it."""
    if file.is_brief:
        return 0
    if file.role == "bank":
        return 3 if file.store != "team" or file.path.startswith(f"{TEAM_STORE}/") else 1
    if is_memory_file(file):
        return 2
    return 5 if file.role == "entry" else 4


def normalized(text: str) -> str:
    """The text without the differences that change no meaning. Only a first capital counts as one."""
    parts = re.split(r"(`[^`\n]*`|(?s:```.*?```))", unicodedata.normalize("NFC", text.strip()))
    parts[::2] = [re.sub(r"\s+", " ", re.sub(r"\*\*([^*/]+)\*\*", r"\1", part)) for part in parts[::2]]
    return re.sub(r"^[A-Z](?=[a-z]* )", lambda capital: capital[0].lower(), "".join(parts).removesuffix("."))


def _statements(file: MemoryFile, document: Document) -> Iterator[Statement]:
    found = blocks(document)
    reach = reach_of(file, document)
    if file.role == "entry" and found:
        text = document.body if len(found) > 1 else found[0].text or document.body
        yield Statement(file, range(found[0].start, found[-1].end), text, subject_of_file(file), True, reach)
        if len(found) == 1:
            return
    owned = owned_lines(document.lines)
    leads = {parent.start for block in found for parent in block.parents}
    for block in found:
        if block.kind == "text" and block.start not in owned and not block.text.startswith("<!--"):
            free = file.role != "entry" and block.start not in leads and _stands_alone(block, document.lines)
            topic = (*subject_of_file(file), *_topic(block))
            yield Statement(file, range(block.start, block.end), block.text, topic, free, reach)


def _stands_alone(block: Block, lines: Sequence[str]) -> bool:
    if lines[block.start].startswith((" ", "\t", ">")) or block.text.endswith(":") or "<!--" in block.text:
        return False
    bullet = re.match(ITEM, lines[block.start])
    return not bullet or not bullet[0][0].isdigit()  # a numbered step belongs to its sequence


def _topic(block: Block) -> tuple[str, ...]:
    # A file's title names the file, not a part of the project.
    above = [heading for heading in block.headings if heading.level > 1 or heading.start > 3]
    return tuple(narrowing(one.text for one in (*above, *block.parents)))
