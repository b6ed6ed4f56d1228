"""The hosts that gitmem installs into, behind one Protocol."""

import importlib
from typing import TYPE_CHECKING

from gitmem.base.errors import GitmemError
from gitmem.hosts.protocol import Hook, Host, Target

if TYPE_CHECKING:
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
    "kilo": "gitmem.hosts.agents.opencode:KILO",
    "kiro": "gitmem.hosts.agents.kiro",
    "cline": "gitmem.hosts.agents.hookless:CLINE",
    "vjsp": "gitmem.hosts.agents.hookless:VJSP",
    "kodacode": "gitmem.hosts.agents.hookless:KODACODE",
    "other": "gitmem.hosts.agents.hookless:OTHER",
}
#: Targets that give the whole team the check, by a file that names where gitmem comes from.
#: A bare `install` only suggests them.
FOR_THE_TEAM = {
    "pre-commit": "gitmem.hosts.git.pre_commit_entry",
    "action": "gitmem.hosts.github.workflow",
}
TARGETS = (*HOSTS, *FOR_THE_TEAM)


def host(name: str) -> Host:
    if name.lower() not in HOSTS:
        raise GitmemError(f"no host is named {name!r}; choose from {', '.join(HOSTS)}")
    module, _, attribute = HOSTS[name.lower()].partition(":")
    found: Host = getattr(importlib.import_module(module), attribute or "HOST")
    return found


def target(name: str) -> Target:
    if name.lower() not in TARGETS:
        raise GitmemError(f"no target is named {name!r}; choose from {', '.join(TARGETS)}")
    if name.lower() in HOSTS:
        return host(name)
    found: Target = importlib.import_module(FOR_THE_TEAM[name.lower()]).TARGET
    return found


def global_host(name: str) -> Host:
    """The host as it is set up outside this repository, for others too."""
    if name.lower() == "git":
        from gitmem.hosts.git.host import GitHost

        return GitHost(everywhere=True)
    if name.lower() != "kiro":
        raise GitmemError(f"only git and kiro can be set up with --global; set up {name} in each repository")
    from gitmem.hosts.agents.kiro import in_home

    return in_home()


def detected(workspace: "Workspace") -> list[str]:
    return [name for name in HOSTS if workspace.in_repo and host(name).detect(workspace)]


def suggested(workspace: "Workspace") -> list[str]:
    """The targets for the team that fit this repository, and that it lacks."""
    return [name for name in FOR_THE_TEAM if workspace.in_repo and target(name).detect(workspace)]


def active_hooks(workspace: "Workspace") -> dict[str, list[Hook]]:
    """For each host that has any, its hooks."""
    hosts = {name: target(name) for name in TARGETS if workspace.in_repo}
    hosts["kiro --global"] = global_host("kiro")
    return {name: hooks for name, each in hosts.items() if (hooks := each.active(workspace))}
