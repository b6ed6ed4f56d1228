"""Ranks lines by how far the code that they name has changed since they were written or verified."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from gitmem.base.decoding import source_text
from gitmem.check.findings import Evidence, Finding, PastCommit
from gitmem.check.quoting import quotable
from gitmem.memory.untrusted import one_line
from gitmem.memory.workspace import Workspace
from gitmem.repo import commits as history
from gitmem.repo.blame import blame
from gitmem.repo.commits import Commit
from gitmem.repo.folders import children
from gitmem.repo.patches import Row
from gitmem.repo.snapshots import Snapshot, Tree
from gitmem.review.edits import is_worth_reading, pieces
from gitmem.review.excerpts import excerpt_of, rare_words
from gitmem.review.named import NamedCode, Outlines, Target
from gitmem.review.result import line_to_read
from gitmem.review.verified import Record, VerifiedLines
from gitmem.text.lines import Line, copies
from gitmem.text.rarity import Rarity
from gitmem.text.terms import is_pair, letters, squashed, terms

#: Added to a target's size, so that one line of two is no upheaval.
_SMALL = 10
#: A line says less about a whole file than about a definition, and less still about a folder.
_FILE, _FOLDER = 0.7, 0.25
#: For a line that only stands under the name, or is in a snippet or a skill.
_INDIRECT = 0.5
_COMMITS_SEARCHED = 40
#: Finding where moved code was takes a scan of an old commit.
_TREES_SEARCHED = 20
_LONGEST_DIFF = 3000


@dataclass(frozen=True)
class _Drift:
    line: Line
    target: Target
    origin: Target  # where that code was then
    since: str  # the commit at which the line was written or verified
    share: float  # of the target's lines that differ
    lost: frozenset[str]  # the line's terms that the target had then, and has no more
    score: float


class Aging:
    def __init__(self, workspace: Workspace, lines: Sequence[Line], verified: VerifiedLines) -> None:
        self._repo, self._now, self._verified = workspace.repo, workspace.work_tree, verified
        self._lines = lines
        self._rarity = Rarity([line.terms for line in lines])
        self._outlines = Outlines(self._now)
        self._tree = cache(lambda commit: Tree(self._repo, commit))
        self._blame = cache(lambda path: blame(self._repo, path))
        self._code = cache(self._read_code)
        self._letters = cache(
            lambda snapshot, target: squashed("\n".join(self._code(snapshot, target).values()))
        )
        self._saved = cache(self._commit_before_saving)
        self._named: dict[Line, list[Target]] = {}

    def rank(self, candidates: Sequence[Line]) -> Iterator[Finding]:
        """The best first. Evidence and commits are sought only for those that are asked for."""
        grouped = copies(line for line in candidates if not {"history", "heading"}.intersection(line.traits))
        self._named = self._verified.named_code.of([group[0] for group in grouped.values()])
        ages = {
            line: since for line, targets in self._named.items() if targets and (since := self._since(line))
        }
        moves = self._moves(ages)
        drifts = []
        for line, since in ages.items():
            places = ((target, moves.get((line, target), target)) for target in self._named[line])
            found = filter(None, (self._drift(line, target, origin, since) for target, origin in places))
            drifts += sorted(found, key=lambda drift: -drift.score)[:1]
        self._outlines.save()
        for drift in sorted(drifts, key=lambda drift: -drift.score):
            if not self._verified.holds(drift.line):
                found_line = line_to_read(drift.line, self._why(drift), [self._excerpt(drift)], drift.score)
                commits = tuple(
                    PastCommit(c.id, c.day, one_line(c.subject, 100)) for c in self._commits(drift)
                )
                yield replace(found_line, commits=commits, commit=commits[0].commit if commits else None)

    def _since(self, line: Line) -> str | None:
        """None for a line that is not committed yet, or whose age a shallow clone hides."""
        head = self._repo.head or ""
        if records := self._records(line):
            paths = [record.path for record in records]
            unsaved = [path for path in paths if path not in self._now.files or path in self._now.uncommitted]
            return self._saved(unsaved[0]) if unsaved else history.last_change(self._repo, head, paths)
        if line.path not in self._now.files:
            return self._saved(line.path)
        blamed = self._blame(line.path)
        origin = blamed[line.number - 1][1] if line.number <= len(blamed) else None
        return origin.commit if origin else None

    def _records(self, line: Line) -> list[Record]:
        """Without those of its equal in another folder or under another heading, which names other code."""
        named = {str(target) for target in self._named[line]}

        def is_anothers(record: Record) -> bool:
            paths = (target.partition("#")[0].rstrip("/") for target in record.code)
            is_there = any(path in self._now.files or path in self._now.folders for path in paths)
            return is_there and named.isdisjoint(record.code)

        return [record for record in self._verified.records(line.text) if not is_anothers(record)]

    def _moves(self, ages: dict[Line, str]) -> dict[tuple[Line, Target], Target]:
        """Where a line's code stood when the line was written, if it has moved since."""
        missing: dict[str, list[tuple[Line, Target]]] = defaultdict(list)
        for line, since in ages.items():
            for target in self._named[line]:
                if not self._is_unchanged(target, since) and not self._code(self._tree(since), target):
                    missing[since].append((line, target))
        found = {}
        for since, sought in list(missing.items())[:_TREES_SEARCHED]:
            then = NamedCode(self._tree(since), self._lines).of([line for line, _ in sought])
            for line, target in sought:
                left = [
                    old for old in then[line] if _name(old) == _name(target) and old not in self._named[line]
                ]
                if len(left) == 1:
                    found[line, target] = left[0]
        return found

    def _is_unchanged(self, target: Target, since: str) -> bool:
        """Spares the parsing of a file that is the same."""
        return not target.path.endswith("/") and self._tree(since).read(target.path) == self._now.read(
            target.path
        )

    def _commit_before_saving(self, path: str) -> str | None:
        """Git does not date a personal file, so the time of its last edit does."""
        saved = int(Path(self._repo.root, path).stat().st_mtime)
        found = history.messages(self._repo, "--max-count=1", f"--min-age={saved}", self._repo.head or "")
        return found[0].id if found else None

    def _drift(self, line: Line, target: Target, origin: Target, since: str) -> _Drift | None:
        earlier = self._tree(since)
        if self._is_unchanged(target, since):
            return None
        then, now = (
            {"".join(text.split()) for text in self._code(*side).values()}
            for side in ((earlier, origin), (self._now, target))
        )
        if not then or not now or then == now:
            return None
        # A line that was replaced or removed can make a sentence false. One that was added seldom does.
        changed = len(then - now) + len(now - then) / 2
        lost = frozenset(
            term
            for term in line.terms
            if not is_pair(term)
            and letters(term) in self._letters(earlier, origin)
            and letters(term) not in self._letters(self._now, target)
            and any(term in terms(text) for text in self._code(earlier, origin).values())
        )
        score = (changed / (changed + len(then & now) + _SMALL) + min(self._rarity.of(lost), 1)) / 2
        score *= 1 if target.symbol else _FOLDER if target.path.endswith("/") else _FILE
        if not _names_itself(line, target) or {"snippet", "skill"}.intersection(line.traits):
            score *= _INDIRECT
        return _Drift(line, target, origin, since, len(then ^ now) / len(then | now), lost, score)

    def _read_code(self, snapshot: Snapshot, target: Target) -> dict[int, str]:
        """The target's lines that are not blank, by number. For a folder, the names in it."""
        if target.path.endswith("/"):
            return dict(enumerate(children(snapshot, target.path), 1))
        data = snapshot.read(target.path)
        if not data or b"\0" in data or not is_worth_reading(target.path):
            return {}
        lines = quotable(target.path, source_text(data).split("\n"))
        spans = (
            self._outlines.of(snapshot, target.path).get(target.symbol, ())
            if target.symbol
            else [[1, len(lines)]]
        )
        numbers = (number for start, end in spans for number in range(start, min(end, len(lines)) + 1))
        return {number: lines[number - 1].rstrip() for number in numbers if lines[number - 1].strip()}

    def _why(self, drift: _Drift) -> str:
        path = one_line(drift.target.path, 120)
        what = f"`{drift.target.symbol}` in {path}" if drift.target.symbol else path
        whole = f"the names in {path}" if path.endswith("/") else what
        event = "verified" if self._records(drift.line) else "written"
        lost = rare_words(drift.line, drift.lost, self._rarity)
        share = f"{max(drift.share, 0.01):.0%} of {whole} changed since this line was {event}"
        return f"{share}, and it lost {lost}" if lost else share

    def _excerpt(self, drift: _Drift) -> Evidence:
        def likeness(row: Row) -> float:
            return self._rarity.likeness(drift.line.terms, terms(row.text)) + len(
                drift.lost & terms(row.text)
            )

        then, now = self._code(self._tree(drift.since), drift.origin), self._code(self._now, drift.target)
        edits = pieces(list(_rows(then, now)))
        best = max(edits, key=lambda rows: max(likeness(row) for row in rows if row.sign != " "), default=())
        found = excerpt_of(drift.target.path, best, likeness, lambda row: row.text)
        return Evidence(found.file, None, found.diff) if found.file.endswith("/") else found

    def _commits(self, drift: _Drift) -> tuple[Commit, ...]:
        target, head = drift.target, self._repo.head or ""
        selection = ("--no-merges", f"--max-count={_COMMITS_SEARCHED}", head, f"^{drift.since}")
        found = history.messages(self._repo, *selection, paths=[target.path, drift.origin.path])
        if target == drift.origin and not target.symbol and not target.path.endswith("/"):
            return tuple(found)

        def code(revision: str) -> list[str]:
            tree = self._tree(revision)
            return [*(self._code(tree, target) or self._code(tree, drift.origin)).values()]

        return tuple(commit for commit in found if code(commit.id) != code(f"{commit.id}^"))


def _name(target: Target) -> str:
    return target.symbol or target.path.rstrip("/").rpartition("/")[2]


def _names_itself(line: Line, target: Target) -> bool:
    return _name(target) in line.text


def _rows(then: dict[int, str], now: dict[int, str]) -> Iterator[Row]:
    old, new, numbers = [*then.values()][:_LONGEST_DIFF], [*now.values()][:_LONGEST_DIFF], [*now]
    matcher = SequenceMatcher(None, [text.strip() for text in old], [text.strip() for text in new])
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            number = numbers[min(new_start, len(numbers) - 1)]
            yield from (Row("-", old[index], index, number) for index in range(start, end))
        sign = " " if tag == "equal" else "+"
        yield from (Row(sign, new[index], start, numbers[index]) for index in range(new_start, new_end))
