"""Blocks that gitmem owns inside a file that people write."""

import re
from collections.abc import Callable, Sequence

from gitmem.base.errors import GitmemError
from gitmem.base.patterns import lazy
from gitmem.memory.document import Document
from gitmem.memory.edits import appended, with_lines
from gitmem.memory.files import MemoryFile

#: The block that tells an agent to ask gitmem. It is no memory of its own.
POINTER = "agents"
#: What opens the stamp in each skill and command that `install` wrote.
INSTALLED = "From `gitmem install`"
_MARK = lazy(r"<!-- gitmem:([a-z-]+):(start|end) -->")


def spans(lines: Sequence[str]) -> dict[str, range]:
    """Each whole block's lines, its two marks included."""
    found: dict[str, range] = {}
    opened: dict[str, int] = {}
    for index, line in enumerate(lines):
        if match := _MARK.fullmatch(line.strip()):
            if match[2] == "start":
                opened[match[1]] = index
            elif match[1] in opened:
                found.setdefault(match[1], range(opened.pop(match[1]), index + 1))
    return found


def owned_lines(lines: Sequence[str]) -> set[int]:
    return {index for span in spans(lines).values() for index in span}


def unowned_text(lines: Sequence[str]) -> str:
    """What people wrote."""
    owned = owned_lines(lines)
    return "\n".join(line for index, line in enumerate(lines) if index not in owned)


def content(lines: Sequence[str], name: str) -> Sequence[str]:
    span = spans(lines).get(name)
    return lines[span.start + 1 : span.stop - 1] if span else ()


def with_block(data: bytes, path: str, name: str, inside: Sequence[str]) -> bytes:
    """`data` with the block refreshed where it stands, or else added at the end."""
    lines = Document.parse(data, path).lines
    block = [f"<!-- gitmem:{name}:start -->", *inside, f"<!-- gitmem:{name}:end -->"]
    if span := spans(lines).get(name):
        return with_lines(data, {index: block if index == span.start else [] for index in span})
    if any(line.strip() in (block[0], block[-1]) for line in lines):
        raise GitmemError(
            f"{path} has one mark of its `gitmem:{name}` block; restore the other, or remove it"
        )
    return appended(data, ["", *block] if lines and lines[-1].strip() else block)


def with_strays_below(data: bytes, name: str, is_ours: Callable[[str], object]) -> bytes:
    """`data` with what someone else wrote inside the block just below it, where it outlives the block."""
    lines = Document.parse(data, "it").lines
    inside = spans(lines).get(name, range(0))[1:-1]
    theirs = [at for at in inside if lines[at].strip() and not is_ours(lines[at])]
    if not theirs:
        return data
    moved = [at for at in range(theirs[0], theirs[-1] + 1) if at in theirs or not lines[at].strip()]
    below = {inside.stop: [lines[inside.stop], "", *(lines[at] for at in moved)]}
    return with_lines(data, {at: [] for at in moved} | below)


def without_block(data: bytes, name: str) -> bytes:
    """`data` without the block, nor the blank line that `with_block` put above it."""
    lines = Document.parse(data, "it").lines
    span = spans(lines).get(name, range(0))
    is_spaced = span.start > 0 and not lines[span.start - 1].strip()
    joins_text = span.stop < len(lines) and lines[span.stop].strip()
    return with_lines(data, dict.fromkeys(range(span.start - (is_spaced and not joins_text), span.stop), ()))


def pointer_lines(lines: Sequence[str]) -> range:
    return spans(lines).get(POINTER, range(0)) if f"<!-- gitmem:{POINTER}:start -->" in lines else range(0)


def as_text(text: str) -> str:
    """One line of someone else's words, which can open no tag, link or import, nor close a block."""
    text = " ".join(re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())
    return re.sub(r"([\[\]]|(?<!\w)@)", r"\\\1", text).replace("<", "&lt;")


def is_installed(file: MemoryFile) -> bool:
    """Whether it is a skill or prompt that `gitmem install` wrote, which says nothing of the project."""
    return file.role in ("skill", "topic") and any(INSTALLED in line for line in file.document.lines)
