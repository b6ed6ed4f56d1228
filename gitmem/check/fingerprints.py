"""Fingerprints of watched content, blind to formatting, comments and line endings.

Users commit these, so scheme 1 may never change. That is why it has a tokenizer of its own, and
uses no parser whose next version could read a file differently. A change needs a new scheme.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

SCHEME = "1"
_STRINGS = r'"(?:[^"\\\n]|\\.)*+"' + r"|'(?:[^'\\\n]|\\.)*+'"
_LONG_STRINGS = r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)"
_SLASHES = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_HASH = r"(?<![^\s])#[^\n]*"
#: For each family of endings: its comments, and its strings.
_SYNTAX = {
    "py pyi": (r"#[^\n]*", f"{_LONG_STRINGS}|{_STRINGS}"),
    "js jsx mjs cjs ts tsx mts cts go vue svelte": (_SLASHES, rf"`(?:[^`\\]|\\(?s:.))*+`|{_STRINGS}"),
    "rs": (_SLASHES, r'"(?:[^"\\]|\\(?s:.))*+"' + r"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'"),
    "c h cc cpp cxx hh hpp m mm cs java kt kts gradle groovy scala swift dart zig proto scss less jsonc json5": (
        _SLASHES,
        f"{_LONG_STRINGS}|{_STRINGS}",
    ),
    "php tf hcl": (rf"{_SLASHES}|#(?!\[)[^\n]*", _STRINGS),
    "css": (r"/\*(?s:.*?)(?:\*/|\Z)", _STRINGS),
    "rb rake ex exs sh bash zsh pl r toml yml yaml ini cfg conf env mk cmake nix makefile dockerfile justfile": (
        _HASH,
        _STRINGS,
    ),
    "sql lua hs": (r"--[^\n]*|/\*(?s:.*?)(?:\*/|\Z)", _STRINGS),
    "md mdx html xml": (r"<!--(?s:.*?)(?:-->|\Z)", "(?!)"),
    "json": ("(?!)", _STRINGS),
}
_INDENTED = ("py", "pyi", "yml", "yaml")
_DEFINERS = frozenset(
    "def defp defmodule class function func fn fun struct enum interface trait type typealias module mod"
    " object protocol record const let var val static define".split()
)
_OPENERS, _CLOSERS = frozenset("([{"), frozenset(")]}")
#: A formatter may wrap in brackets all that follows one of these.
_WRAPS_AFTER = frozenset(["=", "return", "import", "assert", "if", "elif", "while", "in", "yield", ">"])


class _Token(NamedTuple):
    text: str
    indent: int  # of its line if it starts one, else -1


def fingerprint(path: str, data: bytes, symbol: str = "") -> str | None:
    """None if the file does not define the symbol."""
    name = path.rpartition("/")[2].lower()
    ending = name.rpartition(".")[2]
    tokens = list(_tokens(data.decode("utf-8-sig", "surrogateescape"), ending))
    for part in re.split(r"\.|::", symbol) if symbol else ():
        tokens = [
            token for start in _definitions(tokens, part) for token in tokens[start : _end(tokens, start)]
        ]
        if not tokens:
            return None
    return digest(_normal(tokens, ending))


def digest(parts: Sequence[str]) -> str:
    data = "\0".join(parts).encode("utf-8", "surrogateescape")
    return f"{SCHEME}:{hashlib.sha256(data).hexdigest()[:12]}"


def _tokens(text: str, ending: str) -> Iterator[_Token]:
    comments, strings = next(
        (rules for family, rules in _SYNTAX.items() if ending in family.split()), ("(?!)", "(?!)")
    )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    indent, line_start = 0, 0
    for match in re.finditer(rf"(\n)|({comments})|({strings})|\w+|\S", text):
        if match[1]:
            indent, line_start = 0, match.end()
        elif not match[2]:
            if indent == 0:
                indent = len(text[line_start : match.start()].expandtabs(8))
            word = match[0]
            if match[3] and word[:3] not in ('"""', "'''") and word[0] != "`":
                word = '"' + word[1:-1].replace('\\"', '"').replace("\\'", "'") + '"'
            yield _Token(word, indent)
            indent = -1


def _definitions(tokens: Sequence[_Token], name: str) -> list[int]:
    """The first token of each line that defines the name: by a keyword, or else by its shape."""
    by_keyword, by_shape, start = [], [], 0
    for at, token in enumerate(tokens):
        start = at if token.indent >= 0 else start
        if token.text not in (name, f'"{name}"'):
            continue
        before = [each.text for each in tokens[max(start, at - 30) : at]]
        after = tokens[at + 1].text if at + 1 < len(tokens) else ""
        if (
            (before and before[-1] in _DEFINERS)
            or (before[:2] == ["func", "("] and before[-1] == ")" and after in "([")
            or before[-3:] == ["def", "self", "."]
        ):
            by_keyword.append(start)
        elif (not before and after in (":", "=")) or (
            after == "=" and all(word.isidentifier() for word in before)
        ):
            by_shape.append(start)
        elif after == "(" and not {".", "=", "(", "new", "return", "if"}.intersection(before):
            closing = _closing(tokens, at + 1)
            rest = [each.text for each in tokens[closing + 1 : closing + 20]]
            if next((word for word in rest if word in ("{", "}", ";", "(", "=")), "") == "{":
                by_shape.append(start)
    return list(dict.fromkeys(by_keyword or by_shape))


def _closing(tokens: Sequence[_Token], opening: int) -> int:
    depth = 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at].text in _OPENERS) - (tokens[at].text in _CLOSERS)
        if depth == 0:
            return at
    return len(tokens) - 1


def _end(tokens: Sequence[_Token], start: int) -> int:
    """A definition runs until a line that is outside its brackets and no deeper than its first."""
    depth, margin = 0, max(tokens[start].indent, 0)
    for at in range(start, len(tokens)):
        text, indent = tokens[at]
        if (
            at > start
            and depth == 0
            and 0 <= indent <= margin
            and text not in ("{", "where", "rescue", "ensure")
        ):
            return at + (text == "end" and indent == margin)
        depth += (text in _OPENERS) - (text in _CLOSERS)
        if depth < 0:
            return at
    return len(tokens)


def _normal(tokens: Sequence[_Token], ending: str) -> list[str]:
    """Leaves out what formatters add and remove, and docstrings. Where depth has meaning, it stays."""
    words: list[str] = []
    margins: list[int] = []
    opened: list[int] = []
    for at, (text, indent) in enumerate(tokens):
        following = tokens[at + 1] if at + 1 < len(tokens) else _Token("", 0)
        continued = at > 0 and tokens[at - 1].text == "\\"
        if ending in _INDENTED and indent >= 0 and not opened and not continued:
            if text[:3] in ('"""', "'''") and following.indent >= 0:
                continue
            margins = [*(margin for margin in margins if margin < indent), indent]
            words.append(f"\n{len(margins)}")
        if text in _OPENERS:
            opened.append(len(words))
        elif text in _CLOSERS and opened:
            start = opened.pop()
            ends = following.indent >= 0 or following.text in (";", ":")
            if text == ")" and start and words[start - 1] in _WRAPS_AFTER and ends:
                del words[start]
                continue
        formatting = text == ";" or (text == "\\" and following.indent >= 0)
        if not formatting and not (text == "," and following.text in _CLOSERS):
            words.append(text)
    return words
