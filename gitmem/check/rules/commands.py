"""The rules on what a command line runs: a task, and the package manager that starts it."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict, missing_from
from gitmem.check.rules.tasks import (
    GUESSED,
    TaskCall,
    candidates,
    sole_heir,
    task_matches,
    tasks_of,
    written_commands,
)
from gitmem.facts import triggers
from gitmem.facts.ecosystems import INCLUDING, RUNNER_HOMES, manifest
from gitmem.facts.ecosystems.naming import program_of
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_sample, within
from gitmem.facts.view import Facts
from gitmem.facts.words import same_but_for, squashed

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


#: Runners whose tasks may also come from a plugin or a build, so that an unknown one is no mistake.
_OPEN_ENDED = ("bin", "cmake", "rake", "tox", "feature", "extra", "mix", "package")
#: Those in one row do the same job.
RIVALS = (
    {
        "npm": ("package-lock.json", "npm-shrinkwrap.json"),
        "pnpm": ("pnpm-lock.yaml",),
        "yarn": ("yarn.lock",),
        "bun": ("bun.lock", "bun.lockb"),
    },
    {"uv": ("uv.lock",), "poetry": ("poetry.lock",), "pdm": ("pdm.lock",), "pipenv": ("Pipfile.lock",)},
)
_LOCKS = {manager: locks for row in RIVALS for manager, locks in row.items()}
_ANY = "|".join(_LOCKS)
#: "Package manager: npm", or "we use pnpm as the package manager".
_NAMED = lazy(
    rf"(?i)\bpackage manage\w+(?: is)?\W{{1,8}}({_ANY})\b"
    rf"|\b({_ANY})\W{{1,3}}(?:(?:is|as|for) )?(?:the |our )?package manage"
)
_NEEDS_LOCK = lazy(r"^ci\b|--(frozen|immutable|locked)")
_PORTABLE = lazy(r"install|run \w[\w:-]*")
_NOT_FOR_THE_PROJECT = lazy(r"(^| )(-g|--global|global|tool|dlx|x|publish|view|pip)\b")


def manifest_is_broken(loss: Loss[Any]) -> bool:
    return manifest(loss.now.snapshot, loss.was.owner).broken


def runs_without_task(loss: Loss[TaskCall]) -> bool:
    """pnpm, yarn and bun fall back on a dependency's program, and `npm start` on server.js."""
    command, after = loss.subject, manifest(loss.now.snapshot, loss.was.owner)
    if (command.runner, command.name) == ("npm", "start"):
        return posixpath.join(after.folder, "server.js") in loss.now.paths.files
    programs = (program_of(each.name) for each in after.declared if each.role == "depends")
    return command.runner in ("npm", "bin") and command.name in programs


def manifest_partly_read(loss: Loss[TaskCall]) -> str:
    near = (each for each, far in candidates(loss.subject, loss.place, loss.now) if far <= loss.distance)
    return next((found.unread.replace("it ", f"{found.path} ", 1) for found in near if found.unread), "")


class CommandRule(Rule[TaskCall]):
    """A script, target, task, Cargo feature, Python extra or workspace package is defined."""

    id, kind, subject = "command", "command", TaskCall
    example = "Run `npm run lint`.", "The script is renamed `check`."
    in_examples = True
    drops = manifest_is_broken, runs_without_task
    lowers_unless_renamed = (manifest_partly_read,)

    def claims(self, passage: "Passage") -> Iterator[Claim[TaskCall]]:
        for span, command in written_commands(passage):
            homes = RUNNER_HOMES[command.runner]
            fired_by = [triggers.edited(f"*{home}") for home in homes]
            if command.runner in ("bin", "npm"):  # These are spelled out, so a line with the name must go.
                fired_by = [triggers.manifest_lost(command.name.rpartition(":")[2] or command.name)]
            elif homes[0] in INCLUDING:
                fired_by.append(triggers.lost(command.name.rpartition(":")[2]))
            yield self.claim(passage, span, command, *fired_by)

    def matches(self, subject: TaskCall, place: Place, facts: Facts) -> Iterator[Match]:
        return task_matches(subject, place, facts)

    def describe(self, loss: Loss[TaskCall]) -> Verdict | None:
        from gitmem.text.runners import spelled

        command, was = loss.subject, loss.was
        old, new = (
            {task.name: task.body for task in tasks_of(command, manifest(snapshot, was.owner))}
            for snapshot in (loss.diff.change.before, loss.now.snapshot)
        )
        if was.name in new and command.package not in ("", "/", "*"):
            return None  # Only its package has another name, which is a claim of its own.
        if not (heir := sole_heir(was.name, old, new, _is_same_body)):
            return loss.said("gone", name=command.name)
        # The line may put the name of an included file before the task's own.
        heir = command.name.removesuffix(was.name) + heir
        fix = heir if command.runner == "package" else spelled(heir, command.shorthand)
        return loss.said("renamed", heir, None if " " in loss.token else fix, name=command.name)

    def absence(self, claim: Claim[TaskCall], now: Facts) -> Verdict | None:
        command = claim.subject
        if command.runner in _OPEN_ENDED or "." in command.name or " " in claim.token:
            return None
        found = [each for each, distance in candidates(command, claim.place, now) if distance < GUESSED]
        names = [task.name for each in found for task in tasks_of(command, each)]
        if not names or any(each.unread for each in found) or any(self.matches(command, claim.place, now)):
            return None
        # pnpm, yarn and bun also run the programs of dependencies, and just's modules have recipes of their own.
        packages = (declared.name for each in found for declared in each.declared)
        if any(command.name in package + program_of(package) for package in packages):
            return None
        if any(name.startswith(f"{command.name}::") for name in names):
            return None
        verdict = missing_from(found[0].path, command.name, names, "file-is-there")
        # Without its `run`, it may be one of the program's own subcommands.
        return verdict if verdict.now or not command.shorthand else None


