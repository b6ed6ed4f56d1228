import click

from gitmem.api.reviewing import FORMATS, LIMIT
from gitmem.cli.console import notice, open_memory
from gitmem.cli.screen import Screen


@click.command("review")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--staged", is_flag=True, help="Review the commit being made.")
@click.option("--base", metavar="REF", help="Review the commits since REF.")
@click.option(
    "--all", "whole", is_flag=True, help="Offer every statement that is not verified, with its code."
)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"The most lines to add to the check's findings; {LIMIT} by default, and no limit with --all.",
)
@click.option("--sure", is_flag=True, help="Keep only the lines that are worth an interruption.")
@click.option("-i", "--interactive", is_flag=True, help="Decide on one line at a time, with one key.")
@click.option("--format", "form", type=click.Choice(FORMATS, False), default="text", help="How to report.")
def command(
    files: tuple[str, ...],
    staged: bool,
    base: str | None,
    whole: bool,
    limit: int | None,
    sure: bool,
    interactive: bool,
    form: str,
) -> None:
    """Show the check's findings, then the lines of memory most worth reading.

    With neither --staged nor --base: the lines that uncommitted changes concern, then those that older changes
    may have made false. `--format prompt` gives them as a work order for any coding agent.
    """
    if interactive:
        from gitmem.cli.interactive import require_terminal, walk

        require_terminal(form)
    with Screen(is_audit=not staged and base is None) as screen:
        review = open_memory().review(
            files, staged=staged, base=base, limit=limit, sure=sure, all=whole, progress=screen.progress
        )
    if review.skipped and (form == "json" or interactive):
        notice(review.skipped_notice)
    if interactive:
        walk(review.details)
    else:
        print(review.render(form))
