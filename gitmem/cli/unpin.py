import os

import click

from gitmem.cli.console import say, session_option
from gitmem.recall.sessions import Session


@click.command("unpin")
@click.argument("number", metavar="N", type=int)
@session_option
def command(number: int, session: str | None) -> None:
    """Remove the pin that `pins` lists as N."""
    say(f"Unpinned: {Session.find(os.getcwd(), session).unpin(number)}")
