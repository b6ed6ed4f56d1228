"""The pieces of a line that are distinctive enough to be looked for in code as they stand."""

import re
from collections.abc import Iterator

from gitmem.base.patterns import lazy
from gitmem.text.inline import Span
from gitmem.text.names import FOREIGN_PROGRAMS, written_flags, written_names
from gitmem.text.passages import Passage
from gitmem.text.paths import written_paths
from gitmem.text.runners import RUNNERS
from gitmem.text.styles import Marking

#: A port or another long number, a precise fraction, or a full version. No year, and no round number.
_NUMBER = lazy(
    r"(?<![\w.#,-])v?(?<![\d])(\d+\.\d+\.\d+|\d+\.\d{3,}|(?!(?:19|20)\d\d\b|\d+000\b|1024\b)\d{4,6})(?![\w%]|[.,-]\d)"
)
#: A round number counts only as a port.
_ROUND_PORT = lazy(r"(?i)(?:localhost:|\.\d:|\bport:? [`*]*)(\d{1,2}000)\b")
#: A build option or a system property, as CMake and Java take one.
_DEFINE = lazy(r"(?<![\w-])-D([A-Za-z]\w*[_.][\w.]+)[=:]")
#: An option with its value, such as `-count=3`.
_OPTION_SET = lazy(r"(?<![^\s`(])(--?[a-z][\w-]+=[\w.]*\w)")
_URL = lazy(r"\b[a-z][a-z0-9+]{1,15}://[^\s<>)\]`\"']*[\w/]")
_QUOTED = lazy(r"""(?<![\w"])"([^"\n`]{4,80})"(?!\w)|(?<![\w'])'([^'\s`]{4,80})'(?!\w)""")
#: A hyphenated name that is no English: it has a number in it, as a model's id does, or heads an item in bold.
_UNMARKED_ID = lazy(
    r"(?<![\w.-])[a-z]{2,}(?:-[a-z]+)*-?\d[\w.]*(?:-\w+(?:\.\d+)*)+|(?<=^- \*\*)[a-z]+(?:-[a-z]+)+(?=\*\*)"
)
_CSS_VARIABLE = lazy(r"(?<![\w-])--[a-z]+(?:-\w+)+")
_KEY = lazy(r"""[\s-]*["']?([a-z][\w-]*[_A-Z-][\w-]+)["']?\s*[:=]""")
_CONFIG_LANGUAGES = ("yaml", "yml", "json", "jsonc", "toml", "ini")
#: `.sort()` belongs to the language, whether or not the code calls it.
_PLAIN_CALL = lazy(r"\.?[a-z]+\(")
_SHORTEST, _LONGEST = 4, 100


def written_literals(passage: Passage) -> list[Span]:
    found = (span for span in _candidates(passage) if _SHORTEST <= len(span.text) <= _LONGEST)
    return list(dict.fromkeys(span for span in found if not _PLAIN_CALL.match(passage.text, span.column)))


def is_key(span: Span, passage: Passage) -> bool:
    """Whether code would have it as a string or as a key of its config."""
    return passage.language in _CONFIG_LANGUAGES or (span.text.isalpha() and span.text.islower())


def is_in_passing(span: Span, passage: Passage) -> bool:
    """Whether it is one identifier of a snippet, or of a code span that has brackets."""
    around = (each for each in passage.code if each.column < span.column < each.end)
    return span.text.isidentifier() and (passage.mode == "code" or any("(" in each.text for each in around))


def _candidates(passage: Passage) -> Iterator[Span]:
    text = passage.text
    names = (name for name in written_names(passage) if name.marking is not Marking.DECLARED)
    yield from (name.span for name in names if name.is_distinctive)
    yield from (span for span, _ in written_flags(passage))
    # A version on a command line is only an argument for the reader to replace.
    numbers = (Span(match.start(1), match[1]) for match in _NUMBER.finditer(text))
    yield from (span for span in numbers if passage.mode != "shell" or span.text.count(".") < 2)
    for pattern, cue in ((_ROUND_PORT, "000"), (_DEFINE, "-D"), (_OPTION_SET, "=")):
        yield from (Span(match.start(1), match[1]) for match in pattern.finditer(text if cue in text else ""))
    for span in passage.code:
        if span.text in FOREIGN_PROGRAMS or span.text in RUNNERS or re.fullmatch(r"--[a-z-]+", span.text):
            continue
        if " " not in span.text and re.search(r"[A-Za-z]{2}", span.text):
            yield Span(span.column, span.text.removesuffix("()")) if "." in span.text[1:] else span
        elif key := _KEY.match(span.text):
            yield Span(span.column + key.start(1), key[1])
    if passage.mode in ("prose", "drawing"):
        yield from (Span(match.start(), match[0]) for match in _UNMARKED_ID.finditer(passage.bare))
    # A path that git never had, such as one in the home folder, lives in the code that makes it.
    for span in (*passage.code, *(path.span for path in written_paths(passage))):
        if "/" in span.text and " " not in span.text:
            parts = re.finditer(r"(?<![^/])[\w.-]*[._-][\w-]+(?![^/])", span.text)
            yield from (Span(span.column + part.start(), part[0]) for part in parts)
    if passage.mode != "prose":
        yield from (Span(match.start(), match[0]) for match in _URL.finditer(text))
    if passage.language in _CONFIG_LANGUAGES and (key := _KEY.match(text)):
        yield Span(key.start(1), key[1])
    if passage.mode == "code":
        yield from (Span(match.start(), match[0]) for match in _CSS_VARIABLE.finditer(text))
    for match in _QUOTED.finditer(text) if passage.mode != "shell" else ():
        quoted = Span(match.start(match.lastindex or 0), match[match.lastindex or 0])
        # A sentence in a snippet is more often made up than copied.
        if not quoted.text.isalpha() and not (passage.mode == "code" and " " in quoted.text):
            yield quoted
