"""A manifest declares a package."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.nearness import ABOVE, BELOW, NAMED, OWN, SIBLING, nearness
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.ecosystems import WITH_PACKAGES, manifest
from gitmem.facts.ecosystems.declarations import Manifest
from gitmem.facts.ecosystems.naming import COMMON_WORDS, canonical, families_of, names_of
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_code, within
from gitmem.facts.view import Facts
from gitmem.facts.words import squashed

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: A tool that is run or installed this way needs no manifest. `{}` is its name.
_RUN_ON_DEMAND = (
    r"(?i)\b(?:npx|bunx|uvx|dlx|pipx run|go run|go install|brew install|cargo install)\s(?:-\S+\s)*\S*?{}\b"
)
#: With this many source files that still name it, its removal is only a suspect.
_STILL_IN_CODE = 3
#: Under the folder that a line speaks of, any manifest will do.
_DISTANCES = {NAMED: 0, OWN: 1, BELOW: 1, ABOVE: 2, SIBLING: 2}
_SAMPLE_DISTANCE = 2
_NAME_LENGTHS = range(3, 100)
#: A name this long is unlikely to stand inside another package's name by chance.
_TELLING_LENGTH = 4
#: What follows a tool's name in the name of its config file.
_CONFIG_ENDING = r"(rc(\.\w+)?|\.config\.\w+|\.(toml|ini|ya?ml|jsonc?))"


class Package(NamedTuple):
    name: str  # as the line spells it
    is_code: bool  # in backticks, or the program of a command
    is_listed: bool  # under a heading such as "Stack"
    is_run: bool  # as a program that may also be installed on the machine
    named: tuple[str, ...]  # the folders and files that the line speaks of

    @property
    def is_product(self) -> bool:
        return not self.is_code and self.name[0].isupper()


class DependencyRule(Rule[Package]):
    id, kind, subject = "dependency", "dependency", Package
    in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Package]]:
        from gitmem.text.packages import written_packages, written_tools
        from gitmem.text.paths import named_places

        written = [(span, as_code, False) for span, as_code in written_packages(passage)]
        wrapped = {run.words[0] for run in passage.commands if run.wrapper}
        written += [(span, True, span not in wrapped) for span in written_tools(passage)]
        for span, as_code, is_run in written:
            may_be_common = as_code and not is_run
            if len(span.text) in _NAME_LENGTHS and (
                may_be_common or canonical(span.text) not in COMMON_WORDS
            ):
                package = Package(span.text, as_code, passage.lists_stack, is_run, named_places(passage))
                last = span.text.rpartition("/")[2]
                fired_by = map(triggers.manifest_lost, (last, canonical(last)))
                yield self.claim(passage, span, package, *fired_by)

    def matches(self, subject: Package, place: Place, facts: Facts) -> Iterator[Match]:
        name = canonical(subject.name)
        for found in facts.manifests_naming(name, *WITH_PACKAGES):
            near = nearness(found, place, subject.named)
            if canonical(found.package) == name:  # a package of this workspace
                yield Match(Fact(Sort.PACKAGE, found.package, found.path), proves=False)
            distance = _SAMPLE_DISTANCE if near is None else _DISTANCES[near]
            proof = _declared_as(subject, found) if near not in (None, SIBLING) else ""
            for each in found.declared:
                if each.role != "own" and (each.name == proof or _is_related(subject, each.name)):
                    # `owner` is the manifest, and `path` may be a file that it includes.
                    fact = Fact(Sort.PACKAGE, each.name, each.path, owner=found.path)
                    yield Match(fact, distance, each.name == proof)
                    # Every package can use what the root declares, though a catalog only pins its version.
                    if not found.folder and found.name != "pnpm-workspace.yaml":
                        yield Match(fact, proves=False)

    def explain(self, claim: Claim[Package], was: Witness, diff: Diff) -> Verdict | None:
        package, path, now = claim.subject, was.fact.path, diff.now
        after = manifest(now.snapshot, was.fact.owner)
        if after.broken:
            return None
        is_config_gone = any(
            _configures(package, old) for old in diff.change.gone if old not in now.paths.files
        )
        if not is_config_gone and _is_run_on_demand(package, (claim.place.file, path), now):
            return None
        message = f"{path} no longer declares {was.fact.name}"
        if after.unread and "task" not in after.unread:
            return Verdict(f"{message}, but {after.unread}", level="suspect")
        if is_config_gone:
            return Verdict(f"{message}, and its config is gone")
        if _is_own_name(package, now):
            return None
        # A product's name may outlive its library: the code can still call the service, or run the tool.
        lives_on = _lives_on(package, claim.place, now)
        if package.is_run and (lives_on or any(_configures(package, each) for each in now.paths.files)):
            return None
        if lives_on and package.name.islower() and not package.is_code:
            return None  # "glob patterns" is English.
        # In a sentence, PTY or Model Context Protocol more often names the technology than its package.
        is_term = package.name.isupper() or package.name.count(" ") > 1
        is_technology = package.is_product and is_term and not package.is_listed
        return Verdict(message, level="suspect" if lives_on or package.is_run or is_technology else "stale")


def _declared_as(package: Package, found: Manifest) -> str:
    """The manifest's own name for the package, or "" if it does not depend on it."""
    name = canonical(package.name)
    packages = [each.name for each in found.declared if each.role == "depends"]
    if not package.is_code and not package.is_listed and package.name.islower():
        # A word of prose must keep its hyphens: "long-running" is not `longrunning`.
        spelled = package.name.replace("_", "-")
        packages = [each for each in packages if spelled in each.lower().replace("_", "-")]
    if exact := next((each for each in packages if name in names_of(each)), ""):
        return exact
    family = [each for each in packages if package.is_product and name in families_of(each)]
    # One `detect-secrets` does not make a product of "Detect".
    is_family = len(family) > 1 or package.is_listed or any(each.startswith("@") for each in family)
    return family[0] if family and is_family else ""


