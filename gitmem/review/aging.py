"""Measures how likely each line is to be false today, by the code as it is and by what changed since the line."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from posixpath import basename
from typing import NamedTuple

from gitmem.check.findings import Finding, PastCommit
from gitmem.check.rules.sets import counts_in
from gitmem.facts.files import is_config
from gitmem.memory.untrusted import one_line
from gitmem.memory.workspace import Workspace
from gitmem.repo import commits as history
from gitmem.repo.blame import blame
from gitmem.repo.changes import Change, FileChange
from gitmem.repo.snapshots import Tree
from gitmem.review import score
from gitmem.review.bearing import Bearing
from gitmem.review.drift import Drift
from gitmem.review.edits import Edit, read_diff
from gitmem.review.named import CodeRef
from gitmem.review.ranking import Concern, concerns
from gitmem.review.signals import Matcher, Signals
from gitmem.review.verified import VerifiedLines
from gitmem.text.lines import Line, copies
from gitmem.text.rarity import Rarity
from gitmem.text.stance import cue, folded
from gitmem.text.terms import NUMBER

#: Of a larger memory, this many lines are weighed, starting at the root.
_MOST_LINES = 1500
#: A change of up to this many files is read whole. Of a larger one, the files that the lines name.
_SMALL_CHANGE, _MOST_NAMED = 30, 40
_COMMITS_SEARCHED, _LEAST_LENIENCY = 40, 0.12
_NAMING = ("names definition", "names file", "names folder")
_LIKELY_FILES, _MOST_REPORTED, _BLAMES_AT_ONCE = 3, 200, 4
#: Lines on one subject have about this likeness. It is scaled to count as one, as the other signals do.
_ALIKE = 1 / 3


class Measured(NamedTuple):
    line: Line
    signals: Signals
    since: str | None  # the commit at which it was written or verified


class Aging:
    def __init__(
        self,
        workspace: Workspace,
        lines: Sequence[Line],
        verified: VerifiedLines,
        findings: Sequence[Finding],
    ) -> None:
        self._repo, self._now, self._verified = workspace.repo, workspace.work_tree, verified
        self._lines, self._drift = lines, Drift(self._now)
        reported = {(found.file, found.line) for found in findings}
        self._reported = [line for line in lines if (line.path, line.number) in reported][:_MOST_REPORTED]
        self._rarity = Rarity([line.terms for line in lines])
        self._change = cache(lambda commit: Change(Tree(self._repo, commit), self._now))
        self._saved = cache(self._commit_before_saving)

    def rank(self, candidates: Sequence[Line]) -> Iterator[Finding]:
        """The best first. Evidence and commits are sought only for those that are asked for."""
        scored = [
            (score.chance("today", score.odds("today", each.signals)), each)
            for each in self.measure(candidates)
        ]
        for chance, each in sorted(scored, key=lambda pair: -pair[0]):
            if chance < score.WORTH_READING_TODAY * max(score.leniency(len(self._lines)), _LEAST_LENIENCY):
                return
            if found := self._explained(each, chance):
                yield replace(found, score=chance)

    def measure(self, candidates: Sequence[Line]) -> list[Measured]:
        unread = (line for line in candidates if line.is_statement and not self._is_settled(line))
        firsts = (same[0] for same in copies(unread).values())
        lines = sorted(firsts, key=lambda line: ("skill" in line.traits, line.path.count("/")))[:_MOST_LINES]
        dated = {line.path for line in lines if self._repo.head and line.path in self._now.files}
        with ThreadPoolExecutor(_BLAMES_AT_ONCE) as pool:  # Git dates the lines while the code is read.
            self._blames = {path: pool.submit(blame, self._repo, path) for path in dated}
            self._bearing = Bearing(self._now, self._verified.named_code, self._lines, lines)
        ages = {line: self._since(line) for line in lines}
        return [Measured(line, self._signals(line, since), since) for line, since in ages.items()]

    def _signals(self, line: Line, since: str | None) -> Signals:
        bearing, amount = self._bearing, self._rarity.amount
        named, lacking = bearing.named_files(line), bearing.lacks(line)
        files = [*named, *bearing.likely_files(line)[:_LIKELY_FILES]]
        removed = {path: line.terms & self._drift.removed(since, path) for path in files if since}
        lost = [removed[path] - self._drift.kept(path) for path in named if removed.get(path)]
        return {
            "removed words": max(map(amount, removed.values()), default=0),
            "lost by named file": max(map(amount, lost), default=0),
            "list lags": bool(bearing.left_out(line)),
            "lacks name": bool(lacking),
            "lacks whole span": any(_fills_a_span(line, name) for name in lacking),
            "like a finding": self._nearest_reported(line)[0] / _ALIKE,
            "count": bool(counts_in(line.text.replace("~", ""))),
            "has number": any(re.fullmatch(rf"{NUMBER}[\d.]{{2,}}", term) for term in line.terms),
            "example": bool(cue("example").search(folded(line.text))),
        }

    def _nearest_reported(self, line: Line) -> tuple[float, Line]:
        """Of the lines with a finding, the one most like this. What made it false may be said here too."""
        others = (each for each in self._reported if line.personal or not each.personal)
        alike = ((self._rarity.likeness(line.terms, each.terms), each) for each in others)
        return max(alike, key=lambda pair: pair[0], default=(0, line))

    def _concern(self, line: Line, since: str) -> Concern | None:
        """The edits since that commit which bear on the line."""
        change = self._change(since)
        if len(change.files) > _SMALL_CHANGE:
            named = {*self._bearing.targets[line], *map(CodeRef, self._bearing.likely_files(line))}
            change = Change(change.before, self._now, _files_of(named, change.files))
        wanted = {(line.path, number) for number in (line.number, *line.above)}
        context = [each for each in self._lines if (each.path, each.number) in wanted]
        diff = read_diff(change, context)
        memory = {each.path for each in self._lines}
        # Where a file went is the check's business.
        moved = set(map(basename, change.gone)) & set(map(basename, change.added))
        edits = (edit for edit in diff.edits if edit.rows or basename(edit.path) not in moved)
        diff = replace(diff, edits=[edit for edit in edits if edit.path not in memory])
        return next(iter(concerns(Matcher(context, diff, self._rarity), [line])), None)

    def _explained(self, measured: Measured, chance: float) -> Finding | None:
        """None if there is nothing to show for it."""
        line, signals, since = measured
        is_unread = not self._verified.holds(line)
        if is_unread and (signals["lacks name"] or signals["list lags"]):
            return self._bearing.finding(line)
        concern = self._concern(line, since) if since else None
        if since and concern and _is_telling(concern, signals):
            return self._with_commits(concern, since)
        if not is_unread or chance < score.WORTH_READING_TODAY:
            return None
        likeness, other = self._nearest_reported(line)
        if likeness >= _ALIKE / 2:
            why = f"it resembles {one_line(other.path, 120)}:{other.number}, which has a finding"
        elif signals["count"] and since != self._repo.head:
            why = "it gives a count, which the code may have outgrown"
        else:
            return None
        return replace(self._bearing.finding(line), message=why)

    def _with_commits(self, concern: Concern, since: str) -> Finding:
        found, event = concern.finding(), "verified" if self._verified.records(concern.line) else "written"
        commits = self._commits(concern.best.edit, since)
        message = f"since this line was {event}: {found.message}"
        return replace(found, message=message, commits=commits, commit=commits[0].commit if commits else None)

    def _commits(self, edit: Edit, since: str) -> tuple[PastCommit, ...]:
        """Those that wrote the edit's rows or, if it only removes, all that changed its file."""
        selection = ("--no-merges", f"--max-count={_COMMITS_SEARCHED}", self._repo.head or "", f"^{since}")
        past = history.messages(self._repo, *selection, paths=[edit.path])
        added = [row.new for row in edit.rows if row.sign == "+"]
        blamed = blame(self._repo, edit.path, across_files=False) if added and past[1:] else []
        authors = {origin.commit for number in added for _, origin in blamed[number - 1 : number] if origin}
        shown = [each for each in past if each.id in authors] or past
        return tuple(PastCommit(each.id, each.day, one_line(each.subject, 100)) for each in shown)

    def _since(self, line: Line) -> str | None:
        """None for a line that is not committed yet, or whose age a shallow clone hides."""
        if not self._repo.head:
            return None
        if paths := [record.path for record in self._verified.records(line)]:
            unsaved = [path for path in paths if not self._is_committed(path)]
            return (
                self._saved(unsaved[0])
                if unsaved
                else history.last_change(self._repo, self._repo.head or "", paths)
            )
        if line.path not in self._now.files:
            return self._saved(line.path)
        blamed = self._blames[line.path].result()
        origin = blamed[line.number - 1][1] if line.number <= len(blamed) else None
        return origin.commit if origin else None

    def _is_settled(self, line: Line) -> bool:
        """A verified line that names no code may be made false by any commit after its record's."""
        records = self._verified.records(line)
        is_open = any(not record.code and self._is_committed(record.path) for record in records)
        return bool(records) and not is_open and self._verified.holds(line)

    def _is_committed(self, path: str) -> bool:
        return path in self._now.files and path not in self._now.uncommitted

    def _commit_before_saving(self, path: str) -> str | None:
        """Git does not date a personal file, so the time of its last edit does."""
        saved = int(os.stat(self._repo.root / path).st_mtime)
        found = history.messages(self._repo, "--max-count=1", f"--min-age={saved}", self._repo.head or "")
        return found[0].id if found else None


