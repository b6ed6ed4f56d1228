"""What an agent hands a hook, whichever way it spells it. Every hook imports this, so it loads little."""

import json
import os
import re
from functools import cached_property

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.recall.sessions import Session
from gitmem.repo.stamps import git_dir_of, worktree_of

#: What the hosts call each moment. `compacting` comes before a compaction that nothing announces after.
EVENTS = {
    "start": ("SessionStart", "sessionStart", "agentSpawn", "PostCompact"),
    "prompt": (
        "UserPromptSubmit",
        "BeforeAgent",
        "userPromptSubmitted",
        "userPromptTransformed",
        "beforeSubmitPrompt",
        "userPromptSubmit",
    ),
    "tool": ("PostToolUse", "AfterTool", "postToolUse", "PreToolUse"),
    "sub-agent": ("SubagentStart", "subagentStart"),
    "reply": ("afterAgentResponse",),
    "compacting": ("preCompact", "PreCompress"),
    "stop": ("Stop", "AfterAgent", "agentStop"),
}
SESSION_KEYS = ("conversation_id", "session_id", "sessionId")
REPLY_KEYS = ("last_assistant_message", "prompt_response", "assistant_response", "text")
PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "target_file")
#: A tool's arguments that are a shell command or a patch, and those that list more arguments.
SCRIPT_KEYS = ("command", "patchText", "input")
LIST_KEYS = ("operations", "replacements", "files")
#: Where agents that let their shell move tell a hook the folder that they were started in.
PROJECT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "COPILOT_PROJECT_DIR")
#: The session's record of that folder.
PROJECT = "project"
#: The sorts of background task whose end wakes the agent. A server or a monitor may never end.
_AWAITED = ("subagent", "workflow")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$"
_SHELL_WORD = r""""([^"\n]+)"|'([^'\n]+)'|([^\s"'|&;<>()=]+)"""
#: How a person says that a rule is for good.
_LASTING = (
    r"(?im)\b(?:from (?:now|here) on|henceforth|(?:never|don't ever) \w+[^.\n]{0,60} again)\b"
    r"|(?:^|[.!] )(?:please |we )?(?:going forward|moving forward|in (?:the )?future,? (?:please|always|never|do|use)"
    r"|(?:always|never) (?:use|run|write|add|commit|push|put|keep|call|edit|prefer|import|touch|change|ask|make))\b"
    r"|\bab (?:jetzt|sofort)|désormais|(?:à|a) partir de (?:maintenant|ahora|agora)|de ahora en adelante"
    r"|从现在[开起]|以后都|今後は"
)
#: Code, quotations, questions, and sentences about this session alone.
_NO_RULE = (
    r"(?is)```.*?```|`[^`\n]*`|\"[^\"\n]*\""
    r"|(?:(?<=[.!\n])|^)[^.!?\n]*(?:\?|\b(?:for now|this (?:session|chat|task))\b[^.\n]*)"
)
_SCRIPT_LIMIT, _PATHS_LIMIT = 4000, 20
_CHARACTERS_A_TOKEN = 4
_TRANSCRIPT_TAIL = 128 * 1024


def moment_of(event: str) -> str | None:
    return next((moment for moment, names in EVENTS.items() if event == moment or event in names), None)


