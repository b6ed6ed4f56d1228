"""OpenCode, and Kilo Code, which is built on it. They take no command hooks, so a small plugin calls ours."""

from collections.abc import Sequence
from pathlib import Path

from gitmem.hosts.agents.agent import Agent
from gitmem.hosts.agents.dialects import Dialect, plain
from gitmem.hosts.wiring.pieces import WholeFile
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.prompts import commands, skills
from gitmem.hosts.wiring.settings import McpServer


def _with_plugin(name: str, plugin: str, own_paths: Sequence[str]) -> Agent:
    source = Path(__file__).with_name("plugin.js").read_text("utf-8").replace("{host}", name)
    configs = (f"{name}.jsonc", f".{name}/{name}.jsonc", f".{name}/{name}.json", f"{name}.json")
    return Agent(
        name,
        own_paths=(f".{name}", *configs, *own_paths),
        pieces=(
            WholeFile("plugin", plugin, source, ("start", "prompt", "tool", "stop")),
            *skills(),
            *commands(f".{name}/commands/{{}}.md", "$ARGUMENTS"),
            McpServer(configs, "mcp", {"type": "local", "command": ["gitmem", "mcp"]}),
            # A new AGENTS.md would hide CLAUDE.md from it.
            Pointer(name, ("AGENTS.md", "CLAUDE.md", "AGENTS.md")),
        ),
        dialect=Dialect(name, plain, limit=40_000),
    )


HOST = _with_plugin("opencode", ".opencode/plugins/gitmem.js", ())
KILO = _with_plugin("kilo", ".kilo/plugin/gitmem.js", (".kilocode",))