def _is_telling(concern: Concern, signals: Signals) -> bool:
    """Every file grows over time, so an edit must have taken out the line's words, or be to what it names."""
    is_named = any(concern.best.signals[name] for name in _NAMING)
    is_likely = score.chance("edit", concern.odds) >= score.WORTH_READING
    return is_likely and (is_named or signals["removed words"] > 0)


def _fills_a_span(line: Line, name: str) -> bool:
    """As in `name()`, `name: bool` and `GET /name`. A name inside a longer span is often another program's."""
    span = rf"`(?:\w+ )?\W{{0,2}}{re.escape(name)}(?:\(\)|: \w+)?`"
    return not name.endswith("/") and bool(re.search(span, line.text))


def _files_of(named: set[CodeRef], files: Sequence[FileChange]) -> list[FileChange]:
    """The named files under their old paths too, what came to or left the named folders, and the root's config."""
    names = {target.path.rpartition("/")[2] for target in named}
    paths, folders = (
        {target.path for target in named},
        {target.path for target in named if target.path[-1] == "/"},
    )

    def rank(file: FileChange) -> int:
        path = file.new or file.old
        if path in paths or (not file.new and path.rpartition("/")[2] in names):
            return 3
        if file.old and "/" not in path and is_config(path):
            return 2
        return int(file.old != file.new and f"{path.rpartition('/')[0]}/" in folders)

    return sorted(filter(rank, files), key=rank, reverse=True)[:_MOST_NAMED]
