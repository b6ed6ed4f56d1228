"""Statements that disagree: those that provably do, and those that likely do."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain
from pathlib import PurePosixPath

from gitmem.memory.topics import PLAIN_HEADINGS
from gitmem.text.terms import stem
from gitmem.upkeep.drafts.outcome import Chore, Draft
from gitmem.upkeep.text.ages import Ages
from gitmem.upkeep.text.outline import DATE
from gitmem.upkeep.text.statements import Statement, is_kept_by_gitmem, wording

#: "The API port" has one value at a time. "The port" alone may be any of several.
SETTING_NOUNS = "port|timeout|limit|version|size|ttl|interval|threshold|length|level|budget|count|retries"
#: Named with a version, these are one thing in a project. The manifests add its dependencies.
RUNTIMES = frozenset(
    {"node", "python", "ruby", "php", "java", "go", "rust", "deno", "bun", "swift", "kotlin"}
)
_NAME = r"`[A-Za-z_][\w.-]*`|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+|[A-Z]{3,}(?==)"
_SCALAR = r"v?\d+(?:\.\d+)*|true|false"
_IS = r"(?: is set to | defaults to | is | ?= ?|: )"
_UNIT = r"(?: ?(?:[mk]?s|[kmg]i?b|%|(?:milli)?seconds?|minutes?|hours?|days?))?"
_SETTINGS = (
    re.compile(rf"(?:the )?({_NAME})({_IS})`?({_SCALAR})`?((?i:{_UNIT}))"),
    re.compile(rf"(?:set )?`([A-Za-z_][\w.-]*)( ?= ?)({_SCALAR})`()"),
    re.compile(rf"(?i)(?:the )?+((?:[a-z-]+ ){{1,3}}(?:{SETTING_NOUNS}))({_IS})`?({_SCALAR})`?({_UNIT})"),
)
_ASSIGNED = re.compile(rf"({_NAME}){_IS}`?({_SCALAR})\b")
_VERSIONED = re.compile(
    r"(?<![\w.-])([A-Za-z][\w-]*)(?:\.js)?[*`:]* \(?v?(\d{1,2}(?:\.\d+)*)(?![\w+%-]|\.\d)"
)
_NEGATION = re.compile(r"\b(?:do not|does not|don't|doesn't|not|never|no longer|no)\b|n't\b")
_HISTORY = re.compile(
    r"(?i)\b(?:was|were|from (?:\w+ )?v?[\d.]+|previously|formerly|(?:upgrad|migrat|bump)\w+|done|history)\b|→|->"
)
_SHOWN = 6
_LONGEST = 1000


def proven(draft: Draft, found: Sequence[Statement], ages: Ages) -> Iterator[tuple[Statement, Statement]]:
    """Each overruled value of a setting, with the statement that wins: the brief, else the newest."""
    settings = {one: setting for one in found if one.free and (setting := _setting(one.text))}
    groups: dict[Hashable, list[Statement]] = {}
    for one, (name, _) in settings.items():
        groups.setdefault((name, one.topic, one.reach, _area(one)), []).append(one)
    for group in groups.values():
        # Entries that people named, such as web.md and worker.md, may each speak of their own subject.
        named = [one for one in group if one.is_entry and not PurePosixPath(one.file.path).name[:4].isdigit()]
        if len({settings[one][1] for one in group}) < 2 or len(named) > 1:
            continue
        if winner := _winner(group, {one: settings[one][1] for one in group}, ages):
            losers = (one for one in group if settings[one][1] != settings[winner][1])
            yield from (
                (one, winner) for one in losers if is_kept_by_gitmem(one.file) and draft.may_edit(one.file)
            )


def _winner(group: Sequence[Statement], values: Mapping[Statement, str], ages: Ages) -> Statement | None:
    """The brief's statement if it agrees with itself, or else one that is newer than all that disagree."""
    if briefs := [one for one in group if one.file.is_brief]:
        return briefs[0] if len({values[one] for one in briefs}) == 1 else None
    newest = reduce(lambda best, one: one if ages.is_newer(one, best) else best, group)
    blocker = newest
    for one in group:
        # What stopped the last one mostly stops the next, which spares comparing each pair.
        rivals = (other for other in chain((newest, blocker), group) if values[other] != values[one])
        if not (unbeaten := next((other for other in rivals if not ages.is_newer(one, other)), None)):
            return one
        blocker = unbeaten
    return None


