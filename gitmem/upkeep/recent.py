"""The marked block of recent changes."""

import re
from collections.abc import Sequence

from gitmem.memory import marked
from gitmem.memory.banks import Bank
from gitmem.memory.entries import entries, render_entry
from gitmem.memory.files import MemoryFile
from gitmem.memory.secrets import secret_in
from gitmem.repo.commits import Commit
from gitmem.upkeep.filing import text_mark, today
from gitmem.upkeep.outcome import Draft

BLOCK = "recent-changes"
BRANCH_CATEGORY = "branches"
MOST_LINES = 10
_SUBJECT_LENGTH = 120
_HEADING = ("## Recent changes", "")


def refresh_context(draft: Draft, bank: Bank, commits: Sequence[Commit]) -> None:
    """`commits` go on top of the lines that are there, since the block's own commit hides those."""
    path, file = bank.path("context"), bank.file("context")
    if file and not draft.may_edit(file):
        draft.summary.append(f"{path} is generated, so it gets no block of recent changes")
    elif commits:
        earlier = marked.content(draft.document(file).lines, BLOCK) if file else ()
        data = draft.read(path) or b"# Context\n"
        _write(draft, file, path, marked.with_block(data, path, BLOCK, _lines(commits, earlier)))


def refresh_branch_entry(draft: Draft, branch: str, commits: Sequence[Commit]) -> None:
    """Each branch has a file of its own, so two pull requests never collide."""
    ours = (e.file for e in entries(draft.workspace) if e.branch == branch and not e.file.personal)
    file = next((file for file in ours if BLOCK in marked.spans(file.document.lines)), None)
    if file:
        data = marked.with_block(draft.read(file.path) or b"", file.path, BLOCK, _lines(commits, ()))
        _write(draft, file, file.path, data)
    elif commits:
        name = f"{BRANCH_CATEGORY}/{'-'.join(re.findall('[a-z0-9]+', branch.lower()))[:60] or 'branch'}"
        block = marked.with_block(b"", name, BLOCK, _lines(commits, ())).decode().rstrip()
        path = draft.add(draft.store, name + text_mark(branch), render_entry(block, today(), branch=branch))
        draft.summary.append(f"{path}: lists this branch's changes")


def _write(draft: Draft, file: MemoryFile | None, path: str, data: bytes) -> None:
    if data != draft.read(path):
        if file:
            draft.write(file, data)
        else:
            draft.create(path, data)
        draft.summary.append(f"{path}: refreshed the block of recent changes")


def _lines(commits: Sequence[Commit], earlier: Sequence[str]) -> list[str]:
    # No commit ids, since a squash or a rebase would make them false.
    new = [
        f"- {c.day}: {marked.as_text(c.subject[:_SUBJECT_LENGTH])}"
        for c in commits
        if not secret_in(c.subject)
    ]
    lines = dict.fromkeys([*new, *(line for line in earlier if re.match(r"[-*] \d{4}-", line))])
    return [*_HEADING, *list(lines)[:MOST_LINES], ""]
