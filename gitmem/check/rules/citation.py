"""A `file:line` citation still points at the name that stands beside it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.places import WrittenPath, resolve
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

_LINES = re.compile(r"(?::|#L)(\d{1,6})(?:-L?(\d{1,6}))?")
#: A reader still finds what moved by this many lines, or less.
_SLACK = 20
_NAMES_READ = 5


class Citation(NamedTuple):
    file: str
    first: int
    last: int
    names: tuple[str, ...]


class CitationRule(Rule[Citation]):
    id, kind, subject = "citation", "path", Citation
    in_audit = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Citation]]:
        from gitmem.text.inline import Span
        from gitmem.text.names import written_names
        from gitmem.text.paths import written_paths

        for path in written_paths(passage):
            if cited := _LINES.match(passage.text, path.span.end):
                written = written_names(passage)[:_NAMES_READ]
                names = tuple(name.span.text for name in written if name.is_distinctive)
                citation = Citation(path.name, int(cited[1]), int(cited[2] or cited[1]), names)
                span = Span(path.span.column, path.span.text + cited[0])
                yield self.claim(passage, span, citation, triggers.edited(path.name.rpartition("/")[2]))

    def matches(self, subject: Citation, place: Place, facts: Facts) -> Iterator[Match]:
        for path in filter(facts.covers, resolve(WrittenPath(subject.file), place, facts.now.paths)[1][:1]):
            code = facts.source(path)
            for fact in (fact for name in subject.names for fact in code.quoting(name)):
                if subject.first - _SLACK <= fact.line <= subject.last + _SLACK:
                    yield Match(fact, 0, subject.first - 1 <= fact.line <= subject.last + 1)
            if code.data.count(b"\n") + 1 >= subject.first:
                yield Match(Fact(Sort.FILE, subject.file, path, subject.first), 1)

    def explain(self, claim: Claim[Citation], was: Witness, diff: Diff) -> Verdict:
        name, path = was.fact.name, was.fact.path
        if was.fact.sort is Sort.FILE:
            return Verdict(f"{path} no longer has a line {claim.subject.first}", level="suspect")
        found = tuple(diff.now.source(path).quoting(name))[:1]
        where = f"; it is at line {found[0].line}" if found else ""
        return Verdict(f"{name} is no longer at {claim.token}{where}", None, "suspect", found)


RULE = CitationRule()
