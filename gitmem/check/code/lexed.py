"""Roles in config files and other languages: Pygments tells the comments, and a careful pattern the rest."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import Any

from gitmem.check.code.roles import Role
from gitmem.check.code.sources import CONFIGS, LEXERS

#: Where a comment ends with its line, only a line with one of these marks need be lexed.
_LINE_COMMENTS = {"bash": "#", "yaml": "#", "toml": "#", "cmake": "#", "elixir": "#", "r": "#"}
_COMMENT_MARKS = (b"/*", b"<!--", b"--[[", b"{-", b"(*", b"<#", b"<%#", b'"""')
_LEADS_COMMENT = re.compile(r"#|//|--|;|%|\bREM\b|::")
_DEFINER = re.compile(
    r"(?i)(?:^|\s)(?:def|defp|defn|defmodule|defmacro|defun|function|func|fun|fn|proc|sub|class|struct|enum"
    r"|interface|trait|mixin|module|object|type|message|service|rpc|model|contract"
    r"|create\s+(?:or\s+replace\s+)?(?:table|view|function|procedure)(?:\s+if\s+not\s+exists)?)\s+$"
    r"|^\s*(?:function|macro)\($"
)
_DECLARER = re.compile(r"(?i)^(?:export\s+)?(?:pub\s+)?(?:const|val|final)\s+$|^\s*(?:option|set)\($")


def role_in_text(kind: str, data: bytes, place: range, before: str, after: str) -> Role:
    lexer = LEXERS.get(kind) or CONFIGS.get(kind)
    if lexer is None or _in_comment(lexer, data, place, before):
        return Role.COMMENT
    quoted = before[-1:] == after[:1] and before[-1:] in ('"', "'")
    if kind in CONFIGS:
        opens_line = not before.strip(" \t-\"'{") or before.strip() in ("export", "ENV", "ARG")
        if (opens_line or (quoted and lexer == "json")) and re.match(r"[\"']?\s*[?:+]?[:=]", after):
            return Role.KEY
    elif _DEFINER.search(before) or (lexer == "bash" and not before.strip() and after.startswith("()")):
        return Role.DEFINED
    elif _DECLARER.search(before) or (before.strip() == "" and lexer == "scss" and after.startswith(":")):
        return Role.MEMBER
    if quoted:
        return Role.QUOTED
    # Templates and shell scripts run code inside their quotes.
    in_string = (
        before.count('"') % 2 and lexer not in ("html", "rhtml", "xml") and not before.endswith(("$", "{"))
    )
    return Role.MENTIONED if in_string else Role.USED


def _in_comment(lexer: str, data: bytes, place: range, before: str) -> bool:
    if lexer in _LINE_COMMENTS:
        mark = _LINE_COMMENTS[lexer]
        if before.lstrip().startswith(mark):
            return True
        data = before.encode() + data[place.start : place.stop] + b"\n"
        return mark in before and _commented(lexer, data, len(before.encode()))
    doubtful = _LEADS_COMMENT.search(before) or any(
        data.find(mark, 0, place.start) >= 0 for mark in _COMMENT_MARKS
    )
    return bool(doubtful) and _commented(lexer, data, place.start)


def _commented(lexer: str, data: bytes, at: int) -> bool:
    return bisect_right(_comment_edges(lexer, data), at) % 2 == 1


@lru_cache(maxsize=8)
def _comment_edges(lexer: str, data: bytes) -> list[int]:
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Comment, String

    edges = []
    # Latin-1 keeps one character a byte, so the offsets stay those of the file.
    tokens: Any = get_lexer_by_name(lexer).get_tokens_unprocessed(data.decode("latin-1"))
    for at, token, text in tokens:
        if (token in Comment and token not in Comment.Preproc) or token in String.Doc:
            edges += [at, at + len(text)]
    return sorted(edges)
