"""Spells text and queries so that SQLite's tokenizer finds code names and unspaced scripts."""

import re
import unicodedata

from gitmem.text.terms import STOP_WORDS

#: Thai, kana, Han and Hangul: scripts whose words have no spaces around them, or have particles attached.
_UNSPACED = r"[\u0e01-\u0e2e\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f]"
_SIGNS = {"++": "plusplus", "#": "sharp"}
_SIGNED_NAME = r"\b([A-Za-z])(\+\+|#(?!\w))"
_HUMP = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
_TERM_LIMIT = 64


def spelled(text: str) -> str:
    """What the index holds for a text. `userId` and `user_id` both give `user id` and `userid`."""
    text = _plain(text)
    words = re.findall(r"[A-Za-z0-9_]+", text)
    joined = [word.replace("_", "") for word in words if "_" in word or re.search(_HUMP, word)]
    text = re.sub(_HUMP, " ", text)
    return " ".join([text if text.isascii() else re.sub(_UNSPACED, r" \g<0> ", text), *joined])


def phrases(query: str) -> list[str]:
    """The query as FTS5 phrases, any of which may match. Nothing in it is syntax."""
    query = _plain(query)
    found: list[str] = []
    if not query.isascii():
        for run in re.findall(f"{_UNSPACED}+", query):
            found += [" ".join(run[at : at + 2]) for at in range(max(len(run) - 1, 1))]
        query = re.sub(_UNSPACED, " ", query)
    for chunk in query.split():
        chunk = re.sub(r"['’](s|t|d|m|ll|re|ve)\b", "", chunk)
        words = _words(re.sub(_HUMP, " ", chunk))
        found += words
        if len(words) > 1:  # A path or a name counts most where it stands whole.
            found += [" ".join(words), *_words(chunk.replace("_", ""))]
    found = list(dict.fromkeys(phrase.lower() for phrase in found))
    meaningful = [phrase for phrase in found if phrase not in STOP_WORDS]
    return [f'"{phrase}"' for phrase in (meaningful or found)[:_TERM_LIMIT]]


def _plain(text: str) -> str:
    return re.sub(
        _SIGNED_NAME, lambda m: f"{m[1].lower()}{_SIGNS[m[2]]} ", unicodedata.normalize("NFKC", text)
    )


def _words(chunk: str) -> list[str]:
    # `\w` would break Hindi and its like at every vowel sign.
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in chunk).split()
