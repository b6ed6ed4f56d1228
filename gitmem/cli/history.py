import os
from dataclasses import asdict

import click

from gitmem.base.errors import GitmemError
from gitmem.cli.console import format_option, notice, open_workspace, say, say_json
from gitmem.recall.history.lessons import lessons
from gitmem.recall.history.wording import lacking, report
from gitmem.repo.commits import last_change


@click.command("history")
@click.argument("path")
@format_option
def command(path: str, form: str) -> None:
    """Say which files usually change with PATH, and what was tried there and reverted."""
    workspace = open_workspace()
    repo, name = workspace.repo, workspace.relative(path)
    [found] = lessons(repo, [name], workspace.work_tree)
    is_known = found.commits or os.path.lexists(repo.root / name) or lacking(found, repo)
    if not (is_known or (repo.head and last_change(repo, repo.head, [name]))):
        raise GitmemError(f"{path} is neither here nor in this branch's history; check the spelling")
    if form == "text":
        say(report(found, repo))
        return
    if lack := lacking(found, repo):
        notice(lack)
    reverts = [
        {"commit": one.commit, "date": one.day, "subject": one.subject, "reason": one.reason}
        for one in found.reverts
    ]
    together = [asdict(partner) for partner in found.together]
    say_json(
        {
            "file": found.path,
            "commits": found.commits,
            "together": together,
            "reverts": reverts,
            "lacks": lack,
        }
    )
