"""What the two rules on versions share."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.facts import triggers

if TYPE_CHECKING:
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage

#: `20`, `v3.11`, `8.x`, or the end of `C++20` and `python3.11`. No percentage, date or range.
_VERSION = re.compile(
    r"(?:(?<![\w.])[vV]?|(?<=\+\+)|(?<=\bpython))(\d{1,4}(?:\.\d{1,4}){0,2})(?![\w%]|[.,/:-]\d|–)(\.x)?",
    re.ASCII,
)
#: What may stand between a name and its version: markup, signs and a few words.
_GAP = r"(?:[\s*`\"':|(\[@=≥>^~–-]|\b(?i:version|requires?|is|at least|minimum|min|pinned|to|at|currently)\b){0,12}"
_NAME = r"(?<![\w./@-])([@.]?[A-Za-z][\w./+#-]*?)"
#: The last one or two words before a version, as in "Tailwind CSS (styles): ".
_NAME_BEFORE = re.compile(rf"(?:{_NAME} )?{_NAME}(?:[*`]* \([^()]*\))?{_GAP}$", re.ASCII)
_AT_LEAST = re.compile(
    r"(?i)\+|[*`]*,? \(?(or|and) (later|newer|higher|above|up|greater)|\s?(以上|以降)| o superior| ou plus"
)
#: "Since Python 3.11, ..." stays true of 3.11.
_DATES_A_FEATURE = re.compile(
    r"(?i)(\b(since|before|until|after|prior to|as of|(new|added|introduced|fixed|bug) in)|(^\W*|[.;] )in)\W{1,3}$"
)
#: And "Node 20 breaks the build" stays true of 20.
_HAS_A_FAULT = re.compile(
    r"(?i)[*`]* (breaks|broke|crashes|fails|lacks|has (a bug|no)|does(n.t| not)|can(not|.t))\b"
)
_AT_LEAST_BEFORE = re.compile(r"(?i)>|≥|at least|min")
#: How many characters before a version are searched for its name.
#: So does "With `--`, pnpm 10 forwards it": a clause that tells what that version does.
_OPENS_CLAUSE = re.compile(r"(,|\b(but|because|since|as|so|while)) \W*$")
_DOES = re.compile(r"[*`]* (then |also |still |now )?[a-z]{3,}s (it|them|the|an?|its|all|any|no)\b")
_LOOK_BACK = 80


class WrittenVersion(NamedTuple):
    span: "Span"
    first_word: str  # of the two before it; it may be empty
    word: str
    gap: str
    is_floor: bool  # "3.11 or later"

    @property
    def triggers(self) -> list[str]:
        return [triggers.manifest_lost(each) for each in (self.span.text, self.span.text.removesuffix(".0"))]


def written_versions(passage: "Passage") -> Iterator[WrittenVersion]:
    from gitmem.text.inline import Span

    if passage.mode not in ("prose", "drawing"):
        return
    text = passage.text
    for match in _VERSION.finditer(text):
        before = text[max(match.start() - _LOOK_BACK, 0) : match.start()]
        is_in_url = passage.bare[match.start()] == " "
        if is_in_url or not (named := _NAME_BEFORE.search(before)):
            continue
        if _DATES_A_FEATURE.search(before[: named.start(2)]) or _HAS_A_FAULT.match(text, match.end()):
            continue
        if _OPENS_CLAUSE.search(before[: named.start(2)]) and _DOES.match(text, match.end()):
            continue
        gap = before[named.end(2) :]
        is_floor = bool(_AT_LEAST.match(text, match.end()) or _AT_LEAST_BEFORE.search(gap))
        yield WrittenVersion(Span(match.start(1), match[1]), named[1] or "", named[2], gap, is_floor)
