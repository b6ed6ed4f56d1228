"""Tells without a parse where a comment or a string of several lines may be open."""

import re
from bisect import bisect_left

from gitmem.facts.files import GRAMMARS, ending

_COMMENTS = ((b"/*", b"*/"), (b"<!--", b"-->"), (b"\n=begin", b"\n=end"))
#: Strings whose start differs from their end.
_RAW_STRINGS = {"Rust": (b'r#"', b'"#'), "C++": (b'R"(', b')"')}
#: How far before a place the start of one of those is sought.
_REACH = 5000
#: After one of these, `/*` is part of a glob.
_IN_GLOB = (b"*", b".")


class Blocks:
    def __init__(self, path: str, data: bytes) -> None:
        language = GRAMMARS.get(kind := ending(path))
        mark = language.long_string if language else b'"""' * (kind == "toml")
        self._data = data
        self._marks = [found.start() for found in re.finditer(mark, data)] if mark else []
        raw = [_RAW_STRINGS[language.name]] if language and language.name in _RAW_STRINGS else []
        self._pairs = [pair for pair in (*_COMMENTS, *raw) if pair[0] in data]

    def may_hold(self, offset: int) -> bool:
        if bisect_left(self._marks, offset) % 2:
            return True
        text = self._data
        for opener, closer in self._pairs:
            at = text.rfind(opener, max(offset - _REACH, 0), offset)
            if at >= 0 and text.find(closer, at, offset) < 0 and text[at - 1 : at] not in _IN_GLOB:
                return True
        return False
