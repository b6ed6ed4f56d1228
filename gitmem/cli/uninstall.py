import click

from gitmem.cli.console import notice, open_workspace, say
from gitmem.hosts.table import HOSTS, host


@click.command("uninstall", epilog=f"Targets: {', '.join(HOSTS)}.")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
def command(targets: tuple[str, ...]) -> None:
    """Take out what `install` put in, for every TARGET if none is named. Memory stays."""
    workspace = open_workspace()
    hosts = {name.lower(): host(name) for name in targets or HOSTS}
    removed = False
    for name, target in hosts.items():
        if lines := target.uninstall(workspace):
            say("\n  ".join([f"{name}:", *lines]))
            removed = True
    if not removed:
        notice("nothing of `gitmem install` was found here")
