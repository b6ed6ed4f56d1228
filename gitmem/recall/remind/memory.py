"""The parts of a reminder that say how memory differs after HEAD has jumped."""

from collections.abc import Iterator

from gitmem.base.printable import count
from gitmem.memory.discovery import discover
from gitmem.memory.entries import entries
from gitmem.memory.secrets import secret_in
from gitmem.recall.remind.moves import Move
from gitmem.recall.verdicts import verdicts
from gitmem.repo.snapshots import Tree

AUDIT_SECONDS = 1.5
_NAMES_SHOWN, _LINES_SHOWN, _LINE_LENGTH = 4, 3, 240


def changes(move: Move) -> Iterator[str]:
    # The commit is unknown here if the session came from another repository.
    if not (move.entered and move.jumped_from and move.workspace.repo.find_commit(move.jumped_from)):
        return
    old, new = _memory_at(move, move.jumped_from), _memory_at(move, move.now.head)
    for what, paths in {
        "appeared": [path for path in new if path not in old],
        "changed": [path for path in new if path in old and old[path] != new[path]],
        "went away": [path for path in old if path not in new],
    }.items():
        if paths:
            # Instruction files bear on everything, so they are named before single entries.
            paths.sort(key=lambda path: path.count("/"))
            more = f" and {len(paths) - _NAMES_SHOWN:,} more" if len(paths) > _NAMES_SHOWN else ""
            yield f"Memory that {what}: {', '.join(paths[:_NAMES_SHOWN])}{more}"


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
    if not (move.entered and move.now.head):
        return
    report = verdicts(move.workspace, AUDIT_SECONDS)
    stale = [finding for finding in report.findings if finding.level == "stale"]
    if stale:
        lines = report.count("stale")
        yield f"{count(lines, 'line')} of memory {'is' if lines == 1 else 'are'} stale here:"
        yield from _bullets([f"{each.file}:{each.line}: {each.message}" for each in stale], "gitmem check")
    if report.cut_short:
        yield "The search for stale memory was cut short; `gitmem check` finishes it."


def _memory_at(move: Move, commit: str | None) -> dict[str, str]:
    tree = Tree(move.workspace.repo, commit)
    # What is amiss in a commit's memory is for the check to report.
    files = discover(tree, move.workspace.config, lambda _: None)
    return {file.path: tree.content_id(file.path) for file in files if file.role != "archive"}


def _bullets(texts: list[str], command: str) -> Iterator[str]:
    """One line each, so that no text can pass for a line of ours."""
    for text in texts[:_LINES_SHOWN]:
        line = " ".join(text.split())
        yield (
            f"- {line}" if len(line) <= _LINE_LENGTH else f"- {line[:_LINE_LENGTH]}… (`{command}` has it all)"
        )
    if len(texts) > _LINES_SHOWN:
        yield f"- and {len(texts) - _LINES_SHOWN:,} more, which `{command}` gives"
