"""GitHub Copilot: its CLI and VS Code, which share one hooks file and want different replies."""

import os
from dataclasses import replace

from gitmem.hosts.agents.agent import Agent, hook_command
from gitmem.hosts.agents.dialects import Dialect, nested
from gitmem.hosts.agents.payload import Payload
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.prompts import commands, skills
from gitmem.hosts.wiring.settings import JsonHook, McpServer

#: No hook before a tool: any failure there denies the tool.
EVENTS = ("sessionStart", "userPromptSubmitted", "postToolUse", "preCompact", "agentStop", "subagentStart")


def _shape(moment: str, text: str) -> dict[str, object]:
    """The CLI reads the top level, and VS Code `hookSpecificOutput`. Each ignores the other."""
    reply = nested(moment, text)
    if moment == "stop":
        return {**reply, "hookSpecificOutput": {"hookEventName": "Stop", **reply}}
    return {"additionalContext": text, **reply}


DIALECT = Dialect("copilot", _shape)


def dialect_of(payload: Payload) -> Dialect:
    in_editor = "COPILOT_CLI" not in os.environ and "toolName" not in payload.fields
    return replace(DIALECT, exports_session=not (in_editor and "hook_event_name" in payload.fields))


def _hook(event: str) -> JsonHook:
    command = hook_command("copilot", event)
    entry = {"type": "command", "command": command}
    return JsonHook(".github/hooks/gitmem.json", event, command, entry, ("hooks", event), {"version": 1})


HOST = Agent(
    "copilot",
    signs=(".github/copilot-instructions.md", ".github/instructions", ".github/prompts", ".github/skills"),
    pieces=(
        *map(_hook, EVENTS),
        *skills(),
        *commands(".github/prompts/{}.prompt.md", "(what the user typed after the command)"),
        McpServer([".mcp.json"]),
        Pointer("copilot", (".github/copilot-instructions.md", "AGENTS.md")),
    ),
    dialect=DIALECT,
    approval="trust this folder in Copilot. Until then it silently loads no hooks and no MCP server.",
    caller=dialect_of,
)
