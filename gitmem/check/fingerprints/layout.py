"""Leaves out what formatters add and remove, and docstrings. Where depth has meaning, it stays."""

from collections.abc import Sequence

from gitmem.check.fingerprints.tokens import CLOSERS, OPENERS, Token, is_word, partners, text_at

_PYTHON, _YAML = ("py", "pyi"), ("yml", "yaml")
#: A formatter may wrap in brackets all that follows one of these.
_WRAPS_AFTER = frozenset("return import assert if elif while in with yield".split())
#: Brackets that stand before one of these hold only a part of the expression, and so have meaning.
_INFIX = frozenset("and or not in is as instanceof satisfies".split())
_ENDS = frozenset({"", ";", ":", ",", "@", *CLOSERS})


def without_layout(tokens: Sequence[Token], ending: str) -> list[str]:
    pairs = partners(tokens)
    words: list[str] = []
    margins: list[int] = []
    dropped: set[int] = set()
    bracketed_until = -1
    for at, (text, indent) in enumerate(tokens):
        following = text_at(tokens, at + 1)
        starts_statement = indent >= 0 and at > bracketed_until and text_at(tokens, at - 1) != "\\"
        if ending in _PYTHON and starts_statement:
            dropped.update(_docstring(tokens, at))
        if at in dropped:
            continue
        if ending in _PYTHON + _YAML and starts_statement:
            # A YAML list may stand at its key's margin or further in.
            indent += ending in _YAML and text == "-"
            while margins and margins[-1] >= indent:
                margins.pop()
            margins.append(indent)
            words.append(f"\n{len(margins)}")
        if text in OPENERS and at in pairs:
            bracketed_until = max(bracketed_until, pairs[at])
            if text == "(" and _only_wraps(tokens, at, pairs[at], ending, nested=pairs[at] < bracketed_until):
                dropped.add(pairs[at])
                continue
        if not (
            text == ";"
            or (text == "\\" and _ends_line(tokens, at))
            or (text == "," and (not following or following in CLOSERS))
        ):
            words.append(text)
    return words


def _ends_line(tokens: Sequence[Token], at: int) -> bool:
    return at + 1 == len(tokens) or tokens[at + 1].indent >= 0


def _docstring(tokens: Sequence[Token], start: int) -> range:
    at = start + (tokens[start].text in ("r", "u"))
    alone = text_at(tokens, at).startswith('"') and _ends_line(tokens, at)
    return range(start, at + 1) if alone else range(0)


def _only_wraps(tokens: Sequence[Token], opening: int, closing: int, ending: str, *, nested: bool) -> bool:
    earlier, before = text_at(tokens, opening - 2), text_at(tokens, opening - 1)
    after = text_at(tokens, closing + 1)
    if closing == opening + 2 and (after, text_at(tokens, closing + 2)) == ("=", ">"):
        return True  # (x) => x
    assigned = before == "=" and earlier not in ("=", "!", "<", ">")
    if not (assigned or before in _WRAPS_AFTER or (earlier, before) == ("=", ">")):
        return False
    next_statement = (_ends_line(tokens, closing) and not nested) if ending in _PYTHON else is_word(after)
    return after in _ENDS or (next_statement and after not in _INFIX)
