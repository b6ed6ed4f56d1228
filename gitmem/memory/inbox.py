"""Resets `notes.md` while an editor or a shell, which take no lock, may be adding to it."""

import os
import shutil
from pathlib import Path

from gitmem.memory.edits import appended


def rotate(inbox: Path, archive: Path, filed: bytes, fresh: bytes) -> bool:
    """Moves the inbox to the archive, and says whether it held more than `filed`, which then stays in it.

    The file is moved, not copied, so a writer that has it open still writes to a file that is kept.
    """
    archive.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(inbox, archive)
    known = set(filed.splitlines())
    moved = archive.read_bytes()
    if moved.startswith(filed):
        late = moved[len(filed) :]
    else:
        late = b"".join(line for line in moved.splitlines(keepends=True) if line not in known)
    # Appending keeps a note that another writer has just put in a new inbox.
    with open(inbox, "ab") as file:
        start = b"\n" if file.tell() else fresh
        file.write(appended(start, [""]) + late if late.strip() else start)
        file.flush()
        os.fsync(file.fileno())
    return bool(late.strip())
