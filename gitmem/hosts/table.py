"""The hosts that gitmem installs into, behind one Protocol."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from gitmem.errors import GitmemError

if TYPE_CHECKING:
    from gitmem.memory.config import Notify
    from gitmem.memory.workspace import Workspace

#: Each name's module, which is imported only when it is asked for, and its host if that is not `HOST`.
HOSTS = {
    "git": "gitmem.hosts.git.host",
    "claude": "gitmem.hosts.agents.claude",
    "codex": "gitmem.hosts.agents.codex",
    "gemini": "gitmem.hosts.agents.gemini",
    "copilot": "gitmem.hosts.agents.copilot",
    "cursor": "gitmem.hosts.agents.cursor",
    "opencode": "gitmem.hosts.agents.opencode",
    "kilo": "gitmem.hosts.agents.kilo",
    "kiro": "gitmem.hosts.agents.kiro",
    "cline": "gitmem.hosts.agents.hookless:CLINE",
    "vjsp": "gitmem.hosts.agents.hookless:VJSP",
    "kodacode": "gitmem.hosts.agents.hookless:KODACODE",
    "other": "gitmem.hosts.agents.hookless:OTHER",
}


@dataclass(frozen=True)
class Hook:
    """One of gitmem's hooks, as found in a repository."""

    event: str
    where: str  # the file or setting that holds it
    problem: str = ""  # why it will not run, then the next step; empty if it runs


@dataclass(frozen=True)
class Reply:
    """What a hook prints, as it stands, and its exit code."""

    text: str = ""
    code: int = 0


class Host(Protocol):
    def detect(self, workspace: "Workspace") -> bool:
        """Whether this repository uses the host, so that a bare `install` takes it in."""

    def install(self, workspace: "Workspace") -> list[str]:
        """Twice is once. Returns lines that tell the user what now stands."""

    def uninstall(self, workspace: "Workspace") -> list[str]:
        """Restores what was there. Returns a line for each change, and none if nothing was installed."""

    def active(self, workspace: "Workspace") -> list[Hook]:
        """Every hook that is set up, with a `problem` where it would not really run."""

    def handle(self, event: str, args: Sequence[str], notify: "Notify") -> Reply:
        """Answers `gitmem hook HOST EVENT ARGS`. It opens a workspace only if it needs one."""


def host(name: str) -> Host:
    if name.lower() not in HOSTS:
        raise GitmemError(f"no host is named {name!r}; choose from {', '.join(HOSTS)}")
    module, _, attribute = HOSTS[name.lower()].partition(":")
    found: Host = getattr(importlib.import_module(module), attribute or "HOST")
    return found


def global_host(name: str) -> Host:
    """The host as it is set up in the user's home folder, for every repository."""
    if name.lower() != "kiro":
        raise GitmemError(f"only kiro can be set up with --global; set up {name} in each repository")
    from gitmem.hosts.agents.kiro import in_home

    return in_home()


def detected(workspace: "Workspace") -> list[str]:
    return [name for name in HOSTS if host(name).detect(workspace)]


def active_hooks(workspace: "Workspace") -> dict[str, list[Hook]]:
    """For each host that has any, its hooks."""
    hosts = {name: host(name) for name in HOSTS} | {"kiro --global": global_host("kiro")}
    return {name: hooks for name, each in hosts.items() if (hooks := each.active(workspace))}
