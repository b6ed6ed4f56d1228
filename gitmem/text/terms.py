"""The one tokeniser, and the terms by which memory is compared with code, with a task and with itself.

A term is a word's stem (`retri`), a name of several words without its punctuation (`=maxretries`), a number
(`#8081`), or two of these in a row (`max retri`). The quick file hook imports this, so it loads only `re`.
"""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise

NAME, NUMBER = "=", "#"
#: The rest of a longer line is data or minified code.
LINE_LIMIT = 600
STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being both but by can could
    did do does doing during each for from had has have having he her here hers him his how i if in into is it
    its just may me might more most much must my no nor not of on once or other our ours s shall she should so
    some such t than that the their theirs them then there these they this those to too us very was we were
    what when where which while who whom whose why will with would you your yours
    """.split()
)
#: Thai, kana, Han and Hangul: scripts whose words have no spaces around them, or have particles attached.
_UNSPACED = "[\u0e01-\u0e2e\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f]+"
#: A version, C++ or C#, or letters and digits joined as in `max_retries`, `dry-run` and `test:unit`.
_TOKEN = r"v?\d+(?:\.\d+)+|[A-Za-z](?:\+\+|#(?!\w))|{0}+(?:(?:[_-]+|:(?=[a-z])){0}+)*"
_ASCII_TOKEN = _TOKEN.format("[A-Za-z0-9]")
#: `\w` alone would break Hindi and its like at every vowel sign.
_ANY_TOKEN = _TOKEN.format(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0970-\u0dff])")
_PART = r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^A-Z\d_:-])|[A-Z]?[^A-Z\d_:-]+|\d+"
_COMPOUND = r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9][-_:][A-Za-z]"
_FILE = (
    r"(?<![\w./-])(?:[\w.-]*/[\w./-]*\.[a-z]{1,6}|[\w.-]+\.(?:[cm]?[jt]sx?|py|rb|rs|go|kt|java|cs|php|swift|sh"
    r"|md|json|ya?ml|toml))(?![\w(])"
)


def tokens(text: str) -> list[str]:
    """Returns the text's words, names and numbers in order. A run of an unspaced script is one token."""
    if text.isascii():
        return re.findall(_ASCII_TOKEN, text)
    from unicodedata import normalize

    pieces = re.split(f"({_UNSPACED})", normalize("NFKC", text))
    return [
        token
        for at, piece in enumerate(pieces)
        for token in ([piece] if at % 2 else re.findall(_ANY_TOKEN, piece))
    ]


def is_unspaced(token: str) -> bool:
    return not token.isascii() and bool(re.match(_UNSPACED, token))


def parts(token: str) -> list[str]:
    """Returns the token's words in lower case: `maxHTTPRetries` has max, http and retries."""
    if token[-1] in "+#":
        return [token.lower().replace("+", "plus").replace("#", "sharp")]
    return [token] if "." in token else [part.lower() for part in re.findall(_PART, token)]


@cache
def _stemmer() -> Callable[[str], str]:
    import Stemmer

    return Stemmer.Stemmer("english", 0).stemWord  # type: ignore[no-any-return]


def stem(word: str) -> str:
    """Returns one form for `parsed`, `parses` and `parsing`. The word must be in lower case."""
    return _stemmer()(word)


def stems(text: str) -> list[str]:
    """Returns the text's stems and numbers in order, with names taken apart and without stop words."""
    return [part for token in tokens(text) for part in _read(token)[0]]


def keywords(text: str) -> set[str]:
    """Returns the terms for comparing prose with prose, in which `GitHub` is also `github`."""
    return {
        stem(term[1:]) if term[0] == NAME else term
        for token in set(tokens(text))
        for some in _read(token)
        for term in some
    }


@lru_cache(maxsize=1 << 15)
def terms(line: str) -> frozenset[str]:
    found: list[str] = []
    run: list[str] = []
    for token in tokens(line[:LINE_LIMIT]):
        words, whole = _read(token)
        run += words
        found += whole
    return frozenset([*found, *run, *map(" ".join, pairwise(run))])


@lru_cache(maxsize=1 << 15)
def _read(token: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the token's parts in order, and the terms that it gives as a whole."""
    if "." in token or token.isdigit():
        return (NUMBER + re.sub(r"^v|(?<=\d\d)\.0$", "", token),), ()
    if is_unspaced(token):
        return (), tuple(map("".join, pairwise(token)))
    words = parts(token)
    stemmed = (NUMBER + word if word.isdigit() else stem(word) for word in words if word not in STOP_WORDS)
    names = (NAME + squashed(name) for name in _names(token) if words[1:] and parts(name)[1:])
    return tuple(part for part in stemmed if len(part) > 1), tuple(names)


def _names(token: str) -> list[str]:
    """Returns the token, and each of its pieces: `build:devServer` has two."""
    return [token, *filter(None, re.split("[-:]", token))] if "-" in token or ":" in token else [token]


def code_names(text: str) -> set[str]:
    """Returns the names of several words, spelled so that `maxRetries` and `MAX_RETRIES` are one."""
    is_compound = re.compile(_COMPOUND).search
    found = (token for token in set(re.findall(_ASCII_TOKEN, text)) if is_compound(token))
    return {squashed(name) for token in found for name in _names(token) if is_compound(name)}


def free_names(text: str) -> set[str]:
    """Returns the code names that are no part of a path or of a file's name, which may be any other file's."""
    return code_names(re.sub(_FILE, " ", text))


def squashed(text: str) -> str:
    """In this form, a text holds the `letters` of each of its terms, pairs aside."""
    return text.lower().replace("_", "").replace("-", "").replace(":", "")


def is_pair(term: str) -> bool:
    return " " in term


def is_exact(term: str) -> bool:
    """Whether it is a name or a number, which prose does not share with code by chance as it does a word."""
    return term[0] in (NAME, NUMBER) and not is_pair(term)


def letters(term: str) -> str:
    """Returns what every spelling of the term holds. A stem's end may not: `retri` stands for `retry` too."""
    return (
        term[1:]
        if term[0] in (NAME, NUMBER)
        else re.sub(r"(?<=b)le?$|(?<=.)(i?e|[iy]|plusplus|sharp)$", "", term)
    )


def spelled(term: str, line: str) -> str:
    """Returns the word of the line that gave the term."""
    holders = (token for token in tokens(line[:LINE_LIMIT]) if term in terms(token))
    return min(holders, key=len, default=term.lstrip(NAME + NUMBER))
