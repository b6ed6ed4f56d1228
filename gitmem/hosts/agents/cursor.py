"""Cursor."""

from gitmem.hosts.agents.agent import Agent, hook_command
from gitmem.hosts.agents.dialects import Dialect
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.prompts import commands, skills
from gitmem.hosts.wiring.settings import JsonHook, McpServer

EVENTS = ("sessionStart", "beforeSubmitPrompt", "postToolUse", "afterAgentResponse", "preCompact", "stop")


def _shape(moment: str, text: str) -> dict[str, object]:
    return {"followup_message" if moment == "stop" else "additional_context": text}


# Its prompt hook can only allow or block, so a reminder comes after the next tool call.
DIALECT = Dialect("cursor", _shape, speaks=("start", "tool", "stop"), exports_session=False)


def _hook(event: str) -> JsonHook:
    command = hook_command("cursor", event)
    entry = {"command": command, "timeout": 30}
    return JsonHook(".cursor/hooks.json", event, command, entry, ("hooks", event), {"version": 1})


HOST = Agent(
    "cursor",
    signs=(".cursor", ".cursorrules"),
    pieces=(
        *map(_hook, EVENTS),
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
