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
_WORD = re.compile(r"[a-z0-9]{3,}")
#: `a:b` and `a-b` are one name in memory, and may be two in code.
_JOINED = str.maketrans(":-", "  ")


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
    lower = text.lower().replace("_", "")
    names = set(re.findall(r"[a-z0-9:-]{3,}", lower))
    joined = " ".join(names)
    return [*squashed(joined).split(), *joined.translate(_JOINED).split()]


def _may_bear(path: str) -> bool:
    has_no_ending = "." not in path.rpartition("/")[2]
    return (is_live(path) or has_no_ending) and is_worth_reading(path) and not is_prose(path)
