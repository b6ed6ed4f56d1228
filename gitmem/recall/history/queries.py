"""Questions to the index of commits. The quick file hook imports this, so it loads little but SQLite."""

import os
import sqlite3
import sys
from collections.abc import Sequence
from functools import cache

from gitmem.base.decoding import path_bytes, path_text

TYPE_CHECKING = False  # `typing` is slow to import.
if TYPE_CHECKING:
    from gitmem.recall.history.reverts import Revert

# A partner's score is its share of the file's commits, weighted by these three. benchmarks/history.py
# measures them.
#: Each of the file's commits counts this much of the next newer one.
_DECAY = 0.85
#: A shared commit of n files counts (2 / n) to this power, since a large one proves less.
_CROWDING = 0.3
#: Commits without the partner that are assumed, so that a short history scores low.
_DOUBT = 2
#: The scores from which the best partner is strong, and from which the next ones are.
STRONG, ALSO_STRONG = 0.41, 0.6
LEAST_SHARED = 3
#: Of a file's commits. Older ones weigh next to nothing, and a revert among them is no longer news.
RECENT = 40


class HistoryIndex:
    """The history of one commit. A commit is known by its place, which is higher for a later one."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._moves_of = cache(self._read_moves)
        #: The new name of each file whose rename is not yet committed. Set it before the first question.
        self.pending: dict[str, str] = {}

    def commits_of(self, path: str, most: int | None = None) -> list[tuple[int, set[str]]]:
        """Those that changed the file, or a file in the folder, newest first, with their files' latest names."""
        rows: dict[int, bytes] = {}
        query = (
            "SELECT place, names FROM touches JOIN commits USING (place) WHERE live AND path BETWEEN ? AND ?"
        )
        folder = path_bytes(f"{path}/" if path else "")
        inside = (folder, folder + b"\xff")
        arrivals = "SELECT old FROM moves WHERE new BETWEEN ?1 AND ?2 AND old NOT BETWEEN ?1 AND ?2"
        moved_in = {path_text(old) for [old] in self._db.execute(arrivals, inside)}
        moved_in |= {old for old, new in self.pending.items() if is_within(new, path)}
        own = {name for latest in (path, *moved_in) for name in self.names_of(latest)}
        for bounds in [inside, *((path_bytes(name),) * 2 for name in own)]:
            rows.update(self._db.execute(query, bounds))
        commits = (
            (place, {self.latest_name(name, place) for name in path_text(rows[place]).split("\0")})
            for place in sorted(rows, reverse=True)[:most]
        )
        # An old name may since have gone to another file.
        return [(place, names) for place, names in commits if any(is_within(name, path) for name in names)]

    def files_at(self, place: int) -> list[str]:
        """The latest names of the files that a commit changed."""
        [names] = self._db.execute("SELECT names FROM commits WHERE place = ?", [place]).fetchone()
        return [self.latest_name(name, place) for name in path_text(names or b"").split("\0") if name]

    def names_of(self, path: str) -> list[str]:
        """Its name, then those that it had before."""
        names = [path]
        query = "SELECT old FROM moves JOIN commits USING (place) WHERE live AND new = ? ORDER BY place DESC"
        for name in names:
            earlier = (path_text(old) for [old] in self._db.execute(query, [path_bytes(name)]))
            names += [old for old in dict.fromkeys(earlier) if old not in names]
        return names

    def latest_name(self, name: str, place: int = 0) -> str:
        """What the file that had this name at `place` is called now."""
        while (moves := self._moves_of(name)) and moves[-1][0] > place:
            place, name = next(move for move in moves if move[0] > place)
        return name

    def reverts(self) -> dict[int, "Revert"]:
        from gitmem.recall.history.reverts import Revert

        query = "SELECT place, id, day, subject, reason, undoes FROM reverts JOIN commits USING (place) WHERE live"
        return {place: Revert(*rest) for place, *rest in self._db.execute(query)}

    def reverted_at(self) -> set[int]:
        return {place for [place] in self._db.execute("SELECT place FROM reverts")}

    def unread(self) -> int:
        return int(
            self._db.execute("SELECT count(*) FROM commits WHERE live AND names IS NULL").fetchone()[0]
        )

    def _read_moves(self, name: str) -> list[tuple[int, str]]:
        query = (
            "SELECT place, new FROM moves JOIN commits USING (place) WHERE live AND old = ? ORDER BY place"
        )
        moves = [(place, path_text(new)) for place, new in self._db.execute(query, [path_bytes(name)])]
        return [*moves, (sys.maxsize, self.pending[name])] if name in self.pending else moves


def is_within(name: str, path: str) -> bool:
    return name == path or not path or name.startswith(f"{path}/")


def score(name: str, commits: Sequence[set[str]]) -> float:
    """`commits` has the files of each commit that changed the file in question, newest first."""
    hits = misses = 0.0
    for age, names in enumerate(commits[:RECENT]):
        if name in names:
            hits += _DECAY**age * (2 / len(names)) ** _CROWDING
        else:
            misses += _DECAY**age
    return hits / (hits + misses + _DOUBT)


def may_have_lessons(index_file: str, path: str) -> bool:
    """False only if the index, as it stands, has no strong partner for the file and no recent revert of it."""
    if not os.path.exists(index_file):
        return True
    try:
        db = sqlite3.connect(index_file, timeout=0)
        try:
            index = HistoryIndex(db)
            recent = dict(index.commits_of(path, RECENT))
            if not index.reverted_at().isdisjoint(recent):
                return True
        finally:
            db.close()
    except sqlite3.Error:
        return True
    commits = list(recent.values())
    return any(score(name, commits) >= STRONG for name in set().union(*commits) - {path})
