"""Adds entries and takes them away."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.base.patterns import lazy
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT, Document, split_lines
from gitmem.memory.edits import appended, rewrite
from gitmem.memory.entries import (
    TEXT_LIMIT,
    entries,
    entry_id,
    entry_path,
    find_entry_file,
    matching_files,
    render_entry,
)
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.names import BANK
from gitmem.memory.secrets import secret_in
from gitmem.memory.stores import Store
from gitmem.memory.workspace import Workspace
from gitmem.repo.ignores import patterns
from gitmem.repo.letter_case import as_git_spells
from gitmem.repo.snapshots import Tree

_WINDOWS_DEVICE = lazy(r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]) *(?:\..*)?")
DEFAULT_CATEGORY: dict[StoreName, str] = {"team": "facts", "local": "facts", "global": "Knowledge"}
_SLUG_LENGTH = 40
_OPTIONS_LIMIT = 8 * 1024


@dataclass(frozen=True)
class Remembered:
    id: str
    store: StoreName
    path: Path
    new: bool  # False when the store already had this very fact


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
    if store != "global" and not workspace.in_repo:
        raise GitmemError(f"{workspace.folder} is not in a git work tree; go to one, or use --global")
    branch = _current_branch(workspace) if this_branch else None
    text = checked_text(text, *paths, *(watch or ()), category or "", branch or "")
    target = workspace.store(store)
    folder = category_folder(target, category)
    globs = [_from_root(workspace, glob) for glob in paths if glob.strip()]
    workspace.require_known_format()
    with ExitStack() as locks:
        # Always the repository's lock before the global one, so that two writers cannot wait on each other.
        if replaces and workspace.in_repo:
            locks.enter_context(workspace.store("team").lock())
        locks.enter_context(target.lock())
        workspace.refresh()
        known = entries(workspace)
        copies = [entry.file for entry in known if _same(entry.text, text)]
        old = _replaced(workspace, replaces, copies) if replaces is not None else None
        if old:
            _whole(workspace, old)  # One that cannot be archived is refused before its successor is written.
        # New words for an entry keep its options. The same words again are the way to change those.
        if was := next((entry for entry in known if entry.file == old and old not in copies), None):
            globs, watch = globs or list(was.paths), watch or was.watch
            branch, always = branch or was.branch, always or was.always
        twins = [e.file for e in known if e.file in copies and e.file != old and e.branch in (None, branch)]
        # What was personal stays so, unless its owner has given the team the new text already.
        if old and store == "team" and all(file.store != store for file in twins):
            store, target = old.store, workspace.store(old.store)
            folder = category_folder(target, category)
            locks.enter_context(target.lock())
        if twin := next((file for file in twins if file.store == store), None):
            result = Remembered(entry_id(workspace, twin), store, workspace.locate(twin.path), new=False)
        else:
            if old and old.store == store and not category:
                folder = entry_id(workspace, old).rpartition("/")[0]
            now = datetime.now(UTC)
            new_id = f"{folder}/{entry_name(text, now)}"
            watch = None if store == "global" else watch  # It is never judged against a repository.
            data = render_entry(text, now, paths=globs, watch=watch, branch=branch, always=always)
            result = Remembered(new_id, store, target.write(f"{new_id}.md", data), new=True)
        if old:
            locks.enter_context(workspace.store(old.store).lock())
            _remove(workspace, old, _archive_for(workspace, old))
    if result.new and store == "team":
        _warn_if_unshared(workspace, result)
    workspace.refresh()
    return result


def remember_into(
    workspace: Workspace, name: str, text: str, *, store: StoreName | None = None
) -> Remembered:
    """Appends a paragraph to an entry of this store, or else of any. Its options stay as they are."""
    text = checked_text(text)
    workspace.require_known_format()
    store = find_entry_file(workspace, name, store).store
    with workspace.store(store).lock():
        workspace.refresh()
        file = find_entry_file(workspace, name, store)
        id_, old = entry_id(workspace, file), _whole(workspace, file)
        body = Document.parse(old, file.path).body
        is_new = not _has_lines(body, text)
        if is_new:
            if len(f"{body}\n\n{text}".encode()) > TEXT_LIMIT:
                raise GitmemError(f"{id_} would pass the 64 KB limit for an entry; keep this as a new one")
            rewrite(workspace, file, old, appended(old, [*_gap(old, body, text), *split_lines(text)]))
    workspace.refresh()
    return Remembered(id_, store, workspace.locate(file.path), new=is_new)


def forget(workspace: Workspace, name: str) -> tuple[str, Path | None]:
    """Returns the entry's id and its copy in the archive. There is no copy where git holds the text."""
    store = find_entry_file(workspace, name).store
    with workspace.store(store).lock():
        workspace.refresh()
        file = find_entry_file(workspace, name)
        archive = (
            None
            if _committed(workspace, file)
            else workspace.store("global" if store == "global" else "local")
        )
        forgotten = entry_id(workspace, file), _remove(workspace, file, archive)
    workspace.refresh()
    return forgotten


