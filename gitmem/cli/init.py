import click

from gitmem.cli.console import format_option, open_workspace
from gitmem.cli.upkeep_options import show


@click.command("init")
@click.argument("name", metavar="[FILE]", required=False)
@click.option("--bank", is_flag=True, help="Start a memory bank from what the repository proves.")
@click.option("--global", "everywhere", is_flag=True, help="Start your global store.")
@format_option
def command(name: str | None, bank: bool, everywhere: bool, form: str) -> None:
    """Start a store, a bank, or an instruction file such as AGENTS.md. Never overwrites."""
    from gitmem.upkeep.init.starting import init, init_global

    if everywhere and (name or bank):
        raise click.UsageError("--global takes no FILE and no --bank.")
    workspace = open_workspace()
    if everywhere:
        outcome = init_global(workspace)
    else:
        outcome = init(workspace, file=workspace.relative(name) if name else None, bank=bank)
    show(outcome, form, diffs=False)