def _is_related(package: Package, other: str) -> bool:
    """Whether the other package keeps the line true, as `ioredis` does for a line about Redis."""
    name = canonical(package.name)
    if name in names_of(other):
        return True
    is_akin = name in families_of(other).union(re.split(r"[/_-]", other.lower())) or (
        len(name) >= _TELLING_LENGTH and name in squashed(other)
    )
    return package.is_product and is_akin and not other.startswith("@types/")


def _configures(package: Package, path: str) -> bool:
    name = re.escape(canonical(package.name.rpartition("/")[2]))
    return bool(re.fullmatch(rf"\.?{name}{_CONFIG_ENDING}", path.rpartition("/")[2]))


def _is_run_on_demand(package: Package, files: tuple[str, ...], now: Facts) -> bool:
    pattern = _RUN_ON_DEMAND.format(re.escape(package.name))
    return any(re.search(pattern, now.snapshot.text(file)) for file in files)


def _is_own_name(package: Package, now: Facts) -> bool:
    """Whether the word also names a subcommand, or a folder in the top two levels of this repository."""
    if any(path in now.paths.folders and path.count("/") < 2 for path in now.paths.ending_with(package.name)):
        return True
    return package.is_code and any(fact.sort is Sort.SUBCOMMAND for fact in now.named(package.name))


def _lives_on(package: Package, place: Place, now: Facts) -> bool:
    """Whether several source files still name the package."""
    now.prefetch([package.name.lower()])
    spellings = {package.name, package.name.lower()}
    found = (fact.path for spelling in spellings for fact in now.quoting(spelling, tests=False))
    files: set[str] = set()
    for path in found:
        if is_code(path) and within(place.scope, path):
            files.add(path)
        if len(files) >= _STILL_IN_CODE:
            return True
    return False


RULE = DependencyRule()
