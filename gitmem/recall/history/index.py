"""The index of commits: a cache that all worktrees share, and that reads each commit once."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from gitmem.base import places
from gitmem.base.decoding import path_bytes
from gitmem.base.errors import GitmemError
from gitmem.memory.memo import digest
from gitmem.recall.databases import ask_cache
from gitmem.recall.history.queries import HistoryIndex
from gitmem.recall.history.reverts import revert_in
from gitmem.repo.commits import Commit, commit_ids, read_log
from gitmem.repo.repository import Repo

#: A commit of more files is a sweep, such as a reformatting, and ties none of them to another.
MOST_FILES = 30
BOTS = r"(?i)\[bot\]|\b(?:dependabot|renovate|github-actions|greenkeeper|weblate)|[ _-]bot\b"
LOCK_FILES = (
    r"(?:^|/)(?:[^/]*\.lock(?:b|file)?|[^/]*[.-]lock\.(?:json|ya?ml|hcl)|go(?:\.work)?\.sum"
    r"|Package\.resolved|npm-shrinkwrap\.json)$"
)
#: Raise it when the tables change, or what counts as a bot, a lock file, a sweep or a revert.
_VERSION = 1
_TABLES = (
    # `place` grows from parents to children. `live` marks the history of `tip`. `names` is null until read.
    "CREATE TABLE commits (place INTEGER PRIMARY KEY, id TEXT UNIQUE, live INT, names BLOB)",
    "CREATE INDEX unread ON commits (place) WHERE live AND names IS NULL",
    "CREATE TABLE touches (path BLOB, place INT, PRIMARY KEY (path, place)) WITHOUT ROWID",
    "CREATE TABLE moves (old BLOB, new BLOB, place INT, PRIMARY KEY (old, place, new)) WITHOUT ROWID",
    "CREATE INDEX moves_to ON moves (new)",
    "CREATE TABLE reverts (place INTEGER PRIMARY KEY, day, subject, reason, undoes)",
    "CREATE TABLE state (tip TEXT)",
    "INSERT INTO state VALUES ('')",
)
_WAIT_SECONDS = 1

T = TypeVar("T")


def index_file(repo: Repo) -> str:
    # A deepened clone gains commits that are older than all that have a place, so it starts afresh.
    name = digest(str(_VERSION), os.fspath(repo.common_dir), *repo.grafts())
    return os.path.join(places.cache_folder(), "history", f"{name}.sqlite")


def consult(repo: Repo, tip: str, ask: Callable[[HistoryIndex], T], *, depth: int | None = None) -> T:
    """`ask` of the history of `tip`. With a `depth`, no older commit is read that was not read before.

    If the cache is busy, damaged or read-only, an index in memory serves.
    """

    def update(db: sqlite3.Connection) -> None:
        _move_to(db, repo, tip)
        _read(db, repo, _unread(db, depth))

    return ask_cache(
        index_file(repo),
        _TABLES,
        is_current=lambda db: _tip(db) == tip and not _unread(db, depth),
        update=update,
        ask=lambda db: ask(HistoryIndex(db)),
        wait_seconds=_WAIT_SECONDS,
    )


def _tip(db: sqlite3.Connection) -> str:
    return str(db.execute("SELECT tip FROM state").fetchone()[0])


def _move_to(db: sqlite3.Connection, repo: Repo, tip: str) -> None:
    old = _tip(db)
    if old == tip:
        return
    left = commit_ids(repo, old, tip) if old else None
    if old and left is not None:
        db.executemany("UPDATE commits SET live = 0 WHERE id = ?", zip(left))
        gained = commit_ids(repo, tip, old)
    else:  # Git has pruned the old tip, or there was none.
        db.execute("UPDATE commits SET live = 0")
        gained = commit_ids(repo, tip)
    if gained is None:
        raise GitmemError("git cannot list this branch's commits; run `git fsck`")
    upsert = "INSERT INTO commits (id, live) VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET live = 1"
    db.executemany(upsert, zip(reversed(gained)))
    db.execute("UPDATE state SET tip = ?", [tip])


def _unread(db: sqlite3.Connection, depth: int | None) -> dict[str, int]:
    """The place of each commit that is still to be read, newest first."""
    query = "SELECT place FROM commits WHERE live ORDER BY place DESC LIMIT 1 OFFSET ?"
    [floor] = (depth and db.execute(query, [depth]).fetchone()) or [0]
    query = "SELECT id, place FROM commits WHERE live AND names IS NULL AND place > ? ORDER BY place DESC"
    return dict(db.execute(query, [floor]))


def _read(db: sqlite3.Connection, repo: Repo, unread: dict[str, int]) -> None:
    ends = set(repo.shallow_ends())
    for commit in read_log(repo, list(unread)):
        place = unread[commit.id]
        names = [] if commit.id in ends else [path_bytes(name) for name in telling_files(commit)]
        db.execute("UPDATE commits SET names = ? WHERE place = ?", (b"\0".join(names), place))
        db.executemany("INSERT INTO touches VALUES (?, ?)", ((name, place) for name in names))
        moves = (
            (path_bytes(old), path_bytes(new), place)
            for old, new, *_ in commit.files
            if old and new and old != new
        )
        db.executemany("INSERT INTO moves VALUES (?, ?, ?)", moves)
        if revert := revert_in(commit):
            row = (place, revert.day, revert.subject, revert.reason, revert.undoes)
            db.execute("INSERT INTO reverts VALUES (?, ?, ?, ?, ?)", row)


def telling_files(commit: Commit) -> Sequence[str]:
    """Its files without the lock files. None for a bot's commit or a sweep."""
    if len(commit.files) > MOST_FILES or re.search(BOTS, commit.author):
        return []
    names: Iterable[str] = dict.fromkeys(new or old for old, new, *_ in commit.files)
    return [name for name in names if not re.search(LOCK_FILES, name)]
