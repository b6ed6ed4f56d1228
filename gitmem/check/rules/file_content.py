"""A file still has a name or a figure that the line gives for it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.descriptions import PLAIN, lost_word, sentence_around
from gitmem.check.rules.places import WrittenPath, resolve
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_code
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: A name in backticks, a capitalised word in mid-sentence, a code name, or a time of day.
_TERM = re.compile(
    r"`([\w.-]{5,60})(?:\(\))?`|(?<=[a-z,(|] )([A-Z][a-z]{2,20}\b|[A-Z]{3,}\b)"
    r"|\b([a-z]+_\w+|[a-z]+[A-Z]\w+|\d\d?:\d\d)\b(?!\.\w)"
)


class Described(NamedTuple):
    file: str
    folders: tuple[str, ...]
    terms: tuple[str, ...]


class FileContentRule(Rule[Described]):
    id, kind, subject = "file-content", "path", Described
    in_audit = in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Described]]:
        from gitmem.text.paths import written_paths

        for path in written_paths(passage):
            rest = " ".join(sentence_around(passage.text, path.span.column, path.span.end))
            terms = tuple(term for term in map("".join, _TERM.findall(rest)) if term.lower() not in PLAIN)
            if terms and not path.name.endswith("/") and triggers.has_lines_that_count(path.name):
                trigger = triggers.edited(path.name.rpartition("/")[2])
                yield self.claim(passage, path.span, Described(path.name, passage.folders, terms), trigger)

    def matches(self, subject: Described, place: Place, facts: Facts) -> Iterator[Match]:
        paths = resolve(WrittenPath(subject.file, folders=subject.folders), place, facts.now.paths)[1]
        if len(paths) == 1 and facts.covers(path := paths[0]):
            text = facts.source(path).data.lower()
            had = tuple(term for term in subject.terms if term.lower().encode() in text)
            yield Match(Fact(Sort.FILE, subject.file, path, members=had), len(subject.terms) - len(had))

    def explain(self, claim: Claim[Described], was: Witness, diff: Diff) -> Verdict | None:
        path = was.fact.path
        left = self.matches(claim.subject, claim.place, diff.now)
        lost = set(was.fact.members).difference(*(match.fact.members for match in left))
        return lost_word(path, was.fact, [term for term in lost if _is_telling(term, path, diff)], diff)


def _is_telling(term: str, path: str, diff: Diff) -> bool:
    """In code, a capitalised word may only have been part of a message, unless the file imported it."""
    is_plain_word = term.isalpha() and (term.istitle() or term.isupper())
    return not (is_plain_word and is_code(path)) or diff.lost.source(path).imports(term)


RULE = FileContentRule()
