"""A manifest or version file agrees, at the precision that the line uses."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Level, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.nearness import NAMED, SIBLING, nearness
from gitmem.check.rules.versions import written_versions
from gitmem.facts.diff import Diff
from gitmem.facts.ecosystems.declarations import Declared
from gitmem.facts.ecosystems.naming import canonical, names_of
from gitmem.facts.ecosystems.ranges import admits, agrees, floors, parts
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: After one of these, the word before is the name: "Tailwind CSS 4".
_GENERIC = ("SDK", "CSS", "Framework", "LTS", "ORM", "runtime", "toolchain")
#: Added to the distance of a version that CI or an image uses, since those often lag behind the manifests.
_LAG = SIBLING


class Version(NamedTuple):
    name: str
    spellings: tuple[str, ...]  # canonical
    number: str
    is_floor: bool  # "3.11 or later"
    is_heading: bool
    named: tuple[str, ...]  # the folders and files that the line speaks of


class VersionRule(Rule[Version]):
    id, kind, subject = "version", "version", Version
    in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Version]]:
        from gitmem.text.paths import named_places

        for each in written_versions(passage):
            names = [each.word, each.first_word + each.word]
            if each.word in _GENERIC:
                names.append(each.first_word)
            spellings = tuple(dict.fromkeys(filter(None, map(canonical, names))))
            version = Version(
                each.word, spellings, each.span.text, each.is_floor, passage.is_heading, named_places(passage)
            )
            yield self.claim(passage, each.span, version, *each.triggers, label=each.word)

    def applies(self, subject: Version, place: Place, now: Facts) -> bool:
        return any(_declared(subject, place, now))

    def matches(self, subject: Version, place: Place, facts: Facts) -> Iterator[Match]:
        for each, distance in _declared(subject, place, facts):
            if agrees(each.spec, parts(subject.number)):
                # `owner` keeps the declaration's role for `explain`.
                fact = Fact(Sort.PACKAGE, each.name, each.path, owner=each.role, value=each.spec)
                # The version that CI runs does not prove a minimum version.
                yield Match(fact, distance, not (subject.is_floor and each.role == "uses"))

    def explain(self, claim: Claim[Version], was: Witness, diff: Diff) -> Verdict | None:
        version, stated = claim.subject, parts(claim.token)
        everywhere = [each for each, _ in _declared(version, claim.place, diff.now) if floors(each.spec)]
        changed = _in_place_of(was, everywhere, diff.now)
        level = _level(claim, was.fact.owner, changed, everywhere)
        if level is None:
            return None
        shown = {".".join(map(str, floor[: len(stated)])) for each in changed for floor in floors(each.spec)}
        # What stands under "Laravel 12" is about 12, and a new number in the heading would not change that.
        new = shown.pop() if level == "stale" and len(shown) == 1 and not version.is_heading else None
        message = f"{was.fact.name} is now {changed[0].spec} in {changed[0].path}, not {claim.token}"
        return Verdict(message, new, level, (was.fact._replace(path=changed[0].path),))


def _in_place_of(was: Witness, declared: list[Declared], now: Facts) -> list[Declared]:
    """What the witness's files declare now or, if its file is gone, what any file does."""
    witnessed = {(fact.path, fact.name) for fact in was.facts}
    if same := [each for each in declared if (each.path, each.name) in witnessed]:
        return same
    return [] if was.fact.path in now.paths.files else declared


def _level(
    claim: Claim[Version], role: str, changed: list[Declared], everywhere: list[Declared]
) -> Level | None:
    """How sure it is that the stated version is wrong, or None if it still holds. `role` is the witness's."""
    stated, is_floor = parts(claim.token), claim.subject.is_floor
    found = {floor for each in changed for floor in floors(each.spec)}
    if not found or any(agrees(each.spec, stated) for each in changed):
        return None
    if is_floor and (min(found) < stated or role == "uses"):
        return None
    # A range that was widened, or that CI moved within, still has room for the stated version.
    ranges = [each for each in everywhere if each.role in ("requires", "depends")]
    has_room = any(admits(each.spec, stated) for each in (ranges if role in ("uses", "pins") else changed))
    is_still_used = any(agrees(each.spec, stated) and each.role == "uses" for each in everywhere)
    if (is_still_used and has_room) or (is_floor and role == "pins" and ranges):
        return None
    still_fits = has_room and (role == "uses" or (role == "requires" and max(found) < stated))
    only_patch_moved = len(stated) > 2 and all(floor[:2] == stated[:2] for floor in found)
    is_doubtful_role = (is_floor and role != "requires") or (is_still_used and role == "pins")
    return "suspect" if only_patch_moved or still_fits or is_doubtful_role else "stale"


def _declared(version: Version, place: Place, facts: Facts) -> Iterator[tuple[Declared, int]]:
    """Each declaration of the version's name, with its distance from the line."""
    among = {found.path: found for name in version.spellings for found in facts.manifests_naming(name)}
    for found in among.values():
        near = nearness(found, place, version.named)
        if near is None or near == SIBLING:
            continue
        for each in found.declared:
            if each.role != "own" and not names_of(each.name).isdisjoint(version.spellings):
                may_lag = each.role == "uses" and near != NAMED
                yield each, near + (_LAG if may_lag else 0)


RULE = VersionRule()
