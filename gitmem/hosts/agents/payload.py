"""What an agent hands a hook, whichever way it spells it. Every hook imports this, so it loads little."""

import json
import os
import re

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.recall.sessions import Session

#: What the hosts call each moment. `compacting` comes before a compaction that nothing announces after.
EVENTS = {
    "start": ("SessionStart", "sessionStart", "agentSpawn", "PostCompact"),
    "prompt": (
        "UserPromptSubmit",
        "BeforeAgent",
        "userPromptSubmitted",
        "beforeSubmitPrompt",
        "userPromptSubmit",
    ),
    "tool": ("PostToolUse", "AfterTool", "postToolUse", "PreToolUse"),
    "sub-agent": ("SubagentStart", "subagentStart"),
    "reply": ("afterAgentResponse",),
    "compacting": ("preCompact",),
    "stop": ("Stop", "AfterAgent", "agentStop"),
}
SESSION_KEYS = ("conversation_id", "session_id", "sessionId")
REPLY_KEYS = ("last_assistant_message", "prompt_response", "assistant_response", "text")
PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file")
#: A tool's arguments that are a shell command or a patch, and those that list more arguments.
SCRIPT_KEYS = ("command", "patchText", "input")
LIST_KEYS = ("operations", "replacements", "files")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$"
_SHELL_WORD = r""""([^"\n]+)"|'([^'\n]+)'|([^\s"'|&;<>()=]+)"""
_SCRIPT_LIMIT, _PATHS_LIMIT = 4000, 20
_CHARACTERS_A_TOKEN = 4
_TRANSCRIPT_TAIL = 128 * 1024


def moment_of(event: str) -> str | None:
    return next((moment for moment, names in EVENTS.items() if event == moment or event in names), None)


class Payload:
    def __init__(self, data: bytes) -> None:
        try:
            fields = json.loads(source_text(data).strip() or "{}")
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise GitmemError("the agent's hook input is not a JSON object; upgrade the agent, or gitmem")
        self.fields: dict[str, object] = fields

    def text(self, *keys: str) -> str:
        return next((value for value in map(self.fields.get, keys) if value and isinstance(value, str)), "")

    def number(self, key: str) -> float:
        value = self.fields.get(key)
        return value if isinstance(value, int | float) else 0

    @property
    def folder(self) -> str:
        roots = self.fields.get("workspace_roots")
        # Cursor gives `cwd` with some events only, which would look like a move each time.
        named = [*(roots if isinstance(roots, list) and len(roots) == 1 else ()), self.text("cwd")]
        found = (name for name in named if isinstance(name, str) and os.path.isdir(name))
        return os.path.abspath(next(found, os.curdir))

    @property
    def session_id(self) -> str:
        return os.environ.get("GITMEM_SESSION") or self.text(*SESSION_KEYS)

    def session(self) -> Session:
        # A sub-agent has a context of its own: what it is told, its parent has not been.
        sub_agent = self.text("agent_id")
        return Session.find(self.folder, f"{self.session_id}/{sub_agent}" if sub_agent else self.session_id)

    def main_session(self) -> Session:
        return Session.find(self.folder, self.session_id)

    @property
    def prompt(self) -> str:
        # Headless Gemini puts the start hook's text before the user's.
        return self.text("prompt").rpartition("</hook_context>")[2].strip()

    @property
    def reply_tokens(self) -> float:
        return self.number("output_tokens") or len(self.text(*REPLY_KEYS)) / _CHARACTERS_A_TOKEN

    @property
    def context_share(self) -> float:
        """How full the context is, from 0 to 1. Our plugin says it, and Codex writes it in its transcript."""
        if "turn_id" in self.fields and (transcript := self.text("transcript_path")):
            return _share_in(transcript)
        return self.number("context_share")

    @property
    def arguments(self) -> object:
        given = self.fields.get("tool_input") or self.fields.get("toolArgs")
        try:
            return json.loads(given) if isinstance(given, str) else given
        except ValueError:
            return {"command": given}

    @property
    def opens_a_file(self) -> bool:
        """Whether the agent's own file tool ran, and not a shell command."""
        return isinstance(arguments := self.arguments, dict) and any(map(arguments.get, PATH_KEYS))

    @property
    def paths(self) -> list[str]:
        """The files that a tool read or changed, as absolute paths."""
        base = self.text("cwd") or self.folder
        paths = dict.fromkeys(
            os.path.join(base, name) for name in _names(self.arguments, base) if "\0" not in name
        )
        return [path for path in paths if not os.path.isdir(path)][:_PATHS_LIMIT]


def _share_in(transcript: str) -> float:
    # The format is not documented, so whatever does not fit counts as unknown.
    try:
        with open(transcript, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TRANSCRIPT_TAIL))
            lines = file.read(_TRANSCRIPT_TAIL).split(b"\n")
        last = [line for line in lines if b'"type":"token_count"' in line][-1]
        counts = json.loads(last)["payload"]["info"]
        return float(counts["last_token_usage"]["total_tokens"] / counts["model_context_window"])
    except (OSError, ValueError, LookupError, TypeError, ZeroDivisionError):
        return 0


def _names(arguments: object, base: str) -> list[str]:
    if not isinstance(arguments, dict):
        return []
    names = [name for name in map(arguments.get, PATH_KEYS) if name and isinstance(name, str)]
    for script in map(arguments.get, SCRIPT_KEYS):
        if isinstance(script, str):
            words = ("".join(word) for word in re.findall(_SHELL_WORD, script[:_SCRIPT_LIMIT]))
            existing = (word for word in words if os.path.isfile(os.path.join(base, word)))
            names += re.findall(_PATCHED, script) or existing
    for more in map(arguments.get, LIST_KEYS):
        if isinstance(more, list):
            listed = ({"path": each} if isinstance(each, str) else each for each in more)
            names += [name for each in listed for name in _names(each, base)]
    return names
