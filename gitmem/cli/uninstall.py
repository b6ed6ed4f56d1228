import click

from gitmem.cli.console import notice, open_workspace, say
from gitmem.hosts.table import TARGETS, global_host, target


@click.command("uninstall", epilog=f"Targets: {', '.join(TARGETS)}.")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option("--global", "everywhere", is_flag=True, help="Take out kiro, or shared git hooks.")
def command(targets: tuple[str, ...], everywhere: bool) -> None:
    """Take out what `install` put in, for every TARGET if none is named. Memory stays."""
    workspace = open_workspace()
    names = targets or (["kiro"] if everywhere else TARGETS)
    chosen = {name.lower(): global_host(name) if everywhere else target(name) for name in names}
    others = [] if everywhere else [target(name) for name in TARGETS]
    removed = False
    for name, each in chosen.items():
        if (everywhere or workspace.in_repo) and (lines := each.uninstall(workspace, others)):
            say("\n  ".join([f"{name}:", *lines]))
            removed = True
    if not (targets or everywhere) and workspace.in_repo:
        workspace.store("local").note_install(private=False)
    if not removed:
        notice("nothing of `gitmem install` was found here")
