"""Finds the tokens that define a name, in any language, by keywords, brackets and indentation."""

from collections.abc import Mapping, Sequence

from gitmem.check.fingerprints.tokens import CLOSERS, OPENERS, Token, is_word, partners, text_at

_KEYWORDS = frozenset(
    "def defp defmodule class function func fn fun struct enum interface trait type typealias module mod"
    " impl extension object protocol record const let var val static define message model".split()
)
#: With one of these before it in its line, a name is being used.
_USES = frozenset({".", "=", "(", "new", "return", "if", "while", "for", "switch", "match", "import"})
#: At the margin, these still belong to what stands above.
_CONTINUES = frozenset({"{", ">", "|", "=", "-", "where", "rescue", "ensure"})
_JSON = ("json", "jsonc", "json5")
_REACH = 30


def definition(tokens: Sequence[Token], names: Sequence[str], ending: str) -> list[Token]:
    """Each name is sought inside the one before it. Empty if the last is not found."""
    if ending in _JSON:
        for name in names:
            tokens = _json_value(tokens, name)
        return list(tokens)
    found = list(tokens)
    for name in names:
        found = _defining(found, name, ending)
    # Go, C++ and Kotlin define a method outside its type, and name the type in the same line.
    return found or (_defining(tokens, names[-1], ending, owner=names[-2]) if names[1:] else [])


def _defining(tokens: Sequence[Token], name: str, ending: str, owner: str = "") -> list[Token]:
    """The outermost definitions, so that a local variable of that name elsewhere does not count."""
    pairs = partners(tokens)
    ranks: dict[int, tuple[int, int]] = {}
    start = 0
    for at, token in enumerate(tokens):
        start = at if token.indent >= 0 else start
        if token.text in (name, f'"{name}"') and at - start <= _REACH:
            before = [each.text for each in tokens[start:at]]
            if owner and owner not in before:
                continue
            if _has_keyword(before, text_at(tokens, at + 1)):
                ranks[start] = tokens[start].indent, 0
            elif _has_shape(before, tokens, at, pairs):
                ranks.setdefault(start, (tokens[start].indent, 1))
    best = min(ranks.values(), default=None)
    found: list[Token] = []
    end = 0
    for start, rank in ranks.items():
        if rank == best and start >= end:
            first, end = max(_decorated(tokens, start, pairs, ending), end), _end(tokens, start)
            found += tokens[first:end]
    return found


def _has_keyword(before: list[str], after: str) -> bool:
    if before[:2] == ["func", "("]:  # func (s *Server) start(
        return before[-1] == ")" and after in ("(", "[")
    if "(" in before[2:] or "import" in before or after in ("*", "&"):
        return False
    return (
        not _KEYWORDS.isdisjoint(before[-1:])
        or before[-3:] == ["def", "self", "."]
        or before[-2:] == ["function", "*"]
        or ("impl" in before and before[-1] in ("for", ">"))
        or ("fun" in before and "(" not in before and after == "(")
    )


def _has_shape(before: list[str], tokens: Sequence[Token], at: int, pairs: Mapping[int, int]) -> bool:
    after = text_at(tokens, at + 1)
    if not _USES.isdisjoint(before):
        return False
    if after == "(" and at + 1 in pairs:
        rest = [each.text for each in tokens[pairs[at + 1] + 1 : pairs[at + 1] + _REACH]]
        body = next((word for word in rest if word in ("{", "}", ";", "(", "=")), "")
        return body == "{" or rest[:2] == ["=", ">"]
    if after == "=":
        return text_at(tokens, at + 2) != "=" and all(is_word(word) or word in "<>[],?*" for word in before)
    return after == ":" and not before and text_at(tokens, at + 2) != ":"


def _decorated(tokens: Sequence[Token], start: int, pairs: Mapping[int, int], ending: str) -> int:
    """Where the decorators and attributes above a definition begin."""
    while True:
        at = start - 1
        if text_at(tokens, at) == "]" and at in pairs:
            at = pairs[at] - (ending != "cs")
            marked = ending == "cs" or text_at(tokens, at) == "#"
        else:
            at = pairs[at] - 1 if text_at(tokens, at) == ")" and at in pairs else at
            while text_at(tokens, at - 1) == ".":
                at -= 2
            at -= 1
            marked = text_at(tokens, at) == "@"
        if not marked:
            return start
        start = at


def _end(tokens: Sequence[Token], start: int) -> int:
    """A definition runs until a line that is outside its brackets and no deeper than its first."""
    depth, margin = 0, max(tokens[start].indent, 0)
    for at in range(start, len(tokens)):
        text, indent = tokens[at]
        if (
            at > start
            and depth == 0
            and (0 <= indent < margin or (indent == margin and text not in _CONTINUES))
        ):
            return at + (text == "end" and indent == margin)
        depth += (text in OPENERS) - (text in CLOSERS)
        if depth < 0:
            return at
    return len(tokens)


def _json_value(tokens: Sequence[Token], key: str) -> Sequence[Token]:
    """The outermost member with this key. Lines mean nothing in JSON, so only brackets count."""
    pairs = partners(tokens)
    found, depth = [], 0
    for at, token in enumerate(tokens):
        depth += (token.text in OPENERS) - (token.text in CLOSERS)
        if token.text in (key, f'"{key}"') and text_at(tokens, at + 1) == ":":
            found.append((depth, at))
    if not found:
        return []
    start = end = min(found)[1] + 2
    while text_at(tokens, end) not in ("", ",", *CLOSERS):
        end = pairs.get(end, end) + 1
    return tokens[start:end]
