"""A line of a snippet that was copied from the code is still in it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.decoding import source_text
from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.files import is_production
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

_SHORTEST, _LONGEST = 20, 120
_NEIGHBOURS = 6
_COMMENTS_AND_IMPORTS = ("//", "#", "*", "import ", "from ", "use ")


class CopiedLine(NamedTuple):
    text: str
    neighbours: tuple[str, ...]  # other lines of its snippet


class SnippetRule(Rule[CopiedLine]):
    id, kind, subject = "snippet", "symbol", CopiedLine
    in_audit = in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[CopiedLine]]:
        from gitmem.text.inline import Span

        if passage.mode == "code" and (text := _telling(passage.text)):
            lines = _telling_lines(passage.snippet)
            start = max(lines.index(text) - _NEIGHBOURS // 2, 0) if text in lines else 0
            neighbours = tuple(line for line in lines[start : start + _NEIGHBOURS + 1] if line != text)
            span = Span(passage.text.index(text), text)
            yield self.claim(passage, span, CopiedLine(text, neighbours), triggers.lost(text))

    def sought(self, subject: CopiedLine) -> list[str]:
        return [subject.text]

    def matches(self, subject: CopiedLine, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in facts.quoting(subject.text, tests=False):
            if is_production(fact.path, place.scope):
                # One line in common may be chance, or a pattern that the snippet only teaches,
                # so the file must also have two thirds of the lines around it.
                shared = sum(line.encode() in facts.source(fact.path).data for line in subject.neighbours)
                yield Match(fact, 0, shared * 3 >= len(subject.neighbours) * 2)

    def explain(self, claim: Claim[CopiedLine], was: Witness, diff: Diff) -> Verdict | None:
        # A formatter may only have wrapped the line, or changed its quotes.
        if _tokens(claim.token) in _tokens(source_text(diff.now.source(was.fact.path).data)):
            return None
        message = f"this snippet was copied from {was.fact.path}, which no longer has this line"
        return Verdict(message, level="suspect")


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


RULE = SnippetRule()
