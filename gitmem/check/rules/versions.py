"""The rules on versions: those of tools and packages, and the project's own."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict
from gitmem.check.rules.nearness import NAMED, SIBLING, nearness
from gitmem.facts import triggers
from gitmem.facts.ecosystems import manifest
from gitmem.facts.ecosystems.declarations import Declared
from gitmem.facts.ecosystems.naming import canonical, names_of
from gitmem.facts.ecosystems.ranges import admits, agrees, floors, parts
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


#: `20`, `v3.11`, `8.x`, or the end of `C++20` and `python3.11`. No percentage, date or range.
_VERSION = lazy(
    r"(?:(?<![\w.])[vV]?|(?<=\+\+)|(?<=\bpython))(\d{1,4}(?:\.\d{1,4}){0,2})(?![\w%]|[.,/:-]\d|–)(\.x)?",
    re.ASCII,
)
_GAP_WORDS = "version|requires?|is|at least|minimum|min|pinned|to|at|currently"
#: What may stand between a name and its version: markup, signs and a few words.
_GAP = rf"(?:[\s*`\"':|(\[@=≥>^~–-]|\b(?i:{_GAP_WORDS})\b){{0,14}}"
_NAME = rf"(?<![\w./@-])(?!(?i:{_GAP_WORDS}|least)\b(?![./-]\w))([@.]?[A-Za-z][\w./+#-]*?)"
#: The last one or two words before a version, as in "Tailwind CSS (styles): ".
_NAME_BEFORE = lazy(rf"(?:{_NAME} )?{_NAME}(?:[*`]* \([^()]*\))?{_GAP}$", re.ASCII)
_AT_LEAST = lazy(
    r"(?i)\+|[*`]*,? \(?(or|and) (later|newer|higher|above|up|greater)|\s?(以上|以降)| o superior| ou plus"
)
_AT_LEAST_BEFORE = lazy(r"(?i)>|≥|at least|min")
#: "Since Python 3.11, ..." stays true of 3.11.
_DATES_A_FEATURE = lazy(
    r"(?i)(\b(since|before|until|after|prior to|as of|(new|added|introduced|fixed|bug) in)|(^\W*|[.;] )in)\W{1,3}$"
)
#: And "Node 20 breaks the build" stays true of 20.
_HAS_A_FAULT = lazy(
    r"(?i)[*`]* (breaks|broke|crashes|fails|lacks|has (a bug|no)|does(n.t| not)|can(not|.t))\b"
)
#: A clause that describes one version is no claim: "With `--`, pnpm 10 forwards it".
_OPENS_CLAUSE = lazy(r"(,|\b(but|because|since|as|so|while)) \W*$")
_DOES = lazy(r"[*`]* (then |also |still |now )?[a-z]{3,}s (it|them|the|an?|its|all|any|no)\b")
#: How many characters before a version are searched for its name.
_LOOK_BACK = 80
#: After one of these, the word before is the name: "Tailwind CSS 4".
_GENERIC = ("SDK", "CSS", "Framework", "LTS", "ORM", "runtime", "toolchain")
#: Added to the distance of a version that may lag behind the manifests: CI's, an image's, or a pin beside a floor.
_LAG = SIBLING
#: All that stands before the number, where a line says that it is the project's version today.
_SAYS_SO = lazy(
    r"(?i)(^[\W\d]*|\b(?=current|latest|project|package|app))(the )?((current|latest|project|package|app) )*"
    r"(version|release)[\s*`]*([:|]|\bis\b)[\s*`]*v?$"
)
#: Under any other heading, "Version:" may be that of the heading's own subject.
_ABOUT_THE_PROJECT = lazy(r"(?i)^$|project|overview|about|status|version|release|info|summary|context|\.md")
#: The last word before a number, where it may be the project's version.
_VERSION_WORD = lazy(rf"(?i)\b(version|release|current|latest|currently){_GAP}$")


class Version(NamedTuple):
    name: str
    spellings: tuple[str, ...]  # canonical
    number: str
    is_floor: bool  # "3.11 or later"
    is_heading: bool
    named: tuple[str, ...]  # the folders and files that the line speaks of


def _declared_now(loss: Loss[Version]) -> list[Declared]:
    return [each for each, _ in _declared(loss.subject, loss.place, loss.now) if floors(each.spec)]


def _in_its_place(loss: Loss[Version]) -> list[Declared]:
    """Returns what the witness's files declare now or, if its file is gone, what any file does."""
    witnessed = {(fact.path, fact.name) for fact in loss.facts}
    same = [each for each in _declared_now(loss) if (each.path, each.name) in witnessed]
    return same or ([] if loss.path in loss.now.paths.files else _declared_now(loss))


