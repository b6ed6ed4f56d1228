"""Which part of the tree a text speaks of, going by the paths that it names."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence

from gitmem.facts.listing import folders_above
from gitmem.repo.snapshots import Snapshot
from gitmem.text.paths import mentioned_paths
from gitmem.text.terms import stems

#: Text cites these from anywhere, so they say nothing of its subject.
_CITED = re.compile(r"(?i)\.(md|mdx|rst)$|^docs?(/|$)")
_TESTS = re.compile(r"(?i)(^|/)(tests?|specs?|__tests__)(/|$)")
_SHARE = 0.75


class Areas:
    def __init__(self, snapshot: Snapshot, scope: str = "") -> None:
        self._snapshot, self._scope = snapshot, scope
        names = Counter(posixpath.basename(path) for path in snapshot.files)
        self._by_name = {
            name: path for path in snapshot.files if names[name := posixpath.basename(path)] == 1
        }

    def named(self, text: str) -> list[str]:
        """The files and folders that are there, once for each time that the text names them."""
        mentions = (typed for word in text.split() for typed in mentioned_paths(word))
        return [path for typed in mentions if (path := self._resolve(typed.rstrip("/")))]

    def spoken_of(self, title: str, text: str) -> list[str]:
        """Globs for the part, or none if the text ranges wider."""
        named = self._telling(text)
        if titled := [path for path in self.named(title) if self._folder(path)]:
            return [_glob(path) if path in self._snapshot.folders else path for path in dict.fromkeys(titled)]
        folders = Counter(
            above for path in named for above in folders_above(f"{self._folder(path)}/") if above
        )
        words = set(stems(title))
        for folder, mentions in sorted(folders.items(), key=lambda item: (-item[0].count("/"), -item[1])):
            own = set(stems(posixpath.basename(folder)))
            # "GitHub" is more than .github.
            agrees = bool(own) and own <= words and not folder.startswith(".")
            if mentions >= len(named) * (0.5 if agrees else _SHARE) and (agrees or mentions >= 2):
                # How to test is needed wherever the change is, unless it is about the tests' own folder.
                wider = folder == self._scope or ("test" in words and not _TESTS.search(folder))
                return [] if wider else [_glob(folder)]
        return []

    def stays_in(self, text: str, globs: Sequence[str]) -> bool:
        named = self._telling(text)
        inside = [path for path in named if f"{path}/".startswith(tuple(glob.rstrip("*") for glob in globs))]
        return len(inside) >= len(named) * 0.5

    def _telling(self, text: str) -> list[str]:
        """Tests go with whatever they test, so they count only where nothing else is named."""
        named = [path for path in self.named(text) if not _CITED.search(path)]
        return [path for path in named if not _TESTS.search(path)] or named

    def _folder(self, path: str) -> str:
        return path if path in self._snapshot.folders else posixpath.dirname(path)

    def _resolve(self, token: str) -> str | None:
        for path in (posixpath.join(self._scope, token), token):
            if path in self._snapshot.files or path in self._snapshot.folders:
                return path
        whole = self._by_name.get(posixpath.basename(token))
        return whole if whole and f"/{whole}".endswith(f"/{token}") else None


def _glob(folder: str) -> str:
    return f"{folder}/**"
