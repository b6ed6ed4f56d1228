from dataclasses import asdict

import click

from gitmem.cli.console import format_option, open_memory, say, say_json


@click.command("verify")
@click.argument("names", metavar="ID|FILE|FILE:LINE...", nargs=-1, required=True)
@format_option
def command(names: tuple[str, ...], form: str) -> None:
    """Record that entries, lines of memory or whole files were read against today's code.

    A stale line is refused. Of a whole file, the lines that have a finding are left out.
    """
    verified = open_memory().verify(names)
    if form == "json":
        result = asdict(verified)
        first: dict[str, object] = next(iter([*result["entries"], *result["lines"]]), {})
        say_json({**first, **result})
    else:
        say(str(verified))
