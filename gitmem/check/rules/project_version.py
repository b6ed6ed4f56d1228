"""A line that gives the project's own version agrees with its manifest. Releases move it, so it never blocks."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.nearness import SIBLING, nearness
from gitmem.check.rules.versions import written_versions
from gitmem.facts.diff import Diff
from gitmem.facts.ecosystems import manifest
from gitmem.facts.ecosystems.naming import canonical, names_of
from gitmem.facts.ecosystems.ranges import agrees, floors, parts
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: All that stands before the number, where a line says that it is the project's version today.
_SAYS_SO = re.compile(
    r"(?i)(^[\W\d]*|\b(?=current|latest|project|package|app))(the )?((current|latest|project|package|app) )*"
    r"(version|release)[\s*`]*([:|]|\bis\b)[\s*`]*v?$"
)
_LOOK_BACK = 80
_VERSION_WORDS = ("version", "release", "current", "latest", "currently")
#: Under any other heading, "Version:" may be that of the heading's own subject.
_ABOUT_THE_PROJECT = re.compile(
    r"(?i)^$|project|overview|about|status|version|release|info|summary|context|\.md"
)


class ProjectVersion(NamedTuple):
    name: str  # the word before the number
    number: str
    says_so: bool  # it calls the number a version or a release, so the name need not be a package's
    is_sure: bool  # that it is today's version of this project


class ProjectVersionRule(Rule[ProjectVersion]):
    id, kind, subject = "project-version", "version", ProjectVersion
    in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[ProjectVersion]]:
        for each in written_versions(passage):
            if each.span.text.count(".") == 2 and not each.is_floor:
                before = passage.text[: each.span.column][-_LOOK_BACK:]
                is_sure = bool(_SAYS_SO.search(before) and _ABOUT_THE_PROJECT.search(passage.section))
                says_so = is_sure or each.word.lower() in _VERSION_WORDS
                version = ProjectVersion(each.word, each.span.text, says_so, is_sure)
                yield self.claim(passage, each.span, version, *each.triggers, label=each.word)

    def matches(self, subject: ProjectVersion, place: Place, facts: Facts) -> Iterator[Match]:
        name = canonical(subject.name)
        for found in facts.manifests() if subject.says_so else facts.manifests_naming(name):
            near = nearness(found, place, ())
            if near is None or near == SIBLING:
                continue
            for each in found.declared:
                is_meant = each.role == "own" and (subject.says_so or name in names_of(each.name))
                if is_meant and agrees(each.spec, parts(subject.number)):
                    yield Match(Fact(Sort.PACKAGE, each.name, each.path), near)

    def explain(self, claim: Claim[ProjectVersion], was: Witness, diff: Diff) -> Verdict | None:
        declared = manifest(diff.now.snapshot, was.fact.path).declared
        new = next((each.spec for each in declared if each.role == "own" and floors(each.spec)), None)
        message = f"{was.fact.name} is now {new} in {was.fact.path}, not {claim.token}"
        return Verdict(message, new if claim.subject.is_sure else None, "suspect") if new else None


RULE = ProjectVersionRule()
