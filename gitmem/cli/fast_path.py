"""The commit's check, the push's review and `load` without click, which takes longer to import than it takes to run.

It has the same judge as the full way. Any other spelling of these commands goes to click.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from gitmem.cli.running import exit_code, notice

_FORMS = {(): "text", ("--format", "text"): "text", ("--format", "json"): "json", ("--format=json",): "json"}
_EVENTS = ("pre-commit", "pre-merge-commit", "pre-push", "check", "fix", "review")


def run(args: Sequence[str]) -> int | None:
    """The exit code, or None if these arguments ask for something else."""
    job: Callable[[], int]
    match list(args):
        case ["check", "--staged", *rest] | ["check", *rest, "--staged"] if tuple(rest) in _FORMS:
            job = partial(_check, _FORMS[tuple(rest)])
        case ["hook", "git", event] if event in _EVENTS:
            job = partial(answer_hook, "git", event)
        case ["load", *paths] if not any(path.startswith("-") for path in paths):
            job = partial(_load, paths)
        case _:
            return None
    return exit_code(job)


def _check(form: str) -> int:
    from gitmem import reports
    from gitmem.check.staged import Staged
    from gitmem.memory.workspace import Workspace

    workspace = Workspace(Path.cwd(), notice)
    repo = workspace.require_repo()
    try:
        staged = Staged(workspace)
        if staged.is_clear:
            text, blocks = reports.CLEAR[form], False
        else:
            from gitmem.review.checking import report_of

            report = report_of(staged)
            text, blocks = reports.render(report, form), report.blocks()
    finally:
        repo.blobs.close()
    if text:
        print(text)
    return int(blocks)


def _load(paths: Sequence[str]) -> int:
    import gitmem
    from gitmem.base.printable import printable, runner_safe

    print(runner_safe(printable(gitmem.open(Path.cwd(), notify=notice).load(paths).text)))
    return 0


def answer_hook(name: str, event: str, args: Sequence[str] = ()) -> int:
    from gitmem.hosts.table import host

    reply = host(name).handle(event, args, notice)
    if reply.text:
        print(reply.text.rstrip("\n"))
    return reply.code
