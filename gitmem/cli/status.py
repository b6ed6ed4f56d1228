import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

import click

from gitmem.base.printable import count
from gitmem.cli.console import format_option, open_workspace, say, say_json
from gitmem.hosts.protocol import Hook
from gitmem.hosts.table import active_hooks
from gitmem.memory.discovery import TEAM_CONFIG
from gitmem.memory.untrusted import one_line
from gitmem.recall.failures import last_failure
from gitmem.recall.status import FileStatus, Status, status
from gitmem.upkeep.notes.waiting import notes_waiting

#: Files of these roles are many and small, so they are summed unless one needs attention.
_SUMMED = {
    "entry": ("entry", "entries"),
    "topic": ("prompt or topic file", "prompts and topic files"),
    "skill": ("skill file", "skill files"),
}


@click.command("status")
@format_option
def command(form: str) -> None:
    """Show memory's health and size, and which hooks are active."""
    workspace = open_workspace()
    found, notes = status(workspace), notes_waiting(workspace)
    hooks, failure = active_hooks(workspace), last_failure(workspace.folder)
    if form == "json":
        rows = [{"host": host, **hook._asdict()} for host, listed in hooks.items() for hook in listed]
        last = failure and asdict(failure)
        say_json({**asdict(found), "notes_waiting": notes, "hooks": rows, "last_hook_failure": last})
        return
    lines = [
        *_files(found),
        "",
        *_health(found, notes),
        *_unread(found, workspace.config.include),
        *_hooks(hooks),
    ]
    if failure:
        lines.append(f"Failed   {failure.hook}, at {failure.time}: {failure.cause}")
    say("\n".join(lines))


def _files(found: Status) -> Iterator[str]:
    if not found.files:
        yield 'No memory yet. `gitmem init` or `gitmem remember "a fact"` starts it.'
        return
    yield f"{'bytes':>9} {'lines':>6} {'budget':>6}  file"
    for file in found.files:
        troubles = list(_troubles(file, found))
        if file.role not in _SUMMED or troubles:
            competes = file.at_start and file.role != "entry" and found.load_budget
            share = f"{file.bytes / found.load_budget:.0%}" if competes else "-"
            remarks = f"  ({'; '.join(troubles)})" if troubles else ""
            yield f"{file.bytes:>9,} {file.lines:>6,} {share:>6}  {one_line(file.file, 300)}{remarks}"
    for role, nouns in _SUMMED.items():
        if files := [file for file in found.files if file.role == role]:
            size, lines = sum(file.bytes for file in files), sum(file.lines for file in files)
            yield f"{size:>9,} {lines:>6,} {'-':>6}  {count(len(files), *nouns)} in all"


def _troubles(file: FileStatus, found: Status) -> Iterator[str]:
    if file.empty and file.role != "topic":  # Many prompts are front matter alone.
        yield "says nothing yet"
    yield from _counts(file)
    if file.too_long:
        yield f"over {found.memory_lines} lines"
    for cut in file.cut_by:
        yield f"{cut.agent} stops at {cut.limit:,} bytes, in line {cut.line:,}"


def _counts(of: FileStatus | Status) -> list[str]:
    counts = [
        (of.stale, f"{of.stale} stale"),
        (of.suspect, f"{of.suspect} suspect"),
        (of.errors, count(of.errors, "error")),
    ]
    return [text for number, text in counts if number]


def _health(found: Status, notes: int) -> Iterator[str]:
    over = "; the rest goes in a table of contents" if found.load_bytes > found.load_budget else ""
    yield f"Load     {found.load_bytes:,} bytes for a budget of {found.load_budget:,}{over}"
    over = "; the oldest are left out" if found.entry_characters > found.memory_budget else ""
    yield f"Entries  {found.entry_characters:,} characters for a budget of {found.memory_budget:,}{over}"
    counts = ", ".join(_counts(found))
    if found.cut_short:
        yield f"Check    not finished{f', with {counts} so far' if counts else ''}; `gitmem check` finishes it"
    else:
        yield f"Check    {counts}; `gitmem check` shows them" if counts else "Check    0 stale, 0 suspect"
    yield f"Notes    {notes} waiting; `gitmem notes` files them" if notes else "Notes    none waiting"
    yield "Dream    due; `gitmem dream` shows what it would do" if found.dream_due else "Dream    not due"


def _unread(found: Status, included: Sequence[str]) -> Iterator[str]:
    for number, each in enumerate(found.unread):
        what = f"{one_line(each.folder, 300)}/ looks like memory, with {count(each.files, 'file')} not read"
        yield f"{'' if number else 'Unread':<9}{what}"
    if found.unread:
        patterns = json.dumps([*included, *(each.include for each in found.unread)], ensure_ascii=False)
        yield f"{'':<9}To read it, put this line in {TEAM_CONFIG}: include = {patterns}"


def _hooks(hooks: Mapping[str, Sequence[Hook]]) -> Iterator[str]:
    rows = []
    for host, listed in hooks.items():
        if working := dict.fromkeys(hook.event for hook in listed if not hook.problem):
            rows.append(f"{host}: {', '.join(working)}")
        rows += [f"{host}: {hook.event} is NOT active: {hook.problem}" for hook in listed if hook.problem]
    for number, row in enumerate(rows or ["none active; `gitmem install` sets them up"]):
        yield f"{'' if number else 'Hooks':<9}{row}"
