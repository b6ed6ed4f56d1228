import os

import click

from gitmem.cli.console import TAKES_TEXT, say, session_option, text_argument
from gitmem.recall.sessions import Session


@click.command("pin", context_settings=TAKES_TEXT)
@click.argument("text")
@session_option
def command(text: str, session: str | None) -> None:
    """Keep an instruction in every `load` of this session. A TEXT of - reads standard input."""
    say(f"Pinned as {Session.find(os.getcwd(), session).pin(text_argument(text))}.")
