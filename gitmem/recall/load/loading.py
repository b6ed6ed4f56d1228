"""What an agent should know now, within a budget."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gitmem.base.errors import GitmemError
from gitmem.base.printable import count
from gitmem.memory import dream_clock
from gitmem.memory.entries import entries
from gitmem.memory.untrusted import CLOSE, OPEN, one_line
from gitmem.memory.workspace import Workspace
from gitmem.recall.load.fitting import choose
from gitmem.recall.load.gathering import gather, pin_items
from gitmem.recall.load.given import Given
from gitmem.recall.load.items import Loadable, LoadRequest, Rank, size
from gitmem.recall.load.page import ACTIVE, MISSING, Frame, left_out, table_of_contents
from gitmem.recall.load.scopes import LOADED_ROLES
from gitmem.recall.sessions import Session
from gitmem.recall.verdicts import CUT_SHORT, SECONDS, Verdicts, verdicts
from gitmem.repo.commits import messages
from gitmem.text.stance import is_record

#: Below this budget, the frame gives up its explanations to leave room for notes.
_TERSE_BELOW = 1500
_CONTENTS_SHARE = 0.17
_RECENT_COMMITS = 5
_BYTES_A_SECOND = 400_000


class LoadedPage(NamedTuple):
    text: str  # with no final newline; empty if `only_new` found nothing
    active: bool
    items: Sequence[Loadable]
    left_out: Sequence[Loadable]
    cut_short: bool


def load(workspace: Workspace, session: Session, request: LoadRequest) -> LoadedPage:
    budget = workspace.config.load_budget if request.budget is None else request.budget
    if budget < size(MISSING) and not request.everything:
        raise GitmemError(f"a budget of {budget} bytes holds nothing; raise --budget, or `load_budget`")
    branch = workspace.branch()
    request, checked = request._replace(budget=budget), Verdicts()
    gathered = gather(workspace, request, checked, branch) if request.only_new else None
    if gathered is None or _worth_a_check(workspace, session, gathered.items):
        loaded = workspace.readable(f for f in workspace.files if f.role in LOADED_ROLES and not is_record(f))
        # Very much memory takes a part of the check's time to lay out.
        layout_seconds = round(sum(len(f.content) for f in loaded) / _BYTES_A_SECOND)
        checked = verdicts(workspace, max(SECONDS - layout_seconds, 0.5))
        gathered = gather(workspace, request, checked, branch)
    terse = budget < _TERSE_BELOW and not request.everything
    notices = [CUT_SHORT] if checked.cut_short else []
    if request.only_new:
        items = [replace(item, follows=None) for item in _new(session, gathered.items)]
        if not items:
            return LoadedPage("", gathered.exists, [], [], checked.cut_short)
        frame = Frame("", terse, notices=notices, is_for_paths=True)
    else:
        items = [*gathered.items, *pin_items(session.pins())]
        if gathered.waiting and not request.paths and not terse:
            waiting = count(gathered.waiting, "more entry or file speaks", "more entries or files speak")
            notices.append(f"{waiting} of certain paths: run `gitmem load PATH` before you change a file.")
        notices += dream_clock.note_session(workspace, session.folder, may_tell=gathered.exists and not terse)
        brief = next((i.label.rpartition("/")[2] for i in items if i.rank == Rank.BRIEF), "")
        commits = 0 if terse or request.is_focused else min(_RECENT_COMMITS, budget // 1000)
        where = _where(workspace, branch, commits)
        # With no notes below, there is nothing to explain.
        marker = ACTIVE if gathered.exists else MISSING
        if request.unasked and gathered.exists and not any(file.role == "bank" for file in workspace.files):
            marker = ""
        frame = Frame(marker, terse or not items, brief, notices, where, request.is_focused)
    if request.everything:
        text, shown, left = frame.page(items, [], ""), items, list[Loadable]()
    else:
        text, shown, left = _fit(frame, items, budget, workspace.config.memory_budget)
    return LoadedPage(text, gathered.exists, shown, left, checked.cut_short)


def mark_given(session: Session, loaded: LoadedPage, *, afresh: bool = False) -> None:
    """Call it once the text has reached the agent, so that `only_new` does not give it again.

    `afresh` is for a start or a compaction, after which the agent has nothing else.
    """
    # In mid-session, the sections that did not fit have been named, and the next read must not go on with them.
    told = [*loaded.items, *(item for item in loaded.left_out if item.kind == "section" and not afresh)]
    Given(session).add(told, afresh=afresh)


def _worth_a_check(workspace: Workspace, session: Session, items: Sequence[Loadable]) -> bool:
    """Every edit outdates the verdicts, and an audit after each would keep the agent waiting."""
    watching = {entry.file.path for entry in entries(workspace) if entry.watch}
    has_news = any(item.kind != "history" for item in _new(session, items))
    return has_news or any(i.rank == Rank.MATCH and i.file in watching for i in items)


def _new(session: Session, items: Sequence[Loadable]) -> list[Loadable]:
    given = Given(session)
    return [item for item in items if item.rank == Rank.MATCH and not given.has(item)]


def _fit(
    frame: Frame, items: list[Loadable], budget: int, memory_budget: int
) -> tuple[str, list[Loadable], list[Loadable]]:
    """The page, what it shows, and what it leaves out."""
    room = budget - size(frame.page([], [], "")) - size(OPEN) - size(CLOSE)
    chosen = choose(items, room, memory_budget)
    if left := _parted(items, chosen)[1]:
        # The table of contents takes its room from the sections, never from what is kept first.
        room -= size(left_out(left, terse=frame.terse))
        first = sum(size(item.text) + size(item.label) for item in chosen if item.rank <= Rank.MATCH)
        reserve = min(size(table_of_contents(left, int(budget * _CONTENTS_SHARE))), max(room - first, 0))
        chosen = choose(items, room - reserve, memory_budget)
    # The choice rests on estimates. The page itself has the last word.
    while True:
        shown, left = _parted(items, chosen)
        bare = frame.page(shown, left, "")
        if size(bare) <= budget:
            page = frame.page(
                shown, left, table_of_contents(left, budget - size(bare) - size(OPEN) - size(CLOSE))
            )
            return page, shown, left
        if not chosen:
            lines = [frame.marker, left_out(left, terse=True), *bare.split("\n")[1:2]]
            return _lines_within(lines, budget), [], left
        chosen.pop()


def _parted(items: Sequence[Loadable], chosen: Sequence[Loadable]) -> tuple[list[Loadable], list[Loadable]]:
    """Those to print and those left out. What a printed item already says is in neither."""
    by_file: dict[str, list[Loadable]] = {}
    for item in chosen:
        by_file.setdefault(item.file, []).append(item)
    taken, said = set(chosen), {item.text.strip() for item in chosen}

    def is_held(item: Loadable) -> bool:
        others = by_file.get(item.file, ()) if item.is_excerpt else ()
        return any(other is not item and other.holds(item) for other in others)

    def is_missed(item: Loadable) -> bool:
        # A rule that is left out is counted with its section.
        return not item.is_excerpt or (
            item.rank == Rank.MATCH and item.text.strip() not in said and not is_held(item)
        )

    shown = [item for item in items if item in taken and not is_held(item)]
    return shown, [item for item in items if item not in taken and is_missed(item)]


def _lines_within(lines: Sequence[str], budget: int) -> str:
    kept: list[str] = []
    for line in dict.fromkeys(filter(None, lines)):
        if size("\n".join([*kept, line])) <= budget:
            kept.append(line)
    return "\n".join(kept)


def _where(workspace: Workspace, branch: str | None, commits: int) -> str:
    if not workspace.in_repo:
        return "Not in a git repository, so only global memory applies."
    repo = workspace.repo
    place = f"On branch {one_line(branch, 100)}" if branch else f"HEAD is detached at {(repo.head or '')[:8]}"
    if not commits:
        return f"{place}."
    linked = "linked " if repo.git_dir != repo.common_dir else ""
    place += f", in the {linked}worktree {one_line(repo.root.as_posix(), 200)}."
    if not repo.head:
        return f"{place} No commits yet."
    recent = messages(repo, "--first-parent", f"--max-count={commits}", repo.head)
    rows = [f"  {commit.id[:8]} {commit.day} {one_line(commit.subject, 72)}" for commit in recent]
    return "\n".join([f"{place} Recent commits:", *rows])
