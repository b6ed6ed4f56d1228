import click

from gitmem.cli.console import format_option, notice, open_workspace, say, say_json, text_argument
from gitmem.memory.workspace import Workspace
from gitmem.recall.tasks import Workflow, add_task, read_tasks
from gitmem.recall.verdicts import CUT_SHORT, verdicts
from gitmem.recall.workflows import files_to_repeat, marked_text, matching


@click.group("task")
def command() -> None:
    """Keep repeatable workflows in the bank's tasks.md."""


@command.command("add")
@click.argument("name")
@click.option("--description", metavar="TEXT", default="", help="What it does, and when to use it.")
@click.option("--file", "files", metavar="PATH", multiple=True, help="A file that it changes. Repeatable.")
@click.option("--step", "steps", metavar="TEXT", multiple=True, help="A step, in order. Repeatable.")
@click.option("--gotcha", "gotchas", metavar="TEXT", multiple=True, help="What goes wrong. Repeatable.")
@click.option("--example", metavar="TEXT", default="", help="An example, or - to read standard input.")
@click.option("--from", "revision", metavar="REV", help="Take the files from a commit that did it.")
def add(
    name: str,
    description: str,
    files: tuple[str, ...],
    steps: tuple[str, ...],
    gotchas: tuple[str, ...],
    example: str,
    revision: str | None,
) -> None:
    """Write a workflow down, and print where it went."""
    workspace = open_workspace()
    paths = [
        *map(workspace.relative, files),
        *(files_to_repeat(workspace, revision) if revision is not None else ()),
    ]
    task = add_task(workspace, Workflow(name, description, paths, steps, gotchas, text_argument(example)))
    say(_place(task))


@command.command("list")
@format_option
def list_(form: str) -> None:
    """List the workflows."""
    tasks = read_tasks(open_workspace())
    if form == "json":
        say_json({"tasks": [_as_json(task) for task in tasks]})
        return
    if not tasks:
        notice("no tasks yet; `gitmem task add NAME --step TEXT` adds one")
    for task in tasks:
        say(f"{task.name}  ({_place(task)})" + (f"\n    {task.description}" if task.description else ""))


@command.command("match")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@format_option
def match(words: tuple[str, ...], form: str) -> None:
    """Print the workflow that fits TEXT best. Name any others that fit."""
    workspace = open_workspace()
    tasks = matching(read_tasks(workspace), " ".join(words))
    if form == "json":
        say_json({"tasks": [_as_json(task) | {"text": _marked(workspace, task)} for task in tasks]})
    elif tasks:
        say(f"{_place(tasks[0])}\n{_marked(workspace, tasks[0])}")
        for task in tasks[1:]:
            say(f"Also: {task.name}  ({_place(task)})")
    else:
        notice("no task matches; `gitmem task list` shows them all")


def _marked(workspace: Workspace, task: Workflow) -> str:
    checked = verdicts(workspace)
    if checked.cut_short:
        workspace.notify(CUT_SHORT)
    return marked_text(workspace, task, checked)


def _place(task: Workflow) -> str:
    return f"{task.file}:{task.lines.start + 1}"


def _as_json(task: Workflow) -> dict[str, object]:
    fields = ("name", "description", "files", "steps", "gotchas", "example", "file", "text")
    return {field: getattr(task, field) for field in fields} | {"line": task.lines.start + 1}
