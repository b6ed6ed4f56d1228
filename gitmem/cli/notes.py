import click

from gitmem.cli.console import format_option, open_workspace
from gitmem.cli.upkeep_options import apply_option, chosen_store, show, store_options


@click.command("notes")
@store_options
@apply_option
@format_option
def command(local: bool, everywhere: bool, apply: bool, form: str) -> None:
    """File the rough notes in notes.md as entries, and reset it."""
    from gitmem.upkeep.notes.sorting import notes

    workspace = open_workspace()
    show(notes(workspace, chosen_store(workspace, local, everywhere), apply=apply), form)
