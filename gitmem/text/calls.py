"""The calls and signatures whose arguments a line spells out in full."""

import re
from collections.abc import Iterator
from itertools import islice

from gitmem.base.patterns import lazy
from gitmem.facts.parameters import in_brackets, passed
from gitmem.text.inline import Span
from gitmem.text.passages import Passage

_FUNCTION = lazy(r"(?<![\w@/-])[A-Za-z_]\w{3,}(?=\()")
_CUT_SHORT = lazy(r"^(\.\.\.|…)|(\.\.\.|…)$")
_CALLS_A_LINE = 8


def written_calls(passage: Passage) -> Iterator[tuple[Span, list[str]]]:
    """Each function's name with its arguments. In prose, `name()` is only a name."""
    if passage.mode == "code":
        rest = passage.snippet[max(passage.snippet.find(passage.text), 0) :]
        if rest.startswith(passage.text):
            yield from _calls(Span(0, passage.text), rest)
    for span in passage.code:
        yield from ((name, items) for name, items in _calls(span, span.text) if items)


def _calls(line: Span, whole: str) -> Iterator[tuple[Span, list[str]]]:
    """`whole` opens with the line, and has the later ones in which its brackets may close."""
    for match in islice(_FUNCTION.finditer(line.text), _CALLS_A_LINE):
        before = line.text[: match.start()]
        items = None if re.search(r"//|# ", before) else in_brackets(whole[match.end() :])
        if items is not None and not any(map(_CUT_SHORT.search, items)):
            yield Span(line.column + match.start(), match[0]), [item[:60] for item in passed(items)]
