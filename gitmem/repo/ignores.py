"""What a snapshot's own .gitignore files leave out. Personal rules play no part, so everyone agrees."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gitmem.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    """Gitignore patterns, without those that git too would find meaningless."""
    from pathspec import GitIgnoreSpec

    valid: list[Any] = []
    for line in lines:
        try:
            valid.extend(GitIgnoreSpec.from_lines([line]).patterns)
        except ValueError:
            continue
    return GitIgnoreSpec(valid)


def is_ignored(snapshot: Snapshot, path: str) -> bool:
    """A folder is asked about with a final slash."""
    parts = path.rstrip("/").split("/")
    for depth in reversed(range(len(parts))):
        rules = "/".join([*parts[:depth], ".gitignore"])
        if rules in snapshot.files:
            below = "/".join(parts[depth:]) + ("/" if path.endswith("/") else "")
            verdict = snapshot.derive(_rules, rules).check_file(below).include
            if verdict is not None:
                return verdict
    return False


def _rules(snapshot: Snapshot, path: str) -> "GitIgnoreSpec":
    return patterns(snapshot.text(path).splitlines())
