"""The names of some files and their folders, with quick ways to look one up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from gitmem.base.globs import fixed_start, matching
from gitmem.facts.words import composed
from gitmem.repo.snapshots import LINK, SUBMODULE, Snapshot


class Listing:
    def __init__(self, files: Collection[str], links: Snapshot) -> None:
        """`links` is the snapshot that tells which folders are links or submodules."""
        self.files, self._links = files, links

    @cached_property
    def folders(self) -> set[str]:
        if self.files is self._links.files:
            return self._links.folders
        return {folder for path in self.files for folder in folders_above(path)}

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def find(self, path: str) -> str | None:
        """The real name of a file or folder, through links and in either Unicode form."""
        if path in self:
            return path
        if not path.isascii():
            return next((real for real in self.ending_with(path) if composed(real) == path), None)
        for above in folders_above(path):
            mode = self._links.mode(above)
            if mode == LINK and (real := self._links.follow(path)) is not None:
                return self.find(real)
            if mode in (LINK, SUBMODULE):  # What is inside cannot be seen from here.
                return above if above in self.files else None
        return None

    def may_be_folder(self, path: str) -> bool:
        return path in self.folders or self._links.mode(path) in (LINK, SUBMODULE)

    def ending_with(self, tail: str) -> list[str]:
        named = self._by_name.get(tail.rpartition("/")[2], ())
        return [path for path in named if f"/{composed(path)}".endswith(f"/{tail}")]

    def glob(self, glob: str, *, anchored: bool) -> list[str]:
        return matching(
            glob, self.starting_with(fixed_start(glob) if anchored else ""), anywhere=not anchored
        )

    def starting_with(self, start: str) -> list[str]:
        paths = self._in_order
        return paths[bisect_left(paths, start) : bisect_left(paths, f"{start}\U0010ffff")]

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted([*self.files, *self.folders])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._in_order:
            index[composed(path.rpartition("/")[2])].append(path)
        return index


def folders_above(path: str) -> list[str]:
    """Nearest first, without the root."""
    found = []
    while path := path.rpartition("/")[0]:
        found.append(path)
    return found
