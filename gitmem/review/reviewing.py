"""The three ways to run a review. `only` holds paths of memory files, or of folders above them."""

import heapq
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from gitmem.check import modes
from gitmem.check.findings import Finding, Report
from gitmem.check.staged import Staged
from gitmem.facts.files import within
from gitmem.memory.discovery import discover, team_config
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Index, Snapshot, Tree, WorkTree
from gitmem.review.doubts import Doubt, Review
from gitmem.review.edits import Diff, read_diff
from gitmem.review.near import near_pairs
from gitmem.review.ranking import rank
from gitmem.review.verified import Verified
from gitmem.text.lines import Line, read_lines, wording

LIMIT = 5
MOST_MESSAGES = 50


def review_staged(
    workspace: Workspace, only: Sequence[str] = (), *, limit: int = LIMIT, sure: bool = False
) -> Review:
    """What the commit being made breaks, and what it may have made false."""
    repo, staged = workspace.repo, Staged(workspace, only)
    changes = [comparison.change for comparison in staged.comparisons]
    change = changes[0] if changes else Change(Tree(repo, repo.head), Index(repo))
    reviewer = Reviewer(workspace, change.after, modes.report_of(staged), only)
    return reviewer.review(reviewer.of_change(change), limit, sure=sure)


def review_range(
    workspace: Workspace,
    base: str,
    head: str = "HEAD",
    only: Sequence[str] = (),
    *,
    limit: int = LIMIT,
    sure: bool = False,
    report: Report | None = None,
) -> Review:
    """The same for the commits from `base` to `head`. `report` is their check, if the caller has run it."""
    from gitmem.repo.commits import messages

    repo = workspace.repo
    report = report or modes.check_range(workspace, base, head, only)
    tip = repo.commit(head)
    change = Change(Tree(repo, report.base), Tree(repo, tip))
    commits = messages(repo, "--no-merges", f"--max-count={MOST_MESSAGES}", tip, f"^{report.base}")
    reviewer = Reviewer(workspace, change.after, report, only)
    doubts = reviewer.of_change(change, [commit.message for commit in commits])
    return reviewer.review(doubts, limit, sure=sure)


def review_work_tree(
    workspace: Workspace,
    only: Sequence[str] = (),
    *,
    limit: int = LIMIT,
    sure: bool = False,
    report: Report | None = None,
) -> Review:
    """The audit, the lines that uncommitted changes concern, and then those whose code has changed the most."""
    from gitmem.review.aging import Aging

    repo = workspace.repo
    reviewer = Reviewer(workspace, workspace.work_tree, report or modes.audit(workspace, only), only)

    def old() -> Iterator[Doubt]:
        if repo.head and not sure:
            yield from Aging(workspace, reviewer.lines, reviewer.verified).rank(reviewer.candidates)

    fresh = reviewer.of_change(Change(Tree(repo, repo.head), workspace.work_tree))
    return reviewer.review(chain(fresh, old()), limit, sure=sure)


class Reviewer:
    """Holds the memory of the later snapshot, less the lines that the check has reported already."""

    def __init__(self, workspace: Workspace, now: Snapshot, report: Report, only: Sequence[str] = ()) -> None:
        self._workspace, self._now, self._report, self._skipped = workspace, now, report, 0
        files = _memory(workspace, now)
        self._files = [file for file in files if _is_chosen(file, only)]
        self.lines = read_lines(workspace, files)
        self.verified = Verified(workspace, now, self.lines)
        self._at = {(line.path, line.number): line for line in self.lines}
        found = (self._at.get((finding.file, finding.line)) for finding in report.findings)
        reported, chosen = {line.key for line in found if line}, {file.path for file in self._files}
        self.candidates = [line for line in self.lines if line.path in chosen and line.key not in reported]

    def of_change(
        self, change: Change, messages: Sequence[str] = (), paths: Container[str] | None = None
    ) -> Iterator[Doubt]:
        if not change.files or not self.candidates:
            return iter(())
        diff = replace(read_diff(change, self.lines), messages=messages)
        return self.of_diff(diff, change.before, paths)

    def of_diff(self, diff: Diff, before: Snapshot, paths: Container[str] | None = None) -> Iterator[Doubt]:
        """The lines that the edits concern, the best first. `paths` narrows them to some memory files."""
        self._skipped += diff.skipped
        written = written_by(diff, self.lines)
        lines = [line for line in self.candidates if paths is None or line.path in paths]
        old, new = (
            [line for line in lines if line not in written],
            [line for line in lines if line in written],
        )
        near = sorted(near_pairs(self.lines, new), key=_best_first)
        for doubt in heapq.merge(rank(self.lines, old, diff), near, key=_best_first):
            if not self.verified.holds(doubt.line, [doubt.excerpts[0].file], before):
                yield doubt

    def review(self, doubts: Iterable[Doubt], limit: int, *, sure: bool = False) -> Review:
        wanted = _each_line_once(doubt for doubt in doubts if doubt.sure or not sure)
        kept = list(islice(wanted, min(limit, len(self.lines))))
        findings = [finding for finding in self._report.findings if not self._was_read(finding)]
        report, project = replace(self._report, findings=findings), self._workspace.repo.root.name
        return Review(report, kept, self._files, self._skipped, project, self.lines, self._checked_lines)

    def _checked_lines(self) -> set[tuple[str, int]]:
        from gitmem.check.holding import lines_that_hold

        verified = {(line.path, line.number) for line in self.lines if self.verified.holds(line)}
        return verified | lines_that_hold(self._workspace, self._now, self._files)

    def _was_read(self, finding: Finding) -> bool:
        """A suspect asks for a look, which `verify` records. What is proved false stays."""
        line = self._at.get((finding.file, finding.line)) if finding.level == "suspect" else None
        return bool(line and self.verified.holds(line))


def written_by(diff: Diff, lines: Sequence[Line]) -> set[Line]:
    """The lines that the change's author has just written. A line that only moved is not one."""
    paths = {line.path for line in lines}
    edits = [edit for edit in diff.edits if edit.is_prose or edit.path in paths]
    removed = {wording(row.text) for edit in edits for row in edit.rows if row.sign == "-"}
    added = {(edit.path, row.text.lstrip("\ufeff")) for edit in edits for row in edit.rows if row.sign == "+"}
    return {line for line in lines if (line.path, line.text) in added and line.key[1] not in removed}


def _memory(workspace: Workspace, snapshot: Snapshot) -> list[MemoryFile]:
    if isinstance(snapshot, WorkTree):
        return [file for file in workspace.files if file.store != "global"]
    return discover(snapshot, team_config(snapshot, workspace.notify), workspace.notify)


def _is_chosen(file: MemoryFile, only: Sequence[str]) -> bool:
    return not only or any(within(wanted, path) for wanted in only for path in (file.path, *file.aliases))


def _best_first(doubt: Doubt) -> float:
    return -doubt.score


def _each_line_once(doubts: Iterable[Doubt]) -> Iterator[Doubt]:
    seen = set()
    for doubt in doubts:
        if doubt.line.key not in seen:
            seen.add(doubt.line.key)
            yield doubt
