"""`search`, and its records."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from gitmem.memory.untrusted import inert
from gitmem.memory.workspace import Workspace
from gitmem.recall.load.marks import mark
from gitmem.recall.search import queries
from gitmem.recall.search.ranking import Hit

LIMIT = queries.LIMIT


@dataclass(frozen=True)
class Mark:
    """A finding on a line of a passage."""

    line: int
    level: str
    message: str


@dataclass(frozen=True)
class Result(Hit):
    findings: tuple[Mark, ...] = ()

    def for_agent(self) -> str:
        """The passage with its marks, unable to pass for gitmem's own words."""
        return inert("\n".join([self.title, self.text, *map(mark, self.findings)]))


@dataclass(frozen=True)
class Results:
    results: tuple[Result, ...]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, index: int) -> Result:
        return self.results[index]


def search(workspace: Workspace, query: str, limit: int, *, archive: bool) -> Results:
    hits = queries.marked(workspace, queries.search(workspace, query, limit=limit, archive=archive))
    return Results(
        tuple(
            Result(**asdict(hit), findings=tuple(Mark(each.line, each.level, each.message) for each in found))
            for hit, found in hits
        )
    )
