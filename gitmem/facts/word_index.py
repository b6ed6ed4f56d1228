"""Which files have each word. An audit seeks thousands of names, and one reading then beats git's many scans."""

from array import array
from collections import defaultdict
from collections.abc import Collection
from functools import partial

from gitmem.facts.files import is_live
from gitmem.facts.words import positions, words_as_spelled
from gitmem.repo.grep import Grep, Haystack
from gitmem.repo.snapshots import LINK, READ_LIMIT, Snapshot


class WordIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._paths = [path for path in snapshot.files if is_live(path) and snapshot.mode(path) != LINK]
        self._having: dict[bytes, array[int]] = defaultdict(partial(array, "I"))
        self._too_large: list[str] = []
        for number, path in enumerate(self._paths):
            data = snapshot.read(path) or b""
            if path in snapshot.repo.gaps:
                snapshot.unread.add(path)
            elif len(data) > READ_LIMIT:
                self._too_large.append(path)
            else:
                for word in set(words_as_spelled(data)):
                    self._having[word].append(number)

    def find(self, names: Collection[str]) -> dict[str, list[str]]:
        """Returns the live files that `Snapshot.grep` would. A name may be several words in a row."""
        grep = Grep(self._snapshot.repo, (), is_live, self._snapshot.unread)
        found = grep.find([Haystack(["--untracked"], paths=self._too_large)], names)
        phrases_to_seek = defaultdict(list)
        for name in names:
            first, *others = (self._having.get(word, ()) for word in words_as_spelled(name.encode()))
            found[name] += [] if others else [self._paths[number] for number in first]
            for number in set(first).intersection(*others) if others else ():
                phrases_to_seek[number].append(name)
        for number, phrases in sorted(phrases_to_seek.items()):
            data = self._snapshot.read(path := self._paths[number]) or b""
            for phrase in (phrase for phrase in phrases if any(positions(phrase.encode(), data))):
                found[phrase].append(path)
        return found
