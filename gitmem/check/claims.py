"""Claims, and what a rule must say about them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from gitmem.facts.fact import Fact

if TYPE_CHECKING:
    from gitmem.facts.diff import Diff
    from gitmem.facts.view import Facts
    from gitmem.text.passages import Passage

Level = Literal["stale", "error", "suspect"]
#: What happened to the thing that a line names. `missing` has no witness that it ever was there.
Cause = Literal["gone", "renamed", "moved", "changed", "missing", "unverified"]
#: What a claim is about: a rule's own NamedTuple of strings, numbers, enums and tuples of strings.
Subject = TypeVar("Subject", bound=tuple[Any, ...])


class Place(NamedTuple):
    """Where a line stands."""

    file: str = ""
    scope: str = ""  # the folder that its file speaks of
    #: Skills are often shared between projects, so only what they spell out in full is about this one.
    in_skill: bool = False


#: Claims are cached by content, so each learns its place when it is read back.
_NOWHERE = Place()


class Claim(NamedTuple, Generic[Subject]):
    rule: str
    line: int
    column: int
    token: str  # as the line spells it: what a fix replaces
    subject: Subject
    triggers: tuple[str, ...]  # only a change that fires one can break it; see `facts/triggers.py`
    label: str = ""  # where the token is a value: the word that says of what
    hedged: bool = False  # the line calls it deprecated or the like, so its loss is at most a suspect
    place: Place = _NOWHERE


AnyClaim = Claim[Any]


class Fault(NamedTuple):
    """An error in a memory file."""

    line: int
    kind: str
    message: str
    digest: str  # tells it from another, without holding a secret


class Match(NamedTuple):
    """A fact that bears on a claim."""

    fact: Fact
    distance: int = 0  # 0 for what the line most plainly means, and more for what it might mean
    proves: bool = True  # if not, it only excuses: it keeps the claim alive, but its loss breaks nothing


class Witness(NamedTuple):
    """The nearest facts that proved a claim, in files that a change touched."""

    facts: list[Fact]
    distance: int


class Verdict(NamedTuple):
    """What became of a claim. Only `wording.py` puts it into words."""

    cause: Cause
    name: str  # of the thing
    source: str  # the file that had it
    now: str = ""  # its new name, place or value; for what is missing, the nearest real name
    replacement: str | None = None  # `now`, spelled for the line, where that is sure
    evidence: tuple[Fact, ...] = ()
    level: Level = "stale"
    kind: str = ""  # the rule's, if empty
    reasons: tuple[tuple[str, str], ...] = ()  # why it is only a suspect: a name, and what was found

    def lowered(self, reason: str, detail: str = "") -> "Verdict":
        return self._replace(level="suspect", replacement=None, reasons=(*self.reasons, (reason, detail)))

    def softened(self, reason: str) -> "Verdict":
        return self.lowered(reason)._replace(replacement=self.replacement)


class Loss(Generic[Subject]):
    """A claim that a change left with no match as near as its witness."""

    def __init__(
        self, rule: "Rule[Subject]", claim: Claim[Subject], witness: Witness, left: list[Match], diff: "Diff"
    ) -> None:
        self.rule, self.claim, self.diff, self.now = rule, claim, diff, diff.now
        self.subject, self.token, self.place = claim.subject, claim.token, claim.place
        self.facts, self.distance = witness
        self.was, self.path = self.facts[0], self.facts[0].path
        self.left = left  # today's matches, all of them further away

    @cached_property
    def line(self) -> str:
        return "".join(self.now.snapshot.text(self.place.file).split("\n")[self.claim.line - 1 :][:1])

    @cached_property
    def verdict(self) -> Verdict | None:
        return self.rule.describe(self)

    @property
    def successor(self) -> str:
        """The thing's new name or place, or "" if it has none."""
        return self.verdict.now if self.verdict and self.verdict.cause in ("renamed", "moved") else ""

    def said(self, cause: Cause, now: str = "", replacement: str | None = None, **other: Any) -> Verdict:
        """Returns a verdict on the token and the witness's file, unless `other` names others."""
        return Verdict(cause, self.token, self.path, now, replacement, (self.was,))._replace(**other)