def _new_floors(loss: Loss[Version]) -> list[tuple[int, ...]]:
    return [floor for each in _in_its_place(loss) for floor in floors(each.spec)]


def _has_room(loss: Loss[Version]) -> bool:
    """Whether a range that was widened, or that CI moved within, still admits the stated version."""
    ranges = [each for each in _declared_now(loss) if each.role in ("requires", "depends")]
    asked = ranges if loss.was.owner in ("uses", "pins") else _in_its_place(loss)
    return any(admits(each.spec, parts(loss.token)) for each in asked)


def _ci_runs_it(loss: Loss[Version]) -> bool:
    return any(each.role == "uses" and agrees(each.spec, parts(loss.token)) for each in _declared_now(loss))


def floor_still_holds(loss: Loss[Version]) -> bool:
    """The real floor fell below the line's, or only a pin moved above it."""
    has_range = any(each.role in ("requires", "depends") for each in _declared_now(loss))
    has_fallen = any(floor < parts(loss.token) for floor in _new_floors(loss))
    return loss.subject.is_floor and (has_fallen or (loss.was.owner == "pins" and has_range))


def range_admits_it(loss: Loss[Version]) -> bool:
    was_widened = loss.was.owner == "requires" and max(_new_floors(loss)) < parts(loss.token)
    return (loss.was.owner == "uses" or was_widened or _ci_runs_it(loss)) and _has_room(loss)


def only_patch_moved(loss: Loss[Version]) -> bool:
    stated = parts(loss.token)
    return len(stated) > 2 and all(floor[:2] == stated[:2] for floor in _new_floors(loss))


def floor_of_no_requirement(loss: Loss[Version]) -> bool:
    return loss.subject.is_floor and loss.was.owner != "requires"


def ci_keeps_old_pin(loss: Loss[Version]) -> bool:
    return loss.was.owner == "pins" and _ci_runs_it(loss)


class VersionRule(Rule[Version]):
    """A manifest or version file agrees, at the precision that the line uses."""

    id, kind, subject = "version", "version", Version
    example = "We are on Node 20.", "`.nvmrc` goes from `20.11.0` to `22.3.0`."
    in_skills = False
    drops = (floor_still_holds,)
    lowers = range_admits_it, floor_of_no_requirement, ci_keeps_old_pin
    softens = (only_patch_moved,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Version]]:
        from gitmem.text.paths import named_places

        for match, before, named in _written_versions(passage):
            if named:
                first, word, is_floor = named[1] or "", named[2], _is_floor(match, before[named.end(2) :])
                names = [word, first + word, first if word in _GENERIC else ""]
                spellings = tuple(dict.fromkeys(filter(None, map(canonical, names))))
                version = Version(
                    word, spellings, match[1], is_floor, passage.is_heading, named_places(passage)
                )
                yield self.claim(
                    passage, (match.start(1), match[1]), version, *_triggers(match[1]), label=word
                )

    def applies(self, subject: Version, place: Place, now: Facts) -> bool:
        return any(_declared(subject, place, now))

    def matches(self, subject: Version, place: Place, facts: Facts) -> Iterator[Match]:
        for each, distance in _declared(subject, place, facts):
            if agrees(each.spec, parts(subject.number)):
                # `owner` keeps the declaration's role for the excuses.
                fact = Fact(FactKind.PACKAGE, each.name, each.path, owner=each.role, value=each.spec)
                # The version that CI runs does not prove a minimum version.
                yield Match(fact, distance, not (subject.is_floor and each.role == "uses"))

    def describe(self, loss: Loss[Version]) -> Verdict | None:
        changed, stated = _in_its_place(loss), parts(loss.token)
        if not changed or any(agrees(each.spec, stated) for each in changed):
            return None
        shown = {".".join(map(str, floor[: len(stated)])) for floor in _new_floors(loss)}
        # What stands under "Laravel 12" is about 12, and a new number in the heading would not change that.
        fix = shown.pop() if len(shown) == 1 and not loss.subject.is_heading else None
        new = loss.was._replace(path=changed[0].path)
        return loss.said("changed", changed[0].spec, fix, name=new.name, source=new.path, evidence=(new,))


