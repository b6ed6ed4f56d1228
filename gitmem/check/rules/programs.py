"""The rules on the command line of the repository's own programs."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place
from gitmem.check.rules.names import NameRule, took_its_place
from gitmem.facts import triggers
from gitmem.facts.ecosystems import manifests
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_code, is_production, is_sample
from gitmem.facts.view import Facts
from gitmem.facts.words import camel_case, kebab_case
from gitmem.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


#: These hand their flags on to the repository's own scripts.
_LAUNCHERS = frozenset("python python3 node deno bun npm pnpm yarn tsx ruby php bash sh".split())
_SCRIPT_ENDINGS = ("", ".py", ".sh", ".js", ".ts", ".rb")
#: A parser that no convention describes still spells a subcommand as one of these, and a flag also as a member.
_MAY_DECLARE = (FactKind.STRING, FactKind.DEFINITION, FactKind.OPTION)
#: The distance of the name without its dashes, as a string that no convention makes a flag of.
_BARE_STRING = 2
#: How many words after the program may be subcommands.
_DEPTH = 3
#: An interpreter and its script, which is then the program.
_SCRIPT_RUN = lazy(r"python3? \S+\.py|(node|tsx) \S+\.[cm]?[jt]s|ruby \S+\.rb|php (artisan|bin/\w+)")


class Flag(NamedTuple):
    name: str
    program: str  # empty if the line names none

    def is_given_to(self, path: str) -> bool:
        """Whether the line's program is this script."""
        return "." in self.program and path.endswith(self.program.lstrip("./") or "/")


def _bare_strings(loss: Loss[Flag]) -> list[Fact]:
    return [match.fact for match in loss.left if match.distance == _BARE_STRING]


def now_a_bare_string(loss: Loss[Flag]) -> bool:
    return took_its_place(_bare_strings(loss), loss)


def may_be_declared_otherwise(loss: Loss[Any]) -> bool:
    """The code still spells it, in a way that no convention describes."""
    return any(match.distance == _BARE_STRING for match in loss.left)


def passed_to_other_program(loss: Loss[Flag]) -> bool:
    """With no program on the line, the flag may be one that the code only passes on."""
    left = loss.now.quoting(loss.token, tests=False) if loss.was.name == loss.token else ()
    return not loss.subject.program and any(
        fact.kind is not FactKind.MENTION and is_code(fact.path) for fact in left
    )


def implied_by_new_switch(loss: Loss[Flag]) -> bool:
    """A library may make `--no-cache` of a new `--cache`."""
    positive = loss.token.replace("--no-", "--")
    before, now = (any(view.source(loss.path).quoting(positive)) for view in (loss.diff.lost, loss.now))
    return positive != loss.token and now and not before


class FlagRule(NameRule[Flag]):
    """One of the repository's own programs takes the flag."""

    id, subject = "flag", Flag
    example = "Pass `--dry-run`.", "It is renamed `--preview`."
    drops = (now_a_bare_string,)
    lowers_unless_renamed = may_be_declared_otherwise, passed_to_other_program, implied_by_new_switch

    def claims(self, passage: "Passage") -> Iterator[Claim[Flag]]:
        from gitmem.text.names import written_flags

        for span, program in written_flags(passage):
            flag = Flag(span.text, program)
            yield self.claim(passage, span, flag, *map(triggers.lost, self.grep_terms(flag)))

    def grep_terms(self, subject: Flag) -> list[str]:
        """Code often declares a flag without its dashes, or as a field."""
        bare = subject.name[2:]
        # Libraries make `--no-cache` of a switch named `cache`.
        names = [name.split("-") for name in (bare, bare.removeprefix("no-"))]
        spellings = (
            each for parts in names for each in ("-".join(parts), "_".join(parts), camel_case(parts))
        )
        return list(dict.fromkeys([subject.name, *spellings]))

    def applies(self, subject: Flag, place: Place, now: Facts) -> bool:
        if not subject.program:
            return not place.in_skill
        is_script = any(now.paths.ending_with(subject.program + each) for each in _SCRIPT_ENDINGS)
        return is_script or subject.program in _LAUNCHERS or _is_own_program(subject.program, now)

    def matches(self, subject: Flag, place: Place, facts: Facts) -> Iterator[Match]:
        from gitmem.facts.code.hints import may_declare_flag

        for spelling in self.grep_terms(subject):
            # A caller may go on passing `--name` after the parser lost `name`.
            has_dashes = spelling == subject.name
            distance = 1 if has_dashes else 0
            for fact in facts.named(spelling, may_declare_flag, tests=False):
                if not is_code(fact.path):
                    continue
                is_declared = fact.kind is FactKind.FLAG
                # The script that the line runs may declare it in a way that no convention describes.
                if is_declared or subject.is_given_to(fact.path):
                    yield Match(fact, proves=False)
                    yield Match(fact, distance, is_declared and not is_sample(fact.path, place.scope))
                elif fact.kind in (*_MAY_DECLARE, FactKind.MEMBER):
                    is_bare_string = fact.kind is FactKind.STRING and not has_dashes
                    yield Match(fact, _BARE_STRING if is_bare_string else distance, proves=False)
        for spelling in self.grep_terms(subject)[1:]:
            strings = (fact for fact in facts.in_use(spelling) if fact.kind is FactKind.STRING)
            yield from (Match(fact, _BARE_STRING, proves=False) for fact in strings)

    def new_name(self, loss: Loss[Flag]) -> str | None:
        is_implied = loss.token.startswith("--no-") and not loss.was.name.lstrip("-").startswith("no")
        new = None if is_implied else super().new_name(loss)
        return new and "--" + kebab_case(new.lstrip("-"))


