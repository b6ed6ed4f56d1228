"""Whether a session's work is of the sort that teaches something which memory should keep."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gitmem.facts.files import is_test
from gitmem.facts.significance import ASIDE, LANGUAGES
from gitmem.memory.files import MemoryFile
from gitmem.repo.snapshots import Snapshot
from gitmem.review.own_work import OwnWork

# These keep the question under one commit in ten; benchmarks/taught.py counts. Tests and docs are no source.
#: Large work adds this many lines to this many source files.
_LARGE_FILES, _LARGE_LINES = 12, 400
#: A new folder holds this many source files.
_FOLDER_FILES = 3


class Occasion(NamedTuple):
    what: str  # reads on from "this session"
    folder: str  # where most of the work is; empty for the root


def occasion_to_ask(work: OwnWork, memory: Sequence[MemoryFile]) -> Occasion | None:
    """None for small work, and where the session has changed memory by itself."""
    change = work.change
    if any(file.path in change.touched for file in memory):
        return None
    written = [file.new for file in change.files if file.new and (file.edited or not file.old)]
    sources = [path for path in written if _is_source(path)]
    if any(re.match(r"(?i)revert\b", message) for message in work.messages):
        return Occasion("reverted a commit", _main_folder(sources or written))
    added = [path for path in sources if path in change.added and path not in change.renames.values()]
    new_folders = Counter(_new_folder(path, change.before) for path in added)
    for folder, files in new_folders.most_common():
        if folder and files >= _FOLDER_FILES and not _is_named(folder, memory):
            return Occasion("made a folder that memory does not know", folder)
    if len(sources) >= _LARGE_FILES:
        wanted = set(sources)
        if sum(sign == "+" and path in wanted for path, sign, _ in work.rows()) >= _LARGE_LINES:
            return Occasion(f"changed {len(sources)} source files", _main_folder(sources))
    return None


def _is_source(path: str) -> bool:
    return posixpath.splitext(path)[1] in LANGUAGES and not (is_test(path) or ASIDE.search(path))


def _folders(path: str) -> list[str]:
    """Those above the file, the highest first."""
    return [path[: slash.start()] for slash in re.finditer("/", path)]


def _new_folder(path: str, before: Snapshot) -> str:
    return next((folder for folder in _folders(path) if folder not in before.folders), "")


def _main_folder(paths: Sequence[str]) -> str:
    """The deepest that holds over half of the files, or else the one that holds the most."""
    held = Counter(folder for path in paths for folder in _folders(path))
    most = [folder for folder in held if held[folder] * 2 > len(paths)]
    return max(most, key=len) if most else max(held, key=held.__getitem__, default="")


def _is_named(folder: str, memory: Sequence[MemoryFile]) -> bool:
    name = re.escape(posixpath.basename(folder))
    return any(re.search(rf"[/`]{name}\b|\b{name}/", file.document.body) for file in memory)
