"""From a file's bytes to its manifest, and on through the files that it includes."""

import importlib
import json
import posixpath
from copy import copy
from functools import lru_cache, partial

from gitmem.base import globs
from gitmem.base.formats import Unparsable
from gitmem.facts.ecosystems.declarations import Include, Manifest, Reader
from gitmem.repo.snapshots import LINK, READ_LIMIT, Snapshot

_INCLUDED_FILES_LIMIT = 300


def parse(path: str, data: bytes, ecosystem: str | None) -> Manifest:
    """What these bytes declare by themselves."""
    if not ecosystem:
        return Manifest(path, posixpath.dirname(path))
    return _parsed(path, data, importlib.import_module(f"{__package__}.{ecosystem}").read)


def load(snapshot: Snapshot, path: str, ecosystem: str | None) -> Manifest:
    found = parse(path, _content(snapshot, path) or b"", ecosystem)
    if found.to_include:
        found = _with_includes(snapshot, found, (path,), [])
    if found.member_globs:  # Listing a tree is slow, and few callers ask for members.
        found = copy(found)
        found.find_members = partial(_members, snapshot, found)
    return found


@lru_cache(maxsize=512)
def _parsed(path: str, data: bytes, read: Reader) -> Manifest:
    found = Manifest(path, posixpath.dirname(path))
    # pip and others honour a UTF-16 byte order mark, which PowerShell's `>` writes.
    text = data.decode(json.detect_encoding(data), "replace")
    if len(data) > READ_LIMIT:
        found.unread = "it is too large to read"
    elif "\0" in text or ("\ufffd" in text and "\ufffd".encode() not in data):
        found.unread = "it is not UTF-8"
    try:
        if text.strip():
            read(found, text.replace("\r\n", "\n").replace("\r", "\n"))
    except Unparsable as error:
        found.broken, found.unread = True, found.unread or str(error)
    return found


def _content(snapshot: Snapshot, path: str) -> bytes | None:
    data = snapshot.read(path)
    if data and b"\n" not in data and snapshot.mode(path) == LINK:  # A link's content is one line.
        return snapshot.read(snapshot.follow(path) or "")
    return data


def _with_includes(snapshot: Snapshot, own: Manifest, chain: tuple[str, ...], seen: list[str]) -> Manifest:
    """A copy that also holds what its includes declare. `chain` leads to it, and `seen` counts all files."""
    whole = copy(own)
    whole.tasks, whole.declared, whole.included = [*own.tasks], [*own.declared], set()
    for include in own.to_include:
        files = _files(snapshot, include, posixpath.dirname(chain[0]), posixpath.dirname(own.path))
        if not files and include.prefix:  # Only the names in its namespace are unknown.
            whole.task(include.runner, f"{include.prefix}%")
        elif not files and not include.optional:
            whole.unread = whole.unread or f"it includes {include.paths[0]}, which is not in the repository"
        for path, data in files.items():
            if path in chain:
                continue
            seen.append(path)
            if len(seen) > _INCLUDED_FILES_LIMIT:
                whole.unread = "it includes too many files"
                return whole
            part = _with_includes(snapshot, _parsed(path, data, include.read), (*chain, path), seen)
            whole.included |= {path, *part.included}
            whole.declared += part.declared
            for task in part.tasks:
                names = [include.prefix + task.name]
                if include.prefix and task.name == "default":
                    names.append(include.prefix.rstrip(":"))
                whole.tasks += [task._replace(name=name, folder=own.folder) for name in names]
            if part.unread and not whole.unread:
                whole.unread = f"it includes {path}, and {part.unread}"
    return whole


def _files(snapshot: Snapshot, include: Include, top: str, folder: str) -> dict[str, bytes]:
    found = {}
    for base in dict.fromkeys([folder, top] if include.from_top else [folder]):
        for name in include.paths:
            spelled = posixpath.normpath(posixpath.join(base, name))
            if spelled.startswith(("../", "/")) or not spelled.isprintable():
                continue
            for path in globs.matching(spelled, snapshot.files) if "*" in name else [spelled]:
                if (data := _content(snapshot, path)) is not None:
                    found[path] = data
    return found


def _members(snapshot: Snapshot, workspace: Manifest) -> list[str]:
    """As the tools do, it passes over a folder that a glob matches and that has no manifest."""
    folders = {
        posixpath.dirname(path) for path in snapshot.files if path.lower().endswith(workspace.member_files)
    }
    found: set[str] = set()
    for glob in sorted(workspace.member_globs, key=lambda glob: glob.startswith("!")):
        spelled = posixpath.normpath(posixpath.join(workspace.folder, glob.removeprefix("!")))
        matched = set(globs.matching(spelled, folders))
        found = found - matched if glob.startswith("!") else found | matched
    return sorted(found - {workspace.folder})
