"""One of the repository's own programs takes a flag."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, renamed
from gitmem.check.rules.lingering import only_linger
from gitmem.check.rules.programs import may_be_own_program
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Sort
from gitmem.facts.files import is_code, is_sample
from gitmem.facts.view import Facts
from gitmem.facts.words import camel_case, kebab_case

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: Parsers that no convention describes still spell a flag's name as one of these.
_MAY_DECLARE = (Sort.STRING, Sort.MEMBER, Sort.DEFINITION, Sort.OPTION)
#: The distance of the name without its dashes, as a string that no convention makes a flag of.
_BARE_STRING = 2


class Flag(NamedTuple):
    name: str
    program: str  # empty if the line names none

    def is_given_to(self, path: str) -> bool:
        """Whether the line's program is this script."""
        return "." in self.program and path.endswith(self.program.lstrip("./") or "/")


class FlagRule(Rule[Flag]):
    id, kind, subject = "flag", "symbol", Flag

    def claims(self, passage: "Passage") -> Iterator[Claim[Flag]]:
        from gitmem.text.names import written_flags

        for span, program in written_flags(passage):
            flag = Flag(span.text, program)
            yield self.claim(passage, span, flag, *map(triggers.lost, self.sought(flag)))

    def sought(self, subject: Flag) -> list[str]:
        """Code often declares a flag without its dashes, or as a field."""
        bare = subject.name[2:]
        # Libraries make `--no-cache` of a switch named `cache`.
        names = [name.split("-") for name in (bare, bare.removeprefix("no-"))]
        spellings = (
            each for parts in names for each in ("-".join(parts), "_".join(parts), camel_case(parts))
        )
        return list(dict.fromkeys([subject.name, *spellings]))

    def applies(self, subject: Flag, place: Place, now: Facts) -> bool:
        return may_be_own_program(subject.program, now) if subject.program else not place.in_skill

    def matches(self, subject: Flag, place: Place, facts: Facts) -> Iterator[Match]:
        from gitmem.facts.code.hints import may_declare_flag

        for spelling in self.sought(subject):
            # A caller may go on passing `--name` after the parser lost `name`.
            has_dashes = spelling == subject.name
            distance = 1 if has_dashes else 0
            for fact in facts.named(spelling, may_declare_flag, tests=False):
                if not is_code(fact.path):
                    continue
                is_declared = fact.sort is Sort.FLAG
                # The script that the line runs may declare it in a way that no convention describes.
                if is_declared or subject.is_given_to(fact.path):
                    yield Match(fact, proves=False)
                    yield Match(fact, distance, is_declared and not is_sample(fact.path, place.scope))
                elif fact.sort in _MAY_DECLARE:
                    is_bare_string = fact.sort is Sort.STRING and not has_dashes
                    yield Match(fact, _BARE_STRING if is_bare_string else distance, proves=False)
        for spelling in self.sought(subject)[1:]:
            strings = (fact for fact in facts.in_use(spelling) if fact.sort is Sort.STRING)
            yield from (Match(fact, _BARE_STRING, proves=False) for fact in strings)

    def explain(self, claim: Claim[Flag], was: Witness, diff: Diff) -> Verdict | None:
        from gitmem.facts.successors import name_now

        path = was.fact.path
        left = self.matches(claim.subject, claim.place, diff.now)
        strings = [match.fact for match in left if match.distance == _BARE_STRING]
        if not only_linger(strings, was, diff):
            return None
        is_implied = claim.token.startswith("--no-") and not was.fact.name.lstrip("-").startswith("no")
        if (new := name_now(was.fact.name, path, diff)) and not is_implied:
            return renamed(claim.token, "--" + kebab_case(new.lstrip("-")), path)
        # With no program on the line, the flag may be one that the code only passes to another.
        is_passed_on = (
            not claim.subject.program
            and was.fact.name == claim.token
            and any(
                fact.sort is not Sort.MENTION and is_code(fact.path)
                for fact in diff.now.quoting(claim.token, tests=False)
            )
        )
        positive = claim.token.replace("--no-", "--")
        may_be_implied = positive != claim.token and _is_new(positive, path, diff)
        if strings or is_passed_on or may_be_implied:
            return Verdict(f"{path} no longer defines {claim.token}", level="suspect")
        return Verdict(f"{claim.token} is gone from the code; {path} defined it")


def _is_new(text: str, path: str, diff: Diff) -> bool:
    return any(diff.now.source(path).quoting(text)) and not any(diff.lost.source(path).quoting(text))


RULE = FlagRule()
