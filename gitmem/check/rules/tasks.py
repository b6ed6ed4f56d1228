"""Finds the task that a command line asks for."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.globs import matching_names
from gitmem.base.patterns import lazy
from gitmem.check.claims import Match, Place
from gitmem.facts.ecosystems import RUNNER_HOMES
from gitmem.facts.ecosystems.declarations import Manifest, Task
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_sample, within
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage

#: The distance of a manifest that the line means only if it leaves a `cd` unsaid.
GUESSED = 100
#: A folder that is no part of this repository, or that only the shell can work out.
_ELSEWHERE = lazy(r"^/|[~$%<`]|\bnode_modules\b")
#: tox makes these environments whether or not its config lists them.
_BUILT_IN_TOX = lazy(r"(py|pypy)?[\d.]*t?")
#: Outside backticks, only these openings are sure to be a command: "make sure" is not.
_IN_PROSE = lazy(r"(?:\b(?:npm|pnpm|yarn|bun|mise|composer) run|\bdeno task|--features) [\w:-]*\w")
_PROSE_CUES = (" run ", " task ", "--features")  # These spare most lines the search above.


class TaskCall(NamedTuple):
    name: str
    runner: str
    cd: str = ""
    package: str = ""  # a workspace package; `*` for every one, and `/` for the root
    folders: tuple[str, ...] = ()  # named above the line
    shorthand: str = ""  # the program, where the line leaves out its `run`


def written_commands(passage: "Passage") -> Iterator[tuple["Span", TaskCall]]:
    from gitmem.text.inline import Span
    from gitmem.text.runners import extras, features, module_recipes, requests, workspace_packages
    from gitmem.text.shell import read_commands

    runs = list(passage.commands)
    if passage.mode in ("prose", "drawing") and any(cue in passage.bare for cue in _PROSE_CUES):
        runs += [read_commands(Span(m.start(), m[0]))[0][0] for m in _IN_PROSE.finditer(passage.bare)]
    for run in runs:
        for each in chain(
            requests(run), module_recipes(run), features(run), extras(run), workspace_packages(run)
        ):
            is_built_in = each.runner == "tox" and _BUILT_IN_TOX.fullmatch(each.task)
            if not _ELSEWHERE.search(each.folder) and not is_built_in:
                command = TaskCall(
                    each.task, each.runner, each.folder, each.package, passage.folders, each.shorthand
                )
                yield each.name, command


def task_matches(command: TaskCall, place: Place, facts: Facts) -> Iterator[Match]:
    """A task whose name is a pattern only excuses."""
    for found, distance in candidates(command, place, facts):
        for task in tasks_of(command, found):
            # The line may put the name of an included file before the task's own.
            is_included = found.fragment and task.runner in ("task", "just")
            name = command.name.rpartition(":")[2] if is_included else command.name
            if task.name == name or _fits_pattern(name, task.name):
                # `owner` is the manifest, and `path` may be a file that it includes.
                fact = Fact(FactKind.TASK, task.name, task.path, owner=found.path, value=task.body)
                yield Match(fact, distance, task.name == name)


def _fits_pattern(name: str, pattern: str) -> bool:
    return "%" in pattern and bool(matching_names(pattern.replace("%", "*"), [name]))


def tasks_of(command: TaskCall, found: Manifest) -> list[Task]:
    if command.runner == "package":  # Its body is its place, so that a new name there is its successor.
        name = found.package if "/" in command.name else found.package.rpartition("/")[2]
        return [Task("package", name, found.path, found.path, found.folder)] if name else []
    runners = ("deno", "npm") if command.runner == "deno" else (command.runner,)
    return [task for task in found.tasks if task.runner in runners]


def candidates(command: TaskCall, place: Place, facts: Facts) -> Iterator[tuple[Manifest, int]]:
    """The manifests that the command could mean, each with its distance."""
    if posixpath.normpath(posixpath.join(place.scope, command.cd)).startswith(".."):
        return
    for found in facts.manifests(*RUNNER_HOMES[command.runner]):
        if (distance := _distance(command, place, found)) is not None:
            yield found, distance


def _distance(command: TaskCall, place: Place, found: Manifest) -> int | None:
    """None for a manifest that the command cannot mean."""
    folder = found.folder
    if command.runner in ("bin", "cmake", "package") or command.package == "*":
        return None if is_sample(found.path, place.scope) else 0
    if command.package not in ("", "/"):
        wanted = re.sub(r"^\.{3}|\.{3}$|^\./|[{}^]", "", command.package)
        names = (found.package, found.package.rpartition("/")[2], folder)
        return 0 if matching_names(wanted, names) else None
    # A `cd` starts from the memory file's folder, or else from the root.
    start = posixpath.normpath(posixpath.join(".", place.scope, command.cd))
    start = "" if start == "." else start
    if command.package:
        return None if folder else 0
    if folder in ((start, command.cd) if command.cd else (start, *command.folders)):
        return 0
    if found.fragment and within(start, folder):
        return 0
    if within(folder, start):  # Each step up is further, but mise joins the tasks of all.
        depth = len(folder.split("/")) if folder else 0
        return 0 if command.runner == "mise" else len(start.split("/")) - depth
    if is_sample(found.path, place.scope):
        return None
    ends_like_cd = f"/{folder}".endswith("/" + command.cd.strip("./"))
    is_meant = ends_like_cd if command.cd else within(place.scope, folder)
    return GUESSED if is_meant or found.fragment else None


def sole_heir(
    lost: str, old: Mapping[str, str], new: Mapping[str, str], is_same: Callable[[str, str, str, str], bool]
) -> str | None:
    """Returns the one new task with the lost one's body, if no other lost task had that body too."""
    heirs = [
        name
        for name in new.keys() - old.keys()
        if old.get(lost) and is_same(lost, name, old[lost], new[name])
    ]
    if len(heirs) != 1:
        return None
    rivals = [name for name in old.keys() - new.keys() if is_same(name, heirs[0], old[name], new[heirs[0]])]
    return heirs[0] if rivals == [lost] else None
