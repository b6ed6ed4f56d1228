"""OpenAI's Codex CLI."""

import re

from gitmem.hosts.agents.agent import Agent, nested_hooks
from gitmem.hosts.agents.dialects import Dialect, blocking
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.prompts import skills
from gitmem.hosts.wiring.settings import SERVER, McpServer
from gitmem.memory.agent_settings import settings
from gitmem.memory.workspace import Workspace

HOOKS_FILE = ".codex/hooks.json"
MATCHERS = dict.fromkeys(("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SubagentStart"), "")
#: Codex gives a server few variables, and without these it would use other stores than the hooks do.
PASSED_ON = ["GITMEM_HOME", "GITMEM_SESSION", "XDG_CONFIG_HOME", "XDG_STATE_HOME"]


def _unapproved(workspace: Workspace, event: str) -> str:
    """Codex keeps each approval in the user's config, under the main checkout's file and the event."""
    repo = workspace.repo
    checkout = repo.root if repo.git_dir == repo.common_dir else repo.common_dir.parent
    key = f"{checkout / HOOKS_FILE}:{re.sub('(?<=.)(?=[A-Z])', '_', event).lower()}:"
    approvals = [
        name
        for state in settings("codex", "hooks.state").values()
        if isinstance(state, dict)
        for name in state
    ]
    approved = event not in MATCHERS or any(name.startswith(key) for name in approvals)
    return "" if approved else "it is not approved; run /hooks in Codex"


HOST = Agent(
    "codex",
    own_paths=(".codex", "AGENTS.override.md"),
    pieces=(
        *nested_hooks("codex", HOOKS_FILE, MATCHERS),
        *skills(),
        McpServer([".codex/config.toml"], "mcp_servers", {**SERVER, "env_vars": PASSED_ON}),
        Pointer("codex", ("AGENTS.md",)),
    ),
    dialect=Dialect("codex", blocking),
    approval="trust this folder in Codex, and approve each hook with /hooks. It silently skips the others.",
    obstacle=_unapproved,
)
