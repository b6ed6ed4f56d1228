"""Tells that a work tree and its HEAD are as they were. The stop hook asks this before click loads."""

import os
from hashlib import sha256

from gitmem.base.errors import GitmemError
from gitmem.repo.git import Git
from gitmem.repo.stamps import file_mark

_STATUS = ("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "-uall")
#: How many fields stand before the path in each sort of record.
_FIELDS = {b"1": 8, b"u": 10, b"?": 1}


def work_stamp(worktree: str, left_out: str) -> str:
    """Differs after any commit or switch, and any edit outside the folder `left_out`. Empty if git fails."""
    try:
        out = Git(worktree).run(*_STATUS, "--ignore-submodules=all", "--", f":(exclude){left_out}")
    except (OSError, GitmemError):
        return ""  # The full run then says why.
    paths = (
        record.split(b" ", _FIELDS[record[:1]])[-1] for record in out.split(b"\0") if record[:1] in _FIELDS
    )
    marks = [file_mark(os.path.join(worktree, os.fsdecode(path))) for path in paths]
    return sha256(out + ascii([worktree, marks]).encode()).hexdigest()
