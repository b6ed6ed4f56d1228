"""Tells whoever kept a fact what memory already said on its subject."""

from gitmem.base.errors import GitmemError
from gitmem.memory.entries import entry_id
from gitmem.memory.remembering import Remembered
from gitmem.memory.workspace import Workspace
from gitmem.recall.search.queries import nearest

_SHOWN_LENGTH = 160


def near_notice(workspace: Workspace, text: str, kept: Remembered) -> list[str]:
    """Lines for stderr; none if nothing is near."""
    entries = {file.path: entry_id(workspace, file) for file in workspace.files if file.role == "entry"}
    try:
        hits = nearest(workspace, text, apart_from=[path for path, id_ in entries.items() if id_ == kept.id])
    except GitmemError:  # The fact is kept, so the command has not failed.
        return []
    lines = [
        f"near {entries.get(hit.file) or f'{hit.file}:{hit.line}'}: "
        + " ".join(hit.text.split())[:_SHOWN_LENGTH]
        for hit in hits
    ]
    if any(hit.file in entries for hit in hits):
        lines.append("if the new fact supersedes one of these entries, repeat the command with --replaces ID")
    elif hits:
        lines.append("if the new fact supersedes one of these lines, edit it there")
    return lines
