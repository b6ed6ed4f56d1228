"""Where git looks for hooks."""

import os
from pathlib import Path

from gitmem.repo.repository import Repo

_CONFIG_HOOKS_SINCE = (2, 54)


def hooks_folder(repo: Repo) -> Path:
    """It follows `core.hooksPath`, and may not exist."""
    return Path(os.path.normpath(repo.root / repo.git.text("rev-parse", "--git-path", "hooks")))


def has_global_hooks(repo: Repo) -> bool:
    """Whether the user's or the system's config gives every repository the same folder of hooks."""
    scope, _, folder = (
        repo.git.maybe("config", "--show-scope", "--type=path", "core.hooksPath") or ""
    ).partition("\t")
    return scope in ("global", "system") and os.path.isabs(folder)


def has_temporary_index() -> bool:
    """Whether this is a hook of `git commit -a` or `git commit PATH`. Git drops that index if a hook fails."""
    return os.environ.get("GIT_INDEX_FILE", "").endswith(".lock")


def config_hooks(repo: Repo) -> list[tuple[str, str, str]]:
    """The name, event and command of each hook that git's config holds, and that this git runs."""
    records = repo.git.maybe("config", "-z", "--get-regexp", r"^hook\..*\.(event|command|enabled)$")
    if not records or not runs_config_hooks(repo):
        return []
    events: dict[str, list[str]] = {}
    settings: dict[tuple[str, str], str] = {}
    for record in records.split("\0")[:-1]:
        key, _, value = record.partition("\n")
        name, _, setting = key.removeprefix("hook.").rpartition(".")
        if setting == "event":  # An empty value drops the events before it.
            events[name] = [*events.get(name, []), value] if value else []
        settings[name, setting] = value
    return [
        (name, event, settings.get((name, "command"), ""))
        for name in events
        for event in events[name]
        if settings.get((name, "enabled"), "").lower() not in ("false", "no", "off", "0")
    ]


def runs_config_hooks(repo: Repo) -> bool:
    return repo.git_version >= _CONFIG_HOOKS_SINCE


def add_config_hook(repo: Repo, name: str, event: str, command: str) -> None:
    # The command comes first: git refuses to commit while a hook has an event and no command.
    repo.git.run("config", "--local", f"hook.{name}.command", command)
    repo.git.run("config", "--local", f"hook.{name}.event", event)


def remove_config_hook(repo: Repo, name: str) -> bool:
    """Whether there was one."""
    if repo.git.maybe("config", "--local", f"hook.{name}.command") is None:
        return False
    repo.git.run("config", "--local", "--remove-section", f"hook.{name}")
    return True
