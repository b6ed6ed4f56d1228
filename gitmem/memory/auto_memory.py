"""The notes that Claude Code keeps on a repository in the user's home folder."""

import os
import re
from pathlib import Path

from gitmem.memory.agent_settings import settings, strings_in, user_config
from gitmem.memory.files import MemoryFile
from gitmem.repo.snapshots import WorkTree

_LOCAL_SETTINGS = ".claude/settings.local.json"


def auto_memory(tree: WorkTree) -> list[MemoryFile]:
    """Without those that are in the repository, as when the folder is a link to a committed one."""
    folder = _chosen_folder(tree) or _default_folder(tree)
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return [
        MemoryFile(path.as_posix(), "topic", path, store="local", personal=True, is_auto_memory=True)
        for path in sorted(paths)
        if path.suffix == ".md" and os.path.isfile(path) and not path.resolve().is_relative_to(tree.repo.root)
    ]


def _default_folder(tree: WorkTree) -> Path:
    repo = tree.repo
    main_worktree = repo.common_dir.parent if repo.common_dir.name == ".git" else repo.root
    # Claude Code replaces UTF-16 units, of which an emoji has two.
    project = re.sub(r"[^A-Za-z0-9]", lambda match: "--" if match[0] > "\uffff" else "-", str(main_worktree))
    chosen = os.environ.get("CLAUDE_CONFIG_DIR") and os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    projects = user_config("claude").parent / "projects"
    # It cuts a long name, and adds a hash of its own.
    cut = [path.name for path in projects.glob(f"{project[:200]}-*")] if len(project) > 200 else []
    return projects / (chosen or (cut[0] if len(cut) == 1 else project[:255])) / "memory"


def _chosen_folder(tree: WorkTree) -> Path | None:
    """A committed file may not send gitmem outside the repository, so only the user's own settings count."""
    local = _LOCAL_SETTINGS
    is_ignored = local not in tree.files and not {local, ".claude/"}.isdisjoint(tree.ignored)
    is_own = (is_ignored or local in tree.untracked) and tree.follow(local) == local
    found = settings("claude", "autoMemoryDirectory", tree.repo.root)
    values = [value for name, value in found.items() if os.path.isabs(name) or (name == local and is_own)]
    folders = map(os.path.expanduser, strings_in(values))
    return next((Path(folder) for folder in folders if os.path.isabs(folder) and folder.isprintable()), None)
