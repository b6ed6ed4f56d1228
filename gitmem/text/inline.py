"""Code spans, links and comments, found in the source text so that they keep their columns."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gitmem.base.patterns import lazy

MASK = "§"
_TICKS = lazy(r"(?<![`\\])`+")
#: The target of `[text](target "title")`, of `[label]: target`, or of `href` and `src`.
_LINK = lazy(
    r"\]\(\s{0,3}(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}+))(?:\s+\"[^\"\n]{0,200}\")?\s{0,3}\)"
    r"|^ {0,3}\[[^\]\n^]{1,100}\]:[ \t]*(\S{1,500})|\b(?:href|src)=\"([^\"\n]{1,500})\"",
    re.MULTILINE,
)
_URL = lazy(r"\b(?:[a-z][a-z0-9+]{1,15}://|www\.)[^\s<>)\]`]*")


class Span(NamedTuple):
    column: int
    text: str

    @property
    def end(self) -> int:
        return self.column + len(self.text)


@dataclass(frozen=True)
class Inline:
    code: list[Span]
    links: list[Span]  # their targets
    masked: str  # the text, with code spans masked, and link targets and URLs blanked


def read_inline(text: str) -> Inline:
    code = list(_code_spans(text))
    pieces, done = [], 0
    for start, end, _ in code:
        pieces += [text[done:start], re.sub(r"[^\n]", MASK, text[start:end])]
        done = end
    masked = "".join([*pieces, text[done:]])
    links = [
        Span(match.start(match.lastindex or 0), match[match.lastindex or 0])
        for match in _LINK.finditer(masked)
    ]
    masked = without_urls(_LINK.sub(blank, masked) if links else masked)
    return Inline([span for _, _, span in code if span.text], links, masked)


def without_urls(text: str) -> str:
    return _URL.sub(blank, text) if "://" in text or "www." in text else text


def blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def _code_spans(text: str) -> Iterator[tuple[int, int, Span]]:
    """Each span's extent and content. A run of backticks is closed by the next run of its length."""
    runs = [match.span() for match in _TICKS.finditer(text)]
    by_length: dict[int, deque[int]] = defaultdict(deque)
    for start, end in runs:
        by_length[end - start].append(start)
    done = 0
    for start, end in runs:
        later = by_length[end - start]
        later.popleft()
        if start >= done and later:
            content = text[end : later[0]]
            done = later[0] + end - start
            yield start, done, Span(end + len(content) - len(content.lstrip()), content.strip())
