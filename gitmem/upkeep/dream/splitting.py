"""Shrinks an instruction file: a section about one part of the tree becomes an entry for that part."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gitmem.base.errors import GitmemError
from gitmem.memory import marked
from gitmem.memory.document import Document
from gitmem.memory.edits import why_not_editable
from gitmem.memory.files import MemoryFile
from gitmem.memory.secrets import secret_lines
from gitmem.memory.workspace import Workspace
from gitmem.repo.snapshots import Snapshot
from gitmem.text.sections import Section, outermost, text_of, trimmed
from gitmem.upkeep.areas import Areas
from gitmem.upkeep.drafts.filing import can_move, file_entry, headings_above
from gitmem.upkeep.drafts.links import Moves, href, mend_links, moved_headings
from gitmem.upkeep.drafts.outcome import Chore, Draft, Outcome, carry_out, quote
from gitmem.upkeep.dream.archiving import removal

CATEGORY = "guides"
BLOCK = "split"
#: These are needed before any file is touched, whichever files they name.
EVERYWHERE = re.compile(
    r"(?i)\b(overview|structure|layout|architecture|security|polic(y|ies)|rules?|terminology|set-?up|commands?"
    r"|git|commits?|branch\w*|worktrees?|prs?|pull requests?|issues?|reviews?|releases?|skills"
    r"|key files|important|critical)\b"
)
#: A smaller section saves little more than its pointer costs.
_SMALLEST = 400


@dataclass(frozen=True)
class _Piece:
    section: Section
    above: tuple[str, ...]
    paths: Sequence[str]


def split(workspace: Workspace, path: str, *, apply: bool = False) -> Outcome:
    return carry_out(workspace, "team", lambda draft: _split(draft, _named(workspace, path)), apply=apply)


def _named(workspace: Workspace, path: str) -> MemoryFile:
    file = next((file for file in workspace.files if path in (file.path, *file.aliases)), None)
    if file is None or file.role not in ("instructions", "rule", "bank"):
        raise GitmemError(f"{path} is not an instruction file here; name one, such as AGENTS.md")
    if reason := why_not_editable(workspace, file):
        raise GitmemError(f"{file.path} cannot be split: {reason}")
    for line, what in secret_lines(file.document.lines):
        raise GitmemError(f"{file.path}:{line} holds {what}; take it out and retry")
    return file


def _split(draft: Draft, file: MemoryFile) -> None:
    workspace, document = draft.workspace, draft.document(file)
    store = workspace.store("local" if file.personal else "team")
    before = len(draft.read(file.path) or b"")
    found = list(_pieces(draft, file, document, workspace.work_tree))
    if not found:
        draft.summary.append(f"No section of {file.path} plainly speaks of one part of the tree.")
        return
    moves: Moves = {}
    pointers = list(marked.content(document.lines, BLOCK)) or [
        "Read these before working on their paths:",
        "",
    ]
    for piece in found:
        lines = piece.section.lines
        text, above = text_of(document, trimmed(document, lines)), headings_above(document, lines.start)
        entry = file_entry(draft, store, CATEGORY, text, source=file.path, above=above, paths=piece.paths)
        moves |= moved_headings(draft, file, lines, entry)
        # Agents that run without gitmem's hooks still find the text by this line.
        title = marked.as_text(": ".join([*piece.above[-1:], piece.section.title]))
        pointers.append(
            f"- {', '.join(f'`{glob}`' for glob in piece.paths)}: [{title}]({href(file.path, entry)})"
        )
        draft.summary.append(
            f"{file.path}:{lines.start + 1} {piece.section.title} → {', '.join(piece.paths)}"
        )
    draft.replace_lines(file, removal(document.lines, (piece.section.lines for piece in found)))
    draft.write(file, marked.with_block(draft.read(file.path) or b"", file.path, BLOCK, pointers))
    draft.write_late(file)
    alike = workspace.readable(
        f for f in workspace.files if f.store == "team" and f.personal == file.personal
    )
    mend_links(draft, draft.files(list(alike)), moves)
    draft.work_order += _crowded(file, document, found, workspace.config.memory_budget)
    after = len(draft.read(file.path) or b"")
    draft.summary.append(
        f"{file.path} goes from {before:,} to {after:,} bytes: {before - after:,} bytes saved at every start."
    )


def _crowded(file: MemoryFile, document: Document, found: Sequence[_Piece], budget: int) -> Iterator[Chore]:
    sizes: Counter[str] = Counter()
    for piece in found:
        sizes[", ".join(piece.paths)] += len(text_of(document, piece.section.lines))
    for paths, size in sizes.items():
        if size > budget:
            ask = (
                f"the entries for {paths} come to {size:,} characters, and `load` gives {budget:,} at a time"
            )
            yield Chore(file.path, f"{ask}; narrow their paths, or raise memory_budget")


def _pieces(draft: Draft, file: MemoryFile, document: Document, snapshot: Snapshot) -> Iterator[_Piece]:
    areas = Areas(snapshot, file.scope)
    owned = marked.owned_lines(document.lines)
    budget = draft.workspace.config.memory_budget

    def visit(section: Section, above: tuple[str, ...], inherited: Sequence[str]) -> Iterator[_Piece]:
        text = text_of(document, section.lines)
        if EVERYWHERE.search(section.title) and not inherited:
            return
        paths = areas.spoken_of(section.title, text) or (inherited if areas.stays_in(text, inherited) else [])
        whole = owned.isdisjoint(section.lines) and can_move(text)
        if paths and whole and len(text) <= budget:
            if len(text) >= _SMALLEST:
                yield _Piece(section, above, paths)
        elif section.children:
            for child in section.children:
                yield from visit(child, (*above, section.title), paths)
        elif len(text) > budget:
            why = f"speaks of {', '.join(paths)}, but" if paths else "names no one part of the tree, and"
            ask = f"this section {why} is too long for one entry; divide it with headings"
            draft.work_order.append(
                Chore(f"{file.path}:{section.lines.start + 1}", ask, [quote(section.title)])
            )

    for section in outermost(document):
        yield from visit(section, (), [])
