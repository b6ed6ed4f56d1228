"""How far earlier audits searched for each question, so that an audit reads only the rest of history.

Whether a commit witnesses a question depends on those two alone. Only "it does not" is relied on: a
commit that does is read again, and the claim is judged against today's files.
"""

from collections.abc import Iterable, Mapping, Sequence

from gitmem.check.history_walk import Question
from gitmem.check.judge import question_of
from gitmem.memory.memo import Memo, digest
from gitmem.repo.history import Step, ancestry
from gitmem.repo.repository import Repo

#: Records that stay though this audit had no such question: those of other branches.
_SPARE = 5000


class Progress:
    """A record says: counted from this tip, the first so many steps are no witness, and perhaps the next is."""

    def __init__(
        self, repo: Repo, head: str, steps: Sequence[Step], questions: Mapping[int, Question]
    ) -> None:
        self._repo, self._head, self._memo = repo, head, Memo("progress", repo.common_dir, spare=_SPARE)
        self._reach = digest(repo.history_stamp())
        self._keys = {
            n: digest(self._reach, repr((question_of(q.claims[0]), q.distance))) for n, q in questions.items()
        }
        self._records = {number: self._memo.find(key) for number, key in self._keys.items()}
        self._orders = {head: {step[0]: at for at, step in enumerate(steps)}}
        if any(self._records.values()):
            repo.gaps.update(self._memo.find(self._reach) or ())

    def unread(self, steps: Sequence[Step], questions: Iterable[int]) -> list[Step]:
        """Those of the steps that one of these questions still needs."""
        records = {tuple(self._records[number] or ()) for number in questions}
        if () in records:
            return list(steps)
        needed: set[Step] = set()
        for tip in {record[0] for record in records}:
            order, own = self._order(tip), [record for record in records if record[0] == tip]
            witnesses = {cleared for _, cleared, witnessed in own if witnessed}
            cleared = min((cleared for _, cleared, witnessed in own if not witnessed), default=len(order))
            needed.update(
                step for step in steps if (at := order.get(step[0], cleared)) >= cleared or at in witnesses
            )
        return [step for step in steps if step in needed]

    def needs(self, step: Step, number: int) -> bool:
        """Whether no earlier audit has cleared this step for this question."""
        tip, cleared, _ = self._records[number] or (self._head, 0, False)
        return bool(self._order(tip).get(step[0], cleared) >= cleared)

    def note(self, number: int, cleared: int, *, witnessed: bool = False) -> None:
        record, earlier = [self._head, cleared, witnessed], self._records[number]
        # An audit that was cut short must not undo a longer one.
        if record != earlier and (witnessed or not earlier or cleared >= earlier[1]):
            self._memo.put(self._keys[number], record)

    def save(self) -> None:
        if self._repo.gaps:
            self._memo.put(self._reach, sorted(self._repo.gaps))
        self._memo.save()

    def _order(self, tip: str) -> dict[str, int]:
        if tip not in self._orders:
            # After a rebase or a switch of branch, today's steps come in another order, so nothing is known.
            steps = ancestry(self._repo, tip)[0] if self._repo.contains(self._head, tip) else []
            self._orders[tip] = {step[0]: at for at, step in enumerate(steps)}
        return self._orders[tip]
