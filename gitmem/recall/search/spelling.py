"""Spells text and queries for SQLite's index, which only splits them at spaces and takes accents off."""

import re
from functools import lru_cache

from gitmem.text.terms import STOP_WORDS, is_unspaced, parts, squashed, stem, tokens

_TERM_LIMIT = 64


def indexed(text: str) -> str:
    """Returns what the index holds for a text. `userId` and `user_id` both give `user id` and `userid`."""
    spelled = list(map(_spelled, tokens(text)))
    return " ".join([*(apart for apart, _ in spelled), *(whole for _, whole in spelled if whole)])


def phrases(query: str) -> list[str]:
    """Returns the query as FTS5 phrases, any of which may match. Nothing in it is syntax."""
    found: list[str] = []
    for chunk in re.sub(r"['’](s|t|d|m|ll|re|ve)\b", "", query).split():
        spaced = [token for token in tokens(chunk) if not is_unspaced(token)]
        for run in filter(is_unspaced, tokens(chunk)):
            found += [" ".join(run[at : at + 2]) for at in range(max(len(run) - 1, 1))]
        words = [word for token in spaced for word in parts(token) if not word.isdigit() or token.isdigit()]
        found += [stem(word) for word in words if word not in STOP_WORDS]
        # A path or a name counts most where it stands whole.
        apart = " ".join(_spelled(token)[0] for token in spaced)
        found += [apart, *(_spelled(token)[1] for token in spaced)] if " " in apart else []
    meant = filter(None, found or indexed(query).split())
    return [f'"{phrase}"' for phrase in dict.fromkeys(meant)][:_TERM_LIMIT]


@lru_cache(maxsize=1 << 15)
def _spelled(token: str) -> tuple[str, str]:
    """Returns its words, and the one word that they make if they are several."""
    if is_unspaced(token):
        return " ".join(token), ""
    words = parts(token)
    return " ".join(map(stem, words)), stem(squashed(token)) if words[1:] else ""
