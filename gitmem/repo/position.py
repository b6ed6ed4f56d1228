"""Where HEAD stands."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.repo import stamps
from gitmem.repo.repository import Repo


@dataclass(frozen=True)
class Position:
    folder: str
    worktree: str | None = None  # None outside a repository
    head: str | None = None
    branch: str | None = None
    operation: str | None = None
    upstream: str | None = None
    behind: int = 0


def read_position(
    folder: str, repo: Repo | None, also: Sequence[str] = ()
) -> tuple[Position, str, list[str]]:
    """The position, a stamp that is no newer than it, and the files that the stamp covers, `also` among them."""
    if repo is None:
        return Position(folder), stamps.stamp(folder, []), []
    branch = repo.branch()
    own = [f"refs/heads/{branch}"] if branch else []
    upstream_ref, upstream = _upstream(repo, own[0]) if own else ("", "")
    refs = [*own, upstream_ref] if upstream_ref else own
    files = list(dict.fromkeys([*stamps.state_files(str(repo.git_dir), str(repo.common_dir), refs), *also]))
    stamp = stamps.stamp(folder, files)
    # If HEAD moved before the stamp was taken, the stamp would hide that move for good.
    if (repo.branch(), repo.find_commit("HEAD")) != (branch, repo.head):
        stamp = ""
    behind = upstream_ref and repo.ask_about(
        ["HEAD", upstream_ref], "rev-list", "--count", f"HEAD..{upstream_ref}", "--"
    )
    operation = stamps.operation(str(repo.git_dir))
    root = os.path.normpath(repo.root)
    position = Position(folder, root, repo.head, branch, operation, upstream or None, int(behind or 0))
    return position, stamp, files


def _upstream(repo: Repo, ref: str) -> tuple[str, str]:
    line = repo.git.text("for-each-ref", "--count=1", "--format=%(upstream) %(upstream:short)", ref)
    full, _, short = line.partition(" ")
    return full, short
