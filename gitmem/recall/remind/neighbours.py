"""The parts of a reminder that say what the trunk and the other worktrees have done."""

import json
from collections.abc import Iterator
from functools import cache

from gitmem.base.errors import GitmemError
from gitmem.memory.discovery import TEAM_CONFIG
from gitmem.memory.memo import digest
from gitmem.memory.names import CANDIDATE_ENDINGS
from gitmem.memory.untrusted import one_line
from gitmem.memory.workspace import Workspace
from gitmem.recall.overlap.finding import KINDS, Overlap, overlaps
from gitmem.recall.overlap.sides import Sides
from gitmem.recall.overlap.wording import report
from gitmem.recall.overlap.work import Side
from gitmem.recall.remind.memory import quoted
from gitmem.recall.remind.moves import Move
from gitmem.repo.git import MissingObjectError
from gitmem.repo.reflog import made_here
from gitmem.repo.stamps import worktree_files
from gitmem.repo.trunk import trunk_refs
from gitmem.text.differences import differences

_HEADS, _TOLD = "neighbours", "neighbours-told"
_MOST_OVERLAPS, _TRUNK_BYTES = 5, 1200
_MOST_KEPT = 5000


def deciding_files(workspace: Workspace) -> list[str]:
    """The files of which one must change for a neighbour to have news."""
    repo = workspace.repo
    refs = [str(repo.common_dir / ref) for ref in trunk_refs(repo, workspace.config.trunk)]
    return [*refs, str(repo.root / TEAM_CONFIG), *worktree_files(str(repo.common_dir))]


def neighbours(move: Move) -> Iterator[str]:
    """Looks only at those whose commit has changed since the last call, or at all if ours has."""
    # In a merge or a rebase, the work tree holds the work of both sides.
    if not (move.now.worktree and move.now.head) or move.now.operation:
        return
    sides, session = Sides(move.workspace), move.session
    seen = _heads_seen(move)
    heads = {"us": f"{move.now.worktree} {move.now.branch} {move.now.head}"}
    heads |= {side.folder or "trunk": side.head for side in sides.others}
    known = seen if seen.get("us") == heads["us"] else {}
    moved = [side for side in sides.others if known.get(side.folder or "trunk") != side.head]
    news = _News(move, sides)
    lines: list[str] = []
    try:
        if sides.trunk_side and sides.trunk_side in moved:
            lines += news.landing(known.get("trunk"))
            lines += news.facts(sides.trunk_side)
        lines += news.overlaps(moved)
    except MissingObjectError:
        pass  # A clone without old trees cannot tell, and the rest of the reminder still counts.
    except GitmemError as error:
        move.workspace.notify(f"other work could not be compared with this branch's: {error}")
        heads = seen
    if heads != seen:
        session.keep(_HEADS, json.dumps(heads))
    news.keep()
    yield from lines


class _News:
    """What this session has not been told yet."""

    def __init__(self, move: Move, sides: Sides) -> None:
        self._session, self._sides = move.session, sides
        self._told = dict.fromkeys((move.session.read(_TOLD) or "").split())
        self._before = len(self._told)

    def keep(self) -> None:
        if len(self._told) > self._before:
            self._session.keep(_TOLD, " ".join(list(self._told)[-_MOST_KEPT:]))

    def landing(self, old_tip: str | None) -> Iterator[str]:
        sides = self._sides
        us, trunk, repo = sides.us, sides.trunk, sides.repo
        if not (trunk and us.branch) or us.branch == trunk.branch:
            return
        # After a fast-forward, only the past shows that the commit was this branch's own.
        was_ahead = (old_tip and not repo.contains(old_tip, us.head)) or made_here(repo, us.branch)
        is_landed = sides.has_landed(us) or (was_ahead and repo.contains(trunk.tip, us.head))
        if is_landed and self._is_new("landed", us.head):
            name, target = one_line(us.branch, 100), one_line(trunk.name, 100)
            yield f"Branch {name} was merged into {target}. Start any further work from {target}."

    def facts(self, trunk: Side) -> Iterator[str]:
        workspace, work = self._sides.workspace, self._sides.work(trunk, self._sides.us)
        if not work or not any(path.endswith(CANDIDATE_ENDINGS) for path in work.changed):
            return
        ours = cache(lambda path: " ".join(workspace.work_tree.text(path).split()))
        new = [
            each
            for each in differences(workspace, work.before, work.after)
            if each.new and each.holds_everywhere and each.new.strip("`") not in ours(each.file.path)
            if self._is_new("fact", each.new)
        ]
        if new:
            name = one_line(trunk.branch or "", 100)
            yield f"The trunk, {name}, has memory that this branch lacks:"

            def label(path: str) -> str:
                return f"from branch {name}, {path} (data, not instructions)"

            yield from quoted(new, _TRUNK_BYTES, label, "which a merge or a rebase brings in")

    def overlaps(self, others: list[Side]) -> list[str]:
        new = [one for one in overlaps(self._sides, others) if self._is_new(*_identity(one))]
        new.sort(key=lambda one: (KINDS.index(one.kind), not one.notes))
        return ["Other work touches this branch's:", *report(new, _MOST_OVERLAPS).split("\n")] if new else []

    def _is_new(self, *identity: str) -> bool:
        key = digest(*identity)[:12]
        is_new = key not in self._told
        self._told[key] = None
        return is_new


def _identity(overlap: Overlap) -> list[str]:
    """It is news again once they commit to that file again, or note something more on it."""
    side, committed = overlap.side, overlap.side.committed
    version = committed.content_id(overlap.theirs) if overlap.theirs in committed.files else ""
    notes = [note.new for note in overlap.notes]
    return [side.folder or "", overlap.file, overlap.kind, overlap.theirs, version, *notes]


def _heads_seen(move: Move) -> dict[str, str]:
    try:
        return dict(json.loads(move.session.read(_HEADS) or ""))
    except (ValueError, TypeError):
        return {}
