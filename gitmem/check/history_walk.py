"""Walks history, newest first, for the commit at which each open claim broke."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from gitmem.check.claims import AnyClaim, Match, Verdict
from gitmem.check.judge import (
    NO_MATCH,
    applies,
    is_widespread,
    nearest_now,
    prefetch,
    question_of,
    verdict,
    witness,
)
from gitmem.check.rules import rule
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.files import SKIPPED_GLOBS
from gitmem.facts.view import Facts
from gitmem.memory.memo import Memo, digest
from gitmem.repo.history import Step, walk
from gitmem.repo.snapshots import WorkTree
from gitmem.repo.stamps import file_mark


class Question(NamedTuple):
    """Claims that must get the same answer, so that history is asked once for them all."""

    claims: tuple[AnyClaim, ...]
    distance: int  # of its nearest match today


class Witnessed(NamedTuple):
    """What one change did."""

    diff: Diff
    answered: list[int]  # the questions that it witnessed
    broken: list[tuple[AnyClaim, Verdict]]


class KnownDistances:
    """How near each name's nearest match was at earlier audits, for as long as that must still be so."""

    def __init__(self, now: WorkTree) -> None:
        self._files = now.files | dict.fromkeys(now.unwatched, "-") if now.unwatched else now.files
        self._memo, unseen = Memo("distances", now.repo.root, spare=2000), repr((now.ignored, now.unwatched))
        edits = (f"{path} {file_mark(str(now.repo.root / path))}" for path in now.uncommitted)
        self._state = digest(now.repo.head or "", unseen, now.repo.history_stamp(), *edits)

    def find(self, claim: AnyClaim) -> int | None:
        path, version, distance = self._memo.find(repr(question_of(claim))) or ("", "", None)
        return distance if version == (self._files.get(path) if path else self._state) else None

    def put(self, claim: AnyClaim, match: Match | None, distance: int) -> None:
        """A name holds while the file that has it is unchanged. Any other answer lasts until the next edit."""
        if terms := list(rule(claim.rule).grep_terms(claim.subject)):
            path = match.fact.path if match and not match.distance and match.fact.name in terms else ""
            version = self._files.get(path, "-")  # A file with unstaged edits has no id.
            where = ("", self._state) if version.endswith("-") else (path, version)
            self._memo.put(repr(question_of(claim)), (*where, distance))

    def save(self) -> None:
        self._memo.save()


class Search:
    """A question stays open until a commit witnesses it, or the caller closes it."""

    def __init__(self, now: Facts, known: KnownDistances | None = None) -> None:
        self.now, self._known = now, known
        self.open: dict[int, Question] = {}
        self.holding: list[AnyClaim] = []  # the claims that have a match today
        self._by_key: dict[str, set[int]] = defaultdict(set)

    def add(self, claims: Iterable[AnyClaim]) -> Iterator[None]:
        """Opens a question for each that is not plainly true. It yields after each, so the caller can stop."""
        groups = defaultdict(list)
        for claim in claims:
            if rule(claim.rule).in_audit and applies(claim, self.now):
                groups[question_of(claim)].append(claim)
        kept = {
            question: self._known.find(same[0]) if self._known else None for question, same in groups.items()
        }
        asked = (same[0] for question, same in groups.items() if kept[question] is None)
        prefetch((claim for claim in asked if not rule(claim.rule).is_judged_late), self.now)
        for number, (question, same) in enumerate(groups.items()):
            distance = self._distance(same[0]) if (known := kept[question]) is None else known
            self.holding += same if distance < NO_MATCH else ()
            if distance:
                self.open[number] = Question(tuple(same), distance)
                for key in _first_keys(same[0]):
                    self._by_key[key].add(number)
            yield

    def _distance(self, claim: AnyClaim) -> int:
        if rule(claim.rule).is_judged_late:
            return NO_MATCH
        match, distance = None, 0
        if not is_widespread(claim, self.now):
            match = nearest_now(claim, self.now)
            distance = match.distance if match else NO_MATCH
        if self._known:
            self._known.put(claim, match, distance)
        return distance

    def close(self, number: int) -> None:
        for key in _first_keys(self.open.pop(number).claims[0]):
            self._by_key[key].discard(number)
            if not self._by_key[key]:
                del self._by_key[key]

    def consider(self, diff: Diff, is_asked: Callable[[int], bool] = lambda _: True) -> Witnessed:
        outcome = Witnessed(diff, [], [])
        changed = diff.new_names.keys()
        for number in sorted(
            {each for key in self._by_key.keys() & diff.change_keys for each in self._by_key[key]}
        ):
            claims, distance = self.open[number]
            first = claims[0]
            is_own = first.triggers == (triggers.OWN_FILE,)
            if not (
                first.place.file in changed if is_own else triggers.fires(first.triggers, diff.change_keys)
            ):
                continue
            if is_asked(number) and (was := witness(first, diff, distance)):
                self.close(number)
                outcome.answered.append(number)
                outcome.broken.extend(
                    (claim, said) for claim in claims if (said := verdict(claim, was, diff))
                )
        return outcome

    def along(
        self, steps: Sequence[Step], needs: Callable[[Step, int], bool] = lambda *_: True
    ) -> Iterator[tuple[Step, Witnessed]]:
        """It ends early when no question is open, or this clone has no more history."""
        # Diffing is most of the cost, and claims about paths need little of it. Only a lost word has no prefix.
        needs_code = any(":" not in key for key in self._by_key)
        wanted = triggers.has_lines_that_count if needs_code else triggers.is_read_as_manifest
        changes = walk(self.now.snapshot.repo, steps, wanted, SKIPPED_GLOBS) if self.open and steps else ()
        for step, (change, lines) in zip(steps, changes, strict=False):
            yield step, self.consider(Diff(change, self.now, lines), partial(needs, step))
            change.before.forget_derived()
            change.after.forget_derived()
            if not self.open:
                return


def _first_keys(claim: AnyClaim) -> set[str]:
    if claim.triggers == (triggers.OWN_FILE,):
        return {triggers.edited(claim.place.file.rpartition("/")[2])}
    return {trigger.partition(" ")[0] for trigger in claim.triggers}
