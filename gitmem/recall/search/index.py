"""The full-text index: a cache that is brought up to date, by content, before every answer."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from gitmem.base import places
from gitmem.base.errors import GitmemError
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.memo import digest
from gitmem.memory.workspace import Workspace
from gitmem.recall.databases import ask_cache

#: Raise it when the tables, the passages or their spelling change.
_VERSION = 3
_TOKENIZER = "tokenize = 'unicode61 remove_diacritics 2'"
_TABLES = (
    "CREATE TABLE files (path BLOB PRIMARY KEY, digest TEXT, problem TEXT)",
    "CREATE TABLE passages (id INTEGER PRIMARY KEY, path BLOB, section INT, line INT, heading, text)",
    "CREATE INDEX passages_by_path ON passages (path)",
    f"CREATE VIRTUAL TABLE passage_words USING fts5 (text, context, {_TOKENIZER})",
    f"CREATE VIRTUAL TABLE section_words USING fts5 (text, {_TOKENIZER})",
    "CREATE TABLE vectors (passage INTEGER PRIMARY KEY, model TEXT, vector BLOB)",
)
_WAIT_SECONDS = 3

T = TypeVar("T")


def consult(workspace: Workspace, ask: Callable[[sqlite3.Connection], T], *, archive: bool = False) -> T:
    """`ask` of an index that matches the files as they are now. If the cache fails, one in memory serves."""
    files = _fingerprinted(workspace, archive)
    wanted = {path: mark for path, (_, mark) in files.items()}

    def update(db: sqlite3.Connection) -> None:
        held = _digests(db)
        for path, _ in held.items() - wanted.items():
            _remove(db, path)
        for path, _ in sorted(wanted.items() - held.items()):
            _add(db, path, *files[path])

    def answer(db: sqlite3.Connection) -> T:
        for path, problem in db.execute("SELECT path, problem FROM files WHERE problem != '' ORDER BY path"):
            workspace.notify(f"{os.fsdecode(path)} {problem}")
        return ask(db)

    try:
        return ask_cache(
            _cache_file(workspace, archive),
            _TABLES,
            is_current=lambda db: _digests(db) == wanted,
            update=update,
            ask=answer,
            wait_seconds=_WAIT_SECONDS,
        )
    except sqlite3.OperationalError as error:
        raise GitmemError(f"SQLite cannot search: {error}; use a Python whose SQLite has FTS5") from None


def discard(workspace: Workspace) -> None:
    for archive in (False, True):
        with suppress(OSError):
            os.unlink(_cache_file(workspace, archive))


def _cache_file(workspace: Workspace, archive: bool) -> str:
    # The archive has an index of its own, since its words would shift the scores of every other search.
    key = repr((_VERSION, str(workspace.repo.root) if workspace.in_repo else "", archive))
    return os.path.join(places.cache_folder(), "search", f"{digest(key)}.sqlite")


def _fingerprinted(workspace: Workspace, archive: bool) -> dict[bytes, tuple[MemoryFile, str]]:
    found = {}
    for file in workspace.files:
        if file.role != "index" and (archive or file.role != "archive"):
            try:
                found[os.fsencode(file.path)] = file, digest(file.role, file.content)
            except UnreadableError as error:
                workspace.notify(str(error))
    return found


def _digests(db: sqlite3.Connection) -> dict[bytes, str]:
    return dict(db.execute("SELECT path, digest FROM files"))


def _remove(db: sqlite3.Connection, path: bytes) -> None:
    for table in ("passage_words", "section_words", "vectors"):
        db.execute(f"DELETE FROM {table} WHERE rowid IN (SELECT id FROM passages WHERE path = ?)", (path,))
    db.execute("DELETE FROM passages WHERE path = ?", (path,))
    db.execute("DELETE FROM files WHERE path = ?", (path,))


def _add(db: sqlite3.Connection, path: bytes, file: MemoryFile, mark: str) -> None:
    from gitmem.recall.search.passages import found_sections
    from gitmem.recall.search.spelling import indexed

    try:
        parts, problem = found_sections(file), ""
    except UnreadableError as error:
        parts, problem = [], error.cause
    db.execute("INSERT INTO files VALUES (?, ?, ?)", (path, mark, problem))
    for section in parts:
        # A section goes by the id of its first passage.
        [first] = db.execute("SELECT coalesce(max(id), 0) + 1 FROM passages").fetchone()
        above = indexed(f"{section.about} {section.heading}".encode("utf-8", "replace").decode())
        texts = [indexed(passage.text) for passage in section.passages]
        for id_, (passage, text) in enumerate(zip(section.passages, texts, strict=True), first):
            row = (id_, path, first, passage.line, section.heading, passage.text)
            db.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", row)
            words = (id_, text, f"{above} {indexed(passage.context)}")
            db.execute("INSERT INTO passage_words (rowid, text, context) VALUES (?, ?, ?)", words)
        if texts:
            db.execute(
                "INSERT INTO section_words (rowid, text) VALUES (?, ?)", (first, " ".join([above, *texts]))
            )
