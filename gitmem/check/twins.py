"""Two memory files were copies of each other, and a change edited only one."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from gitmem.check.claims import Claim, Place, Verdict
from gitmem.check.collecting import finding
from gitmem.check.comparison import Comparison
from gitmem.check.findings import Finding
from gitmem.check.reading import FileClaims, lines_of
from gitmem.facts.fact import Fact, FactKind

#: Copies for two agents differ in a title or a name, but in no more than this share of their lines.
_MOST_DIFFERENT = 0.1
_TOKEN_LENGTH = 60


def twins(comparison: Comparison) -> Iterator[Finding]:
    changed = {file.new: file for file in comparison.change.files}
    unchanged = [
        each for path, each in comparison.readings.items() if path not in changed and not each.is_link
    ]
    for earlier in comparison.earlier_memory:
        edited = comparison.readings.get(earlier.path)
        if edited is None or edited.file.role in ("archive", "entry", "notes", "index"):
            continue
        old = lines_of(earlier)
        for other in unchanged:
            if (
                _were_copies(old, edited, other)
                and (index := _first_difference(old, edited, other)) is not None
            ):
                yield _finding(other, index, edited)


def _were_copies(old: list[str], edited: FileClaims, other: FileClaims) -> bool:
    one, two = edited.file, other.file
    # Two packages may have the same rules and go their own ways.
    if one.scope != two.scope or (one.role == "skill") != (two.role == "skill"):
        return False
    if one.role == "skill" and one.path.split("/")[-2:] != two.path.split("/")[-2:]:
        return False
    mine, theirs = (
        {line for line in _said(lines) if not line.startswith("# ")} for lines in (old, other.lines)
    )
    is_import = all(line.startswith("@") for line in mine)
    return not is_import and len(mine ^ theirs) <= _MOST_DIFFERENT * (len(mine) + len(theirs))


def _first_difference(old: list[str], edited: FileClaims, other: FileClaims) -> int | None:
    """The index of the twin's first line that the edit rewrote, or else of the line before what it added."""
    said = _said(other.lines)
    if f"@{other.file.name}" in edited.lines or len(_said(edited.lines)) * 4 < len(said):
        return None  # The copy gave way to a pointer.
    places = {line.strip(): index for index, line in reversed(list(enumerate(other.lines))) if line.strip()}
    before, after = ([line.strip() for line in lines if line.strip()] for lines in (old, edited.lines))
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        rewritten = [line for line in before[start:end] if line in places and line not in after]
        if tag != "equal" and (rewritten or not said.issuperset(after[new_start:new_end])):
            shared = (line for line in (*rewritten, *reversed(before[:start]), *before) if line in places)
            return places[next(shared)]
    return None


def _said(lines: list[str]) -> set[str]:
    return {line.strip() for line in lines} - {""}


def _finding(twin: FileClaims, index: int, edited: FileClaims) -> Finding:
    text, source = twin.lines[index], edited.file.path
    token = text.strip()[:_TOKEN_LENGTH]
    verdict = Verdict(
        "changed",
        token,
        source,
        evidence=(Fact(FactKind.FILE, source, source),),
        level="suspect",
        kind="path",
    )
    return finding(
        Claim("twin", index + 1, text.index(token), token, (), (), place=Place(twin.file.path)), verdict, twin
    )
