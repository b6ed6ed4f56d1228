"""Reviews what one session changed, committed or not, without what it pulled or found there."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from gitmem.check import modes
from gitmem.check.findings import Finding
from gitmem.memory.memo import digest
from gitmem.memory.workspace import Workspace
from gitmem.repo import stamps
from gitmem.repo.changes import Change, FileChange
from gitmem.repo.commits import messages
from gitmem.repo.patches import Row
from gitmem.repo.reflog import made_since, reflog_mark
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree
from gitmem.repo.stamps import file_mark
from gitmem.review.doubts import Review
from gitmem.review.edits import MOST_FILES, ROWS_PER_FILE, is_worth_reading, read_diff
from gitmem.review.reviewing import LIMIT, MOST_MESSAGES, Reviewer
from gitmem.text.terms import terms


@dataclass(frozen=True)
class Outset:
    """How a session found its worktree."""

    reflog: Sequence[str]
    files: dict[str, str]  # each uncommitted one, with its mark
    rows: Sequence[str]  # a key for each line that was added or removed in them
    head: str | None = None
    branch: str | None = None

    @classmethod
    def take(cls, workspace: Workspace) -> "Outset":
        repo, now = workspace.repo, workspace.work_tree
        files = {path: file_mark(str(repo.root / path)) for path in now.uncommitted}
        rows = _rows(Change(Tree(repo, repo.head), now)) if files else ()
        return cls(
            reflog_mark(repo), files, [_key(path, row) for path, row in rows], repo.head, repo.branch()
        )

    @classmethod
    def parse(cls, text: str) -> "Outset":
        return cls(**json.loads(text))

    def __str__(self) -> str:
        return json.dumps(asdict(self))


def review_own_work(workspace: Workspace, outset: Outset, limit: int = LIMIT) -> Review | None:
    """The findings and the sure lines. None if the session has changed nothing."""
    repo, now = workspace.repo, workspace.work_tree
    made = made_since(repo, outset.reflog)
    steps = [Change(Tree(repo, before), Tree(repo, commit)) for before, commit in made]
    # During a merge or a rebase, what is uncommitted is mostly the work of others.
    if not stamps.operation(str(repo.git_dir)):
        steps.append(Change(Tree(repo, repo.head), now))
    # After a reset to an earlier commit, as to squash, the next step holds the commits that it found too.
    if steps and _has_gone_back(repo, outset, steps[0].before.commit):
        steps[0] = Change(Tree(repo, outset.head), steps[0].after)
    untouched = {path for path, mark in outset.files.items() if file_mark(str(repo.root / path)) == mark}
    touched = (
        {path for step in steps for file in step.files for path in (file.old, file.new)} - untouched - {""}
    )
    if not touched:
        return None
    # One change from before the first step, so that what the session did and undid is in neither side.
    whole = steps[0] if len(steps) == 1 and not made else Change(steps[0].before, now)
    files = [file for file in whole.files if not touched.isdisjoint((file.old, file.new))]
    change = Change(whole.before, now, files)
    foreign = _foreign_rows(change, steps, outset)
    report = modes.check_change(workspace, change)
    findings = _own_findings(report.findings, change, foreign)
    reviewer = Reviewer(workspace, now, replace(report, findings=findings))
    diff = read_diff(change, reviewer.lines, lambda path, row: (path, row.sign, row.text) not in foreign)
    said = messages(repo, "--no-walk", *(commit for _, commit in made[-MOST_MESSAGES:])) if made else []
    doubts = reviewer.of_diff(replace(diff, messages=[commit.message for commit in said]), change.before)
    return reviewer.review(doubts, limit, sure=True)


def _has_gone_back(repo: Repo, outset: Outset, commit: str | None) -> bool:
    is_elsewhere = commit != outset.head and repo.branch() == outset.branch
    return bool(is_elsewhere and commit and outset.head and repo.contains(outset.head, commit))


def _foreign_rows(change: Change, steps: Sequence[Change], outset: Outset) -> set[tuple[str, str, str]]:
    """What others changed in the session's files: before it began, or in commits that it pulled."""
    own = {_key(path, row) for step in steps for path, row in _rows(step)}.difference(outset.rows)
    return {(path, row.sign, row.text) for path, row in _rows(change) if _key(path, row) not in own}


def _own_findings(
    findings: Sequence[Finding], change: Change, foreign: set[tuple[str, str, str]]
) -> list[Finding]:
    """A finding is another's if its line is, or if only their rows have its name."""
    if not foreign:
        return list(findings)
    ours = [(path, row) for path, row in _rows(change) if (path, row.sign, row.text) not in foreign]
    own_terms = _terms([*(row.text for _, row in ours), *change.gone])
    their_terms = _terms(text for _, _, text in foreign)

    def is_theirs(finding: Finding) -> bool:
        name = terms(finding.token or "")
        if name and name <= own_terms:
            return False
        line = change.after.text(finding.file).splitlines()[finding.line - 1 : finding.line]
        return bool(name and name <= their_terms) or (finding.file, "+", "".join(line)) in foreign

    return [finding for finding in findings if not is_theirs(finding)]


def _rows(change: Change) -> Iterator[tuple[str, Row]]:
    files: list[FileChange] = [file for file in change.files if is_worth_reading(file.new or file.old)]
    for patch in change.patches(files[:MOST_FILES], 0, ROWS_PER_FILE):
        yield from ((patch.new or patch.old, row) for hunk in patch.hunks for row in hunk)


def _key(path: str, row: Row) -> str:
    """By the file's last name, which a move to another folder keeps. No text of a diff is stored."""
    return digest(path.rpartition("/")[2], row.sign, row.text.strip())[:12]


def _terms(texts: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(terms, texts))
