import click

from gitmem.cli.console import TAKES_TEXT
from gitmem.cli.fast_path import answer_hook


@click.command("hook", context_settings=TAKES_TEXT)
@click.argument("name", metavar="HOST")
@click.argument("event")
@click.argument("args", nargs=-1, type=click.UNPROCESSED)
def command(name: str, event: str, args: tuple[str, ...]) -> int:
    """Answer an event of git or of an agent. The hooks that `install` sets up call this."""
    return answer_hook(name, event, args)
