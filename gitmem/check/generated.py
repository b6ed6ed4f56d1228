"""Finds where a line of a generated memory file comes from."""

from gitmem.memory.config import Config
from gitmem.memory.document import UnreadableError, split_lines
from gitmem.memory.files import MemoryFile
from gitmem.repo.snapshots import Snapshot


def source_of(file: MemoryFile, text: str, config: Config) -> str | None:
    """`path:line` of the same line in a file that is not generated itself."""
    snapshot, wanted = file.source, text.strip()
    if not isinstance(snapshot, Snapshot):
        return None
    for path in snapshot.grep([wanted[:500]])[wanted[:500]]:
        try:
            if path == file.path or MemoryFile(path, "rule", snapshot).is_generated(config):
                continue
        except UnreadableError:
            continue
        for number, line in enumerate(split_lines(snapshot.text(path)), 1):
            if wanted in line:
                return f"{path}:{number}"
    return None
