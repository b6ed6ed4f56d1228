"""Walks history, newest first, for the commit at which each open claim broke."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gitmem.check.claims import AnyClaim, Verdict
from gitmem.check.judge import NO_MATCH, applies, nearest_now, prefetch, verdict, witness
from gitmem.check.rules import rule
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.files import SKIPPED_GLOBS
from gitmem.facts.view import Facts
from gitmem.memory.memo import Memo
from gitmem.repo.history import Step, walk


class Question(NamedTuple):
    """Claims that must get the same answer, so that history is asked once for them all."""

    claims: tuple[AnyClaim, ...]
    distance: int  # of its nearest match today


class Outcome(NamedTuple):
    """What one change did."""

    diff: Diff
    answered: list[int]  # the questions that it witnessed
    broken: list[tuple[AnyClaim, Verdict]]


class Search:
    """A question stays open until a commit witnesses it, or the caller closes it."""

    def __init__(self, now: Facts, vouchers: Memo | None = None) -> None:
        """`vouchers` keeps, between runs, the file in which each name was last seen to hold. The caller saves it."""
        self.now, self._vouchers = now, vouchers
        self.open: dict[int, Question] = {}
        self.holding: list[AnyClaim] = []  # the claims that have a match today
        self._by_sign: dict[str, set[int]] = defaultdict(set)

    def add(self, claims: Iterable[AnyClaim]) -> Iterator[None]:
        """Opens a question for each that is not plainly true. It yields after each, so the caller can stop."""
        groups = defaultdict(list)
        for claim in claims:
            if rule(claim.rule).in_audit and applies(claim, self.now):
                groups[claim.question].append(claim)
        vouched = {question for question, same in groups.items() if self._is_vouched_for(same[0])}
        asked = (same[0] for question, same in groups.items() if question not in vouched)
        prefetch((claim for claim in asked if not rule(claim.rule).is_judged_late), self.now)
        for number, (question, same) in enumerate(groups.items()):
            distance = 0 if question in vouched else self._distance(same[0])
            self.holding += same if distance < NO_MATCH else ()
            if distance:
                self.open[number] = Question(tuple(same), distance)
                for sign in _first_signs(same[0]):
                    self._by_sign[sign].add(number)
            yield

    def _is_vouched_for(self, claim: AnyClaim) -> bool:
        """Whether the file that had its name at an earlier run is unchanged."""
        kept = self._vouchers and self._vouchers.find(repr(claim.question))
        return bool(kept and self.now.snapshot.files.get(kept[0]) == kept[1])

    def _distance(self, claim: AnyClaim) -> int:
        by = rule(claim.rule)
        match = None if by.is_judged_late else nearest_now(claim, self.now)
        if match and self._vouchers and match.distance == 0 and match.fact.name in by.sought(claim.subject):
            version = self.now.snapshot.files.get(match.fact.path, "-")
            if not version.endswith("-"):  # A file with unstaged edits has no id.
                self._vouchers.put(repr(claim.question), (match.fact.path, version))
        return match.distance if match else NO_MATCH

    def close(self, number: int) -> None:
        for sign in _first_signs(self.open.pop(number).claims[0]):
            self._by_sign[sign].discard(number)
            if not self._by_sign[sign]:
                del self._by_sign[sign]

    def consider(self, diff: Diff) -> Outcome:
        outcome = Outcome(diff, [], [])
        changed = diff.new_names.keys()
        for number in sorted(
            {each for sign in self._by_sign.keys() & diff.signs for each in self._by_sign[sign]}
        ):
            claims, distance = self.open[number]
            first = claims[0]
            is_own = first.triggers == (triggers.OWN_FILE,)
            if not (first.place.file in changed if is_own else triggers.fires(first.triggers, diff.signs)):
                continue
            if was := witness(first, diff, distance):
                self.close(number)
                outcome.answered.append(number)
                outcome.broken.extend(
                    (claim, said) for claim in claims if (said := verdict(claim, was, diff))
                )
        return outcome

    def along(self, steps: Sequence[Step]) -> Iterator[tuple[Step, Outcome]]:
        """It ends early when no question is open, or this clone has no more history."""
        # Diffing is most of the cost, and claims about paths need little of it. Only a lost word has no prefix.
        needs_code = any(":" not in sign for sign in self._by_sign)
        wanted = triggers.has_lines_that_count if needs_code else triggers.is_read_as_manifest
        changes = walk(self.now.snapshot.repo, steps, wanted, SKIPPED_GLOBS) if self.open and steps else ()
        for step, (change, lines) in zip(steps, changes, strict=False):
            yield step, self.consider(Diff(change, self.now, lines))
            change.before.forget_derived()
            change.after.forget_derived()
            if not self.open:
                return


def _first_signs(claim: AnyClaim) -> set[str]:
    if claim.triggers == (triggers.OWN_FILE,):
        return {triggers.edited(claim.place.file.rpartition("/")[2])}
    return {trigger.partition(" ")[0] for trigger in claim.triggers}
