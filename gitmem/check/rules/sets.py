"""The rules on lists and counts. A set is a folder's children, an enum, an array or a table's keys."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import lru_cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_test
from gitmem.facts.view import Facts
from gitmem.facts.words import squashed, word_parts, words
from gitmem.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


_ITEM = r"(?:`[^`|]{1,60}`|\*\*[\w .-]{1,40}\*\*|[\w.+#-]{1,40}+)(?: \([^()]{1,60}\))?"
_JOINT = r"(?:,? (?:and|or|&) |, | (?:→|->) |\s?\\?[|/]\s?)"
_RUN = lazy(rf"(?<![\w`*./-]){_ITEM}(?:{_JOINT}{_ITEM})+")
#: Words after or before a list which say that it is not complete.
_OPEN_END = lazy(r"(?i)\W{0,3}(etc\b|…|\.\.\.|and (more|others|so on))")
_OPEN_START = lazy(r"(?i)\b(includ\w+|like|such as|key|main|common|notabl\w+)\b[^.]{0,20}$")
_SHORTEST, _LONGEST = 3, 60
_CHARACTERS_READ = 1000
_MEMBERS_PER_SLIP = 4
#: The distance of a list that has only some of a set's members. That of any other is how many it has wrong.
_PARTIAL = 1000
_NUMBERS = "three four five six seven eight nine ten eleven twelve".split()
_SIZES = {word: size for size, word in enumerate(_NUMBERS, start=3)}
_COUNT = lazy(
    rf"(?i)(?<![\w.~+<>–-])([3-9]|[1-9]\d\d?|{'|'.join(_NUMBERS)})\** ((?:[a-z-]+ ){{0,2}}?[a-z]{{2,}}s)\b"
)
_LATEST = lazy(
    r"(?i)\b(?:latest|last|highest|newest|current(?:ly)?)\b[^.;\d]{0,40}(?<!\w)V?(\d{3,14})(?![\d.]\d|\d)"
)
#: A number before one of these is a measure, not a count. "thi" is "this" read as a plural.
_UNITS = frozenset(
    "second minute hour day week month year time line char character byte bit space step token thi".split()
)
_FILLER = frozenset("all supported available known default builtin valid allowed enum list type name".split())
#: A folder below this depth is one of many, so the line must give its path.
_DEEPEST_UNNAMED = 2
_UNLISTED = ("__init__.py", "index.ts", "index.js", "mod.rs", "README.md", "AGENTS.md", "CLAUDE.md")
_LONGEST_ENDING = 6
_ITEMS_SHOWN = 3
#: The audit parses at most this many files for one list.
_FILES_PARSED = 4


class Form(IntEnum):
    RUN = auto()  # inside one line
    OPEN_RUN = auto()  # likewise, and it says that it is not complete
    ROWS = auto()  # each item has a line, and claims of its own


class Listed(NamedTuple):
    first: str
    items: tuple[str, ...]
    form: Form

    @property
    def keys(self) -> set[str]:
        return set(map(member_key, self.items)) - {""}


class ListRule(Rule[Listed]):
    """A list has the members of the set that it had."""

    id, kind, subject, level = "list", "symbol", Listed, "suspect"
    example = "We speak `en`, `fr` and `de`.", "The array, enum or folder that had those gains or loses one."
    in_audit = in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Listed]]:
        for span, items, form in _written_lists(passage):
            listed = Listed(items[0], tuple(items), form)
            if 1 < len(listed.keys) <= _LONGEST:
                neighbours = pairwise([*items, items[0]])
                nearby = [f"{triggers.near(one)} {triggers.near(other)}" for one, other in neighbours]
                yield self.claim(passage, span, listed, triggers.FILES_CHANGED, *nearby)

    def grep_terms(self, subject: Listed) -> list[str]:
        return sorted(subject.items, key=len)[-_SHORTEST:]

    def matches(self, subject: Listed, place: Place, facts: Facts) -> Iterator[Match]:
        wanted = subject.keys
        for fact in facts.sets_having(wanted):
            for reading, members in readings(fact).items():
                if wanted.isdisjoint(members):
                    continue
                read = fact._replace(owner=reading)  # `_changes` reads it back from `owner`.
                if subject.form is not Form.OPEN_RUN and _names_all(subject, fact, set(members)):
                    yield Match(read, len(wanted ^ members.keys()))
                elif subject.form is not Form.ROWS and len(wanted) >= _SHORTEST and wanted <= members.keys():
                    yield Match(read, _PARTIAL)

    def describe(self, loss: Loss[Listed]) -> Verdict | None:
        new, gained, lost = _changes(loss)
        listed, is_folder = loss.subject.keys, new.kind is FactKind.FOLDER
        gained = [item for item in gained if member_key(item) not in listed and loss.distance != _PARTIAL]
        lost = [item for item in lost if member_key(item) in listed]
        if is_folder:
            said = set(words(loss.now.snapshot.text(loss.place.file).encode()))
            gained = [item for item in gained if not said.issuperset(words(item.encode()))]
            # A list that was not exact may mean another folder that has much the same names.
            lost = [
                item for item in lost if not (loss.distance and loss.now.paths.ending_with(item.rstrip("/")))
            ]
        kind = "path" if is_folder else ""
        return _changed(loss, new, gained, lost)._replace(kind=kind) if gained or lost else None

    def homes(self, subject: Listed, place: Place, now: Facts) -> Iterator[str]:
        keys, least = subject.keys, max(len(subject.keys) // 2 + 1, 2)
        folders = Counter(
            folder for key in keys for folder in now.snapshot.derive(folders_by_child).get(key, ())
        )
        sets = [now.folder(path) for path, shared in folders.most_common(_FILES_PARSED) if shared >= least]
        files = Counter(
            path for item in self.grep_terms(subject) for path in now.files_with(item) if not is_test(path)
        )
        having = [path for path, shared in files.most_common(_FILES_PARSED) if shared > 1]
        likely = (code for code in map(now.source, having) if code.set_hints.has(keys, least))
        sets += [fact for code in likely for fact in code.sets_with(self.grep_terms(subject))]
        near = [
            (fact, each.keys())
            for fact in sets
            for each in readings(fact).values()
            if len(keys & each.keys()) >= least
        ]
        if not any(members == keys for _, members in near):
            yield from (fact.path for fact, _ in near)


class Count(NamedTuple):
    noun: str
    size: int
    words: tuple[str, ...]  # in the singular
    folders: tuple[str, ...]  # that the line names
    highest: str = (
        ""  # where it gives the number of a folder's last file instead, as "the latest is 075" does
    )


class CountRule(Rule[Count]):
    """A count is the size of its set, and "the latest" number is the highest in its folder."""

    id, kind, subject, level = "count", "value", Count, "suspect"
    example = "`jobs/` has three modules.", "It gains a fourth."
    in_audit = in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Count]]:
        from gitmem.text.paths import named_places

        if passage.mode not in ("prose", "drawing"):
            return
        for match in counts_in(passage.text):
            words, number = tuple(sorted(_singular(match[2]))), match[1].lower()
            size = int(number) if number.isdigit() else _SIZES[number]
            nearby = [triggers.near(word + ending) for word in words for ending in ("", "s")]
            count = Count(match[2], size, words, named_places(passage))
            yield self.claim(passage, (match.start(), match[1]), count, triggers.FILES_CHANGED, *nearby)
        for match in _LATEST.finditer(passage.text):
            count = Count(match[1], 0, (), (), match[1])
            yield self.claim(passage, (match.start(1), match[1]), count, triggers.FILES_CHANGED)

    def matches(self, subject: Count, place: Place, facts: Facts) -> Iterator[Match]:
        endings = tuple(f"/{each}" for each in subject.folders)
        for fact in facts.sets_called(subject.words, partial(_is_spelled_out, subject)):
            is_named = fact.kind is FactKind.FOLDER and f"/{fact.path}".endswith(endings)
            if subject.highest:
                for reading, members in readings(fact).items() if fact.kind is FactKind.FOLDER else ():
                    numbers = re.findall(r"(?m)^V?(\d+)[_.-]", "\n".join(members.values()))
                    if len(numbers) > 1 and max(numbers, key=int) == subject.highest:
                        yield Match(fact._replace(owner=reading))
            elif is_named or _is_called(fact, subject):
                for reading, members in readings(fact).items():
                    # An enum often ends in a case for all the rest.
                    if subject.size in (len(members), len(members.keys() - {"unknown", "none", "other"})):
                        yield Match(fact._replace(owner=reading))  # `_changes` reads it back from `owner`.

    def describe(self, loss: Loss[Count]) -> Verdict | None:
        new, gained, lost = _changes(loss)
        has_changed = gained if loss.subject.highest else len(gained) != len(lost)
        return _changed(loss, new, gained, lost) if has_changed else None

    def homes(self, subject: Count, place: Place, now: Facts) -> Iterator[str]:
        names = (*subject.folders, *(f"{word}s" for word in subject.words))
        yield from (path for name in names for path in now.paths.ending_with(name)[:_FILES_PARSED])
        numbered = now.paths.files if subject.highest else ()
        yield from (
            posixpath.dirname(p) for p in numbered if re.search(rf"/V?{subject.highest}[_.-][^/]*$", p)
        )


def counts_in(text: str) -> list[re.Match[str]]:
    """Each number that counts things, with their noun."""
    return [match for match in _COUNT.finditer(text) if _UNITS.isdisjoint(_singular(match[2]))]


def _written_lists(passage: "Passage") -> Iterator[tuple[tuple[int, str], list[str], Form]]:
    """The items of the bullets that the line introduces, and of each list inside the line."""
    if passage.listed and passage.lead:
        yield passage.lead, list(passage.listed), Form.ROWS
    if passage.mode != "globs":
        yield from runs_in(passage.text, is_code=passage.mode == "code")


def runs_in(text: str, *, is_code: bool) -> Iterator[tuple[tuple[int, str], list[str], Form]]:
    """Each list inside a line. In code, only a comment has any."""
    for run in _RUN.finditer(text[:_CHARACTERS_READ]):
        marked = re.findall(_ITEM, re.sub(r",? (?:and|or) ", ", ", run[0]))
        items = [re.sub(r" \(.*|[`*]", "", item).rstrip(".") for item in marked]
        before = text[: run.start()]
        is_open = bool(_OPEN_END.match(text, run.end()) or _OPEN_START.search(before))
        if is_code and not re.search(r"#|//", before):
            continue
        if items[-1] == "etc":
            items, is_open = items[:-1], True
        # Two words are a list only if both are in backticks, after a colon or a bracket.
        is_pair = run[0].count("`") == 4 and before.rstrip("* ").endswith((":", "("))
        if len(items) >= _SHORTEST or is_pair:
            yield (run.start(), run[0].rstrip(".")), items, Form.OPEN_RUN if is_open else Form.RUN


def _names_all(subject: Listed, fact: Fact, members: set[str]) -> bool:
    """A long run may lag behind its folder, or leave out a helper."""
    listed = subject.keys
    shared = len(listed & members)
    if fact.kind is not FactKind.FOLDER:
        return listed == members and shared > 1
    if len(members) - shared > (shared // _MEMBERS_PER_SLIP if subject.form is Form.RUN else 0):
        return False
    # The members are one sort of child. The list may name others too, as less than half of its items.
    return shared >= _SHORTEST and shared * 2 > len(listed)


def _is_called(fact: Fact, count: Count) -> bool:
    """Whether the line counts this set by its name."""
    is_deep = fact.kind is FactKind.FOLDER and fact.path.count("/") > _DEEPEST_UNNAMED
    return not is_deep and _is_spelled_out(count, fact.name)


def _is_spelled_out(count: Count, name: str) -> bool:
    """Whether the count has all of the name: "three kinds" does not name `OperationKind`."""
    words = _singular(name) - _FILLER
    return bool(words) and words.issubset(count.words)


@lru_cache(maxsize=1 << 12)
def _singular(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in word_parts(text) if len(word) > 2)


@lru_cache(maxsize=1 << 12)
def readings(fact: Fact) -> dict[str, dict[str, str]]:
    """The ways to read a set's members, each by its key. A folder has one for each sort of child."""
    if fact.kind is not FactKind.FOLDER:
        return {"": {member_key(item): item for item in fact.members}}
    found: dict[str, dict[str, str]] = {}
    for name in fact.members:
        if not (name.startswith(".") or name in _UNLISTED or is_test(name)):
            reading = "/" if name.endswith("/") else posixpath.splitext(name)[1]
            found.setdefault(reading, {})[member_key(name)] = name
    return found


