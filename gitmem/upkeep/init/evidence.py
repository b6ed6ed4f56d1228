"""The work order of `init`: what is left to write in each new file, with the evidence to write it from."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from gitmem.memory.untrusted import one_line
from gitmem.repo.commits import Commit
from gitmem.repo.snapshots import Snapshot
from gitmem.upkeep.drafts.outcome import Chore
from gitmem.upkeep.init import past, survey
from gitmem.upkeep.init.ci import ci_commands
from gitmem.upkeep.init.definitions import most_used

INSTRUCTIONS = "instructions"
#: For each file of a bank, and for an instruction file: what no repository proves, and the evidence for it.
LEFT_TO_WRITE = {
    "brief": ("ask the project's owner to write it, in a few sentences", ()),
    "product": ("say what problem this solves, and for whom", ("Documents",)),
    "context": ("say what is being worked on, and what comes next", ("Latest commits", "Hot spots")),
    "architecture": (
        "read the code below, and add the design decisions, reasons and traps that a newcomer would miss",
        ("Entry points", "Most used definitions", "Tried and reverted"),
    ),
    "tech": (
        "add the checks that a change must pass, and the constraints that the manifests do not show",
        ("What CI and commit hooks run", "Commit conventions"),
    ),
    INSTRUCTIONS: (
        "read what is named below, and add the commands, gotchas and conventions that an agent would get wrong",
        (
            *("Documents", "Entry points", "Most used definitions", "Hot spots", "Tried and reverted"),
            *("What CI and commit hooks run", "Commit conventions"),
        ),
    ),
}
PROOFREAD = (
    "keep only lines that you have checked against the code, one fact each, with its file or name in backticks; "
    "leave out line numbers, counts and tours of the folders, which go stale"
)
CONFIRM = (
    "give the project's owner a summary, in a few sentences, of what you understood and wrote, "
    "and ask them to confirm or correct it"
)
_DOCUMENTS = re.compile(
    r"(?i)(?:docs?/|\.github/)?(?:readme|contributing|architecture|design|hacking|development|changes|changelog)"
    r"(?:\.(?:md|rst|txt|adoc))?"
)


class Briefing:
    """Each kind of evidence is worked out only when a chore needs it."""

    def __init__(self, tree: Snapshot) -> None:
        self._tree = tree
        self._by_title: dict[str, Callable[[], Iterable[str]]] = {
            "Documents": lambda: [one_line(path) for path in filter(_DOCUMENTS.fullmatch, tree.files)],
            "Entry points": lambda: survey.entry_points(tree),
            "Most used definitions": lambda: most_used(tree),
            "Latest commits": lambda: past.latest(self.commits),
            "Hot spots": lambda: past.hot_spots(tree, self.commits),
            "Tried and reverted": lambda: past.reverts(tree),
            "What CI and commit hooks run": lambda: ci_commands(tree),
            "Commit conventions": lambda: past.conventions(self.commits),
        }

    @cached_property
    def commits(self) -> list[Commit]:
        return past.recent_commits(self._tree)

    def chore(self, path: str, part: str) -> Chore:
        ask, titles = LEFT_TO_WRITE[part]
        return Chore(path, ask, list(self._lines(titles)))

    def _lines(self, titles: Sequence[str]) -> Iterator[str]:
        for title in titles:
            if lines := list(self._by_title[title]()):
                yield f"{title}:"
                yield from (f"  {line}" for line in lines)


def closing(files: Sequence[str]) -> list[Chore]:
    """The last steps of a work order for these new files."""
    name = files[0] if len(files) == 1 else "the new files"
    return [Chore(name, PROOFREAD, commands=["gitmem check"]), Chore(name, CONFIRM)]
