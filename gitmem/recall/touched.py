"""What an agent is told when it opens or edits files: what is new to it of memory, history and other worktrees."""

import json
import os
from collections.abc import Iterator, Sequence

from gitmem.base.globs import fixed_start, fixed_text
from gitmem.memory.entries import entries
from gitmem.memory.files import MemoryFile
from gitmem.memory.memo import digest
from gitmem.memory.names import CLINE_BANK
from gitmem.memory.workspace import Workspace
from gitmem.recall.history.index import index_file
from gitmem.recall.host_files import first_line_past
from gitmem.recall.load.given import Given
from gitmem.recall.load.items import LoadRequest, size
from gitmem.recall.load.loading import load, mark_given
from gitmem.recall.load.scopes import LOADED_ROLES, conditions, globs_of
from gitmem.recall.sessions import Session
from gitmem.recall.sieve import RECORD, Sieve, differing
from gitmem.repo import stamps
from gitmem.repo.worktrees import Worktree, other_worktrees
from gitmem.text.paths import mentioned_paths
from gitmem.text.terms import free_names

_MOST_WORKTREES_SHOWN = 3
_MOST_SETTLED = 2000


def news_of(workspace: Workspace, session: Session, request: LoadRequest, *, group: str, since: int) -> str:
    """Each thing once, until the session's marks of this `group` are cleared. It leaves a new sieve.

    `since` is a time, in nanoseconds, before which the workspace had read nothing.
    """
    repo = workspace.repo
    branch = workspace.branch()
    git_files = stamps.state_files(
        str(repo.git_dir), str(repo.common_dir), [f"refs/heads/{branch}"] * bool(branch)
    )
    git_files.append(str(repo.common_dir / "worktrees"))
    git_stamp = stamps.stamp(os.path.realpath(workspace.folder), git_files)
    worktrees = other_worktrees(repo) if repo.head else []
    warning = _of_worktrees(workspace, session, worktrees, request.paths, group)
    room = request.budget and max(request.budget - size(warning), min(request.budget, 600))
    loaded = load(workspace, session, request._replace(budget=room, only_new=True))
    mark_given(session, loaded)
    Given(session).add_lines(_read_by_the_agent(workspace, request))

    sieve = Sieve(
        root=os.path.normpath(repo.root),
        since=since,
        git_stamp=git_stamp,
        git_files=git_files,
        memory_files=sorted(set(_memory_files(workspace))),
        history=index_file(repo) if repo.head else "",
        worktrees=[str(one.repo.root) for one in worktrees],
    )
    _add_memory(sieve, workspace, Given(session), request)
    old = Sieve.of(session)
    sieve.settled = (
        dict(list(old.settled.items())[-_MOST_SETTLED:]) if old and old.version == sieve.version else {}
    )
    # An entry that did not fit comes with the next call.
    if not any(item.kind == "entry" for item in loaded.left_out):
        sieve.settled |= {path: sieve.evidence(path) for path in request.paths}
    session.keep(RECORD, json.dumps(vars(sieve)))
    return "\n\n".join(filter(None, [warning, loaded.text]))


def _read_by_the_agent(workspace: Workspace, request: LoadRequest) -> Iterator[tuple[str, str]]:
    """The lines of the nested files that the agent read itself, as its tool opened a file below them."""
    nested = (file for file in workspace.files if file.scope and file.path in request.host_files)
    for file in workspace.readable(nested):
        is_below = any(path.startswith(f"{file.scope}/") for path in request.paths)
        if (
            is_below
            and not any(conditions(file))
            and not first_line_past(file, request.host_files[file.path])
        ):
            yield from ((file.path, line) for line in file.document.lines)


def drop_sieve(session: Session) -> None:
    """For when the agent has lost what it was told."""
    if session.read(RECORD):
        session.keep(RECORD, "")


def _of_worktrees(
    workspace: Workspace, session: Session, worktrees: Sequence[Worktree], paths: Sequence[str], group: str
) -> str:
    roots = differing(str(workspace.repo.root), [one.repo.root.as_posix() for one in worktrees], list(paths))
    if not roots:
        return ""
    from gitmem.recall.overlap.finding import changing
    from gitmem.recall.overlap.sides import Sides
    from gitmem.recall.overlap.wording import report

    sides = Sides(workspace)
    found = changing(sides, [side for side in sides.worktrees if side.folder in roots], paths)
    new = [
        one
        for one in found
        if session.first_time(repr((one.side.folder, one.file, one.kind, [n.new for n in one.notes])), group)
    ]
    return f"Another worktree is at work here:\n{report(new, _MOST_WORKTREES_SHOWN)}" if new else ""


def _memory_files(workspace: Workspace) -> Iterator[str]:
    root = str(workspace.repo.root)
    for store in (workspace.store("global"), workspace.store("team"), workspace.store("local")):
        yield from (str(store.root), str(store.config_file))
    for file in workspace.files:
        if file.role in (*LOADED_ROLES, "entry"):
            yield os.path.join(root, file.path)
            # The folders of code change with every edit, so only those that are memory's own are watched.
            folder = os.path.dirname(file.path)
            while _is_memorys_own(folder, file):
                yield os.path.join(root, folder)
                folder = "" if os.path.isabs(folder) else os.path.dirname(folder)


def _is_memorys_own(folder: str, file: MemoryFile) -> bool:
    return bool(folder) and (file.store != "team" or "/." in f"/{folder}" or CLINE_BANK in folder)


def _add_memory(sieve: Sieve, workspace: Workspace, given: Given, request: LoadRequest) -> None:
    texts: list[str] = []
    lines: list[str] = []
    scopes: set[str] = set()
    watched: set[str] = set()

    def add(file: MemoryFile, globs: Sequence[str]) -> None:
        body = file.document.body.split("\n")
        texts.extend([file.path, *file.document.lines])
        untold = [line for line in body if line.strip() and not given.has_line(file.path, line)]
        lines.extend(untold if file.store != "global" else ())
        if any(not line.lstrip().startswith(("#", "```")) for line in untold) or len(untold) == len(body):
            scopes.update(_piece(glob) for glob in globs if not glob.startswith("!"))

    for file in workspace.readable(file for file in workspace.files if file.role in LOADED_ROLES):
        globs, on_request = conditions(file)
        # The agent reads a nested file only when its own tool opens a file there, so that one may yet be news.
        is_read = file.path in request.host_files and not (globs or on_request or file.scope)
        is_cut = is_read and first_line_past(file, request.host_files[file.path])
        if (is_cut or not is_read) and file.path not in request.turned_off:
            add(file, globs or [file.scope] * bool(file.scope))
    for entry in entries(workspace):
        add(entry.file, globs_of(entry))
        watched.update(_piece(glob) for glob in (globs_of(entry) if entry.watch else ()))
    sieve.version, sieve.text = (
        digest("\n".join(texts), sieve.root, workspace.branch() or ""),
        "\n".join(lines),
    )
    # The sieve looks for a path as git spells it.
    sieve.text += "".join(f"\n{path}" for path in mentioned_paths(sieve.text))
    sieve.names, sieve.scopes, sieve.watched = sorted(free_names(sieve.text)), sorted(scopes), sorted(watched)


def _piece(glob: str) -> str:
    """A text that every path has which the glob covers."""
    glob = glob.removeprefix("./")
    return max(fixed_start(glob).strip("/"), fixed_text(glob), key=len)
