"""How an agent wants to be answered. No one shape fits all: Codex drops a reply that has an unknown key."""

from collections.abc import Callable
from dataclasses import dataclass

#: From a moment and a text to the hook's output: JSON, or a string that is printed as it stands.
Shape = Callable[[str, str], dict[str, object] | str]
NESTED_EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "tool": "PostToolUse",
    "stop": "Stop",
    "sub-agent": "SubagentStart",
}


@dataclass(frozen=True)
class Dialect:
    reader: str  # its key in `recall.host_files.READERS`
    shape: Shape
    #: The moments at which text reaches the model. At any other, it is held for the next that does.
    speaks: tuple[str, ...] = ("start", "prompt", "tool", "stop", "sub-agent")
    exports_session: bool = True  # whether gitmem finds the session by itself in the agent's shell
    limit: int = 9500  # UTF-8 bytes of one text
    #: The command that hooks offer for keeping a fact. Empty where they should offer none.
    remember: str = 'gitmem remember "Short title. Two or three sentences."'
    #: The types of sub-agent that start without the instruction files.
    bare_sub_agents: tuple[str, ...] = ()


def nested(moment: str, text: str, events: dict[str, str] = NESTED_EVENTS) -> dict[str, object]:
    """Claude Code's shape. It would show the other way to ask for one more turn as a hook's error."""
    return {"hookSpecificOutput": {"hookEventName": events[moment], "additionalContext": text}}


def blocking(moment: str, text: str, events: dict[str, str] = NESTED_EVENTS) -> dict[str, object]:
    """As `nested`, for the agents that go on after a stop only if it is blocked."""
    return {"decision": "block", "reason": text} if moment == "stop" else nested(moment, text, events)


def plain(moment: str, text: str) -> str:
    return text
