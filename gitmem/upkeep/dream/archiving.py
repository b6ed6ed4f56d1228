"""Takes text out of memory, always by way of the archive."""

from collections.abc import Iterable, Sequence

from gitmem.memory.entries import entry_id
from gitmem.memory.files import MemoryFile
from gitmem.text.sections import text_of
from gitmem.upkeep.drafts.filing import text_mark, today
from gitmem.upkeep.drafts.links import Moves
from gitmem.upkeep.drafts.outcome import Draft
from gitmem.upkeep.statements import Statement


def archive_entry(draft: Draft, file: MemoryFile) -> str:
    path = draft.archive(draft.store, f"{entry_id(draft.workspace, file)}.md", draft.read(file.path) or b"")
    draft.write(file, None)
    return path


def archive_text(draft: Draft, file: MemoryFile, parts: Iterable[str]) -> str:
    """The mark in its name keeps two branches' archives apart."""
    text = "\n\n".join([f"<!-- From {file.name} -->", *parts])
    stem = file.name.rpartition(".")[0]
    return draft.archive(draft.store, f"{today():%Y-%m-%d}-{stem}{text_mark(text)}", f"{text}\n".encode())


def drop(draft: Draft, losers: Sequence[tuple[Statement, Statement]]) -> Moves:
    """Archives each first statement in favour of the second, and returns where links should now lead."""
    moves = {}
    by_file: dict[MemoryFile, list[range]] = {}
    for loser, winner in losers:
        if loser.is_entry:
            archive_entry(draft, loser.file)
            moves[loser.file.path, ""] = winner.file.path
        else:
            by_file.setdefault(loser.file, []).append(loser.lines)
    for file, spans in by_file.items():
        document = draft.document(file)
        archive_text(draft, file, (text_of(document, span) for span in sorted(spans, key=lambda s: s.start)))
        draft.replace_lines(file, removal(document.lines, spans))
    return moves


def removal(lines: Sequence[str], spans: Iterable[range]) -> dict[int, Sequence[str]]:
    """The edits that take these lines out and leave no doubled blank line."""
    gone = {index for span in spans for index in span}
    after_blank = True
    for index, line in enumerate(lines):
        if index not in gone:
            if after_blank and not line.strip() and index - 1 in gone:
                gone.add(index)
            after_blank = not line.strip()
    last = len(lines) - 1
    while last >= 0 and len(lines) - 1 in gone and (last in gone or not lines[last].strip()):
        gone.add(last)
        last -= 1
    return dict.fromkeys(gone, ())
