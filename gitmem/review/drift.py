"""The terms that a file has dropped since some commit. It compares sets of rows, which needs no diff from git."""

from functools import cache
from posixpath import basename

from gitmem.base.decoding import source_text
from gitmem.repo.snapshots import READ_LIMIT, Snapshot, Tree
from gitmem.text.terms import terms

#: A longer row is data or generated code.
_LONGEST_ROW = 300


class Drift:
    def __init__(self, now: Snapshot) -> None:
        self._now = now
        self._rows = cache(lambda path: _rows_of(now.text(path)))
        self._gone = cache(self._gone_by_name)
        #: The terms of the rows that a file had at a commit, and has no longer.
        self.removed = cache(self._removed)
        #: The terms that a file has now.
        self.kept = cache(lambda path: _terms_of(self._rows(path)))

    def _removed(self, commit: str, path: str) -> frozenset[str]:
        blobs = self._now.repo.blobs
        old = None if "\n" in path else blobs.read(f"{commit}:{path}", READ_LIMIT)
        if old is None and (moved := self._gone(commit).get(basename(path))):
            old = blobs.read(moved, READ_LIMIT)
        return _terms_of(_rows_of(source_text(old or b"")) - self._rows(path))

    def _gone_by_name(self, commit: str) -> dict[str, str]:
        """The content's id for each file that has left its place since, which finds one that only moved."""
        tree = Tree(self._now.repo, commit)
        return {basename(path): tree.content_id(path) for path in tree.files if path not in self._now.files}


def _rows_of(text: str) -> set[str]:
    return {row for row in map(str.strip, text.split("\n")) if len(row) < _LONGEST_ROW}


def _terms_of(rows: set[str]) -> frozenset[str]:
    return frozenset().union(*map(terms, rows))