def member_key(item: str) -> str:
    """`crates/Core/`, `core.rs` and `CORE` are one member."""
    name = item.rstrip("/").rpartition("/")[2].removesuffix("()")
    stem, _, ending = name.rpartition(".")
    is_file = stem and ending.isalpha() and ending.islower() and len(ending) <= _LONGEST_ENDING
    return squashed(stem if is_file else name)


def folders_by_child(snapshot: Snapshot) -> dict[str, set[str]]:
    index = defaultdict(set)
    for folder, _, name in (
        path.rpartition("/") for path in (*snapshot.files, *snapshot.folders) if "/" in path
    ):
        index[member_key(name)].add(folder)
    return index


def _changes(loss: Loss[Any]) -> tuple[Fact, list[str], list[str]]:
    """Returns the set as the change left it, with what it gained and lost. The witness's `owner` is its reading."""
    old = loss.was
    before = readings(old)[old.owner]
    namesakes = [
        (new, readings(new).get(old.owner, {}))
        for new in loss.diff.kept.sets_at(old.path)
        if new.name == old.name
    ]
    new, after = max(namesakes, key=lambda pair: len(before.keys() & pair[1].keys()), default=(old, before))
    if len(before.keys() & after.keys()) * 2 < len(before):
        return old, [], []
    gained = [after[key] for key in after if key not in before]
    return new, gained, [before[key] for key in before if key not in after]


def _changed(loss: Loss[Any], new: Fact, gained: list[str], lost: list[str]) -> Verdict:
    """Returns a verdict whose `now` has a line for each member, after a plus or a minus."""
    items = [sign + item for sign, items in (("+", gained), ("-", lost)) for item in items[:_ITEMS_SHOWN]]
    name = f"{new.path}/" if new.kind is FactKind.FOLDER else new.name
    found = loss.said("changed", "\n".join(items), name=name, evidence=(new,))
    return found.lowered("set-lost-member" if lost else "set-gained-member")


RULES = ListRule, CountRule
