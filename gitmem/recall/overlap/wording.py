"""Overlaps in words. A branch's name, its files' names and its notes are all text that others wrote."""

from collections.abc import Iterator, Sequence

from gitmem.base.printable import count
from gitmem.memory.untrusted import Quote, delimited, one_line
from gitmem.recall.overlap.finding import Overlap
from gitmem.recall.overlap.sides import Sides
from gitmem.recall.overlap.work import Side

_MOST_NOTES, _NOTE_BYTES = 3, 400


def message(overlap: Overlap) -> str:
    """A sentence, and below it the other branch's notes on the file."""
    return "\n".join(filter(None, [f"{_who(overlap.side)} {overlap.words}.", _notes([overlap])]))


def report(found: Sequence[Overlap], most: int | None = None) -> str:
    """A line for each, and the notes last. With `most`, only so many lines."""
    shown = found[:most]
    lines = [f"{one_line(one.file)}: {one.kind}: {_who(one.side)} {one.words}." for one in shown]
    if len(found) > len(shown):
        lines.append(f"And {len(found) - len(shown):,} more, which `gitmem overlap` lists.")
    return "\n".join(filter(None, [*lines, _notes(shown, most)]))


def compared(sides: Sides) -> str:
    """For when nothing overlaps: with what."""
    if not sides.others:
        return "There is no other worktree and no trunk to compare with; `trunk` in the config names one."
    read = [side for side in sides.others if side not in sides.skipped and sides.work(side, sides.us)]
    names = [one_line(side.branch or "") for side in read if not side.folder]
    names += [count(len(read) - len(names), "other worktree")] if len(read) > len(names) else []
    if not names:
        return "Nothing could be compared with this branch."
    return f"Nothing in {' or '.join(names)} touches this branch's work."


def blind_spots(sides: Sides) -> Iterator[str]:
    configured = sides.workspace.config.trunk
    if configured and not sides.trunk:
        yield f"the config's trunk, {one_line(configured)}, is no branch here; fetch it, or fix the name"
    for side in sides.others:
        if not sides.work(side, sides.us):
            cure = "; `git fetch --unshallow` may find one" if sides.repo.shallow else ""
            yield f"{_who(side)} was skipped, as it shares no commit with this branch{cure}"


def _who(side: Side) -> str:
    branch = one_line(side.branch or f"commit {side.head[:8]}")
    return f"{branch} (in {one_line(side.folder)})" if side.folder else f"{branch} (the trunk)"


def _notes(found: Sequence[Overlap], most: int | None = None) -> str:
    quotes = (
        Quote(f"{_branch(one.side)}, {note.file.path}", note.new, _NOTE_BYTES)
        for one in found
        for note in one.notes[:_MOST_NOTES]
    )
    return delimited(list(dict.fromkeys(quotes))[:most])


def _branch(side: Side) -> str:
    return f"branch {side.branch}" if side.branch else f"commit {side.head[:8]}"
