import textwrap

import click

from gitmem.cli.console import format_option, notice, open_workspace, say, say_json
from gitmem.memory.entries import Entry, entries
from gitmem.printable import shortened


@click.command("memories")
@format_option
def command(form: str) -> None:
    """List the entries of every store, oldest first."""
    found = entries(open_workspace())
    if form == "json":
        say_json({"entries": [_as_json(entry) for entry in found]})
        return
    if not found:
        notice('no entries yet; `gitmem remember "a fact"` adds one')
    for entry in found:
        traits = [entry.file.store, entry.branch and f"branch {entry.branch}", entry.always and "always"]
        say(f"{entry.id}  ({', '.join(str(trait) for trait in [*traits, *entry.paths] if trait)})")
        say(textwrap.indent(shortened(entry.text[:400], 100), "    "))


def _as_json(entry: Entry) -> dict[str, object]:
    return {
        "id": entry.id,
        "store": entry.file.store,
        "file": entry.file.path,
        "text": entry.text,
        "created": entry.created and f"{entry.created:%Y-%m-%dT%H:%M:%SZ}",
        "paths": entry.paths,
        "watch": entry.watch,
        "branch": entry.branch,
        "always": entry.always,
    }
