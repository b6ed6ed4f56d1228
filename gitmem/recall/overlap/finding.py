"""Compares this branch's work with each neighbour's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from gitmem.memory.entries import watched
from gitmem.memory.names import CANDIDATE_ENDINGS, is_local_form
from gitmem.memory.untrusted import one_line
from gitmem.recall.overlap.names import Break, breaks
from gitmem.recall.overlap.sides import Sides
from gitmem.recall.overlap.work import Side, Work, stranded
from gitmem.recall.relevance import Targets
from gitmem.repo.branches import conflicts
from gitmem.text.differences import Difference, differences

Kind = Literal["removed-name", "moved", "conflict", "edit"]
#: The gravest first. Git itself will point out a conflict, and never a removed name.
KINDS: tuple[Kind, ...] = ("removed-name", "moved", "conflict", "edit")


@dataclass(frozen=True)
class Overlap:
    side: Side
    file: str  # as this branch names it
    kind: Kind
    words: str  # what the other side does; it reads on from its name
    theirs: str  # their file, which for a removed name may be another than `file`
    notes: Sequence[Difference] = ()


def overlaps(sides: Sides, others: Sequence[Side] | None = None) -> list[Overlap]:
    """With these neighbours, or all. Each one's come together, the gravest first."""
    others = [side for side in (sides.others if others is None else others) if _has_work(sides, side)]
    sides.prefetch(others)
    return [overlap for found in sides.each(others, lambda side: _with(sides, side)) for overlap in found]


def changing(sides: Sides, others: Sequence[Side], paths: Sequence[str]) -> list[Overlap]:
    """What these worktrees do to these files, whether or not this branch has changed them yet."""

    def found_in(side: Side) -> list[Overlap]:
        theirs = sides.work(side, sides.us)
        if not theirs or theirs.changed.keys().isdisjoint(paths):
            return []
        theirs = sides.unlanded(theirs)
        found = [_of_file(theirs, path, path, also="") for path in paths if path in theirs.changed]
        return _with_notes(sides, theirs, [one for one in found if not is_local_form(one.file)])

    sides.prefetch(others)
    return [overlap for found in sides.each(others, found_in) for overlap in found]


def _has_work(sides: Sides, against: Side) -> bool:
    ours = sides.work(sides.us, against)
    return bool(ours and ours.changed)


def _with(sides: Sides, side: Side) -> list[Overlap]:
    ours, theirs = sides.work(sides.us, side), sides.work(side, sides.us)
    if not (ours and theirs and (found := list(_between(ours, theirs)))):
        return []
    # Only now, since it is costly: commits that were squashed into the trunk are no longer the branch's own.
    rest = sides.unlanded(ours), sides.unlanded(theirs)
    if rest != (ours, theirs):
        ours, theirs = rest
        found = list(_between(ours, theirs))
    if any(one.kind == "edit" for one in found) and ours.base != sides.us.head and theirs.base != side.head:
        stuck = conflicts(sides.repo, sides.us.head, side.head)
        found = [_as_conflict(one) if one.kind == "edit" and one.file in stuck else one for one in found]
    return _with_notes(sides, theirs, sorted(found, key=lambda one: (KINDS.index(one.kind), one.file)))


def _between(ours: Work, theirs: Work) -> Iterator[Overlap]:
    for path in ours.changed.keys() & theirs.changed.keys():
        here, there = ours.changed[path], theirs.changed[path]
        is_same = here == there and (not here or ours.after.stored(here) == theirs.after.stored(here))
        if not (is_same or is_local_form(path)):
            also = " too" if here == path else f", which this branch {_move(here)}"
            yield _of_file(theirs, path, here or path, also, is_moved=there not in (path, here))
    for path, old, new in stranded(theirs, ours):
        words = f"moved {_folder(old)} to {_folder(new)}, and this file is new in the old place"
        yield Overlap(theirs.side, path, "moved", words, path)
    for path, old, new in stranded(ours, theirs):
        words = f"adds this file to {_folder(old)}, which this branch moved to {_folder(new)}"
        yield Overlap(theirs.side, path, "edit", words, path)
    for one in breaks(theirs, ours):
        words = f"{_removal(one)}, which line {one.use.line} here now uses"
        yield Overlap(theirs.side, one.use.path, "removed-name", words, one.removed.path)
    for one in breaks(ours, theirs):
        words = f"now uses `{one_line(one.removed.name)}` at {one_line(one.use.path)}:{one.use.line}, and this branch"
        file = ours.changed[one.removed.path] or one.removed.path
        yield Overlap(theirs.side, file, "removed-name", f"{words} {_removal(one, 'it')}", one.use.path)


def _of_file(theirs: Work, path: str, file: str, also: str, *, is_moved: bool | None = None) -> Overlap:
    there = theirs.changed[path]
    state = " (not yet committed)" if path in theirs.side.uncommitted else ""
    if there != path if is_moved is None else is_moved:
        words = f"moved this file to {one_line(there)}" if there else "deleted this file"
        return Overlap(theirs.side, file, "moved", f"{words}{state}", there or path)
    return Overlap(theirs.side, file, "edit", f"changes this file{also}{state}", there)


def _as_conflict(overlap: Overlap) -> Overlap:
    return replace(overlap, kind="conflict", words=f"{overlap.words}, and the commits would not merge")


def _with_notes(sides: Sides, theirs: Work, found: list[Overlap]) -> list[Overlap]:
    has_notes = found and any(path.endswith(CANDIDATE_ENDINGS) for path in theirs.changed.values())
    if not (has_notes and (notes := differences(sides.workspace, theirs.before, theirs.after))):
        return found

    def about(overlap: Overlap) -> list[Difference]:
        targets = Targets(list({overlap.file, overlap.theirs}), theirs.after)
        return [note for note in notes if note.new and _is_about(note, targets)]

    return [replace(overlap, notes=about(overlap)) for overlap in found]


def _is_about(note: Difference, targets: Targets) -> bool:
    file = note.file
    globs = [*file.document.listed("paths"), *(target.partition("#")[0] for target in watched(file))]
    return (file.role == "entry" and targets.match(globs)) or targets.named_in(note.new, file.scope)


def _removal(one: Break, called: str = "") -> str:
    what = called or f"`{one_line(one.removed.name)}`"
    verb = f"renamed {what} to `{one_line(one.successor)}`" if one.successor else f"removed {what}"
    return verb if called else f"{verb} in {one_line(one.removed.path)}"


def _move(new: str) -> str:
    return f"moved to {one_line(new)}" if new else "deleted"


def _folder(path: str) -> str:
    return f"{one_line(path)}/" if path else "the root"
