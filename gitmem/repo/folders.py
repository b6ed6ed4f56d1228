"""The names in one folder of a snapshot."""

import re
from collections import defaultdict

from gitmem.base.decoding import path_text
from gitmem.repo.snapshots import READ_LIMIT, Snapshot, Tree


def children(snapshot: Snapshot, folder: str) -> list[str]:
    """Sorted. `folder` ends with a slash, and so does each folder in the answer."""
    if not isinstance(snapshot, Tree):
        return snapshot.derive(_by_folder).get(folder, [])
    # History is asked for a few folders of many commits, so read the one tree and spare the listing.
    tree = snapshot.repo.blobs.read(f"{snapshot.id}:{folder[:-1]}", READ_LIMIT, "tree") or b""
    id_size = len(snapshot.repo.object_id(b"")) // 2
    entries = re.findall(rb"(?s)(\d+) ([^\0]+)\0.{%d}" % id_size, tree)
    return sorted(path_text(name) + "/" * (mode == b"40000") for mode, name in entries)


def _by_folder(snapshot: Snapshot) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in (*snapshot.files, *snapshot.folders):
        folder, _, name = path.rpartition("/")
        found[f"{folder}/"].append(name + "/" * (path in snapshot.folders))
    return {folder: sorted(names) for folder, names in found.items()}
