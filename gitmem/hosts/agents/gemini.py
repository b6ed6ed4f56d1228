"""Gemini CLI."""

from functools import partial

from gitmem.hosts.agents.agent import DROP_ERRORS, Agent, switched_off
from gitmem.hosts.agents.dialects import Dialect, nested
from gitmem.hosts.agents.nested_config import nested_hooks
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.prompts import commands, skills
from gitmem.hosts.wiring.settings import McpServer
from gitmem.memory.agent_settings import file_names
from gitmem.memory.workspace import Workspace

SETTINGS = ".gemini/settings.json"
EVENTS = {"start": "SessionStart", "prompt": "BeforeAgent", "tool": "AfterTool", "stop": "AfterAgent"}
MATCHERS = dict.fromkeys(EVENTS.values(), "") | {
    "AfterTool": "read_file|write_file|replace|run_shell_command"
}


def _context_files(workspace: Workspace) -> list[str]:
    """Teams often point it at AGENTS.md."""
    return file_names(workspace.work_tree, "gemini") if workspace.in_repo else []


HOST = Agent(
    "gemini",
    signs=(".gemini", "GEMINI.md"),
    pieces=(
        # Its timeout is in milliseconds. It shows the user a silent hook's stderr, and never runs cmd.
        *nested_hooks("gemini", SETTINGS, MATCHERS, timeout=30_000, redirect=DROP_ERRORS),
        *skills(),
        *commands(".gemini/commands/{}.toml", "{{args}}"),
        McpServer([SETTINGS]),
        Pointer("gemini", ("GEMINI.md",)),
    ),
    dialect=Dialect(
        "gemini",
        partial(nested, events=EVENTS),
        exports_session=False,
        limit=40_000,
        told_to_read=_context_files,
    ),
    approval="trust this folder in Gemini CLI. It warns once of the new hooks, and then runs them.",
    obstacle=partial(switched_off, "gemini", "hooksConfig.enabled", off=False),
)
