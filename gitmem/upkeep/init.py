"""Starts a store. Nothing here overwrites."""

from gitmem.memory import templates
from gitmem.memory.discovery import TEAM_CONFIG
from gitmem.memory.plans import appended
from gitmem.memory.workspace import Workspace
from gitmem.repo.ignores import is_ignored
from gitmem.upkeep.outcome import Draft, Outcome, carry_out

PERSONAL_FILES = ("MEMORY.local.md", "AGENTS.local.md", "CLAUDE.local.md")


def init(workspace: Workspace) -> Outcome:
    def steps(draft: Draft) -> None:
        _start(draft, TEAM_CONFIG, templates.CONFIG)
        _start(draft, _at_root(workspace, "MEMORY.md"), templates.MEMORY)
        _ignore_personal_files(draft)

    return carry_out(workspace, "team", steps, apply=True)


def _at_root(workspace: Workspace, name: str) -> str:
    """The name in the letter case that the root already has for it."""
    return next(
        (path.name for path in workspace.repo.root.iterdir() if path.name.lower() == name.lower()), name
    )


def _start(draft: Draft, path: str, text: str) -> bool:
    created = draft.create(path, text.encode())
    draft.summary.append(f"Created {path}" if created else f"Kept {path}, which was already there")
    return created


def _ignore_personal_files(draft: Draft) -> None:
    # Judged by the repository's own rules, since a teammate does not have this user's.
    missing = [name for name in PERSONAL_FILES if not is_ignored(draft.workspace.work_tree, name)]
    if missing and (draft.workspace.repo.root / ".gitignore").is_symlink():
        draft.workspace.notify(
            f".gitignore is a link, which git does not follow; ignore {missing[0]} yourself"
        )
    elif missing:
        draft.put(".gitignore", appended(draft.read(".gitignore") or b"", missing))
        draft.summary.append(f"Added {', '.join(missing)} to .gitignore")
