import click

from gitmem.cli.console import open_workspace, say
from gitmem.hosts.table import HOSTS, detected, host


@click.command("install", epilog=f"Targets: {', '.join(HOSTS)}.")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
def command(targets: tuple[str, ...]) -> None:
    """Set up hooks beside what is there. With no TARGET: git, and each agent that this repository uses."""
    workspace = open_workspace()
    hosts = {name.lower(): host(name) for name in targets or ["git", *detected(workspace)]}
    for name, target in hosts.items():
        say("\n  ".join([f"{name}:", *target.install(workspace)]))
