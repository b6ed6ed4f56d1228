"""Kiro: a hooks file for its IDE and CLI 3, and an agent, which is where CLI 2 keeps hooks."""

from collections.abc import Mapping
from pathlib import Path

from gitmem.base import places
from gitmem.hosts.agents.agent import Agent, hook_command
from gitmem.hosts.agents.dialects import Dialect, blocking, plain
from gitmem.hosts.wiring.pointer import RULE, Pointer
from gitmem.hosts.wiring.prompts import skills
from gitmem.hosts.wiring.settings import JsonHook, McpServer
from gitmem.memory.names import TEAM_STORE

EVENTS = ("SessionStart", "PostCompact", "UserPromptSubmit", "PreToolUse", "Stop")
#: CLI 2 gives the model no text from a tool hook.
AGENT_EVENTS = ("agentSpawn", "userPromptSubmit", "stop")


def _kiro(*, in_home: bool) -> Agent:
    # A project's hook and the user's both fire, and the extra word tells them apart.
    calls = {
        event: hook_command("kiro", f"{event} global" if in_home else event)
        for event in EVENTS + AGENT_EVENTS
    }
    home = "~/" if in_home else ""
    store = Path(places.global_store()).as_posix() if in_home else f"./{TEAM_STORE}"
    agent = {
        "name": "gitmem",
        "description": "Works with the memory that gitmem keeps",
        "tools": ["*"],
        "includeMcpJson": True,
        "resources": [
            "file://AGENTS.md",
            f"file://{home}.kiro/steering/**/*.md",
            f"skill://{home}.kiro/skills/**/SKILL.md",
            {"type": "knowledgeBase", "source": f"file://{store}", "name": "Memory", "autoUpdate": True},
        ],
    }
    hooks = [_hook(event, calls[event]) for event in EVENTS]
    hooks += [_agent_hook(event, calls[event], agent) for event in AGENT_EVENTS]
    return Agent(
        "kiro",
        own_paths=(".kiro",),
        pieces=(
            *hooks,
            *skills(".kiro/skills"),
            McpServer([".kiro/settings/mcp.json"]),
            Pointer("kiro", (f".kiro/steering/{RULE}",)),
        ),
        # The IDE drops what a stop hook says, so there the queue comes with the next prompt.
        dialect=Dialect("kiro", plain, speaks=("start", "prompt", "tool")),
        approval="run `kiro-cli chat --agent gitmem` for the knowledge base, and on CLI 2 for the hooks too.",
        # Only the CLI runs the agent's own hooks, whose events start in lower case.
        caller=lambda payload: Dialect("kiro", blocking) if payload.event == "stop" else None,
        in_home=in_home,
    )


def _hook(event: str, command: str) -> JsonHook:
    action = {"type": "command", "command": command}
    entry = {"name": f"gitmem {event}", "trigger": event, "action": action, "timeout": 30}
    return JsonHook(".kiro/hooks/gitmem.json", event, command, entry, ("hooks",), {"version": "v1"})


def _agent_hook(event: str, command: str, agent: Mapping[str, object]) -> JsonHook:
    entry = {"command": command}
    return JsonHook(".kiro/agents/gitmem.json", event, command, entry, ("hooks", event), agent, "agent")


HOST = _kiro(in_home=False)


def in_home() -> Agent:
    return _kiro(in_home=True)
