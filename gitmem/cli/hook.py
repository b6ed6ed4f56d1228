import click

from gitmem.cli.console import TAKES_TEXT, notice
from gitmem.hosts.table import host


@click.command("hook", context_settings=TAKES_TEXT)
@click.argument("name", metavar="HOST")
@click.argument("event")
@click.argument("args", nargs=-1, type=click.UNPROCESSED)
def command(name: str, event: str, args: tuple[str, ...]) -> int:
    """Answer an event of git or of an agent. The hooks that `install` sets up call this."""
    reply = host(name).handle(event, args, notice)
    if reply.text:
        print(reply.text.rstrip("\n"))
    return reply.code
