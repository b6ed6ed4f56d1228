import click

from gitmem.cli.console import format_option, open_workspace
from gitmem.cli.upkeep_options import apply_option, show


@click.command("update")
@click.argument("mention", metavar="[@/FILE]", required=False)
@click.option("--from", "source", metavar="FILE", help="Centre the update on this file or folder.")
@apply_option
@format_option
def command(mention: str | None, source: str | None, apply: bool, form: str) -> None:
    """Bring memory up to date with the commits since it last changed."""
    from gitmem.upkeep.update.updating import update

    if mention and source:
        raise click.UsageError("Name one source.")
    show(update(open_workspace(), source=source or mention, apply=apply), form)
