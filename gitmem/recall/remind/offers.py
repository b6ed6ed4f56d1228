"""The reminder's two offers of upkeep. Git hooks make neither, since no one is there to answer."""

from collections.abc import Iterator

from gitmem.facts.significance import reasons
from gitmem.memory import dream_clock
from gitmem.memory.banks import find_bank
from gitmem.recall.remind.moves import Move
from gitmem.recall.sessions import Session
from gitmem.repo.commits import commits, last_change
from gitmem.repo.git import MissingObjectError

OFFER = "Would you like me to update memory bank to reflect these changes?"
_MOST_COMMITS = 30


def update_offer(move: Move) -> Iterator[str]:
    """Once until memory next changes: to a session that saw the commits come, or else to the first to ask."""
    workspace, head, before = move.workspace, move.now.head, move.before
    if (
        not head
        or move.now.operation
        or move.switched
        or (before and before.head == head)
        or _is_git_hook(move)
    ):
        return
    repo = workspace.repo
    files = find_bank(workspace).files or [
        file for file in workspace.files if file.path.lower() == "memory.md"
    ]
    try:
        updated = last_change(repo, head, [file.path for file in files]) if files else None
        if not updated:
            return
        seen = [before.head] if before and before.head and repo.find_commit(before.head) else []
        news = commits(repo, head, [updated, *seen], _MOST_COMMITS)
    except (
        MissingObjectError
    ):  # A clone without old trees cannot tell, and the rest of the reminder still counts.
        return
    if why := next(filter(None, (reasons(repo, commit) for commit in news)), None):
        first = Session(f"clone {repo.common_dir}").first_time(updated, "update", unsure=False)
        if (first or seen) and move.session.first_time(updated, "update", unsure=False):
            yield f"Commits have outrun memory ({why[0]}); see `gitmem update`. {OFFER}"


def dream_due(move: Move) -> Iterator[str]:
    if not _is_git_hook(move):
        yield from dream_clock.note_session(move.workspace, move.session.folder)


def _is_git_hook(move: Move) -> bool:
    return move.session.folder == Session.of_git_hooks(move.workspace.folder).folder
