import textwrap
from dataclasses import asdict

import click

from gitmem.base.printable import shortened
from gitmem.cli.console import format_option, notice, open_memory, say, say_json


@click.command("memories")
@format_option
def command(form: str) -> None:
    """List the entries of every store, oldest first."""
    found = open_memory().entries()
    if form == "json":
        say_json(asdict(found))
        return
    if not found:
        notice('no entries yet; `gitmem remember "a fact"` adds one')
    for entry in found:
        traits = [entry.store, entry.branch and f"branch {entry.branch}", entry.always and "always"]
        say(f"{entry.id}  ({', '.join(str(trait) for trait in [*traits, *entry.paths] if trait)})")
        say(textwrap.indent(shortened(entry.text[:400], 100), "    "))
