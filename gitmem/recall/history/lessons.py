"""What a long-time maintainer would know of a file: what changes with it, and what was reverted there."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gitmem.recall.history.index import consult
from gitmem.recall.history.queries import (
    ALSO_STRONG,
    LEAST_SHARED,
    RECENT,
    STRONG,
    HistoryIndex,
    is_within,
    score,
)
from gitmem.recall.history.reverts import Revert, standing
from gitmem.repo.changes import Change
from gitmem.repo.commits import present
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree, WorkTree

_MOST_STRONG, _MOST_LISTED = 3, 10
_MOST_ROWS = 400
LATEST = 10


@dataclass(frozen=True)
class Partner:
    file: str
    commits: int  # that changed both files
    of: int  # that changed the file which was asked about
    lately: int  # of the `LATEST` of those
    strong: bool = False  # whether the next change is likely to need it


@dataclass(frozen=True)
class Lessons:
    path: str  # its latest name
    commits: int = 0
    together: Sequence[Partner] = ()  # the likeliest first
    reverts: Sequence[Revert] = ()  # the newest first
    warning: Revert | None = None  # the newest recent one that gives a reason and still stands
    unread: int = 0  # commits that were too old to read now, or whose trees this clone lacks


def lessons(
    repo: Repo, paths: Sequence[str], tree: WorkTree | None = None, *, depth: int | None = None
) -> list[Lessons]:
    """For each file or folder, from the history of HEAD. With a `depth`, a cold index reads no further back.

    With the work `tree`, its uncommitted renames count too.
    """
    head = repo.head
    if not head:
        return [Lessons(path) for path in paths]
    pending = {}
    if tree and any("D" in code for code in tree.uncommitted.values()):
        pending = Change(Tree(repo, head), tree).renames

    def ask(index: HistoryIndex) -> list[Lessons]:
        index.pending = pending
        return [_learn(repo, head, index, path) for path in paths]

    return consult(repo, head, ask, depth=depth)


def _learn(repo: Repo, head: str, index: HistoryIndex, path: str) -> Lessons:
    def existing_of(names: list[str]) -> set[str]:
        return (present(repo, head, names) - index.pending.keys()) | ({*names} & {*index.pending.values()})

    if (moved := index.latest_name(path)) != path and not existing_of([path]):
        path = moved
    commits = index.commits_of(path)
    ranked = _ranked(path, [names for _, names in commits])
    existing = existing_of([partner.file for _, partner in ranked])
    together: list[Partner] = []
    for likelihood, partner in ranked:
        if partner.file in existing:
            strong = likelihood >= (ALSO_STRONG if together else STRONG) and len(together) < _MOST_STRONG
            if strong or partner.commits * 2 >= partner.of:
                together.append(replace(partner, strong=strong))
    known = index.reverts()
    kept = set(standing([known[place] for place in sorted(known)]))
    reverts = [(age, known[place]) for age, (place, _) in enumerate(commits) if known.get(place) in kept]
    recent = (revert for age, revert in reverts if age < RECENT and revert.gives_reason)
    return Lessons(
        path,
        len(commits),
        together[:_MOST_LISTED],
        [revert for _, revert in reverts],
        next((revert for revert in recent if _stands(repo, revert, index.names_of(path))), None),
        index.unread(),
    )


def _stands(repo: Repo, revert: Revert, names: Sequence[str]) -> bool:
    """Whether the file, known by these names, still has most of what the revert did to it."""
    change = Change(Tree(repo, repo.find_commit(f"{revert.commit}^")), Tree(repo, revert.commit))
    patches = change.patches([file for file in change.files if file.new in names], 0, _MOST_ROWS)
    rows = {(row.sign, row.text.strip()) for patch in patches for hunk in patch.hunks for row in hunk}
    now = set(map(str.strip, Tree(repo, repo.head).text(names[0]).splitlines()))
    holds = [(text in now) == (sign == "+") for sign, text in rows if any(map(str.isalnum, text))]
    return sum(holds) * 2 >= len(holds)


def _ranked(path: str, commits: Sequence[set[str]]) -> list[tuple[float, Partner]]:
    """The files that often or lately changed with it, each with its score, best first."""
    shared = Counter(name for names in commits for name in names)
    found = []
    for name, times in shared.items():
        is_likely = times * 2 >= len(commits) or any(name in names for names in commits[:LATEST])
        if times < LEAST_SHARED or not is_likely or is_within(name, path):
            continue
        likelihood = score(name, commits)
        if likelihood >= STRONG or times * 2 >= len(commits):
            lately = sum(name in names for names in commits[:LATEST])
            found.append((likelihood, Partner(name, times, len(commits), lately)))
    return sorted(found, key=lambda pair: (-pair[0], pair[1].file))
