"""The words of a line that may name a package: in backticks, in a list of the stack, or marked out in prose."""

import re
from collections.abc import Iterator

from gitmem.base.patterns import lazy
from gitmem.text.inline import Span
from gitmem.text.passages import Passage

#: Any word that could name one: `zod`, `good_job`, `@scope/name`.
_PACKAGE = lazy(r"(?<![\w./@-])@?[A-Za-z][A-Za-z0-9]*+(?:[-_./][A-Za-z0-9]++)*+", re.ASCII)
#: Framer Motion is `framer-motion`.
_TITLE = lazy(r"(?<![\w./@-])(?=([A-Z][A-Za-z]{1,20} [A-Z][A-Za-z]{1,20}\b)( [A-Z][A-Za-z]{1,20}\b)?)")
_LEADS_TO_PACKAGE = lazy(r"(?i)\b(?:us(?:es?|ing)|via|with|on|through|by)\s")
_FOLLOWS_PACKAGE = lazy(r"(?i)\s(?:library|package|crate|gem|module|framework|plugin|sdk)\b")
#: "three packages" is a count, though npm has a `three`.
_COUNTS = lazy(r"(?i)(one|two|three|four|five|six|seven|eight|nine|ten) [a-z]")
_LAUNCHERS = [each.split() for each in ("npx", "bunx", "uvx", "pnpm exec", "pnpm dlx", "python -m")]
_LOOK_BACK = 12


def written_packages(passage: Passage) -> Iterator[tuple[Span, bool]]:
    """Each with whether it is written as code."""
    yield from ((span, True) for span in passage.code if _PACKAGE.fullmatch(span.text))
    if passage.mode not in ("prose", "drawing"):
        return
    text, start = passage.bare, passage.node.span.end if passage.node else 0
    led_to = {cue.end() for cue in _LEADS_TO_PACKAGE.finditer(text)}
    followed = {cue.start() for cue in _FOLLOWS_PACKAGE.finditer(text)}
    for match in _PACKAGE.finditer(text, start):
        word = match[0].removesuffix("-based").removesuffix("-powered")
        before = text[max(match.start() - _LOOK_BACK, 0) : match.start()]
        is_cued = match.start() in led_to or match.end() in followed
        is_meant = passage.lists_stack or is_cued or word != match[0] or _stands_out(match, before, passage)
        if is_meant and not _COUNTS.match(text, match.start()):
            yield Span(match.start(), word), False
            if "/" in word and word[0].isupper():  # "Radix/Tailwind" names two.
                yield from (
                    (Span(match.start() + m.start(), m[0]), False) for m in re.finditer("[^/]+", word)
                )
    for title in _TITLE.finditer(text, start) if passage.lists_stack or not passage.is_heading else ():
        yield Span(title.start(), title[1]), False
        if title[2]:
            yield Span(title.start(), title[1] + title[2]), False


def _stands_out(word: re.Match[str], before: str, passage: Passage) -> bool:
    """By its shape, or by a capital where neither a sentence nor a heading calls for one."""
    if not word[0].isalpha() or not word[0][1:].islower():
        return True
    if passage.is_heading:
        return False
    if word[0].islower():  # "HTTP client: axios"
        return bool(re.search(r":[\s*]*$", before)) and passage.bare[word.end() :].strip() in ("", ".")
    if passage.node and before.endswith("# "):  # A drawing's remarks are seldom sentences.
        return True
    if re.search(r":[\s*]*$", before):  # After a label comes a name if it stands alone, and else a sentence.
        return not re.match(r" [a-z]", passage.bare[word.end() : word.end() + 2])
    return bool(re.search(r"[\w,+(/&][\s*\[]*$", before))


def written_tools(passage: Passage) -> Iterator[Span]:
    """The programs that its commands run, past a launcher such as `npx`."""
    for run in passage.commands:
        texts = [word.text for word in run.words]
        skipped = next((len(each) for each in _LAUNCHERS if texts[: len(each)] == each), 0)
        if run.words[skipped:] and _PACKAGE.fullmatch(texts[skipped]):
            yield run.words[skipped]
