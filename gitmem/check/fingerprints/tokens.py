"""A file's words, strings and signs, without its comments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitmem.base.patterns import lazy

OPENERS, CLOSERS = frozenset("([{"), frozenset(")]}")
WORD = r"[\w\x80-\U0010ffff]+"
_NONE = "(?!)"
# An escaped quote opens no string, or a line of them would be read again from each.
_DOUBLE = r'(?<!\\)"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_STRINGS = _DOUBLE + r"|(?<!\\)'[^'\\\n]*(?:\\.[^'\\\n]*)*'"
_LONG = r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)"
_TEMPLATE = r"(?<!\\)`[^`\\]*(?:\\(?s:.)[^`\\]*)*`"
_BLOCK = r"(?<!\\)/\*(?s:.*?)(?:\*/|(?P<unclosed>\Z))"
# The slashes of /a\// and of url(https://a) open no comment.
_SLASHES = rf"(?<!\\)(?<!http:)(?<!https:)//[^\n]*|{_BLOCK}"
_MARKUP = r"<!--(?s:.*?)(?:-->|(?P<unclosed_markup>\Z))"
_HASH = r"(?<!\S)#(?!\{)[^\n]*"
#: For each family of endings: its comments, and its strings.
_SYNTAX = {
    "py pyi": (r"#[^\n]*", f"{_LONG}|{_STRINGS}"),
    "js jsx mjs cjs ts tsx mts cts": (_SLASHES, f"{_TEMPLATE}|{_STRINGS}"),
    "vue svelte astro": (f"{_SLASHES}|{_MARKUP}", f"{_TEMPLATE}|{_STRINGS}"),
    "go": (_SLASHES, f"`[^`]*`|{_STRINGS}"),
    "rs": (_SLASHES, r'(?<!\\)"[^"\\]*(?:\\(?s:.)[^"\\]*)*"' + r"|'(?:[^'\\\n]|\\.[^'\n]{0,8})'"),
    "c h cc cpp cxx hh hpp hxx m mm cs java kt kts gradle groovy scala swift dart zig proto prisma"
    " scss less json jsonc json5": (_SLASHES, f"{_LONG}|{_STRINGS}"),
    "php tf hcl": (rf"{_SLASHES}|#(?!\[)[^\n]*", _STRINGS),
    "css": (_BLOCK, _STRINGS),
    "toml ex exs graphql": (_HASH, f"{_LONG}|{_STRINGS}"),
    "rb rake gemspec gemfile rakefile sh bash zsh pl r yml yaml env mk cmake nix makefile dockerfile"
    " just justfile": (_HASH, _STRINGS),
    "ini cfg conf properties": (r"(?<![^\n])[ \t]*[#;][^\n]*", _STRINGS),
    "sql": (rf"--[^\n]*|{_BLOCK}", _STRINGS),
    "lua hs": (r"--\[\[(?s:.*?)(?:\]\]|\Z)|--[^\n]*", _STRINGS),
    "md mdx html xml csproj": (_MARKUP, _NONE),
}
#: Here the kind of quote decides whether a variable inside is filled in.
_INTERPOLATING = frozenset("sh bash zsh rb rake php pl gradle groovy".split())
_MARGIN = lazy(r"[ \t]*")


class Token(NamedTuple):
    text: str
    indent: int  # of its line if it starts one, else -1


def tokenize(text: str, ending: str) -> Iterator[Token]:
    comments, strings = next(
        (rules for family, rules in _SYNTAX.items() if ending in family.split()), (_NONE, _NONE)
    )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    pattern = re.compile(rf"(?P<end>\n)|(?P<comment>{comments})|(?P<string>{strings})|{WORD}|\S", re.ASCII)
    line_start: int | None = 0
    for match in pattern.finditer(text):
        if match.lastgroup == "end":
            line_start = match.end()
        elif match.lastgroup != "comment" or _is_unclosed(match):
            margin = None if line_start is None else _MARGIN.match(text, line_start)
            word = _requoted(match[0], ending) if match.lastgroup == "string" else match[0]
            yield Token(word, len(margin[0].expandtabs(8)) if margin else -1)
            line_start = None


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    """For each bracket that has one, the index of the other of its pair."""
    found, opened = {}, []
    for at, token in enumerate(tokens):
        if token.text in OPENERS:
            opened.append(at)
        elif token.text in CLOSERS and opened:
            found[at] = opened.pop()
            found[found[at]] = at
    return found


def text_at(tokens: Sequence[Token], at: int) -> str:
    return tokens[at].text if 0 <= at < len(tokens) else ""


def is_word(text: str) -> bool:
    return re.fullmatch(WORD, text, re.ASCII) is not None


def _is_unclosed(comment: re.Match[str]) -> bool:
    """What never closes was no comment, and must not hide the rest of the file."""
    return any(name.startswith("unclosed") and text is not None for name, text in comment.groupdict().items())


def _requoted(string: str, ending: str) -> str:
    if string[0] == "`" or (ending in _INTERPOLATING and ("$" in string or "#{" in string)):
        return string
    if string[:3] in ('"""', "'''"):
        return '"""' + string[3:].removesuffix(string[:3]) + '"""'
    return '"' + string[1:-1].replace('\\"', '"').replace("\\'", "'") + '"'
