"""Memory's health and size."""

from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.memory import dream_clock
from gitmem.memory.entries import entries
from gitmem.memory.files import MemoryFile
from gitmem.memory.unread import UnreadFolder, unread_folders
from gitmem.memory.workspace import Workspace
from gitmem.recall.host_files import READERS, HostFiles, first_line_past
from gitmem.recall.load.scopes import LOADED_ROLES, is_general, says_something
from gitmem.recall.verdicts import Verdicts, verdicts

#: A person who asks for the status will wait longer than an agent that is starting.
_CHECK_SECONDS = 10.0


@dataclass(frozen=True)
class Cut:
    """An agent that stops reading a file before its end."""

    agent: str
    limit: int
    line: int


@dataclass(frozen=True)
class FileStatus:
    file: str
    role: str
    store: str
    bytes: int
    lines: int
    at_start: bool  # whether it competes for `load_budget` in every session
    empty: bool
    too_long: bool  # a MEMORY.md past `memory_lines`
    stale: int
    suspect: int
    errors: int
    cut_by: Sequence[Cut]


@dataclass(frozen=True)
class Status:
    files: Sequence[FileStatus]
    load_bytes: int
    load_budget: int
    entry_characters: int  # of the entries that compete for `memory_budget` in every session
    memory_budget: int
    memory_lines: int
    stale: int
    suspect: int
    errors: int
    cut_short: bool
    dream_due: bool
    unread: Sequence[UnreadFolder]


def status(workspace: Workspace) -> Status:
    config, checked = workspace.config, verdicts(workspace, _CHECK_SECONDS, resume=True)
    branch = workspace.branch()
    general = [e for e in entries(workspace) if e.branch in (None, branch) and (e.always or not e.paths)]
    readable = list(
        workspace.readable(f for f in workspace.files if f.role in (*LOADED_ROLES, "skill", "entry"))
    )
    at_start = {f.path for f in readable if f.role in LOADED_ROLES and is_general(f) and says_something(f)}
    starting = at_start | {entry.file.path for entry in general}
    cuts = _cuts(workspace, readable)
    files = [
        _file_status(file, checked, file.path in starting, cuts.get(file.path, []), config.memory_lines)
        for file in readable
    ]
    return Status(
        files,
        load_bytes=sum(file.bytes for file in files if file.file in at_start)
        + sum(len(entry.text.encode()) for entry in general),
        load_budget=config.load_budget,
        entry_characters=sum(len(entry.text) for entry in general),
        memory_budget=config.memory_budget,
        memory_lines=config.memory_lines,
        stale=checked.count("stale"),
        suspect=checked.count("suspect"),
        errors=checked.count("error"),
        cut_short=checked.cut_short,
        dream_due=dream_clock.is_due(workspace.clone, config.dream_days, config.dream_sessions),
        unread=unread_folders(workspace),
    )


def _cuts(workspace: Workspace, files: Sequence[MemoryFile]) -> dict[str, list[Cut]]:
    found: dict[str, list[Cut]] = {}
    by_path = {file.path: file for file in files}
    for host, reader in READERS.items():
        for path, limit in (
            HostFiles(host, workspace).read().items() if reader.limit and workspace.in_repo else ()
        ):
            if limit and path in by_path and (line := first_line_past(by_path[path], limit)):
                found.setdefault(path, []).append(Cut(reader.title, limit, line))
    return found


def _file_status(
    file: MemoryFile, checked: Verdicts, at_start: bool, cuts: list[Cut], limit: int
) -> FileStatus:
    lines = len(file.document.lines)
    return FileStatus(
        file.path,
        file.role,
        file.store,
        len(file.read()),
        lines,
        at_start,
        empty=not says_something(file),
        too_long=file.name.upper() == "MEMORY.MD" and 0 < limit < lines,
        stale=checked.count("stale", file.path),
        suspect=checked.count("suspect", file.path),
        errors=checked.count("error", file.path),
        cut_by=cuts,
    )
