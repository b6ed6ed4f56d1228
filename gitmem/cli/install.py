import click

from gitmem.cli.console import notice, open_workspace, say
from gitmem.hosts.table import HOSTS, detected, global_host, host


@click.command("install", epilog=f"Targets: {', '.join(HOSTS)}.")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option("--global", "everywhere", is_flag=True, help="Set up kiro in your home folder.")
def command(targets: tuple[str, ...], everywhere: bool) -> None:
    """Set up hooks beside what is there. With no TARGET: git, and each agent that this repository uses."""
    workspace = open_workspace()
    names = targets or (["kiro"] if everywhere else ["git", *detected(workspace)])
    hosts = {name.lower(): global_host(name) if everywhere else host(name) for name in names}
    for name, target in hosts.items():
        say("\n  ".join([f"{name}:", *target.install(workspace)]))
    if not targets and list(hosts) == ["git"]:
        notice("found no agent's own files here; name yours, as in `gitmem install codex`")
