"""The workflow that fits a task, and the files for a new one."""

from collections.abc import Sequence

from gitmem.memory.tasks import Task
from gitmem.memory.workspace import Workspace
from gitmem.recall.relevance import best_matches, terms


def matching(tasks: Sequence[Task], text: str) -> list[Task]:
    """Best first. One word in common with the steps alone is no match, unless it is all that was asked."""
    wanted = terms(text)
    ranked = (tasks[index] for index in best_matches(text, [(task.name, task.text) for task in tasks]))
    return [
        task
        for task in ranked
        if wanted & terms(f"{task.name} {task.description}")
        or len(wanted & terms(task.text)) >= min(2, len(wanted))
    ]


def files_to_repeat(workspace: Workspace, revision: str) -> list[str]:
    """The files of a commit that did the task, without memory and without those that have gone since."""
    from gitmem.repo.commit_files import files_of

    present = workspace.work_tree.files.keys() - {file.path for file in workspace.files}
    return [path for path in files_of(workspace.repo, revision) if path in present]
