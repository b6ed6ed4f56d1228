"""Hands an agent that stops the lines of memory that its session may have made false, each once."""

from contextlib import suppress

from gitmem.base.errors import GitmemError
from gitmem.hosts.agents.quick import has_no_new_work, keep_work_stamp, stamp_of_work
from gitmem.memory.memo import digest
from gitmem.memory.workspace import Workspace
from gitmem.recall.sessions import Session

OPENING = "gitmem: this session's changes may have made these lines of the project's memory false."
LIMIT = 3000  # UTF-8 bytes
#: More than fit, since some may have been given before.
_MOST_LINES = 30
_SHOWN_LINES = 5
_GIVEN = "reviewed-lines"


def note_outset(workspace: Workspace, session: Session, *, afresh: bool) -> None:
    """Keeps how the session found this worktree, unless it was here before and is not starting `afresh`."""
    if not workspace.in_repo:
        return
    if not workspace.config.review_on_stop:
        keep_work_stamp(session, None)
        session.keep(_outset_name(workspace), "")
    elif afresh or not session.read(_outset_name(workspace)):
        from gitmem.review.own_work import Outset

        keep_work_stamp(session, stamp_of_work(str(workspace.repo.root)))
        session.keep(_outset_name(workspace), str(Outset.take(workspace)))


def text_for_stop(workspace: Workspace, session: Session, room: int) -> str:
    """Empty if there is nothing new, or if the session's start went unseen: its work is then unknown."""
    if not workspace.in_repo or not workspace.config.review_on_stop:
        return ""
    if has_no_new_work(session, str(workspace.repo.root)):
        return ""
    from gitmem.reports.review import for_agent
    from gitmem.review.own_work import Outset, review_own_work

    stamp, outset = stamp_of_work(str(workspace.repo.root)), None
    with suppress(ValueError, TypeError):
        outset = Outset.parse(session.read(_outset_name(workspace)) or "")
    if outset is None:
        session.keep(_outset_name(workspace), str(Outset.take(workspace)))
    try:
        review = outset and review_own_work(workspace, outset, _MOST_LINES)
    except GitmemError as error:  # What is queued for this stop must still arrive.
        workspace.notify(f"the session's work could not be reviewed: {error}")
        return ""
    keep_work_stamp(session, stamp)
    if not review:
        return ""
    given = (session.read(_GIVEN) or "").split()
    new = [item for item in for_agent.items(review) if digest(item.key) not in given]
    unproved = [item for item in new if item.is_doubt]
    chosen = [item for item in new if item not in unproved[_SHOWN_LINES:]]
    text, shown = for_agent.fitted(OPENING, chosen, min(room, LIMIT))
    # Where nothing can be recorded, the same lines would come back at every stop.
    is_kept = shown and session.keep(_GIVEN, " ".join([*given, *(digest(item.key) for item in shown)]))
    return text if is_kept else ""


def _outset_name(workspace: Workspace) -> str:
    return f"outset-{digest(str(workspace.repo.root))}"
