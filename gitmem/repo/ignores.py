"""What a snapshot's own .gitignore files leave out. Personal rules play no part, so everyone agrees."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from gitmem.base.globs import bracket_readings
from gitmem.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    """Gitignore patterns from gitmem's config, where `app/[id]/` also names that very folder."""
    return _spec(reading for line in lines for reading in bracket_readings(line))


def _spec(lines: Iterable[str]) -> "GitIgnoreSpec":
    """Leaves out the patterns that mean nothing, such as the range `[z-a]`."""
    from pathspec import GitIgnoreSpec

    valid: list[Any] = []
    # Python warns of `[[`, which may one day open a nested set.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        for line in lines:
            with suppress(ValueError, re.error):
                valid.extend(GitIgnoreSpec.from_lines([line]).patterns)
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
    return _spec(snapshot.text(path).splitlines())
