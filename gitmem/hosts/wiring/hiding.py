"""Keeps the files of a private install out of `git status`, with ignore rules that are never committed."""

import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import Path

from gitmem.hosts.protocol import NotPrivateError
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT
from gitmem.repo.repository import Repo

_MARK = b"# From `gitmem install --private`:\n"
#: How a `.gitignore` of ours starts. It ignores itself, and so counts in one worktree alone.
_OWN_LIST = _MARK + b"/.gitignore\n"


def hide(repo: Repo, names: Sequence[str]) -> None:
    """Makes git pass over files that are about to be written. It hides all, or raises NotPrivateError."""
    if tracked := next(filter(repo.tracks, names), None):
        raise NotPrivateError(f"git tracks {tracked}")
    others = [root for root in repo.worktree_roots() if root != repo.root]
    # All worktrees share `info/exclude`, so a rule there would hide their files of this name too.
    lists = {
        name: (others and _own_list(repo, name)) or _shared_list(repo)
        for name in names
        if not repo.ignores(name)
    }
    for name, file in lists.items():
        if os.path.lexists(repo.root / name) and not is_personal(name):
            raise NotPrivateError(f"{name} is a file of yours that is not yet committed")
        for root in others if file == _shared_list(repo) else ():
            if os.path.lexists(root / name):
                raise NotPrivateError(f"git would also hide {name} in the worktree {root}")
    for name, file in lists.items():
        before = _rules(file) or (b"" if file == _shared_list(repo) else _OWN_LIST)
        disk.write(file, before + b"\n" * (before[-1:] not in (b"", b"\n")) + _entry(name, file))
    if shown := next((name for name in lists if not repo.ignores(name)), None):
        for name in lists:
            reveal(repo, name)
        raise NotPrivateError(f"a .gitignore has git show {shown}")


def is_personal(name: str) -> bool:
    """Whether tools give this name to a config that is meant to stay out of git."""
    return bool(re.search(r"[.-]local\.\w+$", name))


def reveal(repo: Repo, name: str) -> None:
    """Takes back what `hide` wrote, if it wrote anything."""
    for file in filter(None, (_own_list(repo, name), _shared_list(repo))):
        _take_out(name, file)


def release(repo: Repo, name: str) -> None:
    """As `reveal`, but a shared rule stays while another worktree has its own copy of the file.

    Call it before the file goes: once that is gone, the next run after a kill would find nothing to do.
    """
    if own := _own_list(repo, name):
        _take_out(name, own)
    if _entry(name, shared := _shared_list(repo)) in _rules(shared):
        copies = (disk.read(root / name, FILE_LIMIT) for root in repo.worktree_roots() if root != repo.root)
        if not any(b"gitmem" in (copy or b"") for copy in copies):
            _take_out(name, shared)


def _take_out(name: str, file: Path) -> None:
    rest = _rules(file).replace(_entry(name, file), b"")
    if rest == _OWN_LIST:
        disk.delete(file)
    elif rest != _rules(file):
        disk.write(file, rest)


def _entry(name: str, file: Path) -> bytes:
    below = posixpath.basename(name) if file.name == ".gitignore" else name
    return _MARK + b"/" + re.sub(rb"[][*?\\ ]", rb"\\\g<0>", os.fsencode(below)) + b"\n"


def _shared_list(repo: Repo) -> Path:
    return Path(os.path.realpath(repo.common_dir / "info/exclude"))


def _own_list(repo: Repo, name: str) -> Path | None:
    """The `.gitignore` beside the file, unless that is the root's or someone else wrote it."""
    file = (repo.root / name).with_name(".gitignore")
    is_free = not os.path.lexists(file) or (not file.is_symlink() and _rules(file).startswith(_OWN_LIST))
    return file if is_free and file.parent != repo.root and file.is_relative_to(repo.root) else None


def _rules(file: Path) -> bytes:
    return file.read_bytes() if file.is_file() else b""
