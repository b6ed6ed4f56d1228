"""What `init`, `update`, `notes` and `dream` share."""

from typing import TYPE_CHECKING

import click

from gitmem.cli.console import Command, say, say_json

if TYPE_CHECKING:
    from gitmem.memory.files import StoreName
    from gitmem.memory.workspace import Workspace
    from gitmem.upkeep.drafts.outcome import Outcome


def apply_option(command: Command) -> Command:
    option = click.option("--apply", is_flag=True, help="Write the changes, rather than only show them.")
    return option(command)


def store_options(command: Command) -> Command:
    command = click.option("--global", "everywhere", is_flag=True, help="Work on your global store.")(command)
    return click.option("--local", is_flag=True, help="Work on this clone's own store.")(command)


def chosen_store(workspace: "Workspace", local: bool, everywhere: bool) -> "StoreName":
    """Outside a repository there is only the global store."""
    if local and everywhere:
        raise click.UsageError("Choose one of --local and --global.")
    return "local" if local else "global" if everywhere or not workspace.in_repo else "team"


def show(outcome: "Outcome", form: str, *, diffs: bool = True) -> None:
    if form == "json":
        say_json(outcome.as_json())
    else:
        say(outcome.as_text(diffs=diffs))
