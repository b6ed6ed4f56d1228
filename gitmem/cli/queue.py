import os

import click

from gitmem.base.printable import count
from gitmem.cli.console import TAKES_TEXT, say, session_option, text_argument
from gitmem.recall.sessions import Session


@click.command("queue", context_settings=TAKES_TEXT)
@click.argument("text")
@session_option
def command(text: str, session: str | None) -> None:
    """Queue a prompt, which the agent's stop hook hands it once. A TEXT of - reads standard input."""
    found = Session.find(os.getcwd(), session)
    found.queue(text_argument(text))
    say(f"Queued. The agent's stop hook has {count(len(found.queued()), 'prompt')} to hand over.")
