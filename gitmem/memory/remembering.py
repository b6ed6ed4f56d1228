"""Adds entries and takes them away."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from gitmem.errors import GitmemError
from gitmem.memory.entries import TEXT_LIMIT, entries, entry_id, find_entry_file, render_entry
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.names import BANK
from gitmem.memory.secrets import secret_in
from gitmem.memory.stores import Store
from gitmem.memory.workspace import Workspace
from gitmem.repo.snapshots import Tree

DEFAULT_CATEGORY: dict[StoreName, str] = {"team": "facts", "local": "facts", "global": "Knowledge"}
_SLUG_LENGTH = 40


@dataclass(frozen=True)
class Remembered:
    id: str
    store: StoreName
    path: Path
    new: bool  # False when the store already had this very fact


@dataclass(frozen=True)
class Forgotten:
    id: str
    archived: Path | None  # None when git holds the text


def remember(
    workspace: Workspace,
    text: str,
    *,
    store: StoreName = "team",
    category: str | None = None,
    paths: Sequence[str] = (),
    watch: Mapping[str, str] | None = None,
    this_branch: bool = False,
    always: bool = False,
    replaces: str | None = None,
) -> Remembered:
    text = checked_text(text, *paths, category or "")
    branch = _current_branch(workspace) if this_branch else None
    target = workspace.store(store)
    workspace.config  # noqa: B018  A newer format is refused before anything is written.
    with ExitStack() as locks:
        # Always the repository's lock before the global one, so that two writers cannot wait on each other.
        if replaces and workspace.in_repo:
            locks.enter_context(workspace.store("team").lock())
        locks.enter_context(target.lock())
        workspace.refresh()
        old = find_entry_file(workspace, replaces) if replaces else None
        twins = (
            entry
            for entry in entries(workspace)
            if entry.file.store == store and entry.file != old and entry.branch in (None, branch)
        )
        if twin := next((entry for entry in twins if _same(entry.text, text)), None):
            result = Remembered(twin.id, store, workspace.locate(twin.file.path), new=False)
        else:
            if old and old.store == store and not category:
                category = entry_id(workspace, old).rpartition("/")[0]
            now = datetime.now(UTC)
            new_id = f"{category_folder(target, category)}/{entry_name(text, now)}"
            data = render_entry(text, now, paths=paths, watch=watch, branch=branch, always=always)
            result = Remembered(new_id, store, target.write(f"{new_id}.md", data), new=True)
        if old:
            _remove(
                workspace,
                old,
                workspace.store("local" if old.store == "team" and old.personal else old.store),
            )
    workspace.refresh()
    return result


def forget(workspace: Workspace, name: str) -> Forgotten:
    store = find_entry_file(workspace, name).store
    with workspace.store(store).lock():
        workspace.refresh()
        file = find_entry_file(workspace, name)
        archive = (
            None
            if _committed(workspace, file)
            else workspace.store("global" if store == "global" else "local")
        )
        forgotten = Forgotten(entry_id(workspace, file), _remove(workspace, file, archive))
    workspace.refresh()
    return forgotten


def checked_text(text: str, *beside: str) -> str:
    """Text that is fit to store, without blank lines at either end."""
    text = re.sub(r"\A(?:[ \t]*\r?\n)+", "", text.removeprefix("\ufeff")).rstrip("\r\n")
    if not text.strip():
        raise GitmemError(
            "there is no text to keep; give the fact as an argument, or `-` to read it from stdin"
        )
    if re.search("[\0\ud800-\udfff]", "".join([text, *beside])):
        raise GitmemError("the text is not UTF-8; convert it and retry")
    if len(text.encode()) > TEXT_LIMIT:
        raise GitmemError("the text is over the 64 KB limit for an entry; split it into separate facts")
    if what := secret_in("\n".join([text, *beside])):
        raise GitmemError(f"the text holds {what}, so it was not kept; say where the secret lives instead")
    return text


def entry_name(text: str, moment: datetime) -> str:
    """The date, the first words, and a random tail that keeps branches from colliding."""
    plain = unicodedata.normalize("NFKD", text[:200]).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain))
    if len(slug) > _SLUG_LENGTH:
        slug = slug[: _SLUG_LENGTH + 1].rpartition("-")[0]
    return "-".join(filter(None, [f"{moment:%Y-%m-%d}", slug, os.urandom(4).hex()]))


def category_folder(store: Store, category: str | None) -> str:
    """The category's folder, in the letter case that the store already has for it."""
    parts = (category or DEFAULT_CATEGORY[store.name]).rstrip("/").split("/")
    if parts[0].lower() == BANK or not all(
        re.fullmatch(r"\w[\w .+&-]{0,99}(?<![ .])", part) for part in parts
    ):
        raise GitmemError(f"{category!r} cannot be a category; use a plain folder name, such as gotchas")
    with suppress(OSError):
        parts[0] = next(
            (name for name in os.listdir(store.root) if name.lower() == parts[0].lower()), parts[0]
        )
    return "/".join(parts)


def _current_branch(workspace: Workspace) -> str:
    branch = workspace.repo.branch()
    if not branch:
        raise GitmemError("HEAD is detached, so there is no branch to remember this for; switch to one")
    return branch


def _same(one: str, other: str) -> bool:
    return unicodedata.normalize("NFC", one).split() == unicodedata.normalize("NFC", other).split()


def _committed(workspace: Workspace, file: MemoryFile) -> bool:
    if file.personal or not workspace.repo.head:
        return False
    return (
        Tree(workspace.repo, workspace.repo.head).read(file.path) == workspace.locate(file.path).read_bytes()
    )


def _remove(workspace: Workspace, file: MemoryFile, archive: Store | None) -> Path | None:
    """The copy is whole before the original goes."""
    path = workspace.locate(file.path)
    kept = archive.archive(f"{entry_id(workspace, file)}.md", path.read_bytes()) if archive else None
    try:
        (Path(file.path) if file.store != "team" else path).unlink()
    except OSError as error:
        raise GitmemError(f"cannot remove {file.path}: {error.strerror}; mend that and retry") from None
    return kept
