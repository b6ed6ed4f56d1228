"""This worktree and its neighbours: the trunk and the other worktrees."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from gitmem.base.errors import GitmemError
from gitmem.memory.workspace import Workspace
from gitmem.recall.overlap.work import Side, Work
from gitmem.repo.branches import has_landed
from gitmem.repo.snapshots import WorkTree
from gitmem.repo.trunk import Trunk, find_trunk
from gitmem.repo.worktrees import other_worktrees

#: The time goes to git's processes, which run side by side.
_THREADS = 4

T = TypeVar("T")


class Sides:
    """The workspace must be a repository that has a commit."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.repo = workspace, workspace.repo
        self._works: dict[tuple[Side, str], Work] = {}
        self._bases: dict[tuple[str, ...], str | None] = {}
        self.skipped: set[Side] = set()  # those that git could not read
        self._landed: dict[str, bool] = {}

    @cached_property
    def us(self) -> Side:
        return Side(self.repo, self.repo.head or "", self.repo.branch(), self.workspace.work_tree)

    @cached_property
    def trunk(self) -> Trunk | None:
        return find_trunk(self.repo, self.workspace.config.trunk)

    @cached_property
    def trunk_side(self) -> Side | None:
        return Side(self.repo, self.trunk.tip, self.trunk.name) if self.trunk else None

    @cached_property
    def worktrees(self) -> list[Side]:
        return [
            Side(self.repo, one.head, one.branch, WorkTree(one.repo)) for one in other_worktrees(self.repo)
        ]

    @property
    def others(self) -> list[Side]:
        return [*filter(None, [self.trunk_side]), *self.worktrees]

    def work(self, side: Side, against: Side) -> Work | None:
        """What a side has that `against` lacks. What it has from the trunk is the trunk's work, not its own."""
        trunk = [self.trunk.tip] if self.trunk and side is not self.trunk_side else []
        commits = (side.head, *dict.fromkeys([against.head, *trunk]))
        if commits not in self._bases:
            # Given three commits, git finds the first one's last ancestor that either of the others has.
            is_shared = side.head in commits[1:]
            self._bases[commits] = (
                side.head if is_shared else side.repo.ask_about(commits, "merge-base", *commits)
            )
        base = self._bases[commits]
        return self._since(side, base) if base else None

    def unlanded(self, work: Work) -> Work:
        """The same work, or only its uncommitted part if its commits were squashed or rebased into the trunk."""
        side = work.side
        is_landed = side is not self.trunk_side and work.base != side.head and self.has_landed(side)
        return self._since(side, side.head) if is_landed else work

    def has_landed(self, side: Side) -> bool:
        if side.head not in self._landed:
            self._landed[side.head] = bool(self.trunk and has_landed(self.repo, side.head, self.trunk.tip))
        return self._landed[side.head]

    def each(self, sides: Sequence[Side], job: Callable[[Side], T]) -> list[T]:
        """The job's result for each side that can be read. Each of the others gets a notice."""

        def attempt(side: Side) -> list[T]:
            try:
                return [job(side)]
            except (GitmemError, OSError) as error:
                self.skipped.add(side)
                self.workspace.notify(f"{side.folder or side.branch} was skipped: {error}")
                return []

        return [result for side in sides for result in attempt(side)]

    def prefetch(self, sides: Sequence[Side]) -> None:
        """Runs git for several worktrees at once."""
        from concurrent.futures import ThreadPoolExecutor

        us, _ = self.us, self.trunk_side

        def fetch(side: Side) -> None:
            if work := self.work(side, us):
                work.prefetch()

        with ThreadPoolExecutor(_THREADS) as pool:
            for side in sides:
                pool.submit(fetch, side)  # A failure comes again, and is reported, in `each`.

    def _since(self, side: Side, base: str) -> Work:
        return self._works.setdefault((side, base), Work(side, base))
