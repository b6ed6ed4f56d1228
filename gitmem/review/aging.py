"""Measures how likely each line is to be false today, by the code as it is and by what changed since the line."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from posixpath import basename
from typing import NamedTuple

from gitmem.check.findings import Finding, PastCommit
from gitmem.facts.files import is_config
from gitmem.memory.untrusted import one_line
from gitmem.memory.workspace import Workspace
from gitmem.repo import commits as history
from gitmem.repo.blame import blame
from gitmem.repo.changes import Change, FileChange
from gitmem.repo.snapshots import Tree
from gitmem.review import score
from gitmem.review.bearing import Bearing
from gitmem.review.edits import Edit, read_diff
from gitmem.review.named import CodeRef
from gitmem.review.ranking import Concern, concerns
from gitmem.review.signals import Matcher, Signals
from gitmem.review.verified import VerifiedLines
from gitmem.text.lines import Line, copies
from gitmem.text.rarity import Rarity

#: Of a larger memory, this many lines are weighed, starting at the root, and those of this many commits are dated.
_MOST_LINES, _MOST_COMMITS = 1500, 30
#: A change of up to this many files is read whole. Of a larger one, the files that the lines name.
_SMALL_CHANGE, _MOST_NAMED = 30, 40
_COMMITS_SEARCHED, _LEAST_LENIENCY = 40, 0.12
_OF_THE_EDIT = ("gone name", "vanished", "members around", "names definition", "nothing lost")


class Measured(NamedTuple):
    line: Line
    signals: Signals
    concern: Concern | None  # the edits since it was written or verified that bear on it
    since: str | None


class Aging:
    def __init__(
        self,
        workspace: Workspace,
        lines: Sequence[Line],
        verified: VerifiedLines,
        findings: Sequence[Finding],
    ) -> None:
        self._repo, self._now, self._verified = workspace.repo, workspace.work_tree, verified
        self._lines, self._findings = lines, findings
        self._rarity = Rarity([line.terms for line in lines])
        self._blame = cache(lambda path: blame(self._repo, path))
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
            if found := self._explained(each):
                yield replace(found, score=chance)

    def measure(self, candidates: Sequence[Line]) -> list[Measured]:
        unread = (line for line in candidates if line.is_statement and not self._is_settled(line))
        firsts = (same[0] for same in copies(unread).values())
        lines = sorted(firsts, key=lambda line: ("skill" in line.traits, line.path.count("/")))[:_MOST_LINES]
        self._bearing = Bearing(self._now, self._verified.named_code, self._lines, lines)
        ages = {line: self._since(line) for line in lines}
        by_commit = defaultdict(list)
        for line, since in ages.items():
            by_commit[since].append(line)
        found: dict[Line, Concern] = {}
        for since in sorted(filter(None, by_commit), key=lambda since: -len(by_commit[since]))[
            :_MOST_COMMITS
        ]:
            found |= self._concerns(since, by_commit[since])
        rot = score.Rot(self._lines, self._findings)
        return [
            Measured(
                line, self._signals(line, found.get(line)) | rot.signals(line), found.get(line), ages[line]
            )
            for line in lines
        ]

    def _signals(self, line: Line, concern: Concern | None) -> Signals:
        signals = self._bearing.signals(line)
        if concern:
            signals |= {name: concern.best.signals[name] for name in _OF_THE_EDIT}
            signals |= {"changed since": 1, "change odds": math.log1p(concern.odds * 100)}
        return signals

    def _concerns(self, since: str, lines: Sequence[Line]) -> dict[Line, Concern]:
        change = Change(Tree(self._repo, since), self._now)
        if len(change.files) > _SMALL_CHANGE:
            named = {target for line in lines for target in self._bearing.targets[line]}
            change = Change(change.before, self._now, _files_of(named, change.files))
        wanted = {(line.path, number) for line in lines for number in (line.number, *line.above)}
        context = [line for line in self._lines if (line.path, line.number) in wanted]
        diff = read_diff(change, context)
        memory = {line.path for line in self._lines}
        # Where a file went is the check's business.
        moved = set(map(basename, change.gone)) & set(map(basename, change.added))
        edits = (edit for edit in diff.edits if edit.rows or basename(edit.path) not in moved)
        diff = replace(diff, edits=[edit for edit in edits if edit.path not in memory])
        return {concern.line: concern for concern in concerns(Matcher(context, diff, self._rarity), lines)}

    def _explained(self, measured: Measured) -> Finding | None:
        """None if there is nothing to show for it."""
        line, _, concern, since = measured
        if self._bearing.lacks(line) and not self._verified.holds(line):
            return self._bearing.finding(line)
        if not (concern and since) or score.chance("edit", concern.odds) < score.WORTH_READING:
            return None
        found, event = concern.finding(), "verified" if self._verified.records(line) else "written"
        commits = self._commits(concern.best.edit, since)
        message = f"since this line was {event}: {found.message}"
        return replace(found, message=message, commits=commits, commit=commits[0].commit if commits else None)

    def _commits(self, edit: Edit, since: str) -> tuple[PastCommit, ...]:
        """Those that wrote the edit's rows or, if it only removes, all that changed its file."""
        selection = ("--no-merges", f"--max-count={_COMMITS_SEARCHED}", self._repo.head or "", f"^{since}")
        past = history.messages(self._repo, *selection, paths=[edit.path])
        added = [row.new for row in edit.rows if row.sign == "+"]
        blamed = self._blame(edit.path) if added and past[1:] else []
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
        blamed = self._blame(line.path)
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
