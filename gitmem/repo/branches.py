"""Branches, and whether their work has landed on another or would merge with it. Only local refs are asked."""

import json
import os
import tempfile
from collections.abc import Sequence

from gitmem.base.decoding import path_text
from gitmem.repo.git import failure, literal
from gitmem.repo.repository import Repo

_PATCH = ("-p", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--full-index")
_SQUASH_SEARCH = 1000
_PATHSPEC_LIMIT = 200


def branch_tips(repo: Repo, name: str) -> tuple[str, ...]:
    """The local tip, and those of its remotes. It has none if it was deleted, or never fetched."""
    rows = repo.git.text("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes")
    tips = [
        commit
        for commit, ref in (row.split(" ", 1) for row in rows.splitlines())
        if ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1] == name
    ]
    return tuple(dict.fromkeys(tips))


def unmerged_tips(repo: Repo, most: int, *folders: str) -> list[str]:
    """The newest tips that HEAD lacks, among the refs in these folders."""
    options = ("--no-merged=HEAD", "--sort=-committerdate", f"--count={most}", "--format=%(objectname)")
    return repo.git.text("for-each-ref", *options, *folders).split() if repo.head else []


def has_landed(repo: Repo, tip: str, target: str) -> bool:
    """Whether a branch's own work is on `target`, by a merge, a rebase or a squash.

    A fast-forward leaves no trace: the branch looks like one that has no commit of its own yet.
    """
    base = repo.merge_base(tip, target)
    if base is None:
        return False
    if base == tip:
        # Merged, unless the tip lies on the target's own line of first parents.
        line = repo.git.text("rev-list", "--first-parent", "--parents", target, f"^{tip}", "--").splitlines()
        return bool(line) and line[-1].split()[1:2] != [tip]
    if base == target:
        return False
    paths = path_text(repo.git.run("diff-tree", "-r", "-z", "--name-only", base, tip)).split("\0")[:-1]
    with repo.noting_gaps():
        if arrived := _patch_ids(
            repo, _patches(repo, base, target, paths if len(paths) <= _PATHSPEC_LIMIT else [])
        ):
            whole = _patch_ids(repo, repo.git.run("diff-tree", "-r", *_PATCH, base, tip))
            each = _patch_ids(repo, _patches(repo, base, tip))
            return any(ids and ids <= arrived for ids in (whole, each))
    return False


def conflicts(repo: Repo, ours: str, theirs: str) -> set[str]:
    """The files at which a trial merge stops. It leaves nothing behind. Empty where git cannot tell, as before 2.38."""
    with tempfile.TemporaryDirectory() as scratch:
        # Git stores what it merges, so it gets a store of its own that borrows from the real one.
        borrowed = json.dumps(os.fspath(repo.common_dir / "objects"), ensure_ascii=False)
        env = {"GIT_OBJECT_DIRECTORY": scratch, "GIT_ALTERNATE_OBJECT_DIRECTORIES": borrowed}
        command = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
        status, out, err = repo.git.attempt(*command, env=env)
    if status not in (0, 1) and repo.git_version >= (2, 38) and repo.merge_base(ours, theirs):
        with repo.noting_gaps():
            raise failure(err)
    return set(path_text(out).split("\0")[1:-1]) if status == 1 else set()


def _patches(repo: Repo, base: str, tip: str, paths: Sequence[str] = ()) -> bytes:
    """Those of the commits that change any of the paths, if there are paths."""
    # The oldest, since a branch mostly lands soon after it last met the default branch.
    commits = repo.git.run(
        "rev-list", "--no-merges", "--full-history", tip, f"^{base}", "--", *literal(paths)
    ).splitlines(keepends=True)
    feed = b"".join(commits[-_SQUASH_SEARCH:])
    return repo.git.run("diff-tree", "--stdin", "-r", *_PATCH, stdin=feed)


def _patch_ids(repo: Repo, patches: bytes) -> set[str]:
    # Blob ids differ once the default branch has edited another part of the same file.
    return {
        row.split()[0] for row in path_text(repo.git.run("patch-id", "--stable", stdin=patches)).splitlines()
    }
