"""The parts of a reminder that say how memory differs after HEAD has jumped."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from gitmem.base.printable import count
from gitmem.check.findings import Report
from gitmem.memory.entries import entries
from gitmem.memory.secrets import secret_in
from gitmem.memory.untrusted import CLOSE, OPEN, one_line
from gitmem.recall.load.items import size
from gitmem.recall.remind.moves import Move
from gitmem.recall.verdicts import Verdicts, verdicts
from gitmem.repo.snapshots import Tree
from gitmem.text.differences import Difference, changed_memory, differences

AUDIT_SECONDS, _MOST_TRIES = 1.3, 3
#: The session's record of a search that ran out of time: where the jump started, and how often it was tried.
UNFINISHED, _TOLD = "unfinished-search", "stale-told"
CHANGE_BYTES = 2000
_NAMES_SHOWN, _LINES_SHOWN, _LINE_LENGTH = 4, 3, 240


def changes(move: Move) -> Iterator[str]:
    workspace, start = move.workspace, move.jumped_from
    # The commit is unknown here if the session came from another repository.
    if not (move.entered and start and workspace.repo.find_commit(start)):
        return
    before, after = Tree(workspace.repo, start), Tree(workspace.repo, move.now.head)
    old, new = (
        [f.path for f in changed_memory(workspace, *pair)] for pair in ((before, after), (after, before))
    )
    told = []
    for what, paths in {
        "appeared": set(new).difference(old),
        "changed": set(new).intersection(old),
        "went away": set(old).difference(new),
    }.items():
        # Instruction files bear on everything, so they are named before single entries.
        if names := [one_line(path, 100) for path in sorted(paths, key=lambda path: (path.count("/"), path))]:
            more = f" and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else ""
            told.append(f"Memory that {what}: {', '.join(names[:_NAMES_SHOWN])}{more}")
    yield from told
    # A branch's own notes have their place below, and those of the branch that was left no longer hold.
    if found := [each for each in differences(workspace, before, after) if each.holds_everywhere]:
        paths = set(list(dict.fromkeys(each.file.path for each in found))[:_NAMES_SHOWN])
        command = ["git", "diff", start[:9], (move.now.head or "")[:9], "--"]
        files = sorted(paths) if len(paths) < _NAMES_SHOWN else ["*.md", "*.mdc"]
        rest = f"which `{one_line(shlex.join([*command, *files]), 300)}` shows"
        yield from quoted(found, CHANGE_BYTES - size("\n".join(told)), str, rest)


def quoted(found: Sequence[Difference], room: int, label: Callable[[str], str], rest: str) -> Iterator[str]:
    """Yields the first that fit in `room` bytes, under the `label` of each file, and then says where the `rest` is."""
    room -= size(f"{OPEN}\n{CLOSE}\nAnd {len(found):,} more lines, {rest}.")
    by_file: dict[str, list[Difference]] = {}
    for each in found:
        heading = f"==> {label(one_line(each.file.path, 160))} <=="
        room -= size(str(each)) + size(heading) * (heading not in by_file)
        if room < 0:
            break
        by_file.setdefault(heading, []).append(each)
    if by_file:
        rows = (
            (heading, *map(str, sorted(own, key=lambda each: each.line))) for heading, own in by_file.items()
        )
        yield from "\n".join([OPEN, *chain.from_iterable(rows), CLOSE]).split("\n")
    if left := len(found) - sum(map(len, by_file.values())):
        yield f"And {count(left, 'more line')}, {rest}."


def branch_entries(move: Move) -> Iterator[str]:
    if not (move.entered and move.now.branch):
        return
    texts = [
        entry.text
        for entry in reversed(entries(move.workspace))
        if entry.branch == move.now.branch and not secret_in(entry.text)
    ]
    if texts:
        yield "Notes kept for this branch:"
        yield from _bullets(texts, "gitmem load")


def stale_lines(move: Move) -> Iterator[str]:
    """Yields the lines that a jump made stale. A search that ran out of time goes on at the next few prompts."""
    workspace, session = move.workspace, move.session
    unfinished, _, tried = (session.read(UNFINISHED) or "").partition(" ")
    if not (move.now.head and (move.entered or unfinished)):
        return
    start = unfinished or move.jumped_from or (move.before and move.before.head)
    tries = 1 if move.entered else int(tried) + 1
    if move.entered:
        session.clear(_TOLD)
    report: Report | Verdicts
    if start := start and workspace.repo.find_commit(start):
        from gitmem.check.modes import check_jump

        report = check_jump(workspace, start, AUDIT_SECONDS * tries)
    else:  # The session came from another repository.
        report = verdicts(workspace, AUDIT_SECONDS)
    places = {f"{each.file}:{each.line}": each for each in reversed(report.findings) if each.level == "stale"}
    if new := [
        f"{at}: {each.message}" for at, each in reversed(places.items()) if session.first_time(at, _TOLD)
    ]:
        yield f"{count(len(new), 'line')} of memory {'are' if new[1:] else 'is'} stale here:"
        yield from _bullets(new, "gitmem check")
    goes_on = start and report.cut_short and tries < _MOST_TRIES
    session.keep(UNFINISHED, f"{start} {tries}" if goes_on else "")
    if report.cut_short and not goes_on:
        yield "The search for stale memory was cut short; `gitmem check` finishes it."


def _bullets(texts: list[str], command: str) -> Iterator[str]:
    """One line each, so that no text can pass for a line of ours."""
    for text in texts[:_LINES_SHOWN]:
        line = " ".join(text.split())
        yield (
            f"- {line}" if len(line) <= _LINE_LENGTH else f"- {line[:_LINE_LENGTH]}… (`{command}` has it all)"
        )
    if len(texts) > _LINES_SHOWN:
        yield f"- and {len(texts) - _LINES_SHOWN:,} more, which `{command}` gives"
