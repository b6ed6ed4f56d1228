"""A list that had every member of a set still does: a folder's children, an enum, an array."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.sets import changes, describe, key, readings
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.view import Facts
from gitmem.facts.words import words

if TYPE_CHECKING:
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage

_ITEM = r"(?:`[^`|]{1,60}`|\*\*[\w .-]{1,40}\*\*|[\w.+#-]{1,40}+)(?: \([^()]{1,60}\))?"
_JOINT = r"(?:,? (?:and|or|&) |, | (?:→|->) |\s?\\?[|/]\s?)"
_RUN = re.compile(rf"(?<![\w`*./-]){_ITEM}(?:{_JOINT}{_ITEM})+")
#: Words after or before a list which say that it is not complete.
_OPEN_END = re.compile(r"(?i)\W{0,3}(etc\b|…|\.\.\.|and (more|others|so on))")
_OPEN_START = re.compile(r"(?i)\b(includ\w+|like|such as|key|main|common|notabl\w+)\b[^.]{0,20}$")
_SHORTEST, _LONGEST = 3, 60
_CHARACTERS_READ = 1000
_MEMBERS_PER_SLIP = 4
#: The distance of a list that has only some of a set's members. That of any other is how many it has wrong.
_PARTIAL = 1000


class Form(IntEnum):
    RUN = auto()  # inside one line
    OPEN_RUN = auto()  # likewise, and it says that it is not complete
    ROWS = auto()  # each item has a line, and claims of its own


class Listed(NamedTuple):
    first: str
    keys: tuple[str, ...]
    form: Form


class ListRule(Rule[Listed]):
    id, kind, subject = "list", "symbol", Listed
    in_audit = in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Listed]]:
        for span, items, form in _written_lists(passage):
            keys = tuple(sorted(set(map(key, items)) - {""}))
            if 1 < len(keys) <= _LONGEST:
                neighbours = pairwise([*items, items[0]])
                nearby = [f"{triggers.near(one)} {triggers.near(other)}" for one, other in neighbours]
                yield self.claim(passage, span, Listed(items[0], keys, form), triggers.FILES_CHANGED, *nearby)

    def matches(self, subject: Listed, place: Place, facts: Facts) -> Iterator[Match]:
        wanted = set(subject.keys)
        for fact in facts.sets(wanted):
            for reading, members in readings(fact).items():
                read = fact._replace(owner=reading)  # `changes` reads it back from `owner`.
                if subject.form is not Form.OPEN_RUN and _names_all(subject, fact, set(members)):
                    yield Match(read, len(wanted ^ members.keys()))
                elif subject.form is not Form.ROWS and len(wanted) >= _SHORTEST and wanted <= members.keys():
                    yield Match(read, _PARTIAL)

    def explain(self, claim: Claim[Listed], was: Witness, diff: Diff) -> Verdict | None:
        said = set(words(diff.now.snapshot.text(claim.place.file).encode()))
        new, gained, lost = changes(was.fact, diff) or (was.fact, [], [])
        if new.sort is Sort.FOLDER:
            gained = [item for item in gained if not said.issuperset(words(item.encode()))]
        lost = [item for item in lost if key(item) in claim.subject.keys]
        if was.distance and new.sort is Sort.FOLDER:
            # The list may mean another folder that has much the same names.
            lost = [item for item in lost if not diff.now.paths.ending_with(item.rstrip("/"))]
        gained = [item for item in gained if key(item) not in claim.subject.keys and was.distance != _PARTIAL]
        if not gained and not lost:
            return None
        share = "some members" if was.distance == _PARTIAL else "the members"
        message = f"this list had {share} of {describe(new, gained, lost)}"
        return Verdict(message, None, "suspect", (new,), "path" if new.sort is Sort.FOLDER else "")


def _written_lists(passage: "Passage") -> Iterator[tuple["Span", list[str], Form]]:
    """The items of the bullets that the line introduces, and of each list inside the line."""
    from gitmem.text.inline import Span

    if passage.listed and passage.lead:
        yield passage.lead, list(passage.listed), Form.ROWS
    if passage.mode == "globs":
        return
    for run in _RUN.finditer(passage.text[:_CHARACTERS_READ]):
        marked = re.findall(_ITEM, re.sub(r",? (?:and|or) ", ", ", run[0]))
        items = [re.sub(r" \(.*|[`*]", "", item).rstrip(".") for item in marked]
        before = passage.text[: run.start()]
        is_open = bool(_OPEN_END.match(passage.text, run.end()) or _OPEN_START.search(before))
        is_code = passage.mode == "code" and not re.search(r"#|//", before)
        if is_code:
            continue
        if items[-1] == "etc":
            items, is_open = items[:-1], True
        # Two words are a list only if both are in backticks, after a colon or a bracket.
        is_pair = run[0].count("`") == 4 and before.rstrip("* ").endswith((":", "("))
        if len(items) >= _SHORTEST or is_pair:
            yield Span(run.start(), run[0].rstrip(".")), items, Form.OPEN_RUN if is_open else Form.RUN


def _names_all(subject: Listed, fact: Fact, members: set[str]) -> bool:
    """A long run may lag behind its folder, or leave out a helper."""
    listed = set(subject.keys)
    shared = len(listed & members)
    if fact.sort is not Sort.FOLDER:
        return listed == members and shared > 1
    if len(members) - shared > (shared // _MEMBERS_PER_SLIP if subject.form is Form.RUN else 0):
        return False
    # The members are one sort of child. The list may name others too, as less than half of its items.
    return shared >= _SHORTEST and shared * 2 > len(listed)


RULE = ListRule()
