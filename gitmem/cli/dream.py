import click

from gitmem.cli.console import format_option, open_workspace
from gitmem.cli.upkeep_options import apply_option, chosen_store, show, store_options


@click.command("dream")
@click.option("--split", "swollen", metavar="FILE", help="Move its sections about one folder into entries.")
@store_options
@apply_option
@format_option
def command(swollen: str | None, local: bool, everywhere: bool, apply: bool, form: str) -> None:
    """Consolidate memory, keeping every fact in it or in the archive."""
    from gitmem.upkeep.dream.dreaming import dream
    from gitmem.upkeep.dream.splitting import split

    workspace = open_workspace()
    if swollen is None:
        show(dream(workspace, chosen_store(workspace, local, everywhere), apply=apply), form)
    elif local or everywhere:
        raise click.UsageError("--split takes a file of this repository, without --local or --global.")
    else:
        show(split(workspace, workspace.relative(swollen), apply=apply), form)
