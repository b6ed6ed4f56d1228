"""How HEAD or a branch moved: by commits made in this worktree, or by a pull, a switch or a reset."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from gitmem.repo.repository import Repo

_DEPTH = 500
#: Two moves of HEAD can be alike in all but their place, so a mark is a run of them.
_MARK_LENGTH = 3
#: How the reflog starts its word for a commit made here. A merge's commit brings in the work of others.
_COMMITTED = ("commit:", "commit (amend):", "commit (initial):")
#: Jujutsu's word for every move, be it a commit, a switch or a rebase.
_JJ = "export from jj"


class RefMove(NamedTuple):
    commit: str  # where the ref stood afterwards
    when: str
    what: str  # such as "checkout: moving from main to topic"


def read_reflog(repo: Repo, count: int = _DEPTH, ref: str = "HEAD") -> list[RefMove]:
    """The last moves of a ref, newest first. An unborn branch has none."""
    options = ("--walk-reflogs", f"-{count}", "--date=unix", "--format=%H %gd %gs")
    log = repo.ask_about([ref], "log", *options, ref, "--") or ""
    return [RefMove(*line.split(" ", 2)) for line in log.split("\n") if line]


def reflog_mark(repo: Repo) -> list[str]:
    """Names this moment for `made_since`."""
    return [" ".join(move) for move in read_reflog(repo, _MARK_LENGTH)]


def made_since(repo: Repo, mark: Sequence[str], time: int) -> list[tuple[str | None, str]]:
    """For each commit made since the mark, oldest first: where HEAD stood before it, and its id.

    `time` is the mark's, in seconds.
    """
    moves = read_reflog(repo)
    names = [" ".join(move) for move in moves]
    end = next((at for at in range(len(moves) + 1) if names[at : at + _MARK_LENGTH] == list(mark)), 0)
    ids = [*(move.commit for move in moves), None]
    by_jj = _made_by_jj(repo, end, time) if any(move.what == _JJ for move in moves[:end]) else ()
    made = [at for at in range(end) if moves[at].what.startswith((*_COMMITTED, "revert:")) or at in by_jj]
    return [(ids[at + 1], moves[at].commit) for at in reversed(made)]


def _made_by_jj(repo: Repo, count: int, time: int) -> list[int]:
    """The places of those last moves that went to a new commit of the user's, on top of HEAD or in its place."""
    log = repo.git.text(
        "log", "--walk-reflogs", f"-{count + 1}", "--format=%H%x00%P%x00%ct%x00%ce%x00%ge%x00%gs"
    )
    moves = [line.split("\0") for line in log.split("\n")]
    return [
        at
        for at, ((_, parents, made, committer, user, what), before) in enumerate(pairwise(moves))
        if what == _JJ and committer == user and int(made) >= time and parents in before[:2]
    ]


def jumped_from(repo: Repo, earlier: str, left: str | None = None) -> str | None:
    """Where HEAD stood before its first switch, pull or reset since `earlier`. None if it only committed.

    `left` is the branch that HEAD was on then, if it has left it: it may be back on the same commit.
    """
    moves = read_reflog(repo)
    commits = [move.commit for move in moves]
    leaving = f"checkout: moving from {left} to "
    since = next((step + 1 for step, move in enumerate(moves) if left and move.what.startswith(leaving)), 0)
    if earlier not in commits[since:]:
        return earlier
    for step in reversed(range(commits.index(earlier, since))):
        if not moves[step].what.startswith(_COMMITTED):
            return commits[step + 1]
    return None


def made_here(repo: Repo, branch: str) -> bool:
    """Whether the branch got its tip by a commit on it, and not from another branch."""
    return any(move.what.startswith(_COMMITTED) for move in read_reflog(repo, 1, f"refs/heads/{branch}"))
