"""The marked block of recent changes."""

import re
from collections.abc import Sequence
from itertools import islice

from gitmem.facts.significance import reasons
from gitmem.memory import marked
from gitmem.memory.banks import Bank
from gitmem.memory.edits import why_not_editable
from gitmem.memory.entries import entries, render_entry
from gitmem.memory.files import MemoryFile
from gitmem.memory.secrets import secret_in
from gitmem.repo.commits import Commit
from gitmem.repo.commits import commits as list_commits
from gitmem.upkeep.drafts.filing import text_mark, today
from gitmem.upkeep.drafts.outcome import Draft

BLOCK = "recent-changes"
BRANCH_CATEGORY = "branches"
MOST_LINES = 10
_LOOK_BACK = 500
_SUBJECT_LENGTH = 120
_HEADING = ("## Recent changes", "")
_DATED = re.compile(r"[-*] \d{4}-")


def refresh_context(draft: Draft, bank: Bank, head: str, news: Sequence[Commit]) -> None:
    """`news` is what came after the file last changed. A block that exists carries on from its top."""
    path, file = bank.path("context"), bank.file("context")
    if file and not draft.may_edit(file):
        draft.summary.append(
            f"{path} gets no block of recent changes: {why_not_editable(draft.workspace, file)}"
        )
        return
    earlier = marked.content(draft.document(file).lines, BLOCK) if file else ()
    history = list_commits(draft.workspace.repo, head, [], _LOOK_BACK) if earlier else []
    listed = next((index for index, commit in enumerate(history) if _line(commit) in earlier), None)
    if commits := _mattering(draft, news if listed is None else history[:listed]):
        data = draft.read(path) or b"# Context\n"
        _write(draft, file, path, _with_block(data, path, commits, earlier))


def refresh_branch_entry(draft: Draft, branch: str, own: Sequence[Commit]) -> None:
    """Each branch has a file of its own, so two pull requests never collide."""
    commits = _mattering(draft, own)
    ours = (e.file for e in entries(draft.workspace) if e.branch == branch and not e.file.personal)
    file = next((file for file in ours if BLOCK in marked.spans(file.document.lines)), None)
    if file:
        _write(draft, file, file.path, _with_block(draft.read(file.path) or b"", file.path, commits))
    elif commits:
        name = f"{BRANCH_CATEGORY}/{'-'.join(re.findall('[a-z0-9]+', branch.lower()))[:60] or 'branch'}"
        block = _with_block(b"", name, commits).decode().rstrip()
        path = draft.add(draft.store, name + text_mark(branch), render_entry(block, today(), branch=branch))
        draft.summary.append(f"{path}: lists this branch's changes")


def _write(draft: Draft, file: MemoryFile | None, path: str, data: bytes) -> None:
    if data != draft.read(path):
        if file:
            draft.write(file, data)
        else:
            draft.create(path, data)
        draft.summary.append(f"{path}: refreshed the block of recent changes")


def _mattering(draft: Draft, commits: Sequence[Commit]) -> list[Commit]:
    found = (c for c in commits if reasons(draft.workspace.repo, c) and not secret_in(c.subject))
    return list(islice(found, MOST_LINES))


def _line(commit: Commit) -> str:
    # No commit id, since a squash or a rebase would make it false.
    subject = commit.subject[:_SUBJECT_LENGTH] + "…" * (len(commit.subject) > _SUBJECT_LENGTH)
    return f"- {commit.day}: {marked.as_text(subject)}"


def _with_block(data: bytes, path: str, commits: Sequence[Commit], earlier: Sequence[str] = ()) -> bytes:
    data = marked.with_strays_below(data, BLOCK, lambda line: line in _HEADING or _DATED.match(line))
    lines = dict.fromkeys([*map(_line, commits), *filter(_DATED.match, earlier)])
    return marked.with_block(data, path, BLOCK, [*_HEADING, *list(lines)[:MOST_LINES], ""])
