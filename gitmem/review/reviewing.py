"""The three ways to run a review."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import groupby, islice

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.check.findings import Finding, Report
from gitmem.check.quoting import is_untracked
from gitmem.check.staged import Staged
from gitmem.facts.files import within
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT, split_lines
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Index, Snapshot, Tree
from gitmem.review import checking, score
from gitmem.review.edits import CodeEdits, read_diff
from gitmem.review.near import near_pairs
from gitmem.review.ranking import rank
from gitmem.review.result import Review, line_to_read
from gitmem.review.verified import VerifiedLines
from gitmem.text.lines import Line, copies, read_lines, wording

LIMIT = 5
MOST_MESSAGES = 50


@dataclass(frozen=True)
class ReviewRequest:
    only: Sequence[str] = ()  # the paths of memory files, or of folders above them
    limit: int | None = None
    sure: bool = False
    whole: bool = False  # every statement that is not verified, in place of a ranking
    report: Report | None = None  # the check of the same change, if the caller has run it


def review_staged(workspace: Workspace, request: ReviewRequest) -> Review:
    """What the commit being made breaks, and what it may have made false."""
    repo, staged = workspace.repo, Staged(workspace, request.only)
    changes = [comparison.change for comparison in staged.comparisons]
    change = changes[0] if changes else Change(Tree(repo, repo.head), Index(repo))
    reviewer = Reviewer(workspace, change.after, checking.report_of(staged), request.only)
    return _answer(reviewer, request, lambda: reviewer.of_change(change), is_of_head=True)


def review_range(workspace: Workspace, base: str, head: str, request: ReviewRequest) -> Review:
    """The same for the commits from `base` to `head`."""
    from gitmem.repo.commits import messages

    repo = workspace.repo
    report = request.report or checking.check_range(workspace, base, head, request.only)
    tip = repo.commit(head)
    change = Change(Tree(repo, report.base), Tree(repo, tip))
    commits = messages(repo, "--no-merges", f"--max-count={MOST_MESSAGES}", tip, f"^{report.base}")
    reviewer = Reviewer(workspace, change.after, report, request.only)
    said = [commit.message for commit in commits]
    return _answer(reviewer, request, lambda: reviewer.of_change(change, said), is_of_head=tip == repo.head)


def review_work_tree(workspace: Workspace, request: ReviewRequest) -> Review:
    """The audit, the lines that uncommitted changes concern, and then those that older changes do."""
    from gitmem.review.aging import Aging

    repo, report = workspace.repo, request.report or checking.audit(workspace, request.only)
    reviewer = Reviewer(workspace, workspace.work_tree, report, request.only)

    def ranked() -> Iterator[Finding]:
        yield from reviewer.of_change(Change(Tree(repo, repo.head), workspace.work_tree))
        if not request.sure:
            aging = Aging(workspace, reviewer.lines, reviewer.verified, report.findings)
            yield from heapq.merge(reviewer.unlikely(), aging.rank(reviewer.candidates), key=_best_first)

    return _answer(reviewer, request, ranked, is_of_head=False)


def _answer(
    reviewer: "Reviewer", request: ReviewRequest, ranked: Callable[[], Iterator[Finding]], *, is_of_head: bool
) -> Review:
    """`is_of_head` says that the work tree has a later form of the memory that was read."""
    limit = request.limit if request.limit is not None else len(reviewer.lines) if request.whole else LIMIT
    offered = reviewer.statements(limit) if request.whole else ranked()
    review = reviewer.review(offered, limit, sure=request.sure)
    numbers = reviewer.numbers_on_disk(review.findings) if is_of_head else {}
    return replace(
        review, is_whole=request.whole, is_limited=request.limit is not None, numbers_on_disk=numbers
    )


class Reviewer:
    """Holds the memory of the later snapshot, less the lines that the check has reported already."""

    def __init__(self, workspace: Workspace, now: Snapshot, report: Report, only: Sequence[str] = ()) -> None:
        self._workspace, self._now, self._report, self._skipped = workspace, now, report, 0
        files = checking.memory_in(workspace, now)
        self._files = [file for file in files if _is_chosen(file, only)]
        self.lines = read_lines(workspace, files)
        self.verified = VerifiedLines(workspace, now, self.lines)
        self._at = {(line.path, line.number): line for line in self.lines}
        found = (self._at.get((finding.file, finding.line)) for finding in report.findings)
        reported, chosen = {line.key for line in found if line}, {file.path for file in self._files}
        self.candidates = [line for line in self.lines if line.path in chosen and line.key not in reported]
        self._by_key = copies(self.candidates)

    def of_change(self, change: Change, messages: Sequence[str] = ()) -> Iterator[Finding]:
        if not change.files or not self.candidates:
            return iter(())
        return self.of_diff(replace(read_diff(change, self.lines), messages=messages), change.before)

    def of_diff(self, diff: CodeEdits, before: Snapshot) -> Iterator[Finding]:
        """The lines that the edits concern, the best first."""
        self._skipped += diff.skipped
        written = written_by(diff, self.lines)
        old = [line for line in self.candidates if line not in written]
        near = sorted(
            near_pairs(self.lines, [line for line in self.candidates if line in written]), key=_best_first
        )
        fired = self.unlikely() if self._report.mode != "audit" else []
        for found in heapq.merge(fired, rank(self.lines, old, diff), near, key=_best_first):
            concerning = [place.file for place in found.evidence[:1]]
            unread = (
                line for line in self._copies(found) if not self.verified.holds(line, concerning, before)
            )
            yield from (self._at_copy(found, line) for line in islice(unread, 1))

    def _copies(self, found: Finding) -> list[Line]:
        return self._by_key.get(self._at[found.file, found.line].key, [])

    def unlikely(self) -> list[Finding]:
        """The lines on which a rule fired, and that scored too low to be suspects. The best first."""
        fired = (found for found in self._report.unlikely if (found.file, found.line) in self._at)
        lines = [
            replace(
                line_to_read(self._at[found.file, found.line], found.message, found.evidence, found.score),
                sure=(found.score or 0) >= score.SURE,
            )
            for found in fired
        ]
        return sorted(
            (found for found in lines if found.sure or (found.score or 0) >= score.WORTH_READING_TODAY),
            key=_best_first,
        )

    def statements(self, limit: int) -> Iterator[Finding]:
        """Each line that says something of the repository and is not verified, in the order of the files."""
        from gitmem.review.bearing import Bearing

        unread = [line for line in self.candidates if line.is_statement and not self.verified.holds(line)]
        firsts = {same[0] for same in copies(unread).values()}
        lines = (line for line in unread if line in firsts)
        unread = sorted(lines, key=lambda line: ("skill" in line.traits, line.path.count("/")))[:limit]
        fired = {(found.file, found.line): found.message for found in self._report.unlikely}
        for found in map(Bearing(self._now, self.verified.named_code, self.lines, unread).finding, unread):
            yield replace(found, message=fired.get((found.file, found.line), found.message))

    def review(self, offered: Iterable[Finding], limit: int, *, sure: bool = False) -> Review:
        """The check's findings, then the first `limit` of these, each in every file that has its line."""
        findings = list(self._report.findings)
        waiting = dict(self._by_key)
        for found in offered if limit else ():
            first = self._at[found.file, found.line]
            same = waiting.pop(first.key, ()) if found.sure or not sure else ()
            records = self.verified.records(first)
            findings += [
                self._at_copy(found, line) for line in same if self.verified.records(line) == records
            ]
            if not (limit := limit - bool(same)):
                break
        report = {field.name: getattr(self._report, field.name) for field in fields(Report)}
        return Review(
            **{**report, "findings": findings},
            memory=self._files,
            skipped=self._skipped,
            project=self._workspace.repo.root.name,
            lines=self.lines,
            checked_lines=self._checked_lines,
        )

    def numbers_on_disk(self, findings: Iterable[Finding]) -> dict[tuple[str, int], int]:
        """Where each line stands in the work tree, if an edit there has moved it. 0 if it is gone."""
        numbers = {}
        for path, group in groupby((found for found in findings if found.text), lambda found: found.file):
            with suppress(GitmemError, OSError):
                data = disk.read(self._workspace.locate(path), FILE_LIMIT)
                lines = split_lines(source_text(data or b""))
                for found in group if data is not None else ():
                    alike = [at for at, line in enumerate(lines, 1) if wording(line) == wording(found.text)]
                    numbers[path, found.line] = min(alike, key=lambda at: abs(at - found.line), default=0)
        return numbers

    def _at_copy(self, found: Finding, line: Line) -> Finding:
        is_new = any(
            is_untracked(self._now, path) for path in (line.path, *(each.file for each in found.evidence))
        )
        return replace(
            found,
            file=line.path,
            line=line.number,
            text=line.text,
            personal=line.personal,
            quotes_untracked=is_new,
        )

    def _checked_lines(self) -> set[tuple[str, int]]:
        from gitmem.check.holding import lines_that_hold

        verified = {(line.path, line.number) for line in self.lines if self.verified.holds(line)}
        return verified | lines_that_hold(self._workspace, self._now, self._files)


def written_by(diff: CodeEdits, lines: Sequence[Line]) -> set[Line]:
    """The lines that the change's author has just written. A line that only moved is not one."""
    paths = {line.path for line in lines}
    edits = [edit for edit in diff.edits if edit.is_prose or edit.path in paths]
    removed = {wording(row.text) for edit in edits for row in edit.rows if row.sign == "-"}
    added = {(edit.path, row.text.lstrip("\ufeff")) for edit in edits for row in edit.rows if row.sign == "+"}
    return {line for line in lines if (line.path, line.text) in added and line.key[1] not in removed}


def _is_chosen(file: MemoryFile, only: Sequence[str]) -> bool:
    return not only or any(within(wanted, path) for wanted in only for path in (file.path, *file.aliases))


def _best_first(found: Finding) -> float:
    return -(found.score or 0)
