"""What changed around a session since it last asked."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace

from gitmem.base.printable import printable
from gitmem.memory.workspace import Workspace
from gitmem.recall.quiet import keep_stamp
from gitmem.recall.remind import memory, neighbours, offers, place
from gitmem.recall.remind.moves import Move
from gitmem.recall.sessions import Session
from gitmem.repo.position import Position, read_position
from gitmem.repo.reflog import jumped_from

#: The reminder, in order. Each part gives its lines, or none. They are asked on a session's first call
#: and whenever git's state has moved, so one that should speak once uses `move.session.first_time`.
PARTS: tuple[Callable[[Move], Iterable[str]], ...] = (
    place.folder,
    place.head,
    place.operation,
    place.upstream,
    memory.changes,
    memory.branch_entries,
    memory.stale_lines,
    neighbours.neighbours,
    offers.update_offer,
    offers.dream_due,
)
#: These detach HEAD and move it at every step. What moved is told once, when they end.
WANDERING = ("rebase", "bisect")
_RECORD = "position"


def remind(
    workspace: Workspace,
    session: Session,
    *,
    came_from: str | None = None,
    finishing: bool = False,
    parts: Iterable[Callable[[Move], Iterable[str]]] = PARTS,
) -> list[str]:
    """Printable lines, given once for each change. `quiet.nothing_changed` is the quick way to none.

    A git hook knows more than the session may: the commit that HEAD `came_from`, and that the merge or
    rebase whose files are still there is `finishing`.
    """
    repo = workspace.repo if workspace.in_repo else None
    also = neighbours.deciding_files(workspace) if repo else []
    now, stamp, files = read_position(os.path.realpath(workspace.folder), repo, also)
    serial, before = _recorded(session)
    if finishing:
        now = replace(now, operation=None)
    if now.operation in WANDERING and before and before.worktree == now.worktree:
        now = replace(before, folder=now.folder, operation=now.operation)

    start = before.head if before else came_from
    if repo and start and before and before.worktree == now.worktree:
        left = before.branch if before.branch != now.branch else None
        start = jumped_from(repo, start, left) if left or start != now.head else None
    move = Move(workspace, session, before, now, None if start == now.head else start)
    if repo and move.is_jj and now.head and move.jumped_from in repo.recorded_parents(now.head):
        move = replace(move, jumped_from=None)  # The reflog does not tell `jj commit` from a jump.
    lines = [printable(line).replace("\n", "\\n") for part in parts for line in part(move)]

    # Some hosts fire one hook twice at once, and only one of the two may speak.
    if lines and not session.first_time(f"{serial} {now} {lines}", "reminders"):
        lines = []
    if session.keep(_RECORD, json.dumps([serial + 1, asdict(now)])):
        # With no stamp, the next prompt gets a full run.
        keep_stamp(session, "" if session.read(memory.UNFINISHED) else stamp, files)
    return lines


def _recorded(session: Session) -> tuple[int, Position | None]:
    try:
        serial, position = json.loads(session.read(_RECORD) or "")
        return int(serial), Position(**position)
    except (ValueError, TypeError):
        return 0, None
