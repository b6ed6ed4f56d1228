"""`review --interactive`: shows one line at a time, and takes one key for it."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import click

from gitmem.base.errors import GitmemError
from gitmem.base.printable import count, printable
from gitmem.cli.console import notice, open_workspace, say
from gitmem.reports.advice import add_command
from gitmem.reports.for_agent import by_line
from gitmem.reports.text import finding_lines
from gitmem.review.result import Review
from gitmem.upkeep.deciding import Decisions, MemoryLine, one_copy_a_file

#: Each key, with its label and with what became of the line.
_KEYS = {
    "f": ("[f]ix", "fixed"),
    "e": ("[e]dit", "edited"),
    "d": ("[d]elete", "deleted"),
    "t": ("still [t]rue", "verified"),
    "s": ("[s]kip", "skipped"),
    "q": ("[q]uit", ""),
}
_COLOURS = {"│ -": "red", "│ +": "green"}


def require_terminal(form: str) -> None:
    if form != "text":
        raise GitmemError("--interactive has no other format; leave out --format")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise GitmemError("--interactive needs a terminal; without one, `--format prompt` gives a work order")


def walk(review: Review) -> None:
    items = [item for groups in by_line(review.as_on_disk().findings) for item in one_copy_a_file(groups)]
    if not items:
        say("No line to review.")
        return
    if os.environ.get("NO_COLOR"):
        click.get_current_context().color = False
    decisions, done = Decisions(open_workspace()), Counter[str]()
    try:
        for number, groups in enumerate(items, 1):
            if (line := decisions.line(groups)) is None:
                continue  # An earlier edit took it away.
            click.secho(f"\n({number}/{len(items)})", bold=True)
            _show(line)
            if not (outcome := _decide(decisions, line)):
                break
            done[outcome] += 1
    finally:
        tally = ", ".join(f"{times} {outcome}" for outcome, times in done.items()) or "none decided"
        say(f"\nOf {count(len(items), 'line')}: {tally}.")
        changed = [replace(items[0][0][0], file=path, personal=False) for path in decisions.files_to_commit]
        if add := add_command(replace(review, mended=changed)):
            say(f"All is saved. To commit it: `{add}`.")


def _show(line: MemoryLine) -> None:
    for group in line.groups:
        title, *rows = (printable(row).replace("\n", "\\n") for row in finding_lines(group))
        click.secho(title, fg="cyan" if group[0].level == "review" else "yellow")
        for row in rows:
            click.secho(row, fg=_COLOURS.get(row[6:9]) if row.startswith(" " * 6) else None)
    if line.fixed:
        click.secho(printable(f"  fix │ {line.fixed}"), fg="green")


def _decide(decisions: Decisions, line: MemoryLine) -> str:
    """Asks until a key has done its work. Returns what became of the line, or nothing for the user's quitting."""
    may = {
        "f": line.fixed and line.is_editable,
        "e": line.is_editable,
        "d": line.is_editable and line.is_whole,
        "t": line.may_be_true,
    }
    keys = [key for key in _KEYS if may.get(key, True)]
    while True:
        click.secho(f"{', '.join(_KEYS[key][0] for key in keys)}? ", nl=False, bold=True)
        try:
            key = click.getchar().lower()
        except EOFError:
            key = "q"
        click.echo(key if key in keys else "")
        try:
            if key in keys and _carry_out(key, decisions, line):
                return _KEYS[key][1]
        except (GitmemError, click.ClickException) as error:
            notice(str(error))


def _carry_out(key: str, decisions: Decisions, line: MemoryLine) -> bool:
    new: Sequence[str] = [line.fixed or ""] if key == "f" else []
    if key == "t":
        decisions.verify(line)
    elif key == "e":
        edited = click.edit(f"{line.text}\n", extension=".md", require_save=False) or ""
        new = edited.removeprefix("\ufeff").rstrip().splitlines()
        if new in ([], [line.text.rstrip()]):
            say("The line is as it was.")
            return False
    if key in "fed":
        decisions.rewrite(line, new)
    return True
