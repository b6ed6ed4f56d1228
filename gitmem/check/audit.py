"""The audit: what is false in the work tree's memory, and which commit made it so."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import takewhile

from gitmem.check.claims import AnyClaim
from gitmem.check.collecting import error, finding, is_proved_by_other_rule
from gitmem.check.findings import Finding
from gitmem.check.history_walk import KnownDistances, Search, Witnessed
from gitmem.check.judge import prefetch
from gitmem.check.mentions import RECENT, all_memory, dated
from gitmem.check.progress import Progress
from gitmem.check.reading import FileClaims, urgency, wanted
from gitmem.check.rules import rule
from gitmem.check.watches import watch_findings
from gitmem.facts.diff import Diff
from gitmem.facts.view import Facts
from gitmem.facts.words import words
from gitmem.memory.config import Config
from gitmem.repo.changes import Change
from gitmem.repo.history import Step, ancestry
from gitmem.repo.snapshots import Tree, WorkTree

_SECONDS_BETWEEN_SAVES = 3
ShowProgress = Callable[[int, int], None]


class Audit:
    def __init__(
        self, now: WorkTree, readings: Sequence[FileClaims], config: Config, deadline: float | None
    ) -> None:
        self.now, self.repo, self.config, self._deadline = now, now.repo, config, deadline
        self.readings = {reading.file.path: reading for reading in readings}
        self._known, self._saved_at = KnownDistances(now), time.monotonic()
        self.search = Search(now.derive(Facts), self._known)
        self.cut_short = False
        self._witnessed: list[AnyClaim] = []

    @property
    def checked(self) -> int:
        """How many places in memory git could speak for."""
        claims = (*self.search.holding, *self._witnessed)
        return len({(c.place.file, c.line, c.column) for c in claims if not rule(c.rule).is_fallback})

    def glance(self) -> Iterator[Finding]:
        """Yields what history shows of paths, commands and versions, which need no scan of the code."""
        claims = wanted((claim for each in self.readings.values() for claim in each.claims()), self.config)
        list(
            self.search.add(claim for claim in claims if not any(rule(claim.rule).grep_terms(claim.subject)))
        )
        yield from self._history(self.repo.head, None) if self.repo.head else ()

    def run(self, show_progress: ShowProgress | None) -> Iterator[Finding]:
        readings = sorted(self.readings.values(), key=lambda reading: urgency(reading.file))
        yield from (error(fault, reading) for reading in readings for fault in reading.faults)
        yield from watch_findings(readings, self.now)
        if self._is_out_of_time():
            return
        claims = wanted((claim for each in readings for claim in each.claims()), self.config)
        prefetch((claim for claim in claims if claim.rule == "list"), self.search.now)  # for `drifted`
        try:
            for _ in self.search.add(claims):
                if self._is_out_of_time(self._known.save):
                    return
        finally:
            self._known.save()
        if self.repo.head and self.search.open:
            uncommitted = Diff(Change(Tree(self.repo, self.repo.head), self.now), self.search.now)
            yield from self._findings(self.search.consider(uncommitted), (), recent=True)
        if self.repo.head and self.search.open:
            yield from self._history(self.repo.head, show_progress)
        if not self.cut_short:
            from gitmem.check.missing import drifted, missing

            settled, now = {*self.search.holding, *self._witnessed}, self.search.now
            unsettled = (claim for claim in claims if claim not in settled)
            yield from missing(unsettled, self.readings, now, "shallow-history" if self.repo.shallow else "")
            for found in takewhile(lambda _: not self._is_out_of_time(), drifted(claims, self.readings, now)):
                yield from [found] if found else ()

    def _history(self, head: str, show_progress: ShowProgress | None) -> Iterator[Finding]:
        search, (steps, mainline) = self.search, ancestry(self.repo, head)
        progress = Progress(self.repo, head, steps, search.open)
        places = {step: at for at, step in enumerate(steps)}
        done = 0

        def save() -> None:
            for number in search.open:
                progress.note(number, done)
            progress.save()

        try:
            for stretch in _stretches(steps, mainline):
                unread = progress.unread(stretch, search.open)
                for step, outcome in search.along(unread, progress.needs):
                    done = places[step] + 1
                    for number in outcome.answered:
                        progress.note(number, done - 1, witnessed=True)
                    yield from self._findings(outcome, step, recent=done <= RECENT)
                    if show_progress:
                        show_progress(done, len(steps))
                    if done < len(steps) and self._is_out_of_time(save):
                        return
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

    def _is_out_of_time(self, save: Callable[[], None] = lambda: None) -> bool:
        """It also saves now and then, since a kill gives no chance to."""
        if time.monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
            save()
            self._saved_at = time.monotonic()
        self.cut_short = self._deadline is not None and time.monotonic() > self._deadline
        return self.cut_short

    def _not_yet_said(self, tree: Tree) -> list[int]:
        """What memory did not say yet, no earlier commit can have broken."""
        text = all_memory(tree, self.config.include)
        said, lines_with = set(words(text.encode("utf-8", "replace"))), cache(partial(_lines_with, text))

        def is_said(claim: AnyClaim) -> bool:
            if claim.label:  # A value such as 20 stands in many lines, so its label must be in the same one.
                return claim.label in lines_with(claim.token)
            own = words(claim.token.encode("utf-8", "replace"))
            return said.issuperset(own) if own else claim.token in text

        return [
            number
            for number, (claims, _) in self.search.open.items()
            if not any(map(is_said, claims))
            if not self.readings[claims[0].place.file].is_link
        ]

    def _findings(self, outcome: Witnessed, step: Step, *, recent: bool) -> Iterator[Finding]:
        change, commit = outcome.diff.change, step[0] if step else None
        before = [change.before, *(Tree(self.repo, parent) for parent in step[2:])]
        for claim, verdict in outcome.broken:
            self._witnessed.append(claim)
            reading = self.readings[claim.place.file]
            said = dated(claim, verdict, reading, before, change.after, self.config)
            # A line that has outlived a quoted word for this long was probably never about the code's use of it.
            if said and not recent and said.level == "suspect":
                old = said.softened("long-ago")
                said = None if rule(claim.rule).is_fallback else old
            if said and not is_proved_by_other_rule(claim, reading, self.search.now):
                yield finding(claim, said, reading, commit)


def _lines_with(text: str, token: str) -> str:
    found, end = [], 0
    while (at := text.find(token, end)) >= 0:
        end = text.find("\n", at) + 1 or len(text)
        found.append(text[text.rfind("\n", 0, at) + 1 : end])
    return "".join(found)


def _stretches(steps: Sequence[Step], mainline: set[str]) -> Iterator[Sequence[Step]]:
    """Runs of steps, each reaching half as far again, that end on the line of first parents while there is one."""
    start, last = 0, max((end for end, step in enumerate(steps, 1) if step[0] in mainline), default=0)
    for end, step in enumerate(steps, 1):
        if end == len(steps) or (end >= max(RECENT, 1.5 * start) and (step[0] in mainline or end > last)):
            yield steps[start:end]
            start = end