class Subcommand(NamedTuple):
    name: str
    program: str


class SubcommandRule(NameRule[Subcommand]):
    """One of the repository's own programs has the subcommand."""

    id, subject = "subcommand", Subcommand
    example = "Run `shop restock`.", "It is renamed `refill`."
    lowers_unless_renamed = (may_be_declared_otherwise,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Subcommand]]:
        from gitmem.text.names import own_command

        for words in filter(None, map(own_command, passage.commands)):
            program, *rest = words
            runs_script = rest and _SCRIPT_RUN.fullmatch(f"{program.text} {rest[0].text}")
            name = f"./{rest.pop(0).text}" if runs_script else program.text
            for word in islice(dropwhile(lambda each: each.text.startswith("--"), rest), _DEPTH):
                if not re.fullmatch(r"[a-z][\w:-]*[a-z0-9]", word.text):
                    break
                subcommand = Subcommand(word.text, name)
                fired_by = (
                    *map(triggers.lost, self.grep_terms(subcommand)),
                    triggers.gone(f"{word.text}.py"),
                )
                yield self.claim(passage, word, subcommand, *fired_by)

    def grep_terms(self, subject: Subcommand) -> list[str]:
        """Libraries make one from a function's name, or from an enum's case."""
        name = subject.name
        return list(dict.fromkeys([name, name.replace("-", "_"), name.title().replace("-", "")]))

    def applies(self, subject: Subcommand, place: Place, now: Facts) -> bool:
        return _is_own_program(subject.program, now)

    def matches(self, subject: Subcommand, place: Place, facts: Facts) -> Iterator[Match]:
        from gitmem.facts.code.hints import may_declare_subcommand

        # Django makes one of each file in this folder.
        for path in facts.paths.ending_with(f"management/commands/{subject.name}.py"):
            yield Match(Fact(FactKind.FILE, subject.name, path), 0, is_production(path, place.scope))
        for spelling in self.grep_terms(subject):
            for path in facts.files_with(spelling):
                if not is_code(path) or not is_production(path, place.scope):
                    continue
                for fact in facts.named_in(path, spelling, may_declare_subcommand):
                    if fact.kind is FactKind.SUBCOMMAND:
                        yield Match(fact)
                    elif spelling == subject.name and fact.kind is FactKind.LABEL:
                        yield Match(fact, proves=False)
                    elif spelling == subject.name and fact.kind in _MAY_DECLARE:
                        yield Match(fact, _BARE_STRING, proves=False)

    def new_name(self, loss: Loss[Subcommand]) -> str | None:
        from gitmem.facts.moves import home_now

        if loss.was.kind is FactKind.FILE:
            heir = re.search(r"management/commands/(\w+)\.py$", home_now(loss.path, loss.diff) or "")
            return heir[1] if heir else None
        new = super().new_name(loss)
        return new and (new if loss.was.name == loss.token else kebab_case(new))


def _is_own_program(program: str, facts: Facts) -> bool:
    is_slash_command = program.rfind("/") == 0
    if ("/" in program and not is_slash_command) or f"cmd/{program}" in facts.paths.folders:
        return True
    return f"exe/{program}" in facts.paths.files or program in facts.snapshot.derive(_declared_programs)


def _declared_programs(snapshot: Snapshot) -> set[str]:
    found = manifests(snapshot, "python", "node", "rust", "go", "cpp", "swift")
    names = {task.name for each in found for task in each.tasks if task.runner in ("bin", "cmake")}
    return names.union(each.package.rpartition("/")[2] for each in found)


RULES = FlagRule, SubcommandRule
