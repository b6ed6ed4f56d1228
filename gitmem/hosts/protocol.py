"""What every host offers, and the records that it takes and returns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from gitmem.base.errors import GitmemError

if TYPE_CHECKING:
    from gitmem.memory.config import Notify
    from gitmem.memory.workspace import Workspace


class Hook(NamedTuple):
    """One of gitmem's hooks, as found in a repository."""

    event: str
    where: str  # the file or setting that holds it
    problem: str = ""  # why it will not run, then the next step; empty if it runs


class Reply(NamedTuple):
    """What a hook prints, as it stands, and its exit code."""

    text: str = ""
    code: int = 0


class InstallOptions(NamedTuple):
    """The flags of `gitmem install`."""

    private: bool = False  # leave `git status` as it is
    source: str | None = None  # URL@REF, where teammates and CI get gitmem from
    repair: bool = False  # the workflow also keeps a pull request that repairs memory


class NotPrivateError(GitmemError):
    """This target needs a change that `git status` would show. The message says which."""


class Target(Protocol):
    """Something that `install` sets up. Only `install` is called outside a repository, but for a global host."""

    def detect(self, workspace: "Workspace") -> bool:
        """Whether this repository uses it, so that a bare `install` takes it in or suggests it."""

    def install(self, workspace: "Workspace", options: InstallOptions) -> list[str]:
        """Returns lines that tell the user what now stands. Running it again changes nothing."""

    def uninstall(self, workspace: "Workspace", others: Sequence["Target"]) -> list[str]:
        """Restores what was there, but keeps the files that it shares with `others`.

        Returns a line for each change, and none if nothing was installed.
        """

    def active(self, workspace: "Workspace") -> list[Hook]:
        """Every hook that is set up, with a `problem` where it would not really run."""


class Host(Target, Protocol):
    """A target whose hooks call `gitmem hook`."""

    def handle(self, event: str, args: Sequence[str], notify: "Notify") -> Reply:
        """Answers `gitmem hook HOST EVENT ARGS`. It opens a workspace only if it needs one."""
