"""The rules on code that a line describes. They only raise suspects."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.decoding import source_text
from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Subject, Verdict
from gitmem.check.rules.places import WrittenPath, resolve
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_production, is_test, within
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


_LINES = lazy(r"(?::|#L)(\d{1,6})(?:-L?(\d{1,6}))?")
#: A reader still finds what moved by this many lines, or less.
_SLACK = 20
_NAMES_READ = 5
_SHORTEST, _LONGEST = 20, 120
_NEIGHBOURS = 6
_COMMENTS_AND_IMPORTS = ("//", "#", "*", "import ", "from ", "use ")
#: A capital in mid-sentence, where the next word has none: the words of a title or a bold label are no names.
_NAME = lazy(r"(?:(?<=[a-z,+&] )|(?<=[(/]))[A-Z][A-Za-z0-9]{2,20}(?![\w-]|\.\w| [A-Z][a-z]|\*\*)")


class DescribedRule(Rule[Subject]):
    level, in_audit, in_skills = "suspect", False, False


class Citation(NamedTuple):
    file: str
    first: int
    last: int
    names: tuple[str, ...]


class CitationRule(DescribedRule[Citation]):
    """A `file:line` citation points at the name beside it."""

    id, kind, subject, in_skills = "citation", "path", Citation, True
    example = "`verify_token` (`auth.py:12`)", "The name moves over 20 lines away, or the file shrinks."
    starts_from_own_file = True

    def claims(self, passage: "Passage") -> Iterator[Claim[Citation]]:
        from gitmem.text.names import written_names
        from gitmem.text.paths import written_paths

        for path in written_paths(passage):
            if cited := _LINES.match(passage.text, path.span.end):
                written = written_names(passage)[:_NAMES_READ]
                names = tuple(name.span.text for name in written if name.is_distinctive)
                citation = Citation(path.name, int(cited[1]), int(cited[2] or cited[1]), names)
                span = (path.span.column, path.span.text + cited[0])
                yield self.claim(passage, span, citation, triggers.edited(path.name.rpartition("/")[2]))

    def matches(self, subject: Citation, place: Place, facts: Facts) -> Iterator[Match]:
        for path in filter(facts.covers, resolve(WrittenPath(subject.file), place, facts.now.paths)[1][:1]):
            code = facts.source(path)
            for fact in (fact for name in subject.names for fact in code.quoting(name)):
                if subject.first - _SLACK <= fact.line <= subject.last + _SLACK:
                    yield Match(fact, 0, subject.first - 1 <= fact.line <= subject.last + 1)
            if code.data.count(b"\n") + 1 >= subject.first:
                yield Match(Fact(FactKind.FILE, subject.file, path, subject.first), 1)

    def describe(self, loss: Loss[Citation]) -> Verdict:
        if loss.was.kind is FactKind.FILE:
            return loss.said("gone", name=str(loss.subject.first))
        if found := next(loss.now.source(loss.path).quoting(loss.was.name), None):
            return loss.said("moved", str(found.line), name=found.name, evidence=(found,))
        return loss.said("changed", name=loss.was.name)

    def homes(self, subject: Citation, place: Place, now: Facts) -> list[str]:
        holds = any(match.distance == 0 for match in self.matches(subject, place, now))
        return [] if holds else resolve(WrittenPath(subject.file), place, now.paths)[1][:1]


class CopiedLine(NamedTuple):
    text: str
    neighbours: tuple[str, ...]  # other lines of its snippet


def only_reformatted(loss: Loss[CopiedLine]) -> bool:
    return _tokens(loss.token) in _tokens(source_text(loss.now.source(loss.path).data))


class SnippetRule(DescribedRule[CopiedLine]):
    """A line of a snippet that was copied from the code is still in it."""

    id, kind, subject = "snippet", "symbol", CopiedLine
    example = "A fence that was copied from a file.", "The file rewrites one of those lines."
    drops = (only_reformatted,)

    def claims(self, passage: "Passage") -> Iterator[Claim[CopiedLine]]:
        if passage.mode == "code" and (text := _telling(passage.text)):
            lines = _telling_lines(passage.snippet)
            start = max(lines.index(text) - _NEIGHBOURS // 2, 0) if text in lines else 0
            neighbours = tuple(line for line in lines[start : start + _NEIGHBOURS + 1] if line != text)
            span = (passage.text.index(text), text)
            yield self.claim(passage, span, CopiedLine(text, neighbours), triggers.lost(text))

    def grep_terms(self, subject: CopiedLine) -> list[str]:
        return [subject.text]

    def matches(self, subject: CopiedLine, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in facts.quoting(subject.text, tests=False):
            if is_production(fact.path, place.scope):
                # One line in common may be chance, or a pattern that the snippet only teaches,
                # so the file must also have two thirds of the lines around it.
                shared = sum(line.encode() in facts.source(fact.path).data for line in subject.neighbours)
                yield Match(fact, 0, shared * 3 >= len(subject.neighbours) * 2)


def _telling(line: str) -> str:
    """The line without its comment. Empty if it is too short or too common to tell where it came from."""
    text = re.sub(r"\s+(//|#) .*", "", line).strip()
    is_common = text.startswith(_COMMENTS_AND_IMPORTS) or not re.search("[A-Za-z]{3}", text)
    return text if _SHORTEST <= len(text) <= _LONGEST and not is_common else ""


@lru_cache(maxsize=1)
def _telling_lines(snippet: str) -> list[str]:
    return list(filter(None, map(_telling, snippet.split("\n"))))


def _tokens(text: str) -> str:
    return re.sub(r"""[\s,;"'`]""", "", text)


class Product(NamedTuple):
    name: str


def inside_longer_name(loss: Loss[Product]) -> bool:
    word = loss.token.lower()
    in_path = any(word in path.lower() for path in loss.now.paths.files if not is_test(path))
    return in_path or any(word.encode() in loss.now.source(fact.path).data.lower() for fact in loss.facts)


class ProductRule(DescribedRule[Product]):
    """A product that prose names with a capital has a trace in the code."""

    id, kind, subject, is_fallback = "product", "symbol", Product, True
    example = "We pay through Acme and Zeta.", "The code named Acme in three places or more, and now in none."
    holds_by_any_use = True
    least_proofs = 3  # One stray word proves nothing. A product that was built in stood in several places.
    drops = (inside_longer_name,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Product]]:
        if passage.mode not in ("prose", "drawing") or passage.is_heading:
            return
        for match in _NAME.finditer(passage.bare):
            name = match[0]
            yield self.claim(passage, (match.start(), name), Product(name), triggers.lost(name))

    def grep_terms(self, subject: Product) -> list[str]:
        return list(dict.fromkeys([subject.name, subject.name.lower(), subject.name.upper()]))

    def matches(self, subject: Product, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in (fact for each in self.grep_terms(subject) for fact in facts.quoting(each, tests=False)):
            if is_production(fact.path, place.scope):
                yield Match(fact, 0, fact.kind is not FactKind.MENTION and within(place.scope, fact.path))


RULES = CitationRule, SnippetRule, ProductRule
