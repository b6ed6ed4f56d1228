import click

from gitmem.cli.console import format_option, open_workspace, say, say_json
from gitmem.upkeep.verify import verify


@click.command("verify")
@click.argument("name", metavar="ID")
@format_option
def command(name: str, form: str) -> None:
    """Record that an entry was read against today's code."""
    verified = verify(open_workspace(), name)
    if form == "json":
        say_json({"id": verified.id, "watch": verified.watch})
    elif verified.watch:
        say(f"Verified {verified.id} against {', '.join(verified.watch)}.")
    else:
        say(f"{verified.id} watches nothing, so there is nothing to record.")
