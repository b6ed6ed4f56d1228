"""The rule on the services that a `docker compose` command names."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict
from gitmem.check.rules.tasks import GUESSED, sole_heir
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_sample, within
from gitmem.facts.reading import Source
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage
    from gitmem.text.shell import Invocation


_PROGRAMS = ("docker compose", "docker-compose", "podman compose", "podman-compose")
#: Compose's own options that take a value. They stand before the subcommand.
_OWN_OPTIONS = frozenset(
    "-f --file -p --project-name --project-directory --profile --env-file --ansi --progress --parallel".split()
)
#: After these, the first operand is a service, and the rest is the container's business.
_TAKES_ONE = frozenset("exec run attach port".split())
_TAKES_MANY = frozenset(
    "up down start stop restart pause unpause kill rm create build pull push logs ps top images events stats"
    " watch wait config scale cp".split()
)
#: The subcommands' options that take a value, and those short ones that take it only after `run`.
_OPTIONS = frozenset(
    "-e --env --env-from-file -u --user --workdir --name --entrypoint --label --publish --volume --cap-add"
    " --cap-drop --index --protocol --detach-keys --pull --tail --since --until --timeout --wait-timeout"
    " --signal --build-arg --builder --progress --format --filter --status --rmi -o --output".split()
)
_SHORT_OPTIONS = {"run": ("-w", "-v", "-p", "-l"), "exec": ("-w",)}
#: The share of its settings that a renamed service keeps.
_SAME_SERVICE = 0.6
_NAME = lazy(r"[A-Za-z0-9][\w.-]*")
#: The files that Compose reads unasked, and all that are named like one.
_DEFAULT_FILE = lazy(r"(docker-)?compose(\.override)?\.ya?ml")
_COMPOSE_FILE = lazy(r"(?i)(.*[._-])?compose([._-].*)?\.ya?ml")


class Service(NamedTuple):
    name: str
    cd: str
    files: tuple[str, ...]  # given with `-f`


def _file_now(loss: Loss[Service]) -> Source:
    return loss.now.source(loss.diff.new_names.get(loss.path) or loss.path)


def in_included_file(loss: Loss[Service]) -> bool:
    compose = _file_now(loss)
    has_include = any((fact.name, fact.owner) == ("include", "") for fact in compose.declarations)
    others = (f"/{fact.path}" for fact in _definitions(loss.subject.name, loss.now))
    folder = posixpath.dirname(f"/{compose.path}")
    return has_include and any(any(compose.quoting(posixpath.relpath(other, folder))) for other in others)


def services_unreadable(loss: Loss[Service]) -> bool:
    """Only a parser gives keys their owners, so the file is invalid or too large. A `<<` merges others in."""
    compose = _file_now(loss)
    is_parsed = any(fact.owner for fact in compose.declarations)
    return compose.path in loss.now.paths.files and (not is_parsed or "<<" in _services(compose))


def in_other_compose_file(loss: Loss[Service]) -> str:
    """COMPOSE_FILE, which is seldom committed, may choose the other file."""
    return next((match.fact.path for match in loss.left), "")


class ServiceRule(Rule[Service]):
    """A Compose file defines the service."""

    id, kind, subject = "service", "command", Service
    example = "Run `docker compose exec db psql`.", "The service is renamed `postgres`."
    in_examples = True
    drops, lowers_unless_renamed = (in_included_file,), (services_unreadable, in_other_compose_file)

    def claims(self, passage: "Passage") -> Iterator[Claim[Service]]:
        for command in passage.commands:
            for span, service in _written_services(command):
                yield self.claim(passage, span, service, triggers.lost(service.name))

    def grep_terms(self, subject: Service) -> list[str]:
        return [subject.name]

    def matches(self, subject: Service, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in _definitions(subject.name, facts):
            if (distance := _distance(subject, place, fact.path)) is not None:
                yield Match(fact, distance)

    def describe(self, loss: Loss[Service]) -> Verdict | None:
        if loss.subject.files and loss.path not in loss.now.paths.files:
            return None  # The line names the lost file, which is a claim of its own.
        heirs = {_heir(fact, loss.diff) for fact in loss.facts} - {None}
        if len(heirs) == 1 and (heir := heirs.pop()) and heir in _services(_file_now(loss)):
            return loss.said("renamed", heir, heir)
        return loss.said("gone")


def _written_services(command: "Invocation") -> Iterator[tuple[tuple[int, str], Service]]:
    from gitmem.text.shell import joined

    texts = [word.text for word in command.words]
    at = next((count for count in (1, 2) if " ".join(texts[:count]) in _PROGRAMS), len(texts))
    options = []
    while at < len(texts) and texts[at].startswith("-"):
        option, equals, value = texts[at].partition("=")
        if option in _OWN_OPTIONS and not equals:
            at += 1
            value = "".join(texts[at : at + 1])
        options.append((option, value))
        at += 1
    if at >= len(texts) or texts[at] not in _TAKES_ONE | _TAKES_MANY:
        return
    files = tuple(value for option, value in options if option in ("-f", "--file"))
    folder = joined(command.folder, "" if files else dict(options).get("--project-directory", ""))
    for word in _operands(texts[at], command.words[at + 1 :]):
        # `cp web:/log .` and `--scale web=3`
        name, colon, _ = word.text.partition(":" if texts[at] == "cp" else "=")
        if _NAME.fullmatch(name) and (colon or texts[at] != "cp"):
            yield (word.column, name), Service(name, folder, files)


def _operands(subcommand: str, words: Sequence["Span"]) -> Iterator["Span"]:
    rest = iter(words)
    for word in rest:
        if re.match(r"\d?>|<$", word.text):  # a redirection
            return
        if word.text in _OPTIONS or word.text in _SHORT_OPTIONS.get(subcommand, ()):
            next(rest, None)
        elif not word.text.startswith("-"):
            yield word
            if subcommand in _TAKES_ONE:
                return


def _definitions(name: str, facts: Facts) -> Iterator[Fact]:
    """The keys of this name under `services`, in any YAML file."""
    for path in facts.files_with(name):
        if path.endswith((".yml", ".yaml")) and b"services" in (code := facts.source(path)).data:
            yield from (fact for fact in code.declarations if _is_service(fact) and fact.name == name)


def _is_service(fact: Fact) -> bool:
    return fact.kind is FactKind.KEY and fact.owner == "services"


def _distance(service: Service, place: Place, path: str) -> int | None:
    """None for a file that the command cannot mean."""
    from gitmem.text.shell import joined

    # A command starts from the memory file's folder, or else from the root.
    start = joined(place.scope, service.cd)
    if service.files:
        for distance, base in enumerate((start, service.cd)):
            if path in (joined(base, file) for file in service.files):
                return distance
        is_named = any(path.endswith(f"/{joined(service.cd, file)}") for file in service.files)
        return GUESSED if is_named and not is_sample(path, place.scope) else None
    folder, name = posixpath.split(path)
    if not _COMPOSE_FILE.fullmatch(name) or path.startswith(".github/") or re.match(r"[/~$<]|\.\.", start):
        return None
    if _DEFAULT_FILE.fullmatch(name):
        if within(folder, start):  # Compose looks upwards, and each step is further.
            return len(start.removeprefix(folder).strip("/").split("/")) if folder != start else 0
        if service.cd and folder == service.cd:
            return 0
    is_off_course = service.cd and not f"/{folder}".endswith(f"/{service.cd}")
    return None if is_off_course or is_sample(path, place.scope) else GUESSED


def _services(compose: Source) -> dict[str, str]:
    """Each service with its settings, a line for each key or list."""
    found: dict[str, list[str]] = {}
    settings: list[str] = []
    for fact in compose.declarations:
        if _is_service(fact):
            settings = found[fact.name] = []
        elif not fact.owner:  # The next top-level key ends the last service.
            settings = []
        elif fact.owner != "services":
            settings.append(" ".join([fact.name, fact.value or "", *fact.members]))
    return {name: "\n".join(settings) for name, settings in found.items()}


def _heir(lost: Fact, diff: Diff) -> str | None:
    def is_same(old: str, new: str, *settings: str) -> bool:
        # A setting such as `container_name` may change along with the name.
        before, after = (set(each.replace(old, "").replace(new, "").split("\n")) for each in settings)
        runs_other_thing = any(each.startswith(("image ", "context ", "command ")) for each in before - after)
        return before == after or (
            len(before & after) >= max(_SAME_SERVICE * len(before), 3) and not runs_other_thing
        )

    kept = diff.kept.source(diff.new_names.get(lost.path) or lost.path)
    return sole_heir(lost.name, _services(diff.lost.source(lost.path)), _services(kept), is_same)


RULES = (ServiceRule,)
