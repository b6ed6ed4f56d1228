"""The quick test that a hook has nothing to say. It runs on every prompt and tool call, before click loads."""

import json
import os

from gitmem.base.errors import GitmemError
from gitmem.hosts.agents.payload import Payload
from gitmem.recall.quiet import nothing_changed
from gitmem.recall.sessions import Session
from gitmem.repo.stamps import file_mark, worktree_of

#: A session's records of what waits for the next hook that can speak. Each is empty when nothing does.
HELD, NUDGE, COMPACTED = "held", "nudge", "compacted"
#: Set from the moment that the queue is handed over until the user's next prompt.
HANDED = "handed"
#: The share of its context from which an agent is told to write things down.
NEARLY_FULL = 0.8
_DIGEST, _WORK = "hook-digest", "work-stamp"
_NO_REVIEW = "off"


def is_silent(event: str, data: bytes) -> bool:
    """True only if the full answer would be empty and change nothing."""
    try:
        payload = Payload(data, event)
        session = payload.session()
        large, tasks_file, tasks_mark, tasks = json.loads(session.read(_DIGEST) or "")
        if (large and payload.reply_tokens >= large) or payload.context_share >= NEARLY_FULL:
            return False
        moment = payload.moment
        if moment == "reply":
            return True
        if moment == "stop":
            queued = session.queued() or Session.of_worktree(payload.folder).queued()
            return not queued and has_no_new_work(session, payload.folder)
        if any(map(session.read, (HELD, NUDGE, COMPACTED))):
            return False
        if moment == "tool":
            return all(_has_nothing_on(session, *group) for group in payload.paths_by_folder().items())
        return (
            moment == "prompt"
            and not (session.read(HANDED) or payload.states_a_rule)
            and nothing_changed(payload.folder, session)
            and tasks_mark == file_mark(tasks_file)
            and not any(_could_match(payload.prompt, stems, needed) for stems, needed in tasks)
        )
    except (GitmemError, OSError, ValueError, TypeError):
        return False


def keep_digest(session: Session, large: int, tasks_file: str, tasks: list[tuple[list[str], int]]) -> None:
    """What the test needs of config and memory: for each task, its name's stems and how many make a match."""
    session.keep(_DIGEST, json.dumps([large, tasks_file, file_mark(tasks_file), tasks]))


def drop_digest(session: Session) -> None:
    session.keep(_DIGEST, "")


def keep_work_stamp(session: Session, stamp: str | None) -> None:
    """The state of the work tree that needs no review. None where the config turns the review off."""
    session.keep(_WORK, _NO_REVIEW if stamp is None else stamp)


def has_no_new_work(session: Session, folder: str) -> bool:
    reviewed = session.read(_WORK)
    return reviewed == _NO_REVIEW or stamp_of_work(folder) in (_NO_REVIEW, reviewed or None)


def stamp_of_work(folder: str) -> str:
    """Keeping a memory is no work to review, so the team store is left out."""
    from gitmem.memory.names import TEAM_STORE
    from gitmem.repo.work_stamp import work_stamp

    worktree = worktree_of(os.path.realpath(folder))
    return work_stamp(worktree, TEAM_STORE) if worktree else _NO_REVIEW


def _has_nothing_on(session: Session, folder: str, paths: list[str]) -> bool:
    from gitmem.recall.sieve import Sieve

    sieve = Sieve.of(session)
    return sieve is not None and sieve.stops(folder, paths)


def _could_match(prompt: str, stems: list[str], needed: int) -> bool:
    if not prompt.isascii():
        import unicodedata

        prompt = unicodedata.normalize("NFKC", prompt)
    # A prompt that lacks the letters lacks the word, in any form.
    folded = prompt.lower().replace("_", "").replace("-", "").replace(":", "")
    return sum(stem in folded for stem in stems) >= needed