def _is_same_body(old: str, new: str, before: str, after: str) -> bool:
    """The name may change inside a longer word. Alone, as in `next dev` or `tests/unit`, it says what is run."""
    one, other = (re.split(r"([\s/]+)", body) for body in (before, after))
    name = squashed(old)
    return len(one) == len(other) and all(
        was == now or (name in squashed(was) and name != squashed(was) and same_but_for(old, new, was, now))
        for was, now in zip(one, other, strict=True)
    )


class Manager(NamedTuple):
    name: str
    cd: str
    needs_lock: bool
    is_portable: bool  # each of its rivals takes the same words


def project_of_its_own(loss: Loss[Manager]) -> bool:
    """The lock file was further down, and the memory file's own folder has a manifest."""
    beside = ("package.json", "pyproject.toml", "Pipfile")
    return loss.distance > 0 and any(
        posixpath.join(loss.place.scope, each) in loss.now.paths for each in beside
    )


def runs_without_lock(loss: Loss[Manager]) -> bool:
    return not loss.subject.needs_lock


class PackageManagerRule(Rule[Manager]):
    """The package manager that the line uses or names is the project's, as its lock file shows."""

    id, kind, subject = "package-manager", "command", Manager
    example = "Run `npm run dev`.", "`package-lock.json` gives way to `bun.lock`."
    in_skills, in_examples = False, True
    drops, softens = (project_of_its_own,), (runs_without_lock,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Manager]]:
        for run in passage.commands:
            program, *rest = run.wrapper + run.words
            arguments = " ".join(word.text for word in rest)
            if program.text in _LOCKS and rest and not _NOT_FOR_THE_PROJECT.search(arguments):
                needs_lock = _NEEDS_LOCK.search(arguments)
                is_portable = program.text in RIVALS[0] and _PORTABLE.fullmatch(arguments)
                manager = Manager(program.text, run.folder, bool(needs_lock), bool(is_portable))
                span = program.column, passage.text[program.column : rest[0].end]
                yield self.claim(passage, span, manager, *map(triggers.gone, _LOCKS[program.text]))
        if passage.mode == "prose" and not passage.commands and (match := _NAMED.search(passage.text)):
            span = match.start(match.lastindex or 0), match[match.lastindex or 0]
            manager = Manager(span[1].lower(), "", needs_lock=False, is_portable=False)
            yield self.claim(passage, span, manager, *map(triggers.gone, _LOCKS[manager.name]))

    def matches(self, subject: Manager, place: Place, facts: Facts) -> Iterator[Match]:
        start = posixpath.join(place.scope, subject.cd).rstrip("/")
        for path in (path for lock in _LOCKS[subject.name] for path in facts.paths.ending_with(lock)):
            is_above = within(posixpath.dirname(path), start)
            # The line may leave a `cd` unsaid.
            if is_above or (within(start, path) and not is_sample(path, place.scope)):
                yield Match(Fact(FactKind.FILE, subject.name, path), 0 if is_above else 1)

    def describe(self, loss: Loss[Manager]) -> Verdict | None:
        if loss.subject.needs_lock:
            return loss.said("gone")
        for rival, locks in next(row for row in RIVALS if loss.subject.name in row).items():
            for lock in (posixpath.join(posixpath.dirname(loss.path), lock) for lock in locks):
                if lock in loss.now.paths.files:
                    evidence = (loss.was._replace(path=lock),)
                    fix = rival + loss.token[len(loss.subject.name) :] if loss.subject.is_portable else None
                    return loss.said("changed", rival, fix, name=loss.subject.name, evidence=evidence)
        return None


RULES = CommandRule, PackageManagerRule
