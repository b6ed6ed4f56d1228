"""The full-text index: a cache that is brought up to date, by content, before every answer."""

import hashlib
import os
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from gitmem.base import places
from gitmem.base.errors import GitmemError
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.memo import expire_beside
from gitmem.memory.workspace import Workspace

#: Raise it when the tables, the passages or their spelling change.
_VERSION = 2
_TOKENIZER = "tokenize = 'porter unicode61 remove_diacritics 2'"
_TABLES = (
    "CREATE TABLE files (path BLOB PRIMARY KEY, digest BLOB, problem TEXT)",
    "CREATE TABLE passages (id INTEGER PRIMARY KEY, path BLOB, section INT, line INT, heading, text)",
    "CREATE INDEX passages_by_path ON passages (path)",
    f"CREATE VIRTUAL TABLE passage_words USING fts5 (text, context, {_TOKENIZER})",
    f"CREATE VIRTUAL TABLE section_words USING fts5 (text, {_TOKENIZER})",
    "CREATE TABLE vectors (passage INTEGER PRIMARY KEY, model TEXT, vector BLOB)",
)
_WAIT_SECONDS = 3
#: Errors that say nothing against the file's content.
_PASSING = tuple(f"SQLITE_{name}" for name in ("BUSY", "LOCKED", "READONLY", "CANTOPEN", "FULL", "IOERR"))

T = TypeVar("T")


def consult(workspace: Workspace, ask: Callable[[sqlite3.Connection], T], *, archive: bool = False) -> T:
    """`ask` of an index that matches the files as they are now. If the cache fails, one in memory serves."""
    files = _fingerprinted(workspace, archive)
    cache = _cache_file(workspace, archive)
    expire_beside(cache)
    try:
        cache.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # It holds personal memory.
        return _consult(str(cache), workspace, files, ask)
    except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
        if not (getattr(error, "sqlite_errorname", None) or "").startswith(_PASSING):
            with suppress(OSError):
                cache.unlink()
    try:
        return _consult(":memory:", workspace, files, ask)
    except sqlite3.OperationalError as error:
        raise GitmemError(f"SQLite cannot search: {error}; use a Python whose SQLite has FTS5") from None


def discard(workspace: Workspace) -> None:
    for archive in (False, True):
        with suppress(OSError):
            _cache_file(workspace, archive).unlink()


def _cache_file(workspace: Workspace, archive: bool) -> Path:
    # The archive has an index of its own, since its words would shift the scores of every other search.
    key = repr((_VERSION, str(workspace.repo.root) if workspace.in_repo else "", archive))
    return Path(places.cache_folder(), "search", f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.sqlite")


def _fingerprinted(workspace: Workspace, archive: bool) -> dict[bytes, tuple[MemoryFile, bytes]]:
    found = {}
    for file in workspace.files:
        if file.role != "index" and (archive or file.role != "archive"):
            try:
                found[os.fsencode(file.path)] = (
                    file,
                    hashlib.sha256(file.role.encode() + file.content).digest(),
                )
            except UnreadableError as error:
                workspace.notify(str(error))
    return found


def _consult(
    database: str,
    workspace: Workspace,
    files: dict[bytes, tuple[MemoryFile, bytes]],
    ask: Callable[[sqlite3.Connection], T],
) -> T:
    wanted = {path: digest for path, (_, digest) in files.items()}
    # One transaction holds the update and the question, so no other run can come between them.
    with closing(sqlite3.connect(database, timeout=_WAIT_SECONDS, isolation_level=None)) as db, db:
        db.execute("BEGIN")
        if _digests(db) != wanted:
            db.execute("ROLLBACK")
            db.execute("BEGIN IMMEDIATE")
            held = _digests(db)
            for statement in _TABLES if held is None else ():
                db.execute(statement)
            for path, _ in (held or {}).items() - wanted.items():
                _remove(db, path)
            for path, _ in sorted(wanted.items() - (held or {}).items()):
                _add(db, path, *files[path])
        for path, problem in db.execute("SELECT path, problem FROM files WHERE problem != '' ORDER BY path"):
            workspace.notify(f"{os.fsdecode(path)} {problem}")
        return ask(db)


def _digests(db: sqlite3.Connection) -> dict[bytes, bytes] | None:
    """None for a database that has no tables yet."""
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return None
    return dict(db.execute("SELECT path, digest FROM files"))


def _remove(db: sqlite3.Connection, path: bytes) -> None:
    for table in ("passage_words", "section_words", "vectors"):
        db.execute(f"DELETE FROM {table} WHERE rowid IN (SELECT id FROM passages WHERE path = ?)", (path,))
    db.execute("DELETE FROM passages WHERE path = ?", (path,))
    db.execute("DELETE FROM files WHERE path = ?", (path,))


def _add(db: sqlite3.Connection, path: bytes, file: MemoryFile, digest: bytes) -> None:
    from gitmem.recall.search.passages import sections
    from gitmem.recall.search.terms import spelled

    try:
        parts, problem = sections(file), ""
    except UnreadableError as error:
        parts, problem = [], error.cause
    db.execute("INSERT INTO files VALUES (?, ?, ?)", (path, digest, problem))
    for section in parts:
        # A section goes by the id of its first passage.
        [first] = db.execute("SELECT coalesce(max(id), 0) + 1 FROM passages").fetchone()
        above = spelled(f"{section.about} {section.heading}".encode("utf-8", "replace").decode())
        texts = [spelled(passage.text) for passage in section.passages]
        for id_, (passage, text) in enumerate(zip(section.passages, texts, strict=True), first):
            row = (id_, path, first, passage.line, section.heading, passage.text)
            db.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", row)
            words = (id_, text, f"{above} {spelled(passage.context)}")
            db.execute("INSERT INTO passage_words (rowid, text, context) VALUES (?, ?, ?)", words)
        if texts:
            db.execute(
                "INSERT INTO section_words (rowid, text) VALUES (?, ?)", (first, " ".join([above, *texts]))
            )
