"""Gemini CLI."""

import re
from functools import partial

from gitmem.hosts.agents.agent import DROP_ERRORS, Agent, nested_hooks, switched_off
from gitmem.hosts.agents.dialects import Dialect, blocking
from gitmem.hosts.wiring.pointer import Pointer
from gitmem.hosts.wiring.prompts import commands, skills
from gitmem.hosts.wiring.settings import McpServer
from gitmem.memory.untrusted import CLOSE, OPEN

SETTINGS = ".gemini/settings.json"
EVENTS = {"start": "SessionStart", "prompt": "BeforeAgent", "tool": "AfterTool", "stop": "AfterAgent"}
MATCHERS = dict.fromkeys(EVENTS.values(), "") | {
    "AfterTool": "read_file|write_file|replace|run_shell_command",
    # It sends this before every request too, with the trigger `auto`, whether it then compresses or not.
    "PreCompress": "manual",
}


def _shape(moment: str, text: str) -> dict[str, object]:
    """Gemini writes each `<` and `>` of the added context as an entity, which would break a command."""
    if moment != "stop" and re.search("[<>]", re.sub(f"(?m){OPEN}|{CLOSE}|^==>|<==$", "", text)):
        text += "\nAbove, the entities &lt; and &gt; stand for the less-than and greater-than signs."
    return blocking(moment, text, EVENTS)


HOST = Agent(
    "gemini",
    own_paths=(".gemini", "GEMINI.md"),
    pieces=(
        # Its timeout is in milliseconds. It shows the user a silent hook's stderr, and never runs cmd.
        *nested_hooks("gemini", SETTINGS, MATCHERS, timeout=30_000, redirect=DROP_ERRORS),
        *skills(),
        *commands(".gemini/commands/{}.toml", "{{args}}"),
        McpServer([SETTINGS]),
        Pointer("gemini", ("GEMINI.md",)),
    ),
    dialect=Dialect("gemini", _shape, exports_session=False, limit=40_000),
    follows_config=True,
    approval="trust this folder in Gemini CLI. It warns once of the new hooks, and then runs them.",
    obstacle=partial(switched_off, "gemini", "hooksConfig.enabled", off=False),
)
