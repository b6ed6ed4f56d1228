"""Changes to existing memory files, which touch only the bytes that they mean to."""

import codecs
import re
from collections.abc import Mapping, Sequence

from gitmem.base.errors import GitmemError
from gitmem.memory import disk
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace


def with_lines(data: bytes, replaced: Mapping[int, Sequence[str]]) -> bytes:
    """`data` with each line, by its index, swapped for any number of lines. The BOM and line ends stay."""
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    lines = data[len(bom) :].splitlines(keepends=True)
    usual = match[0] if (match := re.search(rb"\r\n|\r|\n", data)) else b"\n"
    for index, new in replaced.items():
        end = lines[index][len(lines[index].rstrip(b"\r\n")) :]
        lines[index] = (end or usual).join(line.encode() for line in new) + end if new else b""
    return bom + b"".join(lines)


def appended(data: bytes, lines: Sequence[str]) -> bytes:
    """`data` with more lines, ended as its own are."""
    end = b"\r\n" if b"\r\n" in data else b"\n"
    if data and not data.endswith((b"\n", b"\r")):
        data += end
    return data + b"".join(line.encode() + end for line in lines)


def why_not_editable(workspace: Workspace, file: MemoryFile) -> str | None:
    if file.is_brief:
        return "it is the brief, which only its author edits"
    if file.is_auto_memory:
        return "it is Claude Code's auto memory, which gitmem only reads"
    if file.is_generated(workspace.config):
        return "it is generated"
    return workspace.why_absent(file.path)


def rewrite(workspace: Workspace, file: MemoryFile, old: bytes, new: bytes) -> None:
    """Write `new`, provided that the file still holds `old`."""
    if reason := why_not_editable(workspace, file):
        raise GitmemError(f"{file.path} was left alone: {reason}")
    path = workspace.locate(file.path)
    with workspace.store(file.store).lock():
        if disk.read(path, len(old)) != old:
            raise GitmemError(f"{file.path} changed while gitmem was working on it; run the command again")
        disk.write(path, new)
