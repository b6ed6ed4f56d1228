"""Keeps coding agents' memory in git, and stops the commit that would make it false.

Every hook imports this file, so the rest of the API loads when `open` is called.
"""

from gitmem.base.errors import GitmemError

TYPE_CHECKING = False  # spares importing `typing`
if TYPE_CHECKING:
    from collections.abc import Callable
    from os import PathLike

    from gitmem.api import Memory

__all__ = ["GitmemError", "open"]


def open(
    path: "str | PathLike[str]" = ".",
    *,
    session: str | None = None,
    notify: "Callable[[str], object] | None" = None,
    auto_memory: bool = False,
    online: bool = False,
) -> "Memory":
    """The memory within reach of a folder, as `gitmem -C path` sees it.

    `notify` gets each notice that the command line would print to stderr. With `auto_memory`, the audit and
    `search` also read Claude Code's notes on this repository in the home folder. With `online`, git may
    fetch what a partial clone lacks.
    """
    from gitmem.api import Memory

    return Memory(path, session=session, notify=notify, auto_memory=auto_memory, online=online)
