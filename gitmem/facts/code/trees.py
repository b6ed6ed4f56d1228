"""Syntax trees take many times their code's size, so only those that were used last are kept."""

from collections.abc import Iterator, Sequence

from tree_sitter import Language, Parser, Range, Tree

#: Bytes of code whose trees are kept.
_ROOM = 300_000


class Trees:
    def __init__(self) -> None:
        self._kept: dict[tuple[Language, bytes, tuple[range, ...]], Tree] = {}
        self._size = 0

    def of(self, language: Language, data: bytes, parts: tuple[range, ...]) -> Tree:
        """Returns the tree of these runs of whole lines, with the positions that they have in the file."""
        key = language, data, parts
        if not (tree := self._kept.pop(key, None)):
            tree = Parser(language, included_ranges=list(_ranges(data, parts))).parse(data)
            self._size += _weight(data, parts)
            while self._kept and self._size > _ROOM:
                del self._kept[oldest := next(iter(self._kept))]
                self._size -= _weight(*oldest[1:])
        self._kept[key] = tree
        return tree


def _weight(data: bytes, parts: Sequence[range]) -> int:
    """A tree also keeps its whole file in memory, at a fraction of the cost."""
    return sum(map(len, parts)) + len(data) // 50


def _ranges(data: bytes, parts: Sequence[range]) -> Iterator[Range]:
    row, counted = 0, 0
    for part in parts:
        first = row + data.count(b"\n", counted, part.start)
        row, counted = first + data.count(b"\n", part.start, part.stop), part.stop
        column = part.stop - data.rfind(b"\n", 0, part.stop) - 1
        yield Range((first, 0), (row, column), part.start, part.stop)