def _area(statement: Statement) -> str:
    """A category such as `frontend` narrows an entry, as a heading would."""
    category = PurePosixPath(statement.file.path).parent.name.lower()
    return category if statement.is_entry and not PLAIN_HEADINGS.fullmatch(category) else ""


def likely(found: Sequence[Statement], versioned: Collection[str] = ()) -> Iterator[Chore]:
    """`versioned` holds the names, in lower case, of what the project depends on."""
    current = [
        one
        for one in found
        if len(one.text) < _LONGEST
        and "\n\n" not in one.text  # a long entry is compared by its parts
        and not any(DATE.search(t) or _HISTORY.search(t) for t in (one.text, *one.topic))
    ]
    stances = {one: dict(_stances(one.text, versioned)) for one in current}
    seen: set[tuple[Statement, ...]] = set()
    by_key: dict[tuple[str, str], list[Statement]] = {}
    for one in current:
        for key in stances[one]:
            by_key.setdefault(key, []).append(one)
    for key, group in by_key.items():
        # Lines of one list that differ by a number are its members, not rivals.
        apart = key[0] == "setting" or len({one.file.path for one in group}) > 1
        values = sorted({stances[one][key] for one in group}, key=len)
        if (
            apart
            and tuple(group) not in seen
            and any(not f"{values[-1]}.".startswith(f"{v}.") for v in values)
        ):
            seen.add(tuple(group))
            yield _chore(key, group, {stances[one][key]: one for one in reversed(group)}.values())


def _chore(key: tuple[str, str], group: Sequence[Statement], sides: Iterable[Statement]) -> Chore:
    shown = sorted(dict.fromkeys([*sides, *group]), key=lambda one: not one.file.is_brief)[:_SHOWN]
    about = "" if key[0] == "wording" else f" about {key[1]}"
    rule = "the brief outranks the rest" if shown[0].file.is_brief else "keep the one that is true"
    entries = [one.file.path for one in shown if one.is_entry]
    commands = ["gitmem forget ID  # the id of the entry that is wrong"] if entries else []
    return Chore(
        shown[-1].file.path, f"these may disagree{about}; {rule}", [str(one) for one in shown], commands
    )


def _setting(text: str) -> tuple[tuple[str, ...], str] | None:
    """The setting and its value, if the statement says nothing else."""
    said = wording(text) if len(text) < 200 else ""
    match = next(filter(None, (pattern.fullmatch(said) for pattern in _SETTINGS)), None)
    if not match or DATE.search(text):
        return None
    # A default and a setting may both be true, and so may 60 seconds and 1 minute.
    key = (match[1].strip("`"), "default" if "default" in match[2] else "", match[4].strip().lower())
    return key, _plain(match[3])


def _stances(text: str, versioned: Collection[str]) -> Iterator[tuple[tuple[str, str], str]]:
    if setting := _setting(text):
        yield ("setting", setting[0][0]), setting[1]
    for match in _ASSIGNED.finditer(text):
        yield ("setting", match[1].strip("`")), _plain(match[2])
    for match in _VERSIONED.finditer(text):
        if (name := match[1].lower()) in RUNTIMES or name in versioned:
            yield ("version", f"the version of {name}"), match[2]
    said = wording(text).lower().replace("’", "'")
    words = re.findall(r"[^\W\d]+", re.sub(r"\b(?:always|do|does)\b", "", _NEGATION.sub("", said)))
    if len(words) >= 3:
        numbers = ",".join(re.findall(r"\d+(?:\.\d+)*", said))
        yield ("wording", " ".join(map(stem, words))), f"{len(_NEGATION.findall(said)) % 2}:{numbers}"


def _plain(value: str) -> str:
    """v2.0 and 2 are one value."""
    return re.sub(r"^v|(\.0+)+$", "", value)
