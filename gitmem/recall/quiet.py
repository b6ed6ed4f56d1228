"""The quick test that a reminder would be silent. It runs on every prompt, so it loads almost nothing."""

import os

from gitmem.recall.sessions import Session
from gitmem.repo.stamps import stamp

_RECORD = "stamp"


def nothing_changed(folder: str | os.PathLike[str], session: Session) -> bool:
    """True only if all is as it was at this session's last reminder. False means: ask `remind`."""
    kept, *files = (session.read(_RECORD) or "").split("\0")
    return bool(kept) and kept == stamp(os.path.realpath(folder), files)


def keep_stamp(session: Session, taken: str, files: list[str]) -> None:
    session.keep(_RECORD, "\0".join([taken, *files]))
