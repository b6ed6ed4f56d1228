"""One of the repository's own programs has a subcommand."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, renamed
from gitmem.check.rules.programs import is_own_program
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_code, is_production
from gitmem.facts.view import Facts
from gitmem.facts.words import kebab_case

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: How many words after the program may be subcommands.
_DEPTH = 3
#: A parser that no convention describes still spells a subcommand as one of these.
_MAY_DECLARE = (Sort.STRING, Sort.DEFINITION, Sort.OPTION)
#: An interpreter and its script, which is then the program.
_SCRIPT_RUN = re.compile(r"python3? \S+\.py|(node|tsx) \S+\.[cm]?[jt]s|ruby \S+\.rb|php (artisan|bin/\w+)")


class Subcommand(NamedTuple):
    name: str
    program: str


class SubcommandRule(Rule[Subcommand]):
    id, kind, subject = "subcommand", "symbol", Subcommand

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
                fired_by = (*map(triggers.lost, self.sought(subcommand)), triggers.gone(f"{word.text}.py"))
                yield self.claim(passage, word, subcommand, *fired_by)

    def sought(self, subject: Subcommand) -> list[str]:
        """Libraries make one from a function's name, or from an enum's case."""
        name = subject.name
        return list(dict.fromkeys([name, name.replace("-", "_"), name.title().replace("-", "")]))

    def applies(self, subject: Subcommand, place: Place, now: Facts) -> bool:
        return is_own_program(subject.program, now)

    def matches(self, subject: Subcommand, place: Place, facts: Facts) -> Iterator[Match]:
        from gitmem.facts.code.hints import may_declare_subcommand

        # Django makes one of each file in this folder.
        for path in facts.paths.ending_with(f"management/commands/{subject.name}.py"):
            yield Match(Fact(Sort.FILE, subject.name, path), 0, is_production(path, place.scope))
        for spelling in self.sought(subject):
            for path in facts.files_with(spelling):
                if not is_code(path) or not is_production(path, place.scope):
                    continue
                for fact in facts.named_in(path, spelling, may_declare_subcommand):
                    if fact.sort is Sort.SUBCOMMAND:
                        yield Match(fact)
                    elif spelling == subject.name and fact.sort is Sort.LABEL:
                        yield Match(fact, proves=False)
                    elif spelling == subject.name and fact.sort in _MAY_DECLARE:
                        yield Match(fact, 1, proves=False)

    def explain(self, claim: Claim[Subcommand], was: Witness, diff: Diff) -> Verdict:
        from gitmem.facts.moves import home_now
        from gitmem.facts.successors import name_now

        path = was.fact.path
        if was.fact.sort is Sort.FILE:
            heir = re.search(r"management/commands/(\w+)\.py$", home_now(path, diff) or "")
            return Verdict(f"{path}, which defined the subcommand {claim.token}, is gone", heir and heir[1])
        if new := name_now(was.fact.name, path, diff):
            return renamed(claim.token, new if was.fact.name == claim.token else kebab_case(new), path)
        # It may now be declared in a way that no convention describes.
        lingers = any(self.matches(claim.subject, claim.place, diff.now))
        message = f"{path} no longer defines the subcommand {claim.token}"
        return Verdict(message, level="suspect" if lingers else "stale")


RULE = SubcommandRule()
