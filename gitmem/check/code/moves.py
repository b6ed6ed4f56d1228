"""Where a file or folder went, if git shows exactly one answer."""

import posixpath
from collections import Counter

from gitmem.repo.changes import Change

#: A file that lands in one of these was put away, not moved.
_ATTICS = frozenset(
    {"archive", "archived", "_archive", ".archive", "backup", "old", "deprecated", "attic", "trash"}
)


def moved_to(path: str, change: Change) -> str | None:
    new = _file(path, change) if path in change.gone else _folder(path, change)
    put_away = new and _ATTICS.intersection(new.lower().split("/")).difference(path.lower().split("/"))
    return None if put_away else new


def _file(path: str, change: Change) -> str | None:
    stem = posixpath.splitext(path)[0]
    inside = [new for new in change.added if new.startswith(f"{stem}/")]
    if len(inside) > 1 and stem not in change.before.folders:
        return stem  # step.rs became step/
    new = change.renames.get(path)
    if new is None:
        return None
    ids = {file.new: file.new_id for file in change.files if file.new in change.added}
    name = posixpath.basename(path)
    # Git picks one of several copies, and pairs any two empty files.
    twins = [other for other in ids if other != new and ids[other] and ids[other] == ids.get(new)]
    if posixpath.basename(new) == name:
        sources = {target: source for source, target in change.renames.items()}
        twins = [other for other in twins if other not in sources]
    elif ids.get(new) == change.repo.object_id(b"") or any(
        posixpath.basename(other) == name and other not in change.renames.values() for other in ids
    ):
        return None
    return None if twins else new


def _folder(path: str, change: Change) -> str | None:
    inside = [old for old in change.gone if old.startswith(f"{path}/")]
    homes = Counter(
        new.removesuffix(old[len(path) :])
        for old in inside
        if (new := change.renames.get(old)) and new.endswith(old[len(path) :])
    )
    if len(homes) != 1:
        return None
    [(home, moved)] = homes.items()
    return home if moved * 2 >= len(inside) and home not in change.before.folders else None
