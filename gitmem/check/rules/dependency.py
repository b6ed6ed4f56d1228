"""The rule on the packages that manifests declare."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from posixpath import dirname
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict
from gitmem.check.rules.commands import manifest_is_broken
from gitmem.check.rules.nearness import ABOVE, BELOW, NAMED, OWN, SIBLING, nearness
from gitmem.facts import triggers
from gitmem.facts.ecosystems import WITH_PACKAGES, manifest
from gitmem.facts.ecosystems.declarations import Manifest
from gitmem.facts.ecosystems.naming import COMMON_WORDS, canonical, families_of, names_of, program_of
from gitmem.facts.fact import Fact, FactKind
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
#: What follows a verb, and seldom a product's name.
_OBJECT = r" (?!(for|and|or|with|as|to|in|is|via|v?\d)\b)[a-z]"
#: What follows a tool's name in the name of its config file.
_CONFIG_ENDING = r"(rc(\.\w+)?|\.config\.\w+|\.(toml|ini|ya?ml|jsonc?|xml|neon)(\.dist)?)"


class Package(NamedTuple):
    name: str  # as the line spells it
    is_code: bool  # in backticks, or the program of a command
    is_listed: bool  # under a heading such as "Stack"
    is_run: bool  # as a program that may also be installed on the machine
    named: tuple[str, ...]  # the folders and files that the line speaks of

    @property
    def is_product(self) -> bool:
        return not self.is_code and self.name[0].isupper()


def _configs(loss: Loss[Package], paths: Iterable[str]) -> list[str]:
    name = canonical(loss.subject.name.rpartition("/")[2])
    named = re.compile(rf"(.*/)?\.?{re.escape(name)}{_CONFIG_ENDING}")
    return [path for path in paths if name in path and named.fullmatch(path)]


def _lost_its_config(loss: Loss[Package]) -> bool:
    """Whether a tool's config went too, which outweighs any other trace of its name."""
    return any(path not in loss.now.paths.files for path in _configs(loss, loss.diff.change.gone))


def run_on_demand(loss: Loss[Package]) -> bool:
    pattern = _RUN_ON_DEMAND.format(re.escape(loss.subject.name))
    texts = map(loss.now.snapshot.text, (loss.place.file, loss.path))
    return not _lost_its_config(loss) and any(re.search(pattern, text) for text in texts)


def own_name(loss: Loss[Package]) -> bool:
    """The word also names a subcommand, or a folder in the top two levels of this repository."""
    name, now = loss.subject.name, loss.now
    is_folder = any(path in now.paths.folders and path.count("/") < 2 for path in now.paths.ending_with(name))
    is_subcommand = loss.subject.is_code and any(fact.kind is FactKind.SUBCOMMAND for fact in now.named(name))
    return (is_folder or is_subcommand) and not _lost_its_config(loss)


def plain_english(loss: Loss[Package]) -> bool:
    """As "glob" is in "glob patterns", and "Detect", for `detect-secrets`, in "Detect drift"."""
    is_first_word = loss.was.name.lower().startswith(f"{loss.token.lower()}-")
    if is_first_word and re.match(_OBJECT, loss.line[loss.claim.column + len(loss.token) :]):
        return True
    return loss.subject.name.islower() and not loss.subject.is_code and still_in_code(loss)


def still_configured(loss: Loss[Package]) -> str:
    """A tool that keeps its config, or that a task goes on running, may come through another package."""
    runs = re.compile(rf"(?i)(^|[\s/'\"]){re.escape(program_of(loss.was.name))}($|[\s'\"])")
    tasks = (
        task.path for task in manifest(loss.now.snapshot, loss.was.owner).tasks if runs.search(task.body)
    )
    beside = (path for path in _configs(loss, loss.now.paths.files) if dirname(path) == dirname(loss.path))
    return "" if _lost_its_config(loss) else next(chain(beside, tasks), "")


def still_in_code(loss: Loss[Package]) -> bool:
    """A product's name may outlive its library: the code can still call the service, or run the tool."""
    spellings, files = {loss.subject.name, loss.subject.name.lower()}, set()
    loss.now.prefetch(spellings)
    for fact in (fact for spelling in spellings for fact in loss.now.quoting(spelling, tests=False)):
        if is_code(fact.path) and within(loss.place.scope, fact.path):
            files.add(fact.path)
        if len(files) >= _STILL_IN_CODE:
            return not _lost_its_config(loss)
    return False


def may_be_on_the_machine(loss: Loss[Package]) -> bool:
    return loss.subject.is_run and not _lost_its_config(loss)


def names_a_technology(loss: Loss[Package]) -> bool:
    """In a sentence, PTY or Model Context Protocol more often names the technology than its package."""
    package = loss.subject
    is_term = package.name.isupper() or package.name.count(" ") > 1
    return package.is_product and is_term and not package.is_listed and not _lost_its_config(loss)


def other_repository(loss: Loss[Package]) -> bool:
    """The line sends its reader to look at a project, which is there whether or not this one depends on it."""
    from gitmem.text.stance import names_other_project

    before, after = loss.line[: loss.claim.column], loss.line[loss.claim.column + len(loss.token) :]
    return names_other_project(before, after)


def packages_partly_read(loss: Loss[Package]) -> str:
    unread = manifest(loss.now.snapshot, loss.was.owner).unread
    return "" if "task" in unread else unread


class DependencyRule(Rule[Package]):
    """A manifest declares the package."""

    id, kind, subject = "dependency", "dependency", Package
    example = "Jobs run on GoodJob.", "`good_job` leaves the Gemfile."
    in_skills = False
    drops = manifest_is_broken, other_repository, run_on_demand, own_name, plain_english
    lowers = packages_partly_read, still_configured, still_in_code, may_be_on_the_machine, names_a_technology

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
                yield Match(Fact(FactKind.PACKAGE, found.package, found.path), proves=False)
            distance = _SAMPLE_DISTANCE if near is None else _DISTANCES[near]
            proof = _declared_as(subject, found) if near not in (None, SIBLING) else ""
            for each in found.declared:
                if each.role != "own" and (each.name == proof or _is_related(subject, each.name)):
                    # `owner` is the manifest, and `path` may be a file that it includes.
                    fact = Fact(FactKind.PACKAGE, each.name, each.path, owner=found.path)
                    yield Match(fact, distance, each.name == proof)
                    # Every package can use what the root declares, though a catalog only pins its version.
                    if not found.folder and found.name != "pnpm-workspace.yaml":
                        yield Match(fact, proves=False)

    def describe(self, loss: Loss[Package]) -> Verdict:
        return loss.said("gone", name=loss.was.name)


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
    if not package.is_product or other.startswith("@types/"):
        return False
    is_inside = name in squashed(other)
    return name in families_of(other) or (
        is_inside and (len(name) >= _TELLING_LENGTH or name in re.split(r"[/_-]", other.lower()))
    )


RULES = (DependencyRule,)
