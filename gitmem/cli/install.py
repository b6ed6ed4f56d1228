from typing import TYPE_CHECKING

import click

from gitmem.base.errors import GitmemError
from gitmem.cli.console import notice, open_workspace, say
from gitmem.hosts.protocol import NotPrivateError, Options
from gitmem.hosts.table import FOR_THE_TEAM, TARGETS, detected, global_host, suggested, target

if TYPE_CHECKING:
    from gitmem.memory.workspace import Workspace

_BENEFITS = {
    "pre-commit": "gives every teammate the check, with nothing to install",
    "action": "checks each pull request on GitHub",
}


@click.command("install", epilog=f"Targets: {', '.join(TARGETS)}.")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option("--private", is_flag=True, help="Set up this clone alone, and leave `git status` clean.")
@click.option(
    "--from",
    "source",
    metavar="URL@REF",
    help="Where pre-commit and the Action get gitmem. By default, where this one was installed from.",
)
@click.option("--global", "everywhere", is_flag=True, help="Set up kiro in your home folder.")
def command(targets: tuple[str, ...], private: bool, source: str | None, everywhere: bool) -> None:
    """Set up hooks beside what is there. With no TARGET: git, and each agent that this repository uses."""
    workspace = open_workspace()
    names = targets or (["kiro"] if everywhere else ["git", *detected(workspace)])
    chosen = {name.lower(): global_host(name) if everywhere else target(name) for name in names}
    if source is not None and chosen.keys().isdisjoint(FOR_THE_TEAM):
        raise GitmemError(f"--from is only for {' and '.join(FOR_THE_TEAM)}; name one of them")
    refused, failures = [], []
    for name, each in chosen.items():
        try:
            lines = each.install(workspace, Options(private, source))
        except NotPrivateError as reason:
            lines = [f"cannot be set up privately, since {reason}"]
            refused.append(name)
        except GitmemError as error:
            failures.append(str(error))
            continue
        say("\n  ".join([f"{name}:", *lines]))
    if failures:
        *earlier, last = dict.fromkeys(failures)
        for failure in earlier:
            notice(failure)
        raise GitmemError(last)
    if len(refused) == len(chosen):
        raise GitmemError(f"nothing was set up; `gitmem install {' '.join(refused)}` does it for the team")
    if private:
        say("To keep memory out of `git status` too, use `gitmem remember --local`.")
    elif not targets and not everywhere:
        _suggest(workspace)
    if not targets and list(chosen) == ["git"]:
        notice("found no agent's own files here; name yours, as in `gitmem install codex`")


def _suggest(workspace: "Workspace") -> None:
    for name in suggested(workspace):
        say(f"Next: `gitmem install {name}` {_BENEFITS[name]}.")
