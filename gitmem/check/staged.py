"""Reads a snapshot's memory, and sets the commit being made against it.

Every commit comes here, so this file imports nothing that only a finding needs.
"""

from collections.abc import Sequence

from gitmem.base.errors import GitmemError
from gitmem.check.comparison import Comparison
from gitmem.check.dangling import dangling_links
from gitmem.check.reading import FileClaims, read
from gitmem.check.rules import IDS
from gitmem.facts.files import within
from gitmem.facts.triggers import has_lines_that_count
from gitmem.memory.config import Config
from gitmem.memory.discovery import discover, team_config
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Index, Snapshot, Tree


class Staged:
    """The index, compared with each parent of the commit being made."""

    def __init__(self, workspace: Workspace, only: Sequence[str] = ()) -> None:
        self.workspace, repo = workspace, workspace.repo
        self.index = index = Index(repo)
        changes = [Change(Tree(repo, parent), index) for parent in (repo.head, *repo.merging())]
        changes[0].start_edits(has_lines_that_count)
        self.config, self.readings = memory_of(workspace, index, only)
        self.comparisons = [
            Comparison(workspace, change, self.readings, self.config) for change in changes if self.readings
        ]

    @property
    def is_clear(self) -> bool:
        """True only if a report would have no finding and no notice."""
        return (
            all(comparison.is_clear for comparison in self.comparisons)
            and not self.workspace.repo.gaps
            and set(self.config.disable) <= set(IDS)
        )


def memory_of(
    workspace: Workspace, snapshot: Snapshot, only: Sequence[str]
) -> tuple[Config, list[FileClaims]]:
    config = team_config(snapshot, workspace.notify)
    return config, readings_of(workspace, snapshot, discover(snapshot, config, workspace.notify), only)


def readings_of(
    workspace: Workspace,
    snapshot: Snapshot,
    files: list[MemoryFile],
    only: Sequence[str],
    deadline: float | None = None,
) -> list[FileClaims]:
    return [*read(workspace, _chosen(files, only), deadline), *(() if only else dangling_links(snapshot))]


def _chosen(files: list[MemoryFile], only: Sequence[str]) -> list[MemoryFile]:
    def named(file: MemoryFile, wanted: str) -> bool:
        return any(within(wanted, path) for path in (file.path, *file.aliases))

    for wanted in only:
        if not any(named(file, wanted) for file in files):
            raise GitmemError(
                f"{wanted or '.'} is not memory here; check the path, or add it to `include` in the config"
            )
    return [file for file in files if not only or any(named(file, wanted) for wanted in only)]
