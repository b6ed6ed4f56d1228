"""The clone's other worktrees, opened for reading alone."""

import os
from dataclasses import dataclass
from pathlib import Path

from gitmem.base.decoding import path_text
from gitmem.repo.git import Git
from gitmem.repo.repository import Repo
from gitmem.repo.stamps import git_dir_of


@dataclass(frozen=True)
class Worktree:
    repo: Repo
    head: str
    branch: str | None  # None when HEAD is detached


def other_worktrees(repo: Repo) -> list[Worktree]:
    """Without those that have no commit, or whose folder is missing or now holds something else."""
    if not (repo.common_dir / "worktrees").is_dir():
        return []
    # Git before 2.36 has no -z here.
    status, out, _ = repo.git.attempt("worktree", "list", "--porcelain", "-z")
    listing = (
        path_text(out) if not status else repo.git.text("worktree", "list", "--porcelain").replace("\n", "\0")
    )
    found = []
    for record in listing.split("\0\0"):
        fields = dict(line.partition(" ")[::2] for line in record.split("\0"))
        root, head = fields.get("worktree", ""), fields.get("HEAD", "")
        git_dir = git_dir_of(root) if head.strip("0") else None
        if git_dir and _is_sibling(repo, Path(git_dir)):
            branch = fields.get("branch", "").removeprefix("refs/heads/") or _being_rebased(Path(git_dir))
            found.append(Worktree(_opened(repo, Path(root), Path(git_dir), head), head, branch))
    return found


def _is_sibling(repo: Repo, git_dir: Path) -> bool:
    common = repo.common_dir.resolve()
    return git_dir != repo.git_dir.resolve() and (git_dir == common or git_dir.parent == common / "worktrees")


def _being_rebased(git_dir: Path) -> str | None:
    names = (git_dir / folder / "head-name" for folder in ("rebase-merge", "rebase-apply"))
    ref = next((path_text(name.read_bytes()).strip() for name in names if name.is_file()), "")
    return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None


def _opened(repo: Repo, root: Path, git_dir: Path, head: str) -> Repo:
    # Inside a hook these variables name our own worktree, so each is set anew.
    places = {"GIT_WORK_TREE": root, "GIT_DIR": git_dir, "GIT_INDEX_FILE": git_dir / "index"}
    git = Git(os.fspath(root), env={name: os.fspath(place) for name, place in places.items()})
    return Repo(root, git_dir, repo.common_dir, head, repo.shallow, repo.hash_name, git)
