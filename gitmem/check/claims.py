"""Claims, and what a rule must say about them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from gitmem.facts.fact import Fact

if TYPE_CHECKING:
    from gitmem.facts.diff import Diff
    from gitmem.facts.view import Facts
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage

Level = Literal["stale", "error", "suspect"]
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

    @property
    def question(self) -> tuple[str, Subject, Place]:
        """The same for all claims that must get the same answer."""
        return self.rule, self.subject, self.place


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

    @property
    def fact(self) -> Fact:
        return self.facts[0]


class Verdict(NamedTuple):
    message: str
    replacement: str | None = None
    level: Level = "stale"
    evidence: tuple[Fact, ...] = ()  # the witness, if empty
    kind: str = ""  # the rule's, if empty
    hunk: str = ""


def line_of(claim: AnyClaim, now: "Facts") -> str:
    return "".join(now.snapshot.text(claim.place.file).split("\n")[claim.line - 1 : claim.line])


def renamed(old: str, new: str, path: str) -> Verdict:
    return Verdict(f"{old} was renamed to {new} in {path}", new)


class Rule(ABC, Generic[Subject]):
    """A rule parses no code, and knows nothing of modes, reports or git."""

    id: str
    kind: str
    subject: type[Subject]
    #: Whether it reads skills, whose stack and settings may be another project's.
    in_skills = True
    #: Whether it reads a line that gives an example. Snippets that are meant to be copied always count.
    in_examples = False
    #: False for a doubt that is worth raising only while the change is in hand.
    in_audit = True
    #: True if it speaks only of a token that no other rule can vouch for.
    is_fallback = False
    #: True if its matches are too costly to seek before history shows a loss.
    is_judged_late = False

    @abstractmethod
    def claims(self, passage: "Passage") -> Iterable[Claim[Subject]]: ...

    @abstractmethod
    def matches(self, subject: Subject, place: Place, facts: "Facts") -> Iterable[Match]:
        """The rule's only statement of truth. The judge stops reading early, so cheap matches come first."""

    @abstractmethod
    def explain(self, claim: Claim[Subject], was: Witness, diff: "Diff") -> Verdict | None:
        """What to say once nothing as near as the witness is left. None if it is not worth saying."""

    def applies(self, subject: Subject, place: Place, now: "Facts") -> bool:
        """False if the claim is plainly about something outside the repository, so that history need not be asked."""
        return True

    def sought(self, subject: Subject) -> Iterable[str]:
        """The texts that `matches` will look for in the code, so that one scan serves many claims."""
        return ()

    def absence(self, claim: Claim[Subject], now: "Facts") -> str | None:
        """What to say of a claim that has no witness, if it surely names something that is not there."""
        return None

    def claim(
        self, passage: "Passage", span: "Span", subject: Subject, *triggers: str, label: str = ""
    ) -> Claim[Subject]:
        return Claim(
            self.id, passage.line, span.column, span.text, subject, tuple(dict.fromkeys(triggers)), label
        )
