"""Which files of code have the words of some lines of memory, in any spelling."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable

from gitmem.facts.files import is_live, is_production
from gitmem.repo.snapshots import Snapshot
from gitmem.review.edits import is_prose, is_worth_reading
from gitmem.text.lines import Line
from gitmem.text.terms import STOP_WORDS, squashed, tokens

#: Of a larger repository, this many characters are searched, starting with production code.
_MOST_SEARCHED, _LARGEST_FILE = 40_000_000, 400_000
#: A row that declares nothing.
COMMENT = re.compile(r"\s*(?:#(?!\[)|//|/?\*|--\s|import\b|from \S+ import\b|use |using )")
_WORD = re.compile(r"[a-z0-9]{3,}")
#: Turns all that is no part of a word into spaces, and capitals into small letters.
_WORDS_ONLY = bytes(
    ord(char.lower() if re.fullmatch("[A-Za-z0-9:-]", char) else " ") for char in map(chr, range(256))
)


def words_of(line: Line) -> dict[str, str]:
    """Each of the line's words as it is sought, with the way in which the line spells it."""
    found = ((squashed(token), token) for token in tokens(line.text))
    return {word: token for word, token in found if _WORD.fullmatch(word) and word not in STOP_WORDS}


class CodeWords:
    def __init__(self, snapshot: Snapshot, lines: Iterable[Line], memory: Container[str]) -> None:
        wanted = {word for line in lines for word in words_of(line)}
        #: The files of code and config that have each word, in their text or their path.
        self.holders: dict[str, list[str]] = defaultdict(list)
        self._in_paths = wanted.intersection(_words(" ".join(snapshot.files)))
        paths = [path for path in snapshot.files if _may_bear(path) and path not in memory]
        room = _MOST_SEARCHED
        for path in sorted(paths, key=lambda path: (not is_production(path), path.count("/"))):
            if room > 0 and len(text := snapshot.text(path)) <= _LARGEST_FILE:
                room -= len(text)
                for word in wanted.intersection(_words(f"{path} {text}")):
                    self.holders[word].append(path)
        self._is_whole = room > 0

    def absent(self, line: Line) -> list[str]:
        """The line's words that no code and no path has, as the line spells them."""
        words = words_of(line) if self._is_whole else {}
        return [
            token for word, token in words.items() if word not in self.holders and word not in self._in_paths
        ]


def _words(text: str) -> list[str]:
    """`a:b` and `a-b` are one name in memory, and may be two in code."""
    names = b" ".join(set(text.encode(errors="replace").translate(_WORDS_ONLY, b"_").split())).decode()
    return [*squashed(names).split(), *names.replace(":", " ").replace("-", " ").split()]


def _may_bear(path: str) -> bool:
    has_no_ending = "." not in path.rpartition("/")[2]
    return (is_live(path) or has_no_ending) and is_worth_reading(path) and not is_prose(path)
