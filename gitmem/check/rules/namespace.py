"""A dotted package or namespace is declared."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, renamed
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Sort
from gitmem.facts.files import is_code, is_sample
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: `com.shop.orders`, as Java and Kotlin write one, or `Shop.Orders`, as C# does.
_DOTTED = re.compile(r"(?<![\w./-])(?:[a-z]\w*(?:\.[a-z]\w*){2,}|[A-Z]\w*(?:\.[A-Z]\w*)+)(?![\w/(-])")
_IMPORTS = ("import ", "using ", "namespace ")


class Namespace(NamedTuple):
    name: str


class NamespaceRule(Rule[Namespace]):
    id, kind, subject = "namespace", "symbol", Namespace

    def claims(self, passage: "Passage") -> Iterator[Claim[Namespace]]:
        from gitmem.text.inline import Span

        is_import = passage.mode == "code" and passage.text.lstrip().startswith(_IMPORTS)
        for span in [Span(0, passage.text)] if is_import else passage.code:
            for match in _DOTTED.finditer(span.text):
                found = Span(span.column + match.start(), match[0])
                yield self.claim(passage, found, Namespace(match[0]), triggers.lost(match[0]))

    def sought(self, subject: Namespace) -> list[str]:
        return [subject.name]

    def matches(self, subject: Namespace, place: Place, facts: Facts) -> Iterator[Match]:
        yield from (Match(fact, proves=False) for fact in facts.in_use(subject.name))
        for fact in facts.named(subject.name):
            if is_code(fact.path):
                yield Match(fact, 0, fact.sort is Sort.NAMESPACE and not is_sample(fact.path, place.scope))

    def explain(self, claim: Claim[Namespace], was: Witness, diff: Diff) -> Verdict | None:
        from gitmem.facts.successors import name_now

        if diff.now.paths.ending_with(claim.token):  # A project's folder has that name.
            return None
        if new := name_now(claim.token, was.fact.path, diff):
            return renamed(claim.token, new, was.fact.path)
        return Verdict(f"{claim.token} is gone from the code; {was.fact.path} declared it")


RULE = NamespaceRule()
