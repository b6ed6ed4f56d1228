"""The last failure inside a hook. Such a hook lets the person's work go on, so `status` shows the cause."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from gitmem.base.errors import GitmemError
from gitmem.memory.secrets import secret_in
from gitmem.recall.sessions import Session

_RECORD = "failure"
_CAUSE_LIMIT = 400


@dataclass(frozen=True)
class Failure:
    hook: str  # the host and the event, as in "git post-checkout"
    cause: str
    time: str  # ISO 8601, in UTC


def record_failure(folder: str | os.PathLike[str], hook: str, error: BaseException) -> Failure:
    """Keeps one failure for each worktree, and never raises."""
    cause = str(error) if isinstance(error, GitmemError | OSError) else f"internal error: {error!r}"
    if secret_in(cause):
        cause = f"{type(error).__name__}, whose message holds a secret"
    failure = Failure(hook, " ".join(cause.split())[:_CAUSE_LIMIT], f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    with suppress(OSError):
        Session.of_git_hooks(folder).keep(_RECORD, json.dumps(asdict(failure)))
    return failure


def last_failure(folder: str | os.PathLike[str]) -> Failure | None:
    try:
        return Failure(**json.loads(Session.of_git_hooks(folder).read(_RECORD) or ""))
    except (ValueError, TypeError):
        return None


def clear_failure(folder: str | os.PathLike[str], hook: str) -> None:
    """Call it when a hook has run well: its own earlier failure is then over."""
    failure = last_failure(folder)
    if failure and failure.hook == hook:
        Session.of_git_hooks(folder).keep(_RECORD, "")
