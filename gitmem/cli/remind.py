import os

import click

from gitmem.cli.console import format_option, open_workspace, say, say_json, session_option
from gitmem.recall.remind.reminding import remind
from gitmem.recall.sessions import Session


@click.command("remind")
@session_option
@format_option
def command(session: str | None, form: str) -> None:
    """Say what changed around this session since it last asked. Silent if nothing did."""
    lines = remind(open_workspace(), Session.find(os.getcwd(), session))
    if form == "json":
        say_json({"lines": lines})
    elif lines:
        say("\n".join(lines))
