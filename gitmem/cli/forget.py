import click

from gitmem.cli.console import format_option, open_workspace, say, say_json
from gitmem.memory.remembering import forget


@click.command("forget")
@click.argument("name", metavar="ID")
@format_option
def command(name: str, form: str) -> None:
    """Remove an entry. Any unambiguous part of its id names it."""
    forgotten = forget(open_workspace(), name)
    if form == "json":
        say_json({"id": forgotten.id, "archived": forgotten.archived and str(forgotten.archived)})
    else:
        where = f"A copy is in {forgotten.archived}." if forgotten.archived else "Git history still holds it."
        say(f"Forgot {forgotten.id}. {where}")