#: A reason why a line may be true after all. Reports know it by its function's name, and may show a text it returns.
Excuse = Callable[[Loss[Any]], object]


class Rule(ABC, Generic[Subject]):
    """A rule parses no code, and knows nothing of modes, reports or git. Its docstring goes into the manual."""

    id: str
    kind: str
    subject: type[Subject]
    example: tuple[str, str]  # a line, and a change that breaks it
    #: "suspect" for a rule that proves nothing.
    level: Level = "stale"
    #: Excuses that drop the finding, that make it a suspect, and that do so unless the thing was renamed.
    drops: Sequence[Excuse] = ()
    lowers: Sequence[Excuse] = ()
    lowers_unless_renamed: Sequence[Excuse] = ()
    #: Excuses that make it a suspect because it matters little, and so keep its fix.
    softens: Sequence[Excuse] = ()
    #: Whether it reads skills, whose stack and settings may be another project's.
    in_skills = True
    #: Whether it reads a line that gives an example. Snippets that are meant to be copied always count.
    in_examples = False
    #: False if a walk through history cannot judge it.
    in_audit = True
    #: True if it speaks only of a token that no other rule proves.
    is_fallback = False
    #: True if its matches are too costly to seek before history shows a loss.
    is_judged_late = False
    #: True if what a subject means depends on where its memory file is, and not only on that file's scope.
    starts_from_own_file = False
    #: A change must take away this many proofs to be a witness.
    least_proofs = 1
    #: True if any use of its name in code keeps a claim alive.
    holds_by_any_use = False
    #: True if the name alone is the claim, so that a name which is all over the code needs no closer look.
    holds_if_widespread = False

    @property
    def is_hint(self) -> bool:
        """Whether its suspects add nothing to another finding on their line, or to a line written just now."""
        return self.is_fallback or not self.in_audit

    @abstractmethod
    def claims(self, passage: "Passage") -> Iterable[Claim[Subject]]: ...

    @abstractmethod
    def matches(self, subject: Subject, place: Place, facts: "Facts") -> Iterable[Match]:
        """Yields the facts that bear on a claim. The judge stops reading early, so cheap ones come first."""

    def describe(self, loss: Loss[Subject]) -> Verdict | None:
        """Returns what became of the thing, or None if nothing is left to compare the line with."""
        return loss.said("gone")

    def applies(self, subject: Subject, place: Place, now: "Facts") -> bool:
        """False if the claim is plainly about something outside the repository, so that history need not be asked."""
        return True

    def grep_terms(self, subject: Subject) -> Iterable[str]:
        """The texts that `matches` will look for in the code, so that one scan serves many claims."""
        return ()

    def absence(self, claim: Claim[Subject], now: "Facts") -> Verdict | None:
        """Returns a verdict on a claim with no witness, if it surely names what is not there."""
        return None

    def homes(self, subject: Subject, place: Place, now: "Facts") -> Iterable[str]:
        """Yields the files and folders that the claim nearly fits, for the audit to compare with their past."""
        return ()

    def claim(
        self, passage: "Passage", span: tuple[int, str], subject: Subject, *triggers: str, label: str = ""
    ) -> Claim[Subject]:
        return Claim(self.id, passage.line, *span, subject, tuple(dict.fromkeys(triggers)), label)


def missing_from(source: str, name: str, real_names: Iterable[str], reason: str) -> Verdict:
    """Returns the verdict on a name that is nowhere, with the real name that is spelled most like it."""
    from difflib import get_close_matches

    nearest = "".join(get_close_matches(name, list(real_names), 1, 0.75))
    verdict = Verdict("missing", name, source, nearest).lowered(reason)
    return verdict.lowered("near-name") if nearest else verdict
