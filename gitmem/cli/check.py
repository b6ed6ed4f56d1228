import sys

import click

from gitmem.api.checking import FAIL_ON, FORMATS, Finding
from gitmem.cli.console import notice, open_memory

_MOST_EARLY = 15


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
    screen = _Screen(is_live=is_audit and sys.stderr.isatty())
    screen.status("Reading memory and code")
    early = screen.finding if is_audit and form == "text" else None
    report = memory.check(
        files, staged=staged, base=base, fail_on=fail_on, fix=fix, progress=screen.progress, early=early
    )
    screen.status("")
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


class _Screen:
    """What a long audit shows on stderr until its report is ready."""

    def __init__(self, *, is_live: bool) -> None:
        self._is_live, self._status = is_live, ""
        self._shown: set[tuple[str, int]] = set()

    def status(self, text: str) -> None:
        self._status = text
        if self._is_live:
            print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)

    def progress(self, done: int, total: int) -> None:
        if done % 5 == 0:
            self.status(f"Reading history: {done:,} of {total:,} commits")

    def finding(self, found: Finding) -> None:
        if len(self._shown) < _MOST_EARLY and (found.file, found.line) not in self._shown:
            self._shown.add((found.file, found.line))
            status = self._status
            self.status("")
            notice(f"so far: {found.file}:{found.line}: {found.level} {found.kind}: {found.message}")
            self.status(status)
