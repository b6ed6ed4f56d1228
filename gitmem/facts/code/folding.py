"""Finds the parts of a file that bear on one place, so that a question about a line need not parse them all.

It goes by layout alone, as an editor does when it folds code: what is left is the place's own statement, and the
head and the end of each block around it. Whoever parses the parts must check that they still make sense.
"""

import re
from bisect import bisect_right
from functools import cache

from gitmem.base.patterns import lazy
from gitmem.facts.code.blocks import Blocks

#: Less than this is as quick to parse as to fold.
_SMALL = 3000
_DEEPEST = 4
#: What follows an empty line or a closing brace, and starts a statement or an item of a list.
_STATEMENT = lazy(rb"\n(?:[ \t]*\r?|[ \t]*\}\)?[;,]?\r?)\n(?=([ \t]*)[\w@#/{])")
_GOES_ON = lazy(rb"[ \t]*(?:else|elif|except|catch|finally|case|default|while|where|end|rescue)\b")


class Folding:
    def __init__(self, data: bytes, blocks: Blocks) -> None:
        self._data = data
        #: Where statements start, by their indentation.
        self._starts: dict[int, list[int]] = {}
        for match in _STATEMENT.finditer(data) if len(data) > _SMALL else ():
            if not _GOES_ON.match(data, match.end()) and not blocks.may_hold(match.end()):
                self._starts.setdefault(len(match[1]), []).append(match.end())

    def parts_around(self, place: int) -> tuple[range, ...]:
        """Returns runs of whole lines, in order."""
        data, start, end = self._data, 0, len(self._data)
        line_start = data.rfind(b"\n", 0, place) + 1
        own_indent = place - line_start - len(data[line_start:place].lstrip(b" \t"))
        heads, tails = list[range](), list[range]()
        for indent in sorted(self._starts)[:_DEEPEST]:
            if indent > own_indent or end - start < _SMALL:
                break
            # The block is as far as the lines are indented this much.
            above = [each.end() for each in _shallower(indent).finditer(data, max(start - 1, 0), line_start)]
            below = _shallower(indent).search(data, place, end)
            top, bottom = above[-1] if above else start, below.start() + 1 if below else end
            starts = self._starts[indent]
            first, after = bisect_right(starts, top), bisect_right(starts, place)
            if first < after:
                heads.append(range(start, starts[first]))
                start = starts[after - 1]
            if after < len(starts) and starts[after] < bottom:
                tails.append(range(bottom, end))
                end = starts[after]
        return tuple(filter(None, (*heads, range(start, end), *reversed(tails))))


@cache
def _shallower(indent: int) -> re.Pattern[bytes]:
    """Matches the start of a line that is indented less."""
    return re.compile(rb"\n[ \t]{0,%d}[^\s]" % (indent - 1) if indent else rb"\A(?!)")
