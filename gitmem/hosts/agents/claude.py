"""Claude Code."""

import os
from dataclasses import replace
from functools import partial

from gitmem.hosts.agents import copilot, cursor
from gitmem.hosts.agents.agent import Agent, nested_hooks, switched_off
from gitmem.hosts.agents.dialects import Dialect, nested
from gitmem.hosts.agents.payload import Payload
from gitmem.hosts.wiring.pointer import RULE, Pointer
from gitmem.hosts.wiring.prompts import commands, skills
from gitmem.hosts.wiring.settings import McpServer

SETTINGS, LOCAL_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"
MATCHERS = {
    "SessionStart": "",
    "UserPromptSubmit": "",
    "PostToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell",
    "Stop": "",
    "SubagentStart": "",
}
DIALECT = Dialect("claude", nested, bare_sub_agents=("Explore", "Plan"))


def _caller(payload: Payload) -> Dialect | None:
    """Cursor and Copilot run these hooks too. In a shape that they ignore, text would count as given."""
    if "cursor_version" in payload.fields:
        return cursor.DIALECT
    is_claude = os.environ.get("CLAUDE_CODE_SESSION_ID") == payload.text("session_id")
    if not is_claude and ("COPILOT_CLI" in os.environ or "timestamp" in payload.fields):
        return copilot.dialect_of(payload)
    # Its MCP server keeps the id that it started with, while hooks get a new one at /clear and on resuming.
    return replace(DIALECT, exports_session=payload.text("source") in ("", "startup"))


HOST = Agent(
    "claude",
    own_paths=(".claude", "CLAUDE.md", "CLAUDE.local.md"),
    pieces=(
        *nested_hooks("claude", SETTINGS, MATCHERS),
        *skills(".claude/skills"),
        *commands(".claude/commands/{}.md", "$ARGUMENTS"),
        McpServer([".mcp.json"]),
        # A new CLAUDE.md could stop it from reading AGENTS.md.
        Pointer("claude", ("CLAUDE.md", ".claude/CLAUDE.md", f".claude/rules/{RULE}")),
    ),
    personal=tuple(nested_hooks("claude", LOCAL_SETTINGS, MATCHERS)),
    dialect=DIALECT,
    approval="start Claude Code anew, trust this folder, and approve the MCP server if it asks.",
    caller=_caller,
    obstacle=partial(switched_off, "claude", "disableAllHooks", off=True),
)
