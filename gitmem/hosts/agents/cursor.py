"""Cursor."""

from gitmem.hosts.agents.agent import Agent, flat_hooks
from gitmem.hosts.agents.dialects import Dialect
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.prompts import commands, skills
from gitmem.hosts.wiring.settings import McpServer

EVENTS = ("sessionStart", "beforeSubmitPrompt", "postToolUse", "afterAgentResponse", "preCompact", "stop")


def _shape(moment: str, text: str) -> dict[str, object]:
    return {"followup_message" if moment == "stop" else "additional_context": text}


# Its prompt hook can only allow or block, so a reminder comes after the next tool call.
DIALECT = Dialect("cursor", _shape, speaks=("start", "tool", "stop"), exports_session=False)


HOST = Agent(
    "cursor",
    own_paths=(".cursor", ".cursorrules"),
    pieces=(
        *flat_hooks("cursor", ".cursor/hooks.json", EVENTS, timeout=30),
        *skills(),
        *commands(
            ".cursor/commands/{}.md",
            "(what the user typed after the command)",
            init="init",
            front_matter=False,
        ),
        McpServer([".cursor/mcp.json"]),
        Pointer("cursor", ("AGENTS.md",)),
    ),
    dialect=DIALECT,
    approval="trust this workspace in Cursor, and enable the MCP server if it asks.",
)
