"""Outlines any other language: Pygments tells the comments, and patterns for one line tell the rest."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from gitmem.base.decoding import source_text
from gitmem.base.patterns import lazy
from gitmem.facts.code.outline import Spot, literal_value
from gitmem.facts.fact import Fact, FactKind

_ONLY_LINE_COMMENTS = ("bash", "yaml", "toml", "cmake", "r")
_BLOCK_COMMENTS = {
    b"/*": b"*/",
    b"<!--": b"-->",
    b"--[[": b"]]",
    b"{-": b"-}",
    b"(*": b"*)",
    b"<#": b"#>",
    b"<%#": b"%>",
    b'"""': b'"""',
}
_COMMENT_LIMIT = 10_000
_LINE_LIMIT = 2000
#: Without one of these before it, a name is in no line comment, and needs no lexer.
_LEADS_COMMENT = lazy(rb"#|//|--|^\s*[;%]|\bREM\b|::")
_COMMENT_LINE = lazy(rb"(?m)^[ \t]*(?:#|//|--[ -]|/?\*|;|<!--).*")
_STRING = lazy(rb""""[^"]*"|(?<!\w)'[^']*'""")
#: Templates run code inside their quotes.
_TEMPLATES = ("html", "rhtml")
#: Each has the name as its first group, and any value as its second.
_CODE_PATTERNS = {
    FactKind.DEFINITION: r"(?i)(?:(?:^|\s)(?:def|defp|defn|defmodule|defmacro|defun|function|func|fun|fn|proc|sub|class"
    r"|struct|enum|interface|trait|mixin|module|object|type|message|service|rpc|model|contract"
    r"|create\s+(?:or\s+replace\s+)?(?:table|view|function|procedure)(?:\s+if\s+not\s+exists)?)\s+"
    r"|^\s*(?:function|macro)\(|^(?=\w+\(\)\s*\{))([A-Za-z_][\w-]*)()",
    FactKind.MEMBER: r"(?i)(?:^(?:export\s+)?(?:pub\s+)?(?:const|val|final)\s+|^\s*(?:option|set)\(|^\s*(?=--[\w-]+:))"
    r"([\w-]+)(?:[^=]*=|:|\s)?\s*([^;)]*)",
    FactKind.OPTION: r"^\s*([A-Za-z_]\w*)\s*[:=]\s*([^;,]*)",
}
_KEY = lazy(
    r"""[\s{-]*(?:export |ENV |ARG )?["']?([A-Za-z_][\w.-]*)["']?\s*[?:+]?[:=]\s*(.*?)\s*(?:\s#.*|,)?$"""
)


class Lexed:
    def __init__(self, path: str, data: bytes, lexer: str) -> None:
        self._path, self._data, self._lexer = path, data, lexer

    def at(self, place: range) -> Spot:
        start = self._data.rfind(b"\n", 0, place.start) + 1
        if self._in_comment(start, place):
            return Spot(in_comment=True)
        line = self._data[start : place.stop + _LINE_LIMIT].partition(b"\n")[0]
        number = self._data.count(b"\n", 0, start) + 1
        declared = list(self._on_line(number, source_text(line)))
        return Spot(False, self._string(line, place.start - start, len(place)), declared)

    def declarations(self) -> list[Fact]:
        return [
            fact
            for number, line in enumerate(self._data.split(b"\n"), 1)
            if not _COMMENT_LINE.match(line)
            for fact in self._on_line(number, source_text(line[:_LINE_LIMIT]))
        ]

    def _on_line(self, number: int, line: str) -> Iterator[Fact]:
        for kind, pattern in _CODE_PATTERNS.items():
            if match := re.search(pattern, line):
                text = line.strip() if kind is FactKind.DEFINITION else ""
                yield Fact(kind, match[1], self._path, number, number, "", literal_value(match[2]), (), text)
                return

    def _string(self, line: bytes, column: int, length: int) -> str | None:
        string = next((each for each in _STRING.finditer(line) if each.start() < column < each.end()), None)
        if string is None or (self._lexer in _TEMPLATES and len(string[0]) > length + 2):
            return None
        return source_text(string[0][1:-1])

    def _in_comment(self, line_start: int, place: range) -> bool:
        """Lexing is slow, so it starts at this line, or at the line of a block comment that may be open."""
        data, lexer, start, mark = self._data, self._lexer, line_start, b""
        for opener, closer in _BLOCK_COMMENTS.items() if lexer not in _ONLY_LINE_COMMENTS else ():
            at = data.rfind(opener, max(place.start - _COMMENT_LIMIT, 0), place.start)
            if at < 0 or data.find(closer, place.stop) < 0:
                continue
            if (
                data.count(opener, 0, place.start) % 2
                if opener == closer
                else closer not in data[at : place.start]
            ):
                start, mark = min(start, data.rfind(b"\n", 0, at) + 1), opener
        if not mark and not _LEADS_COMMENT.search(data[line_start : place.start]):
            return False
        if lexer == "html" and mark != b"<!--":  # inside a script or a style
            lexer = "javascript"
        start = max(start, place.start - _COMMENT_LIMIT, 0)
        # Latin-1 keeps one character a byte, so the offsets stay those of the file.
        text = (data[start : place.stop] + _BLOCK_COMMENTS.get(mark, b"") + b"\n").decode("latin-1")
        return _is_comment_at(lexer, text, place.start - start)


class LexedConfig(Lexed):
    """Config with a key on each line, such as .env, a Makefile or an INI file. All else in it is text."""

    def _on_line(self, number: int, line: str) -> Iterator[Fact]:
        if match := _KEY.match(line):
            yield Fact(
                FactKind.KEY, match[1], self._path, number, number, value=match[2].strip("\"'") or None
            )

    def _string(self, line: bytes, column: int, length: int) -> str | None:
        return super()._string(line, column, length) or source_text(line).strip()


def _is_comment_at(lexer: str, text: str, offset: int) -> bool:
    from pygments.token import Comment, String

    for at, token, value in _lexer(lexer).get_tokens_unprocessed(text):
        if at <= offset < at + len(value):
            return (token in Comment and token not in Comment.Preproc) or token in String.Doc
    return False


@cache
def _lexer(name: str) -> Any:
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(name)
