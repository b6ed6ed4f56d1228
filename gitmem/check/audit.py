"""The audit: what is false in the work tree's memory, and which commit made it so."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from gitmem.check.claims import AnyClaim, Verdict
from gitmem.check.collecting import error, finding, is_vouched_for
from gitmem.check.findings import Finding
from gitmem.check.history_walk import Outcome, Search
from gitmem.check.progress import Progress
from gitmem.check.reading import Reading, lines_of, wanted
from gitmem.check.rules import rule
from gitmem.check.watches import watch_findings
from gitmem.facts.diff import Diff
from gitmem.facts.view import Facts
from gitmem.facts.words import words
from gitmem.memory.config import Config
from gitmem.memory.discovery import discover
from gitmem.memory.memo import Memo
from gitmem.repo.changes import Change
from gitmem.repo.history import Step, ancestry, first_to_write
from gitmem.repo.snapshots import Snapshot, Tree, WorkTree

#: A name that vanished before its line was written is worth a suspect only within this many commits of HEAD.
RECENT = 200
_SECONDS_BETWEEN_SAVES = 5
ShowProgress = Callable[[int, int], None]


class Audit:
    def __init__(
        self, now: WorkTree, readings: Sequence[Reading], config: Config, deadline: float | None
    ) -> None:
        self.now, self.repo, self.config, self._deadline = now, now.repo, config, deadline
        self.readings = {reading.file.path: reading for reading in readings}
        self._vouchers = Memo("vouchers", self.repo.root, spare=2000)
        self.search = Search(now.derive(Facts), self._vouchers)
        self.cut_short = False
        self._witnessed: list[AnyClaim] = []

    @property
    def checked(self) -> int:
        """How many places in memory git could speak for."""
        claims = (*self.search.holding, *self._witnessed)
        return len({(c.place.file, c.line, c.column) for c in claims if not rule(c.rule).is_fallback})

    def run(self, show_progress: ShowProgress | None) -> Iterator[Finding]:
        readings = list(self.readings.values())
        yield from (error(fault, reading) for reading in readings for fault in reading.faults)
        yield from watch_findings(readings, self.now)
        claims = wanted((claim for each in readings for claim in each.claims()), self.config)
        try:
            if any(self._is_out_of_time() for _ in self.search.add(claims)):
                return
        finally:
            self._vouchers.save()
        if self.repo.head and self.search.open:
            uncommitted = Diff(Change(Tree(self.repo, self.repo.head), self.now), self.search.now)
            yield from self._findings(self.search.consider(uncommitted), None, recent=True)
        if self.repo.head and self.search.open:
            yield from self._history(self.repo.head, show_progress)
        if self.repo.shallow and not self.cut_short:
            from gitmem.check.doubts.missing import missing

            claims = [claim for question in self.search.open.values() for claim in question.claims]
            for found in missing(claims, self.readings, self.search.now):
                yield replace(
                    found, message=f"{found.message}; history is shallow, so no witness is in reach"
                )

    def _history(self, head: str, show_progress: ShowProgress | None) -> Iterator[Finding]:
        search, (steps, mainline) = self.search, ancestry(self.repo, head)
        progress = Progress(self.repo, head, steps, search.open)
        places = {step: at for at, step in enumerate(steps)}
        done, saved_at = 0, time.monotonic()

        def save() -> None:
            for number in search.open:
                progress.note(number, done)
            progress.save()

        try:
            for stretch in _stretches(steps, mainline):
                unread = progress.unread(stretch, search.open)
                for step, outcome in search.along(unread):
                    done = places[step] + 1
                    for number in outcome.answered:
                        progress.note(number, done - 1, witnessed=True)
                    yield from self._findings(outcome, step[0], recent=done <= RECENT)
                    if show_progress:
                        show_progress(done, len(steps))
                    if done < len(steps) and self._is_out_of_time():
                        return
                    if (
                        time.monotonic() > saved_at + _SECONDS_BETWEEN_SAVES
                    ):  # A kill gives no chance to save.
                        save()
                        saved_at = time.monotonic()
                if not search.open or (unread and done <= places[unread[-1]]):
                    return
                done = places[stretch[-1]] + 1
                for number in (
                    self._not_yet_said(Tree(self.repo, stretch[-1][1])) if done < len(steps) else ()
                ):
                    progress.note(number, done)
                    search.close(number)
        finally:
            save()

    def _is_out_of_time(self) -> bool:
        self.cut_short = self._deadline is not None and time.monotonic() > self._deadline
        return self.cut_short

    def _not_yet_said(self, tree: Tree) -> list[int]:
        """What memory did not say yet, no earlier commit can have broken."""
        said = set(words(_memory_text(tree, self.config.include).encode("utf-8", "replace")))
        return [
            number
            for number, (claims, _) in self.search.open.items()
            if not any(said.issuperset(_words_of(claim)) for claim in claims)
            if not self.readings[claims[0].place.file].is_link
        ]

    def _findings(self, outcome: Outcome, commit: str | None, *, recent: bool) -> Iterator[Finding]:
        for claim, verdict in outcome.broken:
            self._witnessed.append(claim)
            reading = self.readings[claim.place.file]
            dated = (
                self._dated(claim, verdict, outcome.diff.change, commit, recent=recent) if commit else verdict
            )
            if dated and not is_vouched_for(claim, reading, self.search.now):
                yield finding(claim, dated, reading, commit)

    def _dated(
        self, claim: AnyClaim, verdict: Verdict, change: Change, commit: str, *, recent: bool
    ) -> Verdict | None:
        """A claim is stale only if its line was there to be broken."""
        file, token = claim.place.file, claim.token
        # A line that has outlived a quoted word for this long was probably never about the code's use of it.
        if not recent and verdict.level == "suspect" and rule(claim.rule).is_fallback:
            return None
        if _says(change.after.text(file), claim):
            return verdict
        # The file may have had another name.
        if _says(change.after.derive(_memory_text, self.config.include), claim):
            return verdict
        if not recent or verdict.level != "stale" or rule(claim.rule).is_fallback:
            return None
        line = self.readings[file].lines[claim.line - 1]
        start = line.rfind(claim.label, 0, claim.column) if claim.label else claim.column
        needle = line[start : claim.column + len(token)] if start >= 0 else line.strip()
        written = first_to_write(self.repo, needle, file, since=commit)
        if written and not self.repo.contains(written, commit):  # on a branch, meanwhile
            return verdict
        if written and claim.label:
            return None
        when = "before this line was written" if written else "and git has no record of this line from then"
        return verdict._replace(message=f"{verdict.message}, {when}", replacement=None, level="suspect")


def _stretches(steps: Sequence[Step], mainline: set[str]) -> Iterator[Sequence[Step]]:
    """Runs of steps, each about twice as long as the last, that end on the line of first parents."""
    start = 0
    for end, step in enumerate(steps, 1):
        if end == len(steps) or (end >= max(RECENT, 2 * start) and step[0] in mainline):
            yield steps[start:end]
            start = end


def _words_of(claim: AnyClaim) -> list[str]:
    """A number may be the end of a longer word, so its label stands for it."""
    return words((claim.label or claim.token).encode("utf-8", "replace"))


def _says(text: str, claim: AnyClaim) -> bool:
    """A value such as 20 stands in many lines, so its label must stand in the same one."""
    before = "[0-9.]" if claim.token.lstrip("v")[:1].isdigit() else "[A-Za-z0-9_]"  # `v18.2`, `python3.11`
    start = "" if claim.token.startswith("/") else f"(?<!{before})"  # `localhost:3000/api`
    alone = re.compile(rf"{start}{re.escape(claim.token)}(?![A-Za-z0-9_])")
    lines = (line for line in text.split("\n") if claim.token in line) if claim.token in text else ()
    return any(claim.label in line and alone.search(line) for line in lines)


def _memory_text(tree: Snapshot, include: tuple[str, ...]) -> str:
    files = discover(tree, Config(include=include), lambda _: None)
    text = "\n".join(line for file in files if file.role != "archive" for line in lines_of(file))
    return re.sub(r"-D(\w+)", r"\g<0> \1", text)  # `-DNAME=1` says NAME too.
