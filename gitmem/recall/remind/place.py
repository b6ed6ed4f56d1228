"""The parts of a reminder that say where the session is."""

from collections.abc import Iterator

from gitmem.base.printable import count
from gitmem.recall.remind.moves import Move
from gitmem.repo.position import Position

_SHORT_ID = 9
_NAMES = {"am": "`git am`"}


def folder(move: Move) -> Iterator[str]:
    before, now = move.before, move.now
    outside = "" if now.worktree else ", outside any git repository"
    if before is None:
        yield f"Working in {now.folder}{outside}."
    elif before.worktree and now.worktree and before.worktree != now.worktree:
        inner = f" (in {now.folder})" if now.folder != now.worktree else ""
        yield f"The worktree is now {now.worktree}{inner}, no longer {before.worktree}. Use the new paths."
    elif before.folder != now.folder:
        yield f"The working directory is now {now.folder}{outside}, no longer {before.folder}."


def head(move: Move) -> Iterator[str]:
    before, now = move.before, move.now
    if not now.worktree or not (before is None or move.entered):
        return
    left = _place(before) if before and before.worktree else _place(now)
    was = f", no longer {left}" if left != _place(now) else ""
    if move.is_jj and not now.branch:
        yield f"The working copy is on top of {_short(now.head)}{was}."
    elif not now.branch:
        warning = "" if now.operation else " A commit made here is on no branch."
        yield f"HEAD is detached at {_short(now.head)}{was}.{warning}"
    elif before is None or move.switched:
        yield f"On branch {now.branch}{was}." + ("" if now.head else " It has no commits yet.")
    else:
        yield f"Branch {now.branch} moved from {_short(move.jumped_from)} to {_short(now.head)}."


def operation(move: Move) -> Iterator[str]:
    before, now = move.before, move.now.operation
    earlier = before.operation if before and before.worktree == move.now.worktree else None
    if earlier and earlier != now:
        yield f"The {_NAMES.get(earlier, earlier)} is over."
    if now and now != earlier:
        yield f"A {_NAMES.get(now, now)} is under way; `git status` says how to go on."


def upstream(move: Move) -> Iterator[str]:
    before, now = move.before, move.now
    known = before.behind if before and not move.switched and before.upstream == now.upstream else 0
    if now.behind > known:
        gap = count(now.behind, "commit")
        yield f"Branch {now.branch} is {gap} behind {now.upstream}, as of the last fetch."


def _place(position: Position) -> str:
    return f"on {position.branch}" if position.branch else f"at {_short(position.head)}"


def _short(commit: str | None) -> str:
    return (commit or "no commit")[:_SHORT_ID]
