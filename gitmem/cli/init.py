import click

from gitmem.cli.console import format_option, open_workspace, say, say_json
from gitmem.upkeep.init import init


@click.command("init")
@format_option
def command(form: str) -> None:
    """Start a store. Never overwrites."""
    outcome = init(open_workspace())
    if form == "json":
        say_json(outcome.as_json())
    else:
        say(outcome.as_text(diffs=False))