def checked_text(text: str, *beside: str) -> str:
    """Text that is fit to store, without blank lines at either end."""
    text = re.sub(r"\A(?:[ \t]*\r?\n)+", "", text.removeprefix("\ufeff")).rstrip("\r\n")
    if not text.strip():
        raise GitmemError(
            "there is no text to keep; give the fact as an argument, or `-` to read it from stdin"
        )
    # Size comes first, since input that was cut at the limit may end in half a character.
    if len(text.encode("utf-8", "replace")) > TEXT_LIMIT:
        raise GitmemError("the text is over the 64 KB limit for an entry; split it into separate facts")
    if re.search("[\0\ud800-\udfff]", "".join([text, *beside])):
        raise GitmemError("the text, or a name that goes with it, is not UTF-8; convert it and retry")
    if len("".join(beside).encode()) > _OPTIONS_LIMIT:
        raise GitmemError("the options come to over 8 KB; name the files with fewer, wider globs")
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
    if device := next(filter(_WINDOWS_DEVICE.fullmatch, parts), None):
        raise GitmemError(
            f"{device!r} cannot be a category, since Windows cannot check it out; use another name"
        )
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


def _from_root(workspace: Workspace, glob: str) -> str:
    """Globs start at the root, but agents pass absolute paths and shells complete relative ones."""
    if not workspace.in_repo:
        return glob
    first, root = glob.partition("/")[0], workspace.repo.root
    here = bool(first) and (workspace.folder / first).exists() and not (root / first).exists()
    if here or first in (".", "..") or Path(glob).is_relative_to(root):
        return workspace.relative(glob) or "**"
    return as_git_spells(workspace.work_tree, glob)


def _replaced(workspace: Workspace, name: str, twins: Sequence[MemoryFile]) -> MemoryFile | None:
    """The entry to archive. A run that was cut short may have written its successor, or finished."""
    matches = matching_files(workspace, name)
    others = [file for file in matches if file not in twins]
    if len(others) == 1:
        return others[0]
    if twins and not matches and matching_files(workspace, name, role="archive"):
        return None
    return find_entry_file(workspace, name)


def _archive_for(workspace: Workspace, file: MemoryFile) -> Store:
    """The team's archive gets committed, so it takes nothing personal and no secret."""
    if file.store == "team" and (file.personal or secret_in(source_text(file.read()))):
        return workspace.store("local")
    return workspace.store(file.store)


def _warn_if_unshared(workspace: Workspace, kept: Remembered) -> None:
    path, exclude = workspace.repo.relative(kept.path), workspace.config.exclude
    if exclude and patterns(exclude).match_file(path):
        workspace.notify(f"`exclude` in the config hides {path}, so it will not be loaded")
    elif workspace.repo.ignores(path):
        workspace.notify(f"git ignores {path}, so the team will not get it")


def _same(one: str, other: str) -> bool:
    return unicodedata.normalize("NFC", one).split() == unicodedata.normalize("NFC", other).split()


def _has_lines(body: str, text: str) -> bool:
    """Whether the text stands in the body as whole lines: "not on Mondays" does not hold "on Mondays"."""

    def squeezed(whole: str) -> str:
        lines = (" ".join(line.split()) for line in split_lines(unicodedata.normalize("NFC", whole)))
        return "".join(f"\n{line}" for line in lines if line) + "\n"

    return squeezed(text) in squeezed(body)


def _gap(old: bytes, body: str, text: str) -> list[str]:
    """The blank line before an addition. An item that goes on with a list needs none."""
    goes_on = all(re.match(r"[-*+] ", line) for line in (body.rpartition("\n")[2], text))
    return [] if not body or goes_on or not old.splitlines()[-1].strip() else [""]


def _committed(workspace: Workspace, file: MemoryFile) -> bool:
    if file.personal or not workspace.repo.head:
        return False
    return Tree(workspace.repo, workspace.repo.head).read(file.path) == _whole(workspace, file)


def _whole(workspace: Workspace, file: MemoryFile) -> bytes:
    data = disk.read(workspace.locate(file.path), FILE_LIMIT) or b""
    if len(data) > FILE_LIMIT:
        raise GitmemError(f"{file.path} is over the 2 MB limit for a memory file; move or delete it yourself")
    return data


def _remove(workspace: Workspace, file: MemoryFile, archive: Store | None) -> Path | None:
    """The copy is whole before the original goes."""
    kept = archive.archive(f"{entry_id(workspace, file)}.md", _whole(workspace, file)) if archive else None
    try:
        # An entry that is a link goes alone: the file behind it may be the project's README.
        name = Path(entry_path(file))
        disk.delete(workspace.locate(str(name.parent)) / name.name)
    except OSError as error:
        raise GitmemError(f"cannot remove {file.path}: {error.strerror}; fix that and retry") from None
    return kept
