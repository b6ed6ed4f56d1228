"""A memory file's bytes as lines of text, with its front matter."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import dropwhile
from typing import Any, NamedTuple, TypeVar, cast

from gitmem.base.decoding import memory_text
from gitmem.base.errors import GitmemError
from gitmem.memory.front_matter import LIST_COMMA, BrokenFrontMatterError, read_front_matter

FILE_LIMIT = 2 * 1024 * 1024
_HEADER_LINES = 8
_GENERATED = (
    r"(?i)@generated|do not (edit|modify)( this file| manually| directly| by hand|\s*[.!:-]*\s*(-->|$))"
    r"|(this (file|document) (is|was|has been)|<!--|^\W*)\s*generated (by|from|file|with)"
    r"|(this (file|document) (is|was)|<!--|^\W*)\s*auto(matically)?[- ]?generated"
)

T = TypeVar("T")


class UnreadableError(GitmemError):
    """One memory file cannot be read. The others still can."""

    def __init__(self, name: str, cause: str, line: int = 1) -> None:
        super().__init__(f"{name} {cause}")
        self.cause, self.line = cause, line


class _Document(NamedTuple):
    lines: tuple[str, ...]  # all of them, without their ends: line N is lines[N - 1]
    meta: Mapping[str, Any]  # keys in lower case, and every scalar a string
    front: range  # the indexes of the front matter's lines, its two rules included


class Document(_Document):
    """A subclass, as a bare tuple could not keep what is derived from it."""

    @classmethod
    def parse(
        cls, data: bytes, name: str, known: tuple[dict[str, Any], int, int] | None = None
    ) -> "Document":
        """`known` is this very text's front matter from an earlier parse, with its first index and its end."""
        if len(data) > FILE_LIMIT:
            raise UnreadableError(name, "is over the 2 MB limit for a memory file; split it, or exclude it")
        try:
            text = memory_text(data)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise UnreadableError(name, "is not UTF-8; save it as UTF-8", line) from None
        if text.count("\0") * 10 > len(text):  # UTF-16 without a BOM, or no text at all
            raise UnreadableError(name, "is not UTF-8 text, as it holds NUL bytes; save it as UTF-8")
        lines = split_lines(text)
        try:
            meta, front = (known[0], range(*known[1:])) if known else read_front_matter(lines)
        except BrokenFrontMatterError as error:
            raise UnreadableError(name, f"has broken front matter: {error}", error.line) from None
        return cls(tuple(lines), meta, front)

    @cached_property
    def body(self) -> str:
        """The text without its front matter, or blank lines at either end."""
        lines = [*self.lines[: self.front.start], *self.lines[self.front.stop :]]
        while lines and not lines[-1].strip():
            lines.pop()
        return "\n".join(dropwhile(lambda line: not line.strip(), lines))

    @property
    def has_generated_header(self) -> bool:
        header = self.lines[self.front.stop : self.front.stop + _HEADER_LINES]
        return any(re.search(_GENERATED, line[:300]) for line in header if not line.startswith(("- ", "* ")))

    def derive(self, make: "Callable[[Document], T]") -> T:
        """`make(document)`, worked out once for this document."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}

    def listed(self, key: str) -> tuple[str, ...]:
        """A front matter value as a list, whether it was typed as one or with commas."""
        if not (value := self.meta.get(key)):
            return ()
        if isinstance(value, str):
            value = re.split(LIST_COMMA, value[:10_000])
        # YAML takes an editor's curly quotes for part of the value.
        items = (item.strip().strip("“”‘’") for item in value if isinstance(item, str))
        return tuple(filter(None, items))


def split_lines(text: str) -> list[str]:
    """Lines as markdown counts them. `str.splitlines` would also break at form feeds and the like."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return lines[:-1] if lines[-1] == "" else lines
