"""Cuts a memory file into sections, and those into passages short enough to show."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from gitmem.memory.files import MemoryFile
from gitmem.memory.marked import is_installed, pointer_lines
from gitmem.memory.secrets import key_end, secret_lines
from gitmem.text.blocks import Block, blocks

PASSAGE_LENGTH = 700
_CONTEXT_LENGTH = 200
#: Front matter that says what a file is about.
_DESCRIBING_KEYS = ("name", "title", "description", "tags", "paths", "globs", "applyto", "watch")


@dataclass(frozen=True)
class _Shown:
    line: int
    text: str
    context: str  # what introduces it: its list's lead, or its table's header


@dataclass(frozen=True)
class _Searched:
    heading: str  # with those above it
    about: str  # what the file's name and front matter say
    passages: list[_Shown]


def found_sections(file: MemoryFile) -> list[_Searched]:
    document = file.document
    lines = list(document.lines)
    # What gitmem says of its own use is no memory, and each agent has a copy.
    if is_installed(file):
        return []
    for index in pointer_lines(lines):
        lines[index] = ""
    _hide_secrets(lines)
    about = _about(file)
    text = [index for index, line in enumerate(lines) if line.strip() and index not in document.front]
    if file.role == "entry" and text and text[0] >= document.front.stop:
        whole = list(_pieces(lines, text[0], text[-1] + 1, ""))
        if len(whole) == 1:
            return [_Searched("", about, whole)]
    parsed = blocks(document)
    has_content = {heading.start for block in parsed for heading in block.headings}
    found: dict[int, _Searched] = {}
    for block in parsed:
        if block.start in has_content and block.kind == "heading":
            continue
        key = block.headings[-1].start if block.headings else -1
        if key not in found:
            found[key] = _Searched(" > ".join(_label(lines, above) for above in block.headings), about, [])
        context = " ".join(_label(lines, parent) for parent in block.parents[-2:])
        found[key].passages.extend(_pieces(lines, block.start, block.end, context))
    return list(found.values())


def _about(file: MemoryFile) -> str:
    *_, folder, name = f"/{file.path}".split("/")
    described = [
        item[:_CONTEXT_LENGTH] for key in _DESCRIBING_KEYS for item in file.document.listed(key)[:10]
    ]
    name = name.rpartition(".")[0]
    # `remember` names an entry by its own first words, which need not count twice.
    named = [folder, "" if file.role == "entry" and "created" in file.document.meta else name]
    _hide_secrets(described)
    return " ".join([*named, *described])


def _hide_secrets(lines: list[str]) -> None:
    """Neither the index nor a result may hold a secret."""
    for number, what in list(secret_lines(lines)):
        end = (key_end(lines, number, len(lines)) or len(lines)) if what == "a private key" else number
        lines[number - 1 : end] = [f"[hidden: {what}]", *[""] * (end - number)]


def _label(lines: list[str], block: Block) -> str:
    return lines[block.start].strip().strip("#").strip()[:_CONTEXT_LENGTH]


def _pieces(lines: list[str], start: int, end: int, context: str) -> Iterator[_Shown]:
    """Whole lines, as many as fit. Only a line that is too long by itself is cut."""
    at, end = start, min(end, len(lines))
    while at < end:
        stop, size = at + 1, len(lines[at])
        while stop < end and (size := size + len(lines[stop]) + 1) <= PASSAGE_LENGTH:
            stop += 1
        text = "\n".join(lines[at:stop]).rstrip()
        step = 20 * PASSAGE_LENGTH  # textwrap is quadratic in the length of a word
        for part in (text[offset : offset + step] for offset in range(0, len(text), step)):
            long = len(part) > 2 * PASSAGE_LENGTH
            for piece in textwrap.wrap(part, PASSAGE_LENGTH, break_on_hyphens=False) if long else [part]:
                yield _Shown(at + 1, piece, context)
        at = stop
