"""The workflow that fits a task, and the files for a new one."""

import math
from collections.abc import Sequence

from gitmem.memory.workspace import Workspace
from gitmem.recall.load.marks import marked
from gitmem.recall.relevance import WEAK_WORDS, best_matches
from gitmem.recall.tasks import Workflow
from gitmem.recall.verdicts import Verdicts
from gitmem.text.terms import keywords


def matching(tasks: Sequence[Workflow], text: str) -> list[Workflow]:
    """Best first. One word in common with the steps alone is no match, unless it is all that was asked."""
    wanted = keywords(text)
    ranked = (tasks[index] for index in best_matches(text, [(task.name, task.text) for task in tasks]))
    return [
        task
        for task in ranked
        if wanted & keywords(f"{task.name} {task.description}")
        or len(wanted & keywords(task.text)) >= min(2, len(wanted))
    ]


def clear_match(tasks: Sequence[Workflow], prompt: str) -> Workflow | None:
    """For a prompt that asked for no task, so it must hold most of the task's name."""
    wanted = keywords(prompt)
    shared = {
        index: wanted & stems
        for index, (stems, needed) in enumerate(map(name_terms, tasks))
        if len(wanted & stems) >= needed and (wanted & stems) - WEAK_WORDS
    }
    return tasks[max(shared, key=lambda index: len(shared[index]))] if shared else None


def name_terms(task: Workflow) -> tuple[set[str], int]:
    """The stems of its name, and how many of them make a clear match: two in three."""
    stems = keywords(task.name)
    return stems, max(1, math.ceil(len(stems) * 2 / 3))


def marked_text(workspace: Workspace, task: Workflow, checked: Verdicts) -> str:
    """The task as it is written, with a mark on each line that is stale or suspect."""
    [file] = (file for file in workspace.files if file.path == task.file)
    lines = marked(file.document.lines, checked.within(task.file))
    return "\n".join(lines[task.lines.start : task.lines.stop]).rstrip()


def files_to_repeat(workspace: Workspace, revision: str) -> list[str]:
    """The files of a commit that did the task, without memory and without those that have gone since."""
    from gitmem.repo.commits import files_of

    present = workspace.work_tree.files.keys() - {file.path for file in workspace.files}
    return [path for path in files_of(workspace.repo, revision) if path in present]
