from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

import click

from gitmem.base.errors import GitmemError
from gitmem.cli.console import notice, open_workspace, say
from gitmem.hosts.agents.agent import Agent
from gitmem.hosts.protocol import InstallOptions, NotPrivateError, Target
from gitmem.hosts.table import FOR_THE_TEAM, TARGETS, detected, global_host, suggested, target
from gitmem.memory.workspace import Workspace
from gitmem.repo.stamps import file_mark

_WITH_HOOKS = "a session gets the memory that it lacks, and at its end the lines that its work made doubtful"
_WITHOUT_HOOKS = "the agent is told to run `gitmem load` itself"
_BENEFITS = {
    "git": "stops a commit that would make a line of memory false, and reviews each push",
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
@click.option("--repair", is_flag=True, help="Have the Action keep a pull request that repairs memory.")
@click.option("--global", "everywhere", is_flag=True, help="Set up kiro, or shared git hooks.")
def command(
    targets: tuple[str, ...], private: bool, source: str | None, repair: bool, everywhere: bool
) -> None:
    """Set up hooks beside what is there. With no TARGET: git, and each agent that this repository uses."""
    workspace = open_workspace()
    names = targets or (["kiro"] if everywhere else ["git", *detected(workspace)])
    chosen = {name.lower(): global_host(name) if everywhere else target(name) for name in names}
    if source is not None and chosen.keys().isdisjoint(FOR_THE_TEAM):
        raise GitmemError(f"--from is only for {' and '.join(FOR_THE_TEAM)}; name one of them")
    if repair and "action" not in chosen:
        raise GitmemError("--repair is only for the Action; run `gitmem install action --repair`")
    refused, failures, before = [], [], _uncommitted(workspace)
    for name, each in chosen.items():
        try:
            lines = each.install(workspace, InstallOptions(private, source, repair))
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
    if private or not (targets or everywhere):
        workspace.store("local").note_install(private=private)
    say("\n  ".join(["From now on:", *_what_happens({n: chosen[n] for n in chosen if n not in refused})]))
    if private:
        say("To keep memory out of `git status` too, use `gitmem remember --local`.")
    elif written := _written(before, _uncommitted(workspace)):
        say(f"Commit for the team: {', '.join(written)}")
    for name in () if targets or everywhere or private else suggested(workspace):
        say(f"Next: `gitmem install {name}` {_BENEFITS[name]}.")
    if not targets and list(chosen) == ["git"]:
        notice("found no agent's own files here; name yours, as in `gitmem install codex`")


def _what_happens(targets: Mapping[str, Target]) -> Iterator[str]:
    agents: dict[str, list[str]] = {}
    for name, each in targets.items():
        if isinstance(each, Agent):
            agents.setdefault(_WITH_HOOKS if each.dialect else _WITHOUT_HOOKS, []).append(name)
        else:
            yield f"{name} {_BENEFITS[name]}."
    yield from (f"In {', '.join(names)}, {effect}." for effect, names in agents.items())


def _uncommitted(workspace: Workspace) -> dict[str, str]:
    workspace.refresh()
    paths = workspace.work_tree.uncommitted if workspace.in_repo else ()
    return {path: file_mark(str(workspace.repo.root / path)) for path in paths}


def _written(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    """The files that changed, each by its highest folder that holds no other uncommitted work."""
    written = [path for path in after if after[path] != before.get(path)]
    busy = {folder for path in after.keys() - written for folder in PurePosixPath(path).parents}
    free = (
        [f"{folder}/" for folder in PurePosixPath(path).parents[:-1] if folder not in busy]
        for path in written
    )
    return sorted({folders[-1] if folders else path for path, folders in zip(written, free, strict=True)})
