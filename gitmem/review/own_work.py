"""Reviews what one session changed, committed or not, without what it pulled, merged or found there."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from time import time
from typing import NamedTuple

from gitmem.check.findings import Finding
from gitmem.memory.memo import digest
from gitmem.memory.workspace import Workspace
from gitmem.repo import stamps
from gitmem.repo.branches import unmerged_tips
from gitmem.repo.changes import Change
from gitmem.repo.commits import messages
from gitmem.repo.reflog import made_since, read_reflog, reflog_mark
from gitmem.repo.snapshots import Tree, WorkTree
from gitmem.repo.stamps import file_mark
from gitmem.review import checking
from gitmem.review.edits import MOST_FILES, ROWS_PER_FILE, is_worth_reading, read_diff
from gitmem.review.result import Review
from gitmem.review.reviewing import LIMIT, MOST_MESSAGES, Reviewer
from gitmem.text.terms import terms

_MOST_TIPS = 20
#: So many uncommitted files are known by their content, and any more by their times alone.
_MOST_HASHED = 300
#: A branch or a stash was brought in if the session's change has this share of its files, and of its lines.
_BROUGHT_SHARE = 0.8

#: A file, the sign of one of its lines, and the line's text. A path that went is a removed line of its own.
RowId = tuple[str, str, str]


class SessionBaseline(NamedTuple):
    """How a session found its worktree."""

    time: float
    reflog: Sequence[str]
    files: dict[str, Sequence[str]]  # each uncommitted one, with its mark and its content's id
    rows: Sequence[str]  # a key for each line that was added or removed in them
    tips: Sequence[str]  # HEAD's, which a reset may turn into uncommitted work, and those of other branches
    stashes: Sequence[str]

    @classmethod
    def take(cls, workspace: Workspace) -> "SessionBaseline":
        repo, now = workspace.repo, workspace.work_tree
        files: dict[str, Sequence[str]] = {
            path: (file_mark(str(repo.root / path)), _content(now, path) if number < _MOST_HASHED else "?")
            for number, path in enumerate(now.uncommitted)
        }
        rows = _keys(Change(Tree(repo, repo.head), now)) if files else ()
        tips = [repo.head or "", *unmerged_tips(repo, _MOST_TIPS, "refs/heads", "refs/remotes")]
        stashes = [move.commit for move in read_reflog(repo, _MOST_TIPS, "refs/stash")]
        return cls(time(), reflog_mark(repo), files, list(rows), tips, stashes)


class OwnWork(NamedTuple):
    change: Change  # of the files that the session touched
    foreign: Set[RowId] = frozenset()  # what others changed in them
    messages: Sequence[str] = ()  # of its commits

    def rows(self) -> list[RowId]:
        return [row for row in _rows(self.change) if row not in self.foreign]


def own_work(workspace: Workspace, baseline: SessionBaseline) -> OwnWork | None:
    """None if the session has changed nothing."""
    repo, now = workspace.repo, workspace.work_tree
    made = made_since(repo, baseline.reflog, int(baseline.time))
    steps = [Change(Tree(repo, before), Tree(repo, commit)) for before, commit in made]
    # During a merge or a rebase, what is uncommitted is mostly the work of others.
    if not stamps.operation(str(repo.git_dir)):
        steps.append(Change(Tree(repo, repo.head), now))
    touched = {path for step in steps for path in _paths(step)}
    touched -= {
        path
        for path, (mark, content) in baseline.files.items()
        if path in touched and (file_mark(str(repo.root / path)) == mark or _content(now, path) == content)
    }
    if not touched:
        return None
    # One change from before the first step, so that what the session did and undid is in neither side.
    whole = steps[0] if len(steps) == 1 and not made else Change(steps[0].before, now)
    commits = [commit for _, commit in made]
    keys = {key for step in steps for key in _keys(step)}
    own = keys.difference(baseline.rows)
    for source in _work_of_others(baseline, whole, commits):
        paths = _paths(source)
        is_brought = _holds_most(_paths(whole), paths) and _holds_most(keys, theirs := _keys(source))
        own -= theirs if is_brought else set()
        # One file may be checked out of a branch. That a file went in both is no sign of that.
        same = (path for path in paths & touched if source.after.read(path) == now.read(path))
        touched -= {path for path in same if is_brought or now.read(path)}
    change = Change(whole.before, now, [f for f in whole.files if not touched.isdisjoint((f.old, f.new))])
    foreign = {row for row in _rows(change) if _key(*row) not in own}
    said = [commit.message for commit in messages(repo, ids=commits[-MOST_MESSAGES:])]
    return OwnWork(change, foreign, said) if change.files else None


def review_own_work(workspace: Workspace, work: OwnWork, limit: int = LIMIT) -> Review:
    """The findings and the sure lines."""
    change, foreign, now = work.change, work.foreign, workspace.work_tree
    report = checking.check_change(workspace, change)
    findings = _own_findings(report.findings, work)
    reviewer = Reviewer(workspace, now, replace(report, findings=findings))
    diff = read_diff(change, reviewer.lines, lambda path, row: (path, row.sign, row.text) not in foreign)
    doubts = reviewer.of_diff(replace(diff, messages=work.messages), change.before)
    return reviewer.review(doubts, limit, sure=True)


def _work_of_others(baseline: SessionBaseline, whole: Change, own: Sequence[str]) -> Iterator[Change]:
    """What a squash, a stash, `cherry-pick -n` or a checkout could have brought. The reflog records none of those."""
    repo, start = whole.repo, whole.before.commit
    for stash in filter(repo.find_commit, baseline.stashes):
        base, _, *untracked = repo.recorded_parents(stash)
        yield Change(Tree(repo, base), Tree(repo, stash))
        yield from (Change(Tree(repo, None), Tree(repo, commit)) for commit in untracked)
    fetched = [*unmerged_tips(repo, _MOST_TIPS, "refs/remotes"), repo.find_commit("FETCH_HEAD")]
    elsewhere = set(unmerged_tips(repo, _MOST_TIPS, "refs/heads")) - {
        move.commit for move in read_reflog(repo)
    }
    tips = {tip for tip in (*baseline.tips, *fetched, *elsewhere) if tip and tip not in own}
    forks = {tip: fork for tip in tips if start and (fork := repo.merge_base(start, tip)) and fork != tip}
    yield from (Change(Tree(repo, fork), Tree(repo, tip)) for tip, fork in forks.items())
    selection = (f"--max-count={_MOST_TIPS}", "--no-merges", *forks, f"^{start}")
    for commit in messages(repo, *selection, paths=sorted(_paths(whole))[:_MOST_TIPS]) if forks else ():
        if commit.id not in own:
            yield Change(Tree(repo, repo.find_commit(f"{commit.id}^")), Tree(repo, commit.id))


def _holds_most(whole: Set[str], part: Set[str]) -> bool:
    return len(whole & part) >= _BROUGHT_SHARE * len(part)


def _own_findings(findings: Sequence[Finding], work: OwnWork) -> list[Finding]:
    """A finding is another's if its line is, or if only their rows have its name."""
    change, foreign = work.change, work.foreign
    if not foreign:
        return list(findings)
    own_terms, their_terms = _terms(work.rows()), _terms(foreign)

    def is_theirs(finding: Finding) -> bool:
        name = terms(finding.token or "")
        if name and name <= own_terms:
            return False
        line = change.after.text(finding.file).splitlines()[finding.line - 1 : finding.line]
        return bool(name and name <= their_terms) or (finding.file, "+", "".join(line)) in foreign

    return [finding for finding in findings if not is_theirs(finding)]


def _rows(change: Change) -> Iterator[RowId]:
    yield from ((path, "-", path) for path in change.gone)
    files = [file for file in change.files if is_worth_reading(file.new or file.old)]
    for patch in change.patches(files[:MOST_FILES], 0, ROWS_PER_FILE):
        yield from ((patch.new or patch.old, row.sign, row.text) for hunk in patch.hunks for row in hunk)


def _key(path: str, sign: str, text: str) -> str:
    """By the file's last name, which a move to another folder keeps. No text of a diff is stored."""
    return digest(path.rpartition("/")[2], sign, text.strip())[:12]


def _keys(change: Change) -> set[str]:
    return {_key(*row) for row in _rows(change)}


def _paths(change: Change) -> set[str]:
    return {path for file in change.files for path in (file.old, file.new) if path}


def _content(tree: WorkTree, path: str) -> str:
    return tree.content_id(path) if path in tree.files else ""


def _terms(rows: Iterable[RowId]) -> frozenset[str]:
    return frozenset().union(*(terms(text) for _, _, text in rows))
