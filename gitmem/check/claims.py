"""Claims, and what a kind must say about them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from gitmem.check.findings import Level
from gitmem.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from gitmem.check.loss import Loss
    from gitmem.check.text.passages import Passage


@dataclass(frozen=True, slots=True)
class Claim:
    kind: str
    line: int
    column: int
    token: str  # as the line spells it: what a fix replaces
    name: str  # what is claimed to be there
    #: The claim is in doubt only in a change that loses one of these. See `Loss.triggers`.
    triggers: tuple[str, ...]
    form: str = ""  # how it is written, in the kind's own terms
    value: str = ""  # of a version or a setting
    context: tuple[str, ...] = ()  # what the line and its surroundings add: folders, parameters, nearby words
    #: Names that judging it may look for in the code, so that one scan serves all.
    sought: tuple[str, ...] = ()
    group: int = -1  # the list, table or drawing that it is a member of
    file: str = ""
    scope: str = ""  # the folder that its file speaks of
    #: Skills are often shared between projects, so only what they spell out in full is about this one.
    in_skill: bool = False


@dataclass(frozen=True)
class Witness:
    """Where a claim was seen to hold."""

    paths: tuple[str, ...]
    how: str = ""  # in the kind's own terms
    detail: str = ""


@dataclass(frozen=True)
class Breach:
    message: str
    replacement: str | None = None
    level: Level = "stale"
    hunk: str = ""


class Kind(Protocol):
    """A kind knows nothing of modes, reports or git commands. Each is a module with these functions."""

    def claims(self, passage: "Passage") -> Iterable[Claim]: ...

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        """Whether the claim is plainly true, so that history need not be asked."""

    def witness(self, claim: Claim, loss: "Loss") -> Witness | None:
        """Proof that the claim held before the change, in something that the change took away."""

    def breach(self, claim: Claim, witness: Witness, loss: "Loss", now: Snapshot) -> Breach | None:
        """How the claim fails in `now`, which is the change's later snapshot or, in an audit, a still later one."""
