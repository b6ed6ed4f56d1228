"""Reads git's patches into hunks, with unidiff."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.decoding import path_text, source_text

if TYPE_CHECKING:
    from unidiff.patch import Hunk


class Row(NamedTuple):
    sign: str  # "-", "+", or a space for a line that stayed
    text: str
    old: int  # its number before the change; for an added line, that of the line after it
    new: int


class Patch(NamedTuple):
    old: str  # empty for an added file
    new: str  # empty for a deleted one
    hunks: Sequence[Sequence[Row]]


def parse_patches(out: bytes, most_rows: int) -> Iterator[Patch]:
    """A patch for each file that has hunks, cut past `most_rows`."""
    from unidiff.patch import PatchSet

    for section in source_text(out).split("\ndiff --git "):
        # unidiff misreads some names in git's own header, so it starts at the `---` line.
        if (start := section.find("\n--- ")) < 0:
            continue
        rest = section.split("\n", most_rows + 8)[most_rows + 8 :]
        end = section.find("\n@@", len(section) - len(rest[0])) if rest else -1
        for file in PatchSet(section[start + 1 : end if end > 0 else None].removesuffix("\n") + "\n"):
            hunks, room = [], most_rows
            for hunk in file:
                if room > 0:
                    hunks.append(list(_rows(hunk))[:room])
                    room -= len(hunk)
            yield Patch(_path(file.source_file), _path(file.target_file), hunks)


def _path(name: str) -> str:
    """Git quotes an unusual name as C does, which Python reads as a literal of bytes."""
    if name.startswith('"'):
        from ast import literal_eval

        name = path_text(literal_eval(f"b{name}"))
    return "" if name == "/dev/null" else name[len("a/") :]


def _rows(hunk: "Hunk") -> Iterator[Row]:
    old, new = hunk.source_start, hunk.target_start
    for line in hunk:
        if line.is_added or line.is_removed or line.is_context:
            yield Row(line.line_type, line.value.removesuffix("\n").removesuffix("\r"), old, new)
            old, new = old + (not line.is_added), new + (not line.is_removed)
