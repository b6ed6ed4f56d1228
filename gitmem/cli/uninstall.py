import click

from gitmem.cli.console import notice, open_workspace, say
from gitmem.hosts.table import HOSTS, global_host, host


@click.command("uninstall", epilog=f"Targets: {', '.join(HOSTS)}.")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option("--global", "everywhere", is_flag=True, help="Take kiro's set-up out of your home folder.")
def command(targets: tuple[str, ...], everywhere: bool) -> None:
    """Take out what `install` put in, for every TARGET if none is named. Memory stays."""
    workspace = open_workspace()
    names = targets or (["kiro"] if everywhere else HOSTS)
    hosts = {name.lower(): global_host(name) if everywhere else host(name) for name in names}
    removed = False
    for name, target in hosts.items():
        if lines := target.uninstall(workspace):
            say("\n  ".join([f"{name}:", *lines]))
            removed = True
    if not removed:
        notice("nothing of `gitmem install` was found here")