class Payload:
    def __init__(self, data: bytes, event: str) -> None:
        try:
            fields = json.loads(source_text(data).strip() or "{}")
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise GitmemError("the agent's hook input is not a JSON object; upgrade the agent, or gitmem")
        self.fields: dict[str, object] = fields
        self.event, self.moment = event, moment_of(event)
        #: Set if a plugin runs this hook, which it does from another folder than the agent's.
        self.plugin_folder = os.environ.get("GITMEM_PLUGIN", "")

    def text(self, *keys: str) -> str:
        return next((value for value in map(self.fields.get, keys) if value and isinstance(value, str)), "")

    def number(self, key: str) -> float:
        value = self.fields.get(key)
        return value if isinstance(value, int | float) else 0

    @property
    def shell_folder(self) -> str:
        roots = self.fields.get("workspace_roots")
        # Cursor gives `cwd` with some events only, which would look like a move each time.
        named = [
            *(roots if isinstance(roots, list) and len(roots) == 1 else ()),
            self.text("cwd"),
            self.plugin_folder,
        ]
        found = (name for name in named if isinstance(name, str) and os.path.isdir(name))
        return os.path.abspath(next(found, os.curdir))

    @cached_property
    def project(self) -> str:
        """The folder that the agent was started in."""
        is_new = self.moment == "start" and self.text("source") not in ("compact", "clear")
        recorded = None if is_new or not self.session_id else self.main_session().read(PROJECT)
        known = (*map(os.environ.get, PROJECT_VARIABLES), recorded)
        return next((folder for folder in known if folder and os.path.isdir(folder)), self.shell_folder)

    @cached_property
    def folder(self) -> str:
        """The folder whose memory the agent needs: its shell's, unless that has strayed into another clone."""
        clone, here = clone_of(self.project), os.path.realpath(self.shell_folder)
        worktree = worktree_of(here)
        if not clone or clone_of(here) == clone:
            return self.shell_folder
        while worktree and clone_of(worktree) != clone:  # A submodule, or a clone inside the project.
            worktree = worktree_of(above) if (above := os.path.dirname(worktree)) != worktree else None
        return worktree or (self.shell_folder if self.moment == "prompt" else self.project)

    def paths_by_folder(self) -> dict[str, list[str]]:
        """`paths`, under each folder whose memory may speak of them."""
        found: dict[str, list[str]] = {}
        own, shells = (worktree_of(os.path.realpath(one)) for one in (self.folder, self.shell_folder))
        for path in self.paths:
            worktree = worktree_of(os.path.realpath(os.path.dirname(path)))
            is_linked = worktree and worktree != own and clone_of(worktree) == clone_of(self.folder)
            if not is_linked:
                found.setdefault(self.folder, []).append(path)
            if worktree and (is_linked or worktree == shells != own):
                found.setdefault(worktree, []).append(path)
        return found

    @property
    def is_paused(self) -> bool:
        """Whether the agent stopped only to wait for work that it started in the background."""
        tasks = self.fields.get("background_tasks")
        return isinstance(tasks, list) and any(
            isinstance(task, dict)
            and task.get("type") in _AWAITED
            and task.get("status") in ("running", "pending")
            for task in tasks
        )

    @property
    def session_id(self) -> str:
        return os.environ.get("GITMEM_SESSION") or self.text(*SESSION_KEYS)

    def session(self) -> Session:
        # A sub-agent has a context of its own: what it is told, its parent has not been.
        sub_agent = self.text("agent_id")
        return Session(f"id {self.session_id}/{sub_agent}") if sub_agent else self.main_session()

    def main_session(self) -> Session:
        return Session.find(self.shell_folder if self.session_id else self.folder, self.session_id)

    @property
    def prompt(self) -> str:
        # Headless Gemini puts the start hook's text before the user's.
        return self.text("prompt").rpartition("</hook_context>")[2].strip()

    @property
    def states_a_rule(self) -> bool:
        """Whether the user's prompt plainly states a rule that is to last."""
        prompt = self.prompt[:_SCRIPT_LIMIT] if self.text("source") in ("", "user") else ""
        return bool(re.search(_LASTING, prompt) and re.search(_LASTING, re.sub(_NO_RULE, " ", prompt)))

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
        base = self.text("cwd") or self.shell_folder
        paths = dict.fromkeys(
            os.path.join(base, name) for name in _names(self.arguments, base) if "\0" not in name
        )
        return [path for path in paths if not os.path.isdir(path)][:_PATHS_LIMIT]


def clone_of(folder: str) -> str | None:
    """The git folder that all worktrees of the folder's repository share."""
    git_dir = git_dir_of(worktree) if (worktree := worktree_of(os.path.realpath(folder))) else None
    is_linked = git_dir and os.path.exists(os.path.join(git_dir, "commondir"))
    return os.path.dirname(os.path.dirname(git_dir or "")) if is_linked else git_dir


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
