"""GitHub Copilot: its CLI and VS Code, which share one hooks file and want different replies."""

import os

from gitmem.hosts.agents.agent import Agent, flat_hooks
from gitmem.hosts.agents.dialects import Dialect, blocking
from gitmem.hosts.agents.payload import Payload
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.prompts import commands, skills
from gitmem.hosts.wiring.settings import McpServer

#: No hook before a tool: any failure there denies the tool.
EVENTS = (
    "sessionStart",
    "userPromptSubmitted",
    "userPromptTransformed",
    "postToolUse",
    "preCompact",
    "agentStop",
    "subagentStart",
)


def _shape(moment: str, text: str) -> dict[str, object]:
    """The CLI reads the top level, and VS Code `hookSpecificOutput`. Each ignores the other."""
    reply = blocking(moment, text)
    if moment == "stop":
        return {**reply, "hookSpecificOutput": {"hookEventName": "Stop", **reply}}
    return {"additionalContext": text, **reply}


# By its docs, the CLI drops what a hook prints when a prompt is submitted. That text waits for the next event.
DIALECT = Dialect("copilot", _shape, speaks=("start", "tool", "stop", "sub-agent"))
_IN_VS_CODE = Dialect("vscode", _shape, exports_session=False)


def dialect_of(payload: Payload) -> Dialect:
    if prompt := payload.text("transformedPrompt"):
        return Dialect("copilot", lambda moment, text: {"modifiedTransformedPrompt": f"{prompt}\n\n{text}"})
    in_editor = "COPILOT_CLI" not in os.environ and "toolName" not in payload.fields
    return _IN_VS_CODE if in_editor and "hook_event_name" in payload.fields else DIALECT


HOST = Agent(
    "copilot",
    own_paths=(
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/prompts",
        ".github/skills",
    ),
    pieces=(
        *flat_hooks("copilot", ".github/hooks/gitmem.json", EVENTS, type="command"),
        *skills(),
        *commands(".github/prompts/{}.prompt.md", "(what the user typed after the command)"),
        McpServer([".mcp.json"]),
        Pointer("copilot", (".github/copilot-instructions.md", "AGENTS.md")),
    ),
    dialect=DIALECT,
    approval="trust this folder in Copilot. Until then it silently loads no hooks and no MCP server.",
    caller=dialect_of,
)
