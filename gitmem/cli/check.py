import click

from gitmem.api.checking import FAIL_ON, FORMATS
from gitmem.cli.console import notice, open_memory
from gitmem.cli.screen import Screen


@click.command("check")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--staged", is_flag=True, help="Check the commit being made.")
@click.option("--base", metavar="REF", help="Check what the commits since REF broke.")
@click.option("--fix", is_flag=True, help="Fix the names that have exactly one successor. Stages nothing.")
@click.option("--fail-on", type=click.Choice(FAIL_ON, False), help="The level that gives exit code 1.")
@click.option("--format", "form", type=click.Choice(FORMATS, False), default="text", help="How to report.")
def command(
    files: tuple[str, ...], staged: bool, base: str | None, fix: bool, fail_on: str | None, form: str
) -> int:
    """Find stale memory. With neither --staged nor --base, audit the work tree against history."""
    # The other formats are made to be shared, and auto memory is not.
    memory = open_memory(auto_memory=form in ("text", "json"))
    is_audit = not staged and base is None
    with Screen(is_audit=is_audit) as screen:
        early = screen.finding if is_audit and form == "text" else None
        report = memory.check(
            files, staged=staged, base=base, fail_on=fail_on, fix=fix, progress=screen.progress, early=early
        )
    if form != "text":  # The text says both itself.
        if report.shallow:
            notice(
                "history is shallow, so older breaks are out of reach; `git fetch --unshallow` gets the rest"
            )
        for found in report.fixed:
            notice(f"{found.file}:{found.line}: fixed: {found.token} is now {found.replacement}")
    if text := report.render(form):
        print(text)
    return int(bool(report.fixed) or report.blocks)
