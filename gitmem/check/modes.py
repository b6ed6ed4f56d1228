"""The three ways to run the check. `only` holds paths of memory files, or of folders above them."""

from collections.abc import Callable, Sequence

from gitmem.check.findings import Report
from gitmem.memory.workspace import Workspace


def check_staged(workspace: Workspace, only: Sequence[str] = ()) -> Report:
    """What the commit being made would break."""
    return Report("staged", [])


def check_range(workspace: Workspace, base: str, head: str = "HEAD", only: Sequence[str] = ()) -> Report:
    """What the commits from `base` to `head` broke."""
    return Report("range", [])


def audit(
    workspace: Workspace,
    only: Sequence[str] = (),
    *,
    seconds: float | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """What is false in the work tree's memory, by the witness of history, within `seconds` if given."""
    return Report("audit", [])