class ProjectVersion(NamedTuple):
    name: str  # the word before the number
    number: str
    says_so: bool  # it calls the number a version or a release, so the name need not be a package's
    is_sure: bool  # that it is today's version of this project


class ProjectVersionRule(Rule[ProjectVersion]):
    """The project's own version is that of its manifest."""

    id, kind, subject, level = "project-version", "version", ProjectVersion, "suspect"
    example = "Current version: 2.0.0", "A release makes it 2.1.0."
    in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[ProjectVersion]]:
        for match, before, named in _written_versions(passage):
            word = _VERSION_WORD.search(before)
            name = word[1] if word else named[2] if named else ""
            if name and match[1].count(".") == 2 and not _is_floor(match, before.rpartition(name)[2]):
                is_sure = bool(_SAYS_SO.search(before) and _ABOUT_THE_PROJECT.search(passage.section))
                version = ProjectVersion(name, match[1], is_sure or bool(word), is_sure)
                yield self.claim(
                    passage, (match.start(1), match[1]), version, *_triggers(match[1]), label=name
                )

    def matches(self, subject: ProjectVersion, place: Place, facts: Facts) -> Iterator[Match]:
        name = canonical(subject.name)
        for found in facts.manifests() if subject.says_so else facts.manifests_naming(name):
            near = nearness(found, place, ())
            if near is None or near == SIBLING:
                continue
            for each in found.declared:
                is_meant = each.role == "own" and (subject.says_so or name in names_of(each.name))
                if is_meant and agrees(each.spec, parts(subject.number)):
                    yield Match(Fact(FactKind.PACKAGE, each.name, each.path), near)

    def describe(self, loss: Loss[ProjectVersion]) -> Verdict | None:
        declared = manifest(loss.now.snapshot, loss.path).declared
        new = next((each.spec for each in declared if each.role == "own" and floors(each.spec)), "")
        fix = new if loss.subject.is_sure else None
        return loss.said("changed", new, fix, name=loss.was.name) if new else None


def _written_versions(passage: "Passage") -> Iterator[tuple[re.Match[str], str, re.Match[str] | None]]:
    """Yields each number that may be today's version, with the text and the name before it."""
    text = passage.text
    for match in _VERSION.finditer(text) if passage.mode in ("prose", "drawing") else ():
        before = text[max(match.start() - _LOOK_BACK, 0) : match.start()]
        named = _NAME_BEFORE.search(before)
        lead = before[: named.start(2)] if named else before
        is_in_url = passage.bare[match.start()] == " "
        tells_what_it_does = _OPENS_CLAUSE.search(lead) and _DOES.match(text, match.end())
        is_dated = _DATES_A_FEATURE.search(lead) or _HAS_A_FAULT.match(text, match.end())
        if not (is_in_url or is_dated or tells_what_it_does):
            yield match, before, named


def _is_floor(number: re.Match[str], gap: str) -> bool:
    return bool(_AT_LEAST.match(number.string, number.end()) or _AT_LEAST_BEFORE.search(gap))


def _triggers(number: str) -> list[str]:
    return [triggers.manifest_lost(each) for each in (number, number.removesuffix(".0"))]


def _declared(version: Version, place: Place, facts: Facts) -> Iterator[tuple[Declared, int]]:
    """Each declaration of the version's name, with its distance from the line."""
    among = {found.path: found for name in version.spellings for found in facts.manifests_naming(name)}
    # "SDK 9, in `global.json`" leaves it to the file to say whose.
    told = (
        [found for found in facts.manifests() if found.path in version.named]
        if version.name in _GENERIC
        else []
    )
    for found in {**among, **{found.path: found for found in told}}.values():
        near = nearness(found, place, version.named)
        for each in found.declared if near is not None and near != SIBLING else ():
            is_meant = not names_of(each.name).isdisjoint(version.spellings) or (
                found in told and each.role == "pins"
            )
            if is_meant and each.role != "own":
                may_lag = each.role == "uses" or (each.role == "pins" and version.is_floor)
                yield each, (near or 0) + (_LAG if may_lag and near != NAMED else 0)


RULES = VersionRule, ProjectVersionRule
