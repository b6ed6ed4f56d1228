"""A generated memory file is fixed at its source, which has the same line."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from gitmem.check.findings import Finding
from gitmem.check.reading import FileClaims
from gitmem.check.wording import generated_note
from gitmem.memory.config import Config
from gitmem.memory.document import UnreadableError, split_lines
from gitmem.memory.files import MemoryFile
from gitmem.repo.snapshots import Snapshot

#: rulesync and Ruler make each agent's files from these folders, and may write no header.
_SOURCE_FOLDERS = ("/.rulesync/", "/.ruler/")


def with_its_source(found: Finding, readings: Mapping[str, FileClaims], config: Config) -> Iterator[Finding]:
    """Yields the finding and, if its file is generated from markdown, the same finding on that source."""
    reading = readings[found.file]
    file, snapshot = reading.file, reading.file.source
    if file.is_brief or reading.is_link:
        yield replace(found, editable=False)
        return
    if not (found.text and isinstance(snapshot, Snapshot) and (found.level == "stale" or found.fixable)):
        yield found
        return
    is_marked, wanted = file.is_generated(config), found.text.strip()
    paths = snapshot.grep([wanted[:500]])[wanted[:500]] if is_marked else snapshot.derive(_in_source_folders)
    for path in (path for path in paths if is_marked or file.path not in paths):
        lines = split_lines(snapshot.text(path)) if _is_written_by_hand(path, snapshot, config) else []
        for number, line in enumerate(lines, 1):
            # Once the source is fixed, the copy is stale until it is generated again.
            if wanted in line or (found.mended and found.mended.strip() == line.strip()):
                is_editable = path.endswith((".md", ".mdc")) and bool(found.replacement)
                note = generated_note(f"{path}:{number}", is_fixed_there=is_editable)
                yield replace(found, message=found.message + note, editable=False)
                if is_editable and wanted in line and path not in readings:
                    shift = line.index(wanted) - found.text.index(wanted)
                    repeats = tuple(column + shift for column in found.repeats)
                    yield replace(
                        found, file=path, line=number, text=line, column=found.column + shift, repeats=repeats
                    )
                return
    note = generated_note(None, is_fixed_there=False)
    yield replace(found, message=found.message + note, editable=False) if is_marked else found


def _in_source_folders(snapshot: Snapshot) -> list[str]:
    markdown = (path for path in snapshot.files if path.endswith(".md"))
    return [path for path in markdown if any(folder in f"/{path}" for folder in _SOURCE_FOLDERS)]


def _is_written_by_hand(path: str, snapshot: Snapshot, config: Config) -> bool:
    try:
        return not MemoryFile(path, "rule", snapshot).is_generated(config)
    except UnreadableError:
        return False
