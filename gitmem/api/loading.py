"""`load`, and its records."""

from collections.abc import Iterable
from dataclasses import dataclass

from gitmem.memory.workspace import Workspace
from gitmem.recall.load import items, loading
from gitmem.recall.load.items import LoadRequest as LoadRequest
from gitmem.recall.sessions import Session


@dataclass(frozen=True)
class Item:
    kind: str  # pin, entry, section or warning
    file: str | None
    line: int | None
    title: str


@dataclass(frozen=True)
class Loaded:
    active: bool  # whether there is any memory
    text: str
    loaded: tuple[Item, ...]
    left_out: tuple[Item, ...]
    cut_short: bool  # the check ran out of time, so some stale lines may be unmarked


def load(workspace: Workspace, session: str | None, request: LoadRequest) -> Loaded:
    page = loading.load(workspace, Session.find(workspace.folder, session), request)
    return Loaded(page.active, page.text, _items(page.items), _items(page.left_out), page.cut_short)


def _items(given: Iterable[items.Loadable]) -> tuple[Item, ...]:
    return tuple(
        Item(item.kind, item.file or None, item.lines.start + 1 if item.file else None, item.title)
        for item in given
    )
