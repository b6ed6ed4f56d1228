"""A module or a package still has the name that the line takes from it: `config.Load()`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, renamed
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import ending, is_production, module_of, within
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: A lower-case qualifier, and the function that is called or the capitalised name.
_QUALIFIED = re.compile(r"(?<![\w/-])([a-z][a-z0-9_]+)(?:\.|::)(\w{3,}(?=\()|[A-Z]\w{2,}\b)")
#: In other languages, the importer chooses the qualifier.
_QUALIFIED_BY_MODULE = ("py", "go", "rs")


class Export(NamedTuple):
    name: str
    module: str


class ExportRule(Rule[Export]):
    id, kind, subject = "export", "symbol", Export
    in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Export]]:
        from gitmem.text.inline import Span

        for span in passage.code:
            for match in _QUALIFIED.finditer(span.text):
                name = Span(span.column + match.start(2), match[2])
                yield self.claim(passage, name, Export(match[2], match[1]), triggers.lost(match[2]))

    def sought(self, subject: Export) -> list[str]:
        return [subject.name]

    def matches(self, subject: Export, place: Place, facts: Facts) -> Iterator[Match]:
        for path in facts.files_with(subject.name):
            if ending(path) in _QUALIFIED_BY_MODULE and module_of(path) == subject.module:
                is_own = within(place.scope, path) and is_production(path, place.scope)
                for fact in facts.named_in(path, subject.name):
                    if fact.sort is not Sort.MENTION:
                        yield Match(fact, 0, is_own and _is_top_level(fact))

    def explain(self, claim: Claim[Export], was: Witness, diff: Diff) -> Verdict | None:
        from gitmem.facts.successors import name_now

        (name, module), path = claim.subject, was.fact.path
        others = [fact for fact in diff.now.named(name) if is_production(fact.path, claim.place.scope)]
        # The qualifier may be an alias, a library's module, or a variable whose type has such a method.
        if any(fact.sort is Sort.USE and fact.owner == module for fact in others):
            return None
        if new := name_now(name, path, diff):
            return renamed(f"{module}.{name}", new, path)
        homes = [fact for fact in others if fact.sort is Sort.DEFINITION]
        may_hold = any(diff.now.source(path).imports_all_of(home.path) or home.owner for home in homes)
        message = f"{path} no longer defines {name}" + "".join(f"; {home.path} does" for home in homes[:1])
        return Verdict(message, level="suspect" if may_hold else "stale")


def _is_top_level(fact: Fact) -> bool:
    return fact.sort in (Sort.DEFINITION, Sort.MEMBER) and not fact.owner


RULE = ExportRule()
