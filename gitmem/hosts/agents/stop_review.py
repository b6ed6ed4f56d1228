"""What an agent is handed when it stops: the lines that its work may have made false, and one question."""

import json
import os
import shlex
from contextlib import suppress
from typing import TYPE_CHECKING

from gitmem.base.errors import GitmemError
from gitmem.hosts.agents.quick import has_no_new_work, keep_work_stamp, stamp_of_work
from gitmem.memory.memo import digest
from gitmem.memory.untrusted import one_line
from gitmem.memory.workspace import Workspace
from gitmem.recall.load.items import size
from gitmem.recall.sessions import Session

if TYPE_CHECKING:
    from gitmem.review.own_work import OwnWork

QUESTION = "Did anything cost time that the next agent should know?"
_HOW = (
    "A trap, a convention or a decision's reason counts if the code does not show it; a summary of the work does "
    'not. `{}` keeps one, and a narrower --path is better. "Nothing" is a good answer.'
)
OPENING = "gitmem: this session's changes may have made these lines of the project's memory false."
LIMIT = 3000  # UTF-8 bytes
#: More than fit, since some may have been given before.
_MOST_LINES = 30
_SHOWN_LINES = 5
_GIVEN = "reviewed-lines"


def note_baseline(workspace: Workspace, session: Session, *, afresh: bool) -> None:
    """Keeps how the session found this worktree, unless it was here before and is not starting `afresh`."""
    if not workspace.in_repo:
        return
    if not workspace.config.review_on_stop:
        keep_work_stamp(session, None)
        session.keep(_baseline_name(workspace), "")
    elif afresh or not session.read(_baseline_name(workspace)):
        from gitmem.review.own_work import SessionBaseline

        keep_work_stamp(session, stamp_of_work(str(workspace.repo.root)))
        session.keep(_baseline_name(workspace), json.dumps(SessionBaseline.take(workspace)))


def text_for_stop(workspace: Workspace, session: Session, room: int, remember: str) -> str:
    """Empty if there is nothing new, or if the session's start went unseen: its work is then unknown.

    `remember` is the command that the question offers. With none, there is no question.
    """
    if not workspace.in_repo or not workspace.config.review_on_stop:
        return ""
    if has_no_new_work(session, str(workspace.repo.root)):
        return ""
    from gitmem.review.own_work import SessionBaseline, own_work

    stamp, baseline = stamp_of_work(str(workspace.repo.root)), None
    with suppress(ValueError, TypeError):
        baseline = SessionBaseline(*json.loads(session.read(_baseline_name(workspace)) or ""))
    if baseline is None:
        session.keep(_baseline_name(workspace), json.dumps(SessionBaseline.take(workspace)))
    parts = []
    try:
        if baseline and (work := own_work(workspace, baseline)):
            question = remember and _question(workspace, session, work, baseline.time, remember)
            parts = [_review(workspace, session, work, min(room, LIMIT) - size(question) - 1), question]
    except GitmemError as error:  # What is queued for this stop must still arrive.
        workspace.notify(f"the session's work could not be reviewed: {error}")
        return ""
    keep_work_stamp(session, stamp)
    return "\n\n".join(filter(None, parts))


def _question(workspace: Workspace, session: Session, work: "OwnWork", since: float, remember: str) -> str:
    from gitmem.review.taught import occasion_to_ask

    memory = list(workspace.readable(workspace.files))
    # What it kept in a personal store is in no diff.
    if any(isinstance(file.source, os.PathLike) and os.stat(file.source).st_mtime > since for file in memory):
        return ""
    occasion = occasion_to_ask(work, memory)
    if not (occasion and session.first_time("taught", unsure=False)):
        return ""
    path = f" --path {shlex.quote(one_line(occasion.folder) + '/**')}" if occasion.folder else ""
    return f"gitmem: this session {occasion.what}, and has kept nothing in memory. {QUESTION} " + _HOW.format(
        remember + path
    )


def _review(workspace: Workspace, session: Session, work: "OwnWork", room: int) -> str:
    from gitmem.reports import for_agent
    from gitmem.review.own_work import review_own_work

    review = review_own_work(workspace, work, _MOST_LINES)
    given = (session.read(_GIVEN) or "").split()
    new = [item for item in for_agent.items(review) if digest(item.key) not in given]
    unproved = [item for item in new if item.is_doubt]
    chosen = [item for item in new if item not in unproved[_SHOWN_LINES:]]
    text, shown = for_agent.fitted(OPENING, chosen, room)
    # Where nothing can be recorded, the same lines would come back at every stop.
    is_kept = shown and session.keep(_GIVEN, " ".join([*given, *(digest(item.key) for item in shown)]))
    return text if is_kept else ""


def _baseline_name(workspace: Workspace) -> str:
    return f"baseline-{digest(str(workspace.repo.root))}"
