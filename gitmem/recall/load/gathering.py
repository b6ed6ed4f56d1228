"""Everything that a request could load, as ranked items in the order in which they are printed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from gitmem.memory.banks import reading_order
from gitmem.memory.entries import Entry, entries
from gitmem.memory.files import MemoryFile
from gitmem.memory.marked import is_installed
from gitmem.memory.memo import Memo
from gitmem.memory.names import PERSONA_FILES, is_local_form
from gitmem.memory.untrusted import inert, one_line
from gitmem.memory.workspace import Workspace
from gitmem.recall.host_files import first_line_past
from gitmem.recall.load.entry_items import crowded_out, entry_item, history_items
from gitmem.recall.load.items import Layer, Loadable, LoadRequest, MatchOrder, Rank, size
from gitmem.recall.load.parts import Parts
from gitmem.recall.load.scopes import LOADED_ROLES, conditions, globs_of, is_general, says_something
from gitmem.recall.verdicts import Verdicts
from gitmem.repo.snapshots import Snapshot
from gitmem.text.stance import is_record

if TYPE_CHECKING:
    from gitmem.recall.load.focus import Focus

_SHORT_BYTES = 3000
#: Past this much of changelogs and dated plans, which no budget holds, such a file is only named.
_RECORD_BYTES = 100_000
_SECTIONS_FOR_A_TASK = 3
_MOST_READ = 30
#: With paths, the shares of the budget that these get before the lines that concern the paths.
_BRIEF_SHARE, _SCOPED_SHARE = 0.2, 0.25


class Gathered(NamedTuple):
    items: list[Loadable]
    exists: bool  # whether there is any memory, asked for or not
    waiting: int  # entries and files that are loaded only for the paths that they speak of


def gather(workspace: Workspace, request: LoadRequest, verdicts: Verdicts, branch: str | None) -> Gathered:
    return _Gathering(workspace, request, verdicts, branch).run()


def pin_items(pins: Sequence[str]) -> list[Loadable]:
    return [
        Loadable("pin", Layer.PINS, "pins", f"{number}. {inert(pin)}", Rank.PIN, (-number,))
        for number, pin in enumerate(pins, 1)
    ]


class _Gathering:
    def __init__(
        self, workspace: Workspace, request: LoadRequest, verdicts: Verdicts, branch: str | None
    ) -> None:
        self.workspace, self.request, self.verdicts, self.branch = workspace, request, verdicts, branch
        self.memo = Memo("sections", workspace.home, spare=400)
        self.focused = request.is_focused
        self.here = workspace.relative(".") if workspace.in_repo else ""
        self.targets = self.focus = None
        if workspace.in_repo:
            tree = workspace.work_tree
            words = (word.strip("`'\"(),:;").rstrip(".") for word in request.task.split())
            if paths := list(
                dict.fromkeys([*request.paths, *(word for word in words if word in tree.files)])
            ):
                from gitmem.recall.relevance import Targets

                self.targets, self.focus = Targets(paths, tree), _focus(paths, tree, request)
        self.waiting = self.record_bytes = 0

    def run(self) -> Gathered:
        workspace = self.workspace
        readable = workspace.readable(file for file in workspace.files if file.role in LOADED_ROLES)
        files = sorted((f for f in readable if says_something(f) and not is_installed(f)), key=_file_order)
        known = [entry for entry in entries(workspace) if entry.text]
        current = [entry for entry in known if entry.branch in (None, self.branch)]
        items = [item for file in files for item in self._of_file(file)]
        for entry in current:
            if self.focus and entry.file.store != "global":
                self.focus.add_entry(entry)
        found = self.focus.find() if self.focus else None
        if self.request.task:
            items = self._raised_for_task(items)
        if self.focused:
            items = self._shared_out([item for item in items if item.rank <= Rank.MATCH])
        if found and not self.request.everything:
            items += found.lines
        places = {file.path: place for place, file in enumerate(files)}
        items.sort(
            key=lambda item: (places[item.file], item.kind != "warning", item.lines.start, item.is_excerpt)
        )
        items += self._of_entries(current, found.entries if found else {})
        items += history_items(workspace, self.request.paths[:_MOST_READ]) if self.focused else []
        self.memo.save()
        return Gathered(sorted(items, key=lambda item: item.layer), bool(files or known), self.waiting)

    def _of_file(self, file: MemoryFile) -> list[Loadable]:
        if file.path in self.request.turned_off:
            return []
        globs, on_request = conditions(file)
        targets, request, is_topic = self.targets, self.request, file.role == "topic"
        bears = bool(
            targets
            and not (is_general(file) or on_request or (is_topic and not globs))
            and targets.under(file.scope)
            and (not globs or targets.match(globs, file.scope))
        )
        around_us = not (globs or on_request) and f"{self.here}/".startswith(f"{file.scope}/")
        wanted = bears or (not is_topic and (is_general(file) or around_us or request.everything))
        if not (wanted or on_request):
            self.waiting += bool(globs) or not is_topic
            if not self.focus:
                return []
        if is_record(file) and not request.everything:
            self.record_bytes += sum(map(len, file.document.lines))
            if self.record_bytes > _RECORD_BYTES:
                name, lines = one_line(file.path, 300), range(len(file.document.lines))
                return [
                    Loadable("section", _layer(file), name, "", Rank.NAMED, file=file.path, lines=lines)
                ] * wanted
        parts = Parts(
            file, _layer(file), self.verdicts.within(file.path), self.memo, squeezed=not request.everything
        )
        cut = 0  # the number of the first line that the agent has not read by itself
        if file.path in request.host_files:
            cut = first_line_past(file, request.host_files[file.path]) or len(file.document.lines) + 1
        if self.focus and file.store != "global":
            is_elsewhere = not wanted and bool(globs or file.scope or on_request)
            self.focus.add_file(parts, is_elsewhere=is_elsewhere, start=max(cut - 1, 0))
        if cut:
            return [*parts.warnings(cut), *self._past(parts, cut)]
        if not wanted:
            return [replace(item, rank=Rank.NAMED) for item in islice(parts.by_section(), int(on_request))]
        if self.focused and not (bears or file.is_brief or request.task):
            return []
        items = list(parts.by_section())
        if file.is_brief:
            return [replace(item, rank=Rank.BRIEF, order=()) for item in items]
        if not bears and _is_meant_whole(file) and sum(size(item.text) for item in items) <= _SHORT_BYTES:
            return [replace(item, rank=Rank.SHORT, order=(-item.layer,)) for item in items]
        items += [] if request.everything else [*parts.rules(), *parts.openings()]
        if bears:
            return [replace(i, rank=Rank.MATCH, order=(MatchOrder.SCOPED, i.rank, *i.order)) for i in items]
        return items

    def _past(self, parts: Parts, cut: int) -> list[Loadable]:
        """Of a file that the agent reads only up to a line: the rules after it, and the rest by name."""
        if self.focused or cut > len(parts.file.document.lines):
            return []
        unread = [replace(item, rank=Rank.NAMED) for item in parts.by_section() if item.lines.stop >= cut]
        return [*unread, *parts.rules(start=cut - 1)]

    def _shared_out(self, items: list[Loadable]) -> list[Loadable]:
        """Neither the brief nor the files for these paths may take all the room from the lines that name them."""
        budget = self.request.budget or self.workspace.config.load_budget
        late: dict[Loadable, Loadable] = {}
        room = budget * _BRIEF_SHARE
        for item in (item for item in items if item.rank == Rank.BRIEF):
            if (room := room - size(item.text)) < 0:
                late[item] = replace(item, rank=Rank.SHORT)
        room = budget * _SCOPED_SHARE
        for item in sorted((i for i in items if i.order[:1] == (MatchOrder.SCOPED,)), key=lambda i: i.order):
            if (room := room - size(item.text)) < 0:
                late[item] = replace(item, order=(MatchOrder.SCOPED_REST, *item.order[1:]))
        return [late.get(item, item) for item in items]

    def _raised_for_task(self, items: list[Loadable]) -> list[Loadable]:
        """The workflow that matches, whole, and the few other sections that match best."""
        from gitmem.recall.relevance import best_matches
        from gitmem.recall.tasks import read_tasks
        from gitmem.recall.workflows import matching

        tasks = read_tasks(self.workspace, self.memo) if self.workspace.in_repo else []
        orders: dict[Loadable, tuple[float, ...]] = {}
        others = [i for i in items if _is_part(i) and not (tasks and i.file == tasks[0].file)]
        matches = best_matches(self.request.task, [(item.title, item.text) for item in others])
        for place, index in enumerate(matches[:_SECTIONS_FOR_A_TASK]):
            orders[others[index]] = (MatchOrder.TASK_SECTION, place)
        for task in matching(tasks, self.request.task)[:1]:
            orders |= {
                item: (MatchOrder.WORKFLOW,)
                for item in filter(_is_part, items)
                if item.file == task.file and item.lines.start in task.lines
            }
        return [_raised(item, orders.get(item)) for item in items]

    def _of_entries(
        self, known: Sequence[Entry], found: Mapping[str, tuple[float, ...]]
    ) -> Iterator[Loadable]:
        """`known` runs from the oldest to the newest. `found` has the order of those that concern the paths."""
        matches = []
        if self.request.task:
            from gitmem.recall.relevance import best_matches

            matches = best_matches(self.request.task, [("", entry.text) for entry in known])
        for_task = {index: (MatchOrder.ENTRY, place) for place, index in enumerate(matches, 1)}
        late = () if self.request.everything else crowded_out(known, self.workspace.config.memory_budget)
        for index, entry in enumerate(known):
            by_glob = (MatchOrder.ENTRY, -1) if self.targets and self.targets.match(globs_of(entry)) else None
            order = min(
                filter(None, [by_glob, found.get(entry.file.path), for_task.get(index)]), default=None
            )
            if entry.always and not (self.request.only_new and order):
                yield entry_item(entry, self.verdicts, Rank.ALWAYS, (-index,))
            elif order:
                yield entry_item(entry, self.verdicts, Rank.MATCH, (*order, -index))
            elif entry.paths and not self.request.everything:
                self.waiting += 1
            elif not self.focused:
                rank = Rank.NAMED if index in late else Rank.ENTRY
                yield entry_item(entry, self.verdicts, rank, (entry.branch is None, -index))


def _focus(paths: Sequence[str], tree: Snapshot, request: LoadRequest) -> "Focus":
    from gitmem.recall.load.focus import Focus
    from gitmem.recall.load.subjects import Subject

    # Beyond the first few, a file counts by its name alone, or `load *` would parse them all.
    subjects = [Subject(path, tree, is_read=place < _MOST_READ) for place, path in enumerate(paths)]
    return Focus(subjects, only_sure=request.only_new or not request.is_focused or len(paths) > _MOST_READ)


def _is_part(item: Loadable) -> bool:
    return item.kind == "section" and not item.is_excerpt


def _raised(item: Loadable, order: tuple[float, ...] | None) -> Loadable:
    if order is None or item.rank <= Rank.MATCH:
        return item
    return replace(item, rank=Rank.MATCH, order=order, follows=None)


def _layer(file: MemoryFile) -> Layer:
    if file.store == "global":
        return Layer.GLOBAL
    if file.store == "local" or is_local_form(file.path) or (file.personal and file.role != "bank"):
        return Layer.LOCAL
    return Layer.BANK if file.role == "bank" else Layer.PROJECT


def _is_meant_whole(file: MemoryFile) -> bool:
    return _layer(file) in (Layer.GLOBAL, Layer.LOCAL) or file.path.upper() == "MEMORY.MD"


def _file_order(file: MemoryFile) -> tuple[int, int, int, str]:
    if file.role == "bank":
        return 0, *reading_order(file)
    if file.store == "global":
        place = PERSONA_FILES.index(file.name) if file.name in PERSONA_FILES else len(PERSONA_FILES)
        return -1, 0, place, file.path
    return 0, len(file.scope), ".override." in file.name.lower(), file.path
