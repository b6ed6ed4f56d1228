import os

import click

from gitmem.cli.console import format_option, notice, say, say_json, session_option
from gitmem.recall.sessions import Session


@click.command("pins")
@session_option
@format_option
def command(session: str | None, form: str) -> None:
    """List this session's pins, and the prompts queued for its end."""
    found = Session.find(os.getcwd(), session)
    pins, queued = list(enumerate(found.pins(), 1)), found.queued()
    if form == "json":
        say_json({"pins": [{"number": number, "text": text} for number, text in pins], "queue": queued})
        return
    if not pins:
        notice('no pins in this session; `gitmem pin "an instruction"` adds one')
    for line in [*(f"{number}. {text}" for number, text in pins), *(f"Queued: {text}" for text in queued)]:
        say(line.replace("\n", "\n   "))
