"""Which commits earlier audits have searched for each claim, so that an audit reads only the rest.

Whether a commit witnesses a claim depends on those two alone. Only "it does not" is relied on: a commit
that does is read again, and the claim is judged against today's files.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from operator import itemgetter

from gitmem.check.claims import Claim
from gitmem.memory.memo import Memo, digest
from gitmem.repo.history import Step
from gitmem.repo.repository import Repo

#: Claims that stay though this audit had no doubt of them: those of other branches.
_SPARE = 2000
_ID_LENGTH = 16


class Trails:
    """A set of steps is a number, whose bit N stands for step N."""

    def __init__(self, repo: Repo, steps: Sequence[Step], claims: Iterable[Claim]) -> None:
        self._repo, self._memo = repo, Memo("trails", repo.common_dir, spare=0)
        self._ids = [commit[:_ID_LENGTH] for commit, _ in steps]
        # A claim is the same claim on another line.
        self._keys = {claim: digest(repr(replace(claim, line=0, column=0, group=0))) for claim in claims}
        self._reach = digest(repo.reach())
        self._cleared: dict[str, int] = {}
        #: Steps that witnessed a claim, after which there may be nothing left to read.
        self._witnesses = 0
        if (kept := self._memo.find(self._reach)) and steps:
            places = {commit: place for place, commit in enumerate(kept["steps"])}
            reorder = itemgetter(*(places.get(commit, -1) for commit in reversed(self._ids)))

            def today(bits: str) -> int:
                """A kept set, renumbered for today's steps. A new step reads the spare top bit, which is 0."""
                return int("".join(reorder(f"{int(bits, 16):0{len(places) + 1}b}"[::-1])), 2)

            self._witnesses = today(kept["witnesses"])
            for bits, keys in kept["cleared"].items():
                self._cleared.update(dict.fromkeys(keys, today(bits)))
            if not self._cleared.keys().isdisjoint(self._keys.values()):
                repo.gaps.update(kept["gaps"])

    def unread(self, claims: Iterable[Claim], start: int) -> range:
        """The next run of steps, from `start` on, that one of these claims still needs. It may be empty."""
        needed = 1 << len(self._ids)  # A step past the last ends every search.
        for cleared in {self._cleared.get(self._keys[claim], 0) for claim in claims}:
            needed |= ~cleared
        first = start + _lowest(needed >> start)
        # A run ends at a step that none needs, or just after one that was a witness.
        ends = ~needed | self._witnesses << 1 | 1 << len(self._ids)
        return range(
            first, min(first + 1 + _lowest(ends >> (first + 1) | 1 << len(self._ids)), len(self._ids))
        )

    def note(self, claim: Claim, searched: int, *, witnessed: bool) -> None:
        """The first `searched` steps are no witness. If `witnessed`, the next one is."""
        key = self._keys[claim]
        self._cleared[key] = self._cleared.pop(key, 0) | (1 << searched) - 1
        self._witnesses |= witnessed << searched

    def save(self) -> None:
        groups: dict[int, list[str]] = defaultdict(list)
        for key, cleared in islice(reversed(self._cleared.items()), len(self._keys) + _SPARE):
            groups[cleared].append(key)
        length = max(bits.bit_length() for bits in (self._witnesses, *groups))
        record = {
            "steps": self._ids[:length],
            "witnesses": f"{self._witnesses:x}",
            "cleared": {f"{bits:x}": keys for bits, keys in groups.items()},
            "gaps": sorted(self._repo.gaps),
        }
        self._memo.put(self._reach, record)
        self._memo.save()


def _lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
