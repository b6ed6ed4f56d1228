"""Opens a cache in SQLite, brings it up to date, and asks it a question."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import TypeVar

from gitmem.memory.memo import expire_beside

#: Errors that say nothing against the file's content.
_PASSING = tuple(f"SQLITE_{name}" for name in ("BUSY", "LOCKED", "READONLY", "CANTOPEN", "FULL", "IOERR"))

T = TypeVar("T")


def ask_cache(
    path: str,
    tables: Sequence[str],
    *,
    is_current: Callable[[sqlite3.Connection], bool],
    update: Callable[[sqlite3.Connection], None],
    ask: Callable[[sqlite3.Connection], T],
    wait_seconds: float,
) -> T:
    """Returns the answer. If the file is busy, damaged or read-only, a database in memory serves."""

    def answer(database: str) -> T:
        # One transaction holds the update and the question, so no other run can come between them.
        with closing(sqlite3.connect(database, timeout=wait_seconds, isolation_level=None)) as db, db:
            db.execute("BEGIN")
            if _is_empty(db) or not is_current(db):
                db.execute("ROLLBACK")
                db.execute("BEGIN IMMEDIATE")
                for statement in tables if _is_empty(db) else ():
                    db.execute(statement)
                update(db)
            return ask(db)

    expire_beside(path)
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)  # It may hold personal memory.
        return answer(path)
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        if not (getattr(error, "sqlite_errorname", None) or "").startswith(_PASSING):
            with suppress(OSError):
                os.unlink(path)
    return answer(":memory:")


def _is_empty(db: sqlite3.Connection) -> bool:
    return not db.execute("SELECT 1 FROM sqlite_master").fetchone()
