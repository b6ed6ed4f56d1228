"""What the rules on declared names share: a lost name was renamed, or else is gone."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gitmem.check.claims import Loss, Rule, Subject, Verdict, missing_from
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import ending
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    pass


DECLARED = (FactKind.DEFINITION, FactKind.MEMBER)


class NameRule(Rule[Subject]):
    kind = "symbol"

    def grep_terms(self, subject: Subject) -> Iterable[str]:
        return [subject[0]]

    def describe(self, loss: Loss[Subject]) -> Verdict | None:
        new = self.new_name(loss)
        return loss.said("renamed", new, new) if new else loss.said("gone")

    def new_name(self, loss: Loss[Subject]) -> str | None:
        """Returns what the diff shows in the witness's place, spelled as the line would."""
        from gitmem.facts.successors import name_now

        return name_now(loss.was.name, loss.path, loss.diff)


def only_overrode(loss: Loss[Any]) -> bool:
    """A base class's method is left when one that overrode it goes."""
    return loss.diff.lost.source(loss.path).overrides(loss.was)


def type_gained_base(loss: Loss[Any]) -> bool:
    """A new base, mixin or annotation may give the type what it no longer spells out."""
    before, now = (
        [code.head_of(fact) for fact in code.named(loss.was.owner) if fact.kind is FactKind.DEFINITION]
        for code in (loss.diff.lost.source(loss.path), loss.now.source(loss.path))
    )
    return bool(before and now and now[0] - before[0])


def took_its_place(strings: Iterable[Fact], loss: Loss[Any]) -> bool:
    """Whether one of the strings is new, or stands in the file of the lost declaration."""
    homes = {fact.path for fact in loss.facts}
    return any(
        fact.path in homes or not any(loss.diff.lost.source(fact.path).quoting(fact.name)) for fact in strings
    )


def set_in_markup(loss: Loss[Any]) -> bool:
    """An attribute such as `variant="ghost"` picks one of someone else's names for one element."""
    places = loss.diff.lost.source(loss.path).places(loss.token)
    return any(re.search(r"""(<\w.*|^\s*)\s[\w:@.-]+=\{?["'][^"']*$""", seen.before) for seen in places) and (
        ending(loss.path) not in ("py", "sh", "rb")
    )


def absent_from(path: str, name: str, owner: str, reason: str, now: Facts) -> Verdict | None:
    """Returns the verdict on a name that no code has, beside the names that the file or its type declares."""
    if now.files_with(name) or name.encode() in now.source(path).data:
        return None
    declared = (fact for fact in now.source(path).declarations if fact.kind in DECLARED)
    return missing_from(path, name, (fact.name for fact in declared if owner in ("", fact.owner)), reason)
