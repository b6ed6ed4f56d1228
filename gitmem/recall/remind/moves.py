"""What each part of a reminder is given."""

from dataclasses import dataclass

from gitmem.memory.workspace import Workspace
from gitmem.recall.sessions import Session
from gitmem.repo.position import Position


@dataclass(frozen=True)
class Move:
    workspace: Workspace
    session: Session
    before: Position | None  # None on the session's first call
    now: Position
    jumped_from: str | None  # the commit that a switch, pull or reset left; commits made here are no jump

    @property
    def switched(self) -> bool:
        """Whether the branch or the worktree is another than at the last call."""
        before, now = self.before, self.now
        return before is not None and (before.worktree, before.branch) != (now.worktree, now.branch)

    @property
    def is_jj(self) -> bool:
        """Whether jj shares the worktree with git. It keeps HEAD detached, and that loses no commit."""
        return bool(self.now.worktree) and (self.workspace.repo.root / ".jj").is_dir()

    @property
    def entered(self) -> bool:
        """Whether other memory may hold here than at the last call."""
        return self.now.worktree is not None and (self.switched or self.jumped_from is not None)
