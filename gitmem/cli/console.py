"""What the commands share: the workspace, common options, and printing."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import gitmem
from gitmem.base.decoding import path_text
from gitmem.base.printable import printable, runner_safe, runner_safe_json
from gitmem.cli.running import notice as notice

if TYPE_CHECKING:
    from gitmem.api import Memory
    from gitmem.memory.workspace import Workspace

Command = TypeVar("Command", bound=Callable[..., Any])

#: For commands whose argument is free text, which may start with a dash. Click would find -h in "- the host".
TAKES_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
_OTHER_AGENTS = (
    "CODEX_SESSION_ID CODEX_THREAD_ID COPILOT_AGENT_SESSION_ID KIRO_SESSION_ID GEMINI_CLI CURSOR_AGENT OPENCODE KILO"
).split()


def open_workspace() -> "Workspace":
    from gitmem.memory.workspace import Workspace

    return Workspace(Path.cwd(), notice)


def open_memory(session: str | None = None, *, auto_memory: bool = False) -> "Memory":
    auto_memory = auto_memory and not _in_another_agent()
    return gitmem.open(Path.cwd(), session=session, notify=notice, auto_memory=auto_memory)


def _in_another_agent() -> bool:
    """Whether this shell is that of an agent other than Claude Code, as far as its variables show."""
    return any(map(os.environ.get, _OTHER_AGENTS))


def say(text: str) -> None:
    """A result, on stdout."""
    print(runner_safe(printable(text)))


def say_json(result: dict[str, Any]) -> None:
    import json

    print(runner_safe_json(json.dumps({"version": 1, **result}, indent=2)))


def format_option(command: Command) -> Command:
    choices = click.Choice(["text", "json"], case_sensitive=False)
    option = click.option("--format", "form", type=choices, default="text", help="How to print the result.")
    return option(command)


def session_option(command: Command) -> Command:
    """`--session` counts before the command's name or after it."""

    def inherited(ctx: click.Context, _: click.Parameter, value: str | None) -> str | None:
        return value or ctx.find_root().params.get("session")

    explained = "The session whose pins and reminders to use."
    return click.option("--session", metavar="ID", callback=inherited, help=explained)(command)


def text_argument(typed: str) -> str:
    """The text itself, or standard input for `-`."""
    from gitmem.memory.document import FILE_LIMIT

    if typed == "-":
        return path_text(sys.stdin.buffer.read(FILE_LIMIT)).removeprefix("\ufeff")
    if typed == "-h":
        print(click.get_current_context().get_help())
        raise click.exceptions.Exit
    if typed.startswith("--") and typed[2:].replace("-", "").isalpha():
        raise click.NoSuchOption(typed, ctx=click.get_current_context())
    return typed
