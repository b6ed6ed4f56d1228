"""A link such as CLAUDE.md that leads nowhere is no memory file, but it still claims its target."""

from collections.abc import Iterator

from gitmem.check.claims import Claim
from gitmem.check.reading import FileClaims, pack
from gitmem.facts import triggers
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import classify
from gitmem.repo.snapshots import Snapshot


def dangling_links(snapshot: Snapshot) -> Iterator[FileClaims]:
    for path in snapshot.links:
        known, real = classify(path), snapshot.follow(path)
        if known and real and real not in snapshot.files and real not in snapshot.folders:
            from gitmem.check.rules.places import WrittenPath
            from gitmem.text.styles import Style

            target = snapshot.text(path)
            fired_by = (triggers.gone(target.rpartition("/")[2]), triggers.gone(".md"))
            claim = Claim("path", 1, 0, target, WrittenPath(target, Style.LINK), fired_by)
            yield FileClaims(MemoryFile(path, known[0], snapshot, known[1]), *pack([claim]), is_link=True)
