"""Which lines the check stands behind, for a report of its coverage."""

from collections.abc import Sequence

from gitmem.check.history_walk import Search
from gitmem.check.reading import read, wanted
from gitmem.check.rules import rule
from gitmem.facts.view import Facts
from gitmem.memory.discovery import team_config
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace
from gitmem.repo.snapshots import Snapshot


def lines_that_hold(
    workspace: Workspace, snapshot: Snapshot, files: Sequence[MemoryFile]
) -> set[tuple[str, int]]:
    """The file and number of each line with a claim that the code bears out, or in an entry with a watch."""
    readings, search = read(workspace, files), Search(snapshot.derive(Facts))
    claims = (claim for reading in readings for claim in reading.claims())
    list(search.add(wanted(claims, team_config(snapshot, workspace.notify))))
    held = {(claim.place.file, claim.line) for claim in search.holding if not rule(claim.rule).is_fallback}
    watching = (reading for reading in readings if reading.watches)
    return held | {(each.file.path, index + 1) for each in watching for index in range(len(each.lines))}
