"""Whether a piece of memory bears on a task, or on some files."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from gitmem.base.globs import covers
from gitmem.facts.listing import folders_above
from gitmem.recall.sieve import may_name
from gitmem.repo.snapshots import Snapshot
from gitmem.text.rarity import Rarity
from gitmem.text.terms import keywords

#: The stems of verbs that start most tasks. They tell two matches apart, but make none.
WEAK_WORDS = frozenset("add fix make updat chang creat implement use run new need".split())
#: A match scores at least this share of the best one.
_SHARE = 0.4


def best_matches(task: str, texts: Sequence[tuple[str, str]]) -> list[int]:
    """The indexes of the (title, body) pairs that bear on the task, best first. Rare words count most."""
    wanted = keywords(task)
    hits = [(wanted & keywords(title), wanted & keywords(body)) for title, body in texts]
    weight = Rarity([title | body for title, body in hits], against_code=False)
    scores = {
        index: sum(weight[term] * (2 if term in title else 1) for term in sorted(title | body))
        for index, (title, body) in enumerate(hits)
        if (title | body) - WEAK_WORDS
    }
    floor = _SHARE * max(scores.values(), default=0)
    return sorted((index for index in scores if scores[index] >= floor), key=lambda index: -scores[index])


class Targets:
    """Files and folders, from the repository's root. They need not exist yet."""

    def __init__(self, paths: Sequence[str], snapshot: Snapshot) -> None:
        self.paths, self._snapshot = paths, snapshot
        self._spellings: dict[str, set[str]] = {}
        self._globbed: dict[tuple[str, ...], bool] = {}

    @cached_property
    def _files(self) -> list[str]:
        folders = tuple(f"{path}/".lstrip("/") for path in self.paths if path not in self._snapshot.files)
        return [*self.paths, *(path for path in self._snapshot.files if path.startswith(folders))]

    def under(self, folder: str) -> bool:
        return not folder or any(f"{path}/".startswith(f"{folder}/") for path in self.paths)

    def match(self, globs: Sequence[str], scope: str = "") -> bool:
        """Whether the globs, which start at the folder `scope`, cover any of the targets."""
        key, prefix = (scope, *globs), f"{scope}/".lstrip("/")
        if globs and key not in self._globbed:
            files = [path.removeprefix(prefix) for path in self._files if path.startswith(prefix)]
            self._globbed[key] = covers(globs, files)
        return self._globbed.get(key, False)

    def named_in(self, text: str, scope: str = "") -> bool:
        """Whether the text mentions a target, a path in a target folder, or the folder that a target is in."""
        if not any(part in text for path in self.paths for part in path.split("/")[-2:]):
            return False
        from gitmem.text.paths import mentioned_paths

        typed = [path.rstrip("/") for path in mentioned_paths(text)]
        if not any(may_name("\n".join([text, *typed]), path) for path in self.paths):
            return False
        if scope not in self._spellings:
            self._spellings[scope] = {
                name for path in self.paths if path for name in self._names(path, scope)
            }
        names = self._spellings[scope]
        homes = {path.rpartition("/")[0] for path in self.paths if path.count("/") > 1}
        return any(f"`{name}`" in text for name in names) or any(
            path in homes or not names.isdisjoint((path, *folders_above(path))) for path in typed
        )

    def _names(self, path: str, scope: str) -> Iterator[str]:
        """Yields the path, and each ending of it that names nothing else."""
        parts = path.split("/")
        known = self._snapshot.folders if path in self._snapshot.folders else self._snapshot.files
        namesakes = [f"/{other}" for other in known if other.endswith(parts[-1]) and other != path]
        for name in ("/".join(parts[depth:]) for depth in range(len(parts))):
            if path in (name, f"{scope}/{name}") or not any(n.endswith(f"/{name}") for n in namesakes):
                yield name
