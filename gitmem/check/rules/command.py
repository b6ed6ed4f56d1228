"""A script, target, task, Cargo feature or Python extra is defined."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.tasks import GUESSED, Command, candidates, task_matches, tasks_of, written_commands
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.ecosystems import INCLUDING, RUNNER_HOMES, manifest
from gitmem.facts.ecosystems.declarations import Manifest
from gitmem.facts.ecosystems.naming import program_of
from gitmem.facts.view import Facts
from gitmem.facts.words import same_but_for, squashed

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: Runners whose tasks may also come from a plugin or a build, so that an unknown one is no mistake.
_OPEN_ENDED = ("bin", "cmake", "rake", "tox", "feature", "extra", "mix")


class CommandRule(Rule[Command]):
    id, kind, subject = "command", "command", Command
    in_examples = True

    def claims(self, passage: "Passage") -> Iterator[Claim[Command]]:
        for span, command in written_commands(passage):
            homes = RUNNER_HOMES[command.runner]
            fired_by = [triggers.edited(f"*{home}") for home in homes]
            if command.runner in ("bin", "npm"):  # These are spelled out, so a line with the name must go.
                fired_by = [triggers.manifest_lost(command.name.rpartition(":")[2] or command.name)]
            elif homes[0] in INCLUDING:
                fired_by.append(triggers.lost(command.name.rpartition(":")[2]))
            yield self.claim(passage, span, command, *fired_by)

    def matches(self, subject: Command, place: Place, facts: Facts) -> Iterator[Match]:
        return task_matches(subject, place, facts)

    def explain(self, claim: Claim[Command], was: Witness, diff: Diff) -> Verdict | None:
        command, now, path = claim.subject, diff.now.snapshot, was.fact.path
        after = manifest(now, was.fact.owner)
        if after.broken or _is_built_in(command, after, diff.now):
            return None
        message = f"{path} no longer defines `{command.name}`"
        if path not in now.files:
            message = f"{path}, which defined `{command.name}`, is gone"
        elif heir := _heir(command, was, manifest(diff.change.before, was.fact.owner), after):
            from gitmem.text.runners import spelled

            new = None if " " in claim.token else spelled(heir, command.shorthand)
            return Verdict(f"`{command.name}` in {path} was renamed to `{heir}`", new)
        for found, distance in candidates(command, claim.place, diff.now):
            if found.unread and distance <= was.distance:
                speaker = "it " if found.path == path else f"{found.path} "
                cause = found.unread.replace("it ", speaker, 1)
                return Verdict(f"{message}, but {cause}", level="suspect")
        return Verdict(message)

    def absence(self, claim: Claim[Command], now: Facts) -> str | None:
        from difflib import get_close_matches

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
        message = f"{found[0].path} does not define `{command.name}`"
        nearest = get_close_matches(command.name, names, 1)
        return f"{message}; the nearest is {nearest[0]}" if nearest else message


def _is_built_in(command: Command, after: Manifest, now: Facts) -> bool:
    """pnpm, yarn and bun fall back on a dependency's program, and `npm start` on server.js."""
    if (command.runner, command.name) == ("npm", "start"):
        return posixpath.join(after.folder, "server.js") in now.paths.files
    programs = (program_of(each.name) for each in after.declared if each.role == "depends")
    return command.runner in ("npm", "bin") and command.name in programs


def _heir(command: Command, was: Witness, before: Manifest, after: Manifest) -> str | None:
    """The one new task with the lost one's body, its name aside, if no other lost task had that body too."""
    old, new = ({task.name: task.body for task in tasks_of(command, each)} for each in (before, after))
    heirs = [
        name
        for name, body in new.items()
        if name not in old and _is_same_body(was.fact.name, name, was.fact.value or "", body)
    ]
    rivals = [name for name, body in old.items() if name not in new and body == was.fact.value]
    if not was.fact.value or len(heirs) != 1 or len(rivals) != 1:
        return None
    # The line may put the name of an included file before the task's own.
    return command.name.removesuffix(was.fact.name) + heirs[0]


def _is_same_body(old: str, new: str, before: str, after: str) -> bool:
    """The name may change inside a longer word. Alone, as in `next dev` or `tests/unit`, it says what is run."""
    one, other = (re.split(r"([\s/]+)", body) for body in (before, after))
    name = squashed(old)
    return len(one) == len(other) and all(
        was == now or (name in squashed(was) and name != squashed(was) and same_but_for(old, new, was, now))
        for was, now in zip(one, other, strict=True)
    )


RULE = CommandRule()
