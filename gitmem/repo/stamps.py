"""Tells that git's state has not moved, from its files and without running it.

The per-prompt reminder imports this, so it uses `os` alone. A stamp is only ever compared with an
earlier one: it may differ when nothing that matters did, and git is then asked.
"""

import os

#: What is in a worktree's git folder during each operation, the most telling first.
OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
#: A ref may live in a file of its own or in one of these. The config names a branch's upstream.
_SHARED = ("packed-refs", "reftable/tables.list", "config")
_OWN = ("HEAD", "reftable/tables.list", "config.worktree", *OPERATIONS)
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")
_READ_BYTES, _PATH_BYTES = 512, 4200


def worktree_of(folder: str) -> str | None:
    """The nearest folder, from this real path up, that has a `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def git_dir_of(worktree: str) -> str | None:
    """The real path of a worktree's git folder, if it has one."""
    link = os.path.join(worktree, ".git")
    if os.path.isdir(link):
        return os.path.realpath(link)
    named = _line(link)
    return os.path.realpath(os.path.join(worktree, named[8:])) if named.startswith("gitdir: ") else None


def worktree_files(common_dir: str) -> list[str]:
    """The files of which one must change for any worktree to come, go, switch or commit."""
    linked = os.path.join(common_dir, "worktrees")
    files = [linked]
    for git_dir in (common_dir, *(os.path.join(linked, name) for name in _names_in(linked))):
        head, tables = os.path.join(git_dir, "HEAD"), os.path.join(git_dir, "reftable/tables.list")
        ref = _line(head).partition("ref: ")[2]
        files += (
            [tables] if os.path.exists(tables) else [head, *([os.path.join(common_dir, ref)] if ref else ())]
        )
    return files


def operation(git_dir: str) -> str | None:
    """The rebase, merge or the like that is under way."""
    found = (name for path, name in OPERATIONS.items() if os.path.exists(os.path.join(git_dir, path)))
    return next(found, None)


def state_files(git_dir: str, common_dir: str, refs: list[str]) -> list[str]:
    """The files of which one must change for HEAD, these refs or the operation under way to change."""
    own = [os.path.join(git_dir, name) for name in _OWN]
    return own + [os.path.join(common_dir, name) for name in (*_SHARED, *refs)]


def stamp(folder: str, files: list[str]) -> str:
    """One line that differs once the files do, or once `folder` belongs to another repository."""
    worktree = worktree_of(folder)
    link = worktree and _content(os.path.join(worktree, ".git"))
    return ascii([folder, worktree, link, *map(os.environ.get, _REDIRECTS), *map(_mark, files)])


def file_mark(path: str) -> str:
    """A text that differs once the file, or what it links to, is written. Empty if it is not there."""
    try:
        facts = os.stat(path, follow_symlinks=os.path.exists(path))
    except OSError:
        return ""
    return f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns} {facts.st_ino}"


def _mark(path: str) -> object:
    # Two writes of a ref can share a clock tick, a size and an inode, so small files count by content.
    content = _content(path)
    return content if content and len(content) < _READ_BYTES else file_mark(path)


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _line(path: str) -> str:
    return os.fsdecode(_content(path, _PATH_BYTES) or b"").rstrip("\r\n")


def _content(path: str, limit: int = _READ_BYTES) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(limit)
    except OSError:
        return None
