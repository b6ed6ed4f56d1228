"""Statements that repeat or contradict another: upkeep settles the plain cases, and lists the others."""

import posixpath
import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from pathlib import PurePosixPath

from gitmem.memory.files import MemoryFile
from gitmem.text.contradictions import SPOKEN_ROLES, Said, disagreements, narrowing, rivals
from gitmem.text.sentences import paragraphs, sentences, setting_in, values_in_passing
from gitmem.text.stance import is_record
from gitmem.upkeep.drafts.outcome import Chore, Draft, quote
from gitmem.upkeep.dream.ages import Ages
from gitmem.upkeep.dream.dates import RELATIVE
from gitmem.upkeep.statements import Statement, is_kept_by_gitmem, normalized, standing

_SHOWN, _LINE_LENGTH = 6, 200
#: Fewer words make a label or a member of a list, which means something else in each list.
_SENTENCE_WORDS = 4
#: These lean on the text before them.
_LEANING = re.compile(
    r"(?i)(it|its|this|that|these|those|they|then|also|see|same|otherwise|but|and|so)\b|\[[ x]\]"
)


def overruled(draft: Draft, found: Sequence[Statement], ages: Ages) -> Iterator[tuple[Statement, Statement]]:
    """Yields each statement that only gives a setting a value, with the one that wins: the brief, else the newest."""
    settings = {one: setting for one in found if one.free and (setting := setting_in(normalized(one.text)))}
    groups: dict[Hashable, dict[Statement, str]] = {}
    for one, (name, value) in settings.items():
        # A category such as `frontend` narrows an entry, as a heading would.
        area = narrowing([PurePosixPath(one.file.path).parent.name] if one.is_entry else [])
        groups.setdefault((name, one.topic, one.reach, *area), {})[one] = value
    for values in groups.values():
        # Entries that people named, such as web.md and worker.md, may each speak of their own subject.
        named = [one for one in values if one.is_entry and not one.file.name[:4].isdigit()]
        if len(set(values.values())) > 1 and len(named) < 2 and (winner := _winner(values, ages)):
            losers = (one for one in values if values[one] != values[winner] and is_kept_by_gitmem(one.file))
            yield from ((one, winner) for one in losers if draft.may_edit(one.file))


def _winner(values: Mapping[Statement, str], ages: Ages) -> Statement | None:
    """Returns the brief's statement if it agrees with itself, or else one that is newer than all that disagree."""
    if briefs := [one for one in values if one.file.is_brief]:
        return briefs[0] if len({values[one] for one in briefs}) == 1 else None
    blocker = newest = reduce(lambda best, one: one if ages.is_newer(one, best) else best, values)
    for one in values:
        # What stopped the last one mostly stops the next, which spares comparing each pair.
        others = (other for other in chain((newest, blocker), values) if values[other] != values[one])
        if not (unbeaten := next((other for other in others if not ages.is_newer(one, other)), None)):
            return one
        blocker = unbeaten
    return None


def disputes(draft: Draft, files: Sequence[MemoryFile], versioned: Collection[str] = ()) -> Iterator[Chore]:
    """Yields the check's contradictions, and those of values named in passing, such as `versioned` dependencies."""
    texts = [
        (f, list(paragraphs(draft.document(f).lines)))
        for f in files
        if f.role in SPOKEN_ROLES and not is_record(f)
    ]
    found = (
        (f, each) for f, text in texts for each in chain(sentences(text), values_in_passing(text, versioned))
    )
    seen: list[set[str]] = []
    for group in rivals(found):
        pairs = disagreements((file, draft.document(file), sentence) for file, sentence in group)
        sides = sorted(dict.fromkeys(chain.from_iterable(pairs)), key=lambda said: not said.file.is_brief)
        places = {f"{said.file.path}:{said.sentence.line}": said for said in sides}
        if not places or any(places.keys() <= earlier for earlier in seen):
            continue
        seen.append(set(places))
        first = sides[0]
        about = f" about {first.sentence.subject}" if first.sentence.in_passing else ""
        rule = "the brief outranks the rest" if first.file.is_brief else "keep the one that is true"
        lines = [f"{place}: {quote(_whole(draft, said))}" for place, said in places.items()][:_SHOWN]
        has_entry = any(said.file.role == "entry" for said in sides)
        commands = ["gitmem forget ID  # the id of the entry that is wrong"] * has_entry
        yield Chore(sides[-1].file.path, f"these may disagree{about}; {rule}", lines, commands)


def _whole(draft: Draft, said: Said) -> str:
    """Returns the sentence's line, if that is short and holds all of it, and else the sentence."""
    line = draft.document(said.file).lines[said.sentence.line - 1]
    return line if said.sentence.text in line[:_LINE_LENGTH] else said.sentence.text


def duplicates(draft: Draft, found: Sequence[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Each spare copy, with the one that stays."""
    kept: dict[tuple[str, ...], list[Statement]] = {}
    for one in sorted(
        found, key=lambda s: (standing(s.file), len(s.reach), not _is_pinned(draft, s), s.file.path)
    ):
        if not one.free or RELATIVE.search(one.text) or not (one.is_entry or _is_sentence(one.text)):
            continue
        # A relative link means another file in another folder.
        folder = posixpath.dirname(one.file.path) if "](" in one.text else ""
        copies = kept.setdefault((normalized(one.text), folder, *one.topic), [])
        keeper = next((copy for copy in copies if _covers(draft, copy, one)), None)
        if keeper and is_kept_by_gitmem(one.file) and draft.may_edit(one.file):
            yield one, keeper
        else:
            copies.append(one)


def _is_sentence(text: str) -> bool:
    words = len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) // 3
    return words >= _SENTENCE_WORDS and not _LEANING.match(text)


def _covers(draft: Draft, keeper: Statement, spare: Statement) -> bool:
    if keeper.reach not in ((), spare.reach) or (spare.reach and keeper.is_entry and not keeper.reach):
        return False  # an entry with no paths may age out of the budget, where one with paths is delivered
    if keeper.file.role == "rule":
        return False  # its host decides when it is loaded
    if not spare.is_entry:
        return is_kept_by_gitmem(keeper.file)
    # Front matter that only the spare one has, such as a watch, would be lost.
    theirs = draft.document(keeper.file).meta
    carried = ("created", "paths", "branch")
    return all(
        theirs.get(key) == value
        for key, value in draft.document(spare.file).meta.items()
        if key not in carried
    )


def _is_pinned(draft: Draft, statement: Statement) -> bool:
    return statement.is_entry and bool({"always", "watch"} & draft.document(statement.file).meta.keys())
