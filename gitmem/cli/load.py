import click

from gitmem.cli.console import format_option, open_workspace, say, say_json, session_option
from gitmem.recall.load.items import Item, Request
from gitmem.recall.load.loading import load
from gitmem.recall.sessions import Session


@click.command("load")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--task", metavar="TEXT", default="", help="Put first what bears on this task.")
@click.option("--budget", metavar="N", type=click.IntRange(0), help="At most N bytes, not `load_budget`.")
@click.option("--all", "everything", is_flag=True, help="Print everything whole, with no budget.")
@session_option
@format_option
def command(
    paths: tuple[str, ...], task: str, budget: int | None, everything: bool, session: str | None, form: str
) -> None:
    """Print what an agent should know now, or what bears on each PATH."""
    if everything and budget is not None:
        raise click.UsageError("--all has no budget, so give it or --budget.")
    workspace = open_workspace()
    request = Request([workspace.relative(path) for path in paths], task, budget, everything)
    loaded = load(workspace, Session.find(workspace.folder, session), request)
    if form == "text":
        say(loaded.text)
        return
    say_json(
        {
            "active": loaded.active,
            "text": loaded.text,
            "loaded": [_as_json(item) for item in loaded.items],
            "left_out": [_as_json(item) for item in loaded.left_out],
            "cut_short": loaded.cut_short,
        }
    )


def _as_json(item: Item) -> dict[str, object]:
    line = item.lines.start + 1 if item.file else None
    return {"kind": item.kind, "file": item.file or None, "line": line, "title": item.title}
