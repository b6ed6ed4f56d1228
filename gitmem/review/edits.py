"""A change as small edits, each with the terms that it took out and put in."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from gitmem.check.quoting import holds_credentials, quotable
from gitmem.facts.fact import FactKind
from gitmem.facts.files import DATA_ENDINGS, DATA_FOLDERS, GRAMMARS, SKIPPED_GLOBS, ending, is_test
from gitmem.memory import marked
from gitmem.memory.discovery import TEAM_CONFIG
from gitmem.memory.names import TEAM_STORE, is_local_form
from gitmem.repo.changes import Change, FileChange
from gitmem.repo.patches import Patch, Row
from gitmem.repo.snapshots import Snapshot
from gitmem.text.lines import Line
from gitmem.text.terms import NAME, is_pair, letters, spelled, squashed, terms

#: A larger change is read up to these limits, starting with the files that memory names.
MOST_FILES, MOST_ROWS, ROWS_PER_FILE = 400, 30_000, 2000
_ROWS_PER_EDIT = 24
_CONTEXT = 3
_MOST_PARSED, _MOST_SOUGHT = 12, 100
_HEADER_LINES = 10
#: How far above an edit the lines that enclose it are sought.
_ENCLOSING_REACH = 400
_BODIES = (FactKind.DEFINITION, FactKind.MEMBER, FactKind.KEY)
_DECLARED = re.compile(
    r"^(?:[\w()@]+ )*?(?:def|class|module|fn|func|fun|function|struct|enum|trait|interface|type) (?:\(.*?\) |self\.)?(\w+)"
)
_OPENING = re.compile(r"(?<![.\w])(\w+)[\"']?\s*[(:=<]")
_STATEMENT = re.compile(
    r"(?:if|else|elif|for|while|match|switch|case|return|await|with|assert|let|impl)\b|[}.]"
)
_PROSE = (".md", ".mdc", ".mdx", ".markdown", ".rst", ".adoc", ".txt", "rules")
_NOT_WRITTEN_BY_HAND = (
    *DATA_ENDINGS,
    *".lock .lockb .sum .snap .svg .map .po .csv .jsonl .resolved .pbxproj".split(),
)

#: What `install` writes into a config or a script.
_OWN_WIRING = re.compile(r"\bgitmem(?: hook| check| review| mcp|-check|-review|-audit|\"|:|@)")

RowFilter = Callable[[str, Row], bool]


@dataclass(frozen=True, eq=False)
class Edit:
    old: str  # the file's path before; empty if it was added
    new: str  # empty if it was deleted
    rows: Sequence[Row]  # none where the edit is that the file came, went or moved
    removed: Set[str]
    added: Set[str]
    around: Set[str] = frozenset()  # the terms of its unchanged rows
    enclosing: Set[str] = frozenset()  # of the less indented lines above it, such as its function's first
    gone: Set[str] = frozenset()  # removed, and now nowhere in the file
    fresh: Set[str] = frozenset()  # added, and nowhere in the file before
    inside: Set[str] = frozenset()  # the definitions that it lies in, as far as memory names them
    quote: Callable[[Row], str] = str  # gives a row's text as it may be shown

    @property
    def path(self) -> str:
        return self.new or self.old

    @cached_property
    def is_prose(self) -> bool:
        return is_prose(self.path)

    @cached_property
    def only_adds(self) -> bool:
        return all(row.sign != "-" for row in self.rows)

    @cached_property
    def is_comment(self) -> bool:
        changed = [row.text.lstrip() for row in self.rows if row.sign != " " and row.text.strip()]
        return (
            bool(changed)
            and not self.is_prose
            and all(text.startswith(("#", "//", "*", "/*")) for text in changed)
        )

    @cached_property
    def terms(self) -> Set[str]:
        return self.removed | self.added | self.around | self.enclosing


@dataclass(frozen=True)
class CodeEdits:
    edits: Sequence[Edit]
    skipped: int = 0  # files that were not read, or not to their end
    messages: Sequence[str] = ()  # of its commits
    vanished: Set[str] = frozenset()  # the names that it removed, and that no code has now


def is_prose(path: str) -> bool:
    return path.endswith(_PROSE) and not path.endswith(("CMakeLists.txt", "requirements.txt"))


def read_diff(change: Change, lines: Sequence[Line], counts: RowFilter = lambda path, row: True) -> CodeEdits:
    """The edits hold only the terms that these lines of memory have, and only the rows that `counts` picks."""
    named = {path.rstrip("/").rpartition("/")[2] for line in lines for path in line.paths}
    personal = {line.path for line in lines if line.personal}
    files = [f for f in change.files if is_worth_reading(f.new or f.old) and f.new not in personal]
    files.sort(key=lambda file: _priority(file.old, file.new, named))
    chosen = files[:MOST_FILES]
    read = list(
        change.patches([f for f in chosen if f.old_id != f.new_id or not f.old], _CONTEXT, ROWS_PER_FILE)
    )
    read.sort(key=lambda patch: _priority(patch.old, patch.new, named))
    reader = _EditReader(change, lines)
    edits = [reader.of_path(file) for file in chosen if file.old != file.new]
    room, skipped = MOST_ROWS, len(files) - len(chosen)
    for patch in read:
        size = sum(len(hunk) + 1 for hunk in patch.hunks)
        skipped += room <= 0 or size >= ROWS_PER_FILE
        if room > 0:
            edits += reader.of_patch(patch, counts)
        room -= size
    return CodeEdits(edits, skipped, vanished=_vanished(edits, change.after))


def _vanished(edits: Sequence[Edit], now: Snapshot) -> Set[str]:
    in_code = [edit for edit in edits if not edit.is_prose]
    added = frozenset().union(*(edit.added for edit in in_code))
    spellings = {
        spelled(term, row.text): term
        for edit in in_code
        for term in sorted(edit.gone - added)
        if term[0] == NAME and not is_pair(term)
        for row in edit.rows
        if row.sign == "-" and term in terms(row.text)
    }
    sought = list(spellings)[:_MOST_SOUGHT]
    holders = now.grep(sought, exclude=SKIPPED_GLOBS) if sought else {}
    living = {spellings[name] for name, paths in holders.items() if not all(map(is_prose, paths))}
    return {spellings[name] for name in sought} - living


def is_worth_reading(path: str) -> bool:
    is_data = path.endswith(_NOT_WRITTEN_BY_HAND) or not DATA_FOLDERS.isdisjoint(path.split("/")[:-1])
    # A review is shared, and these hold what is one person's own.
    is_private = is_local_form(path) or holds_credentials(path)
    return not is_data and not is_private and not path.startswith((f"{TEAM_STORE}/.", TEAM_CONFIG))


def _priority(old: str, new: str, named: Set[str]) -> tuple[bool, bool, bool, bool, int]:
    path = old or new
    return path.rpartition("/")[2] not in named, is_test(path), not old, not new, path.count("/")


def _installs_gitmem(path: str, hunk: Sequence[Row]) -> bool:
    added = "\n".join(row.text for row in hunk if row.sign == "+")
    if "gitmem" not in added or ending(path) in GRAMMARS or is_prose(path):
        return False
    # JSON gains a comma on the row above.
    return bool(_OWN_WIRING.search(added)) and all(
        row.text.strip(" ,") in added for row in hunk if row.sign == "-"
    )


class _EditReader:
    def __init__(self, change: Change, lines: Sequence[Line]) -> None:
        self._change = change
        self._known = frozenset().union(*(line.terms for line in lines))
        self._names = {name for line in lines for name in line.names}
        self._parsed: set[str] = set()

    def of_path(self, file: FileChange) -> Edit:
        old, new = terms(file.old) & self._known, terms(file.new) & self._known
        siblings = self._siblings[(file.new or file.old).rpartition("/")[0]]
        return Edit(file.old, file.new, (), old, new, self._terms(siblings) - old - new)

    @cached_property
    def _siblings(self) -> dict[str, list[str]]:
        """The names in each folder, less their endings. They stand around a file that came or went."""
        found = defaultdict(list)
        for path in (*self._change.after.files, *self._change.after.folders):
            folder, _, name = path.rpartition("/")
            found[folder].append(name.partition(".")[0])
        return found

    def of_patch(self, patch: Patch, counts: RowFilter) -> Iterator[Edit]:
        before, after = _Text(self._change.before, patch.old), _Text(self._change.after, patch.new)
        path = patch.new or patch.old

        def place(row: Row) -> tuple[_Text, int]:
            return (before, row.old) if row.sign == "-" else (after, row.new)

        def is_evidence(row: Row) -> bool:
            side, number = place(row)
            return counts(path, row) and number - 1 not in side.written_by_gitmem

        def quote(row: Row) -> str:
            side, number = place(row)
            return side.shown(number, row.text)

        theirs = (hunk for hunk in patch.hunks if not _installs_gitmem(path, hunk))
        hunks = ([row for row in hunk if row.sign == " " or is_evidence(row)] for hunk in theirs)
        for rows in (rows for hunk in hunks for rows in pieces(hunk)):
            if is_prose(patch.new):  # A sentence is not put in doubt by an edit to the next one.
                rows = [row for row in rows if row.sign != " "]
            removed, added, around = (self._terms([r.text for r in rows if r.sign == sign]) for sign in "-+ ")
            first = next(row for row in rows if row.sign != " ")
            side, number = place(first)
            above = side.enclosing(number)
            gone = {term for term in removed - added if not after.has(term)}
            fresh = {term for term in added - removed if not before.has(term)}
            inside = self._inside(side, number, above)
            yield Edit(
                patch.old,
                patch.new,
                rows,
                removed,
                added,
                around,
                self._terms(above),
                gone,
                fresh,
                inside,
                quote,
            )

    def _terms(self, texts: Sequence[str]) -> frozenset[str]:
        return frozenset().union(*map(terms, texts)) & self._known

    def _inside(self, side: "_Text", number: int, above: Sequence[str]) -> Set[str]:
        if is_prose(side.path):
            return frozenset()
        # A parser is slow to start, so it is asked only about a name that no keyword declares.
        declared = self._names.intersection(name for line in above for name in _DECLARED.findall(line))
        opening = (
            name for line in above if not _STATEMENT.match(line) for name in _OPENING.findall(line)[:1]
        )
        unsure = self._names.intersection(opening) - declared
        if not unsure or len(self._parsed | {side.path}) > _MOST_PARSED:
            return declared
        from gitmem.facts.reading import facts_of

        self._parsed.add(side.path)
        facts = (fact for fact in facts_of(side.snapshot, side.path) if fact.kind in _BODIES)
        return declared | {f.name for f in facts if f.name in unsure and f.line <= number <= f.end_line}


class _Text:
    """One side of a changed file."""

    def __init__(self, snapshot: Snapshot, path: str) -> None:
        self.snapshot, self.path = snapshot, path
        text = snapshot.text(path) if path else ""
        self._lines, self._letters = text.split("\n"), squashed(text)
        self._found: dict[str, bool] = {}

    @cached_property
    def written_by_gitmem(self) -> Container[int]:
        """The indexes of its lines in gitmem's own blocks, or of all of them in a file that `install` made."""
        if "gitmem" not in self._letters:
            return ()
        is_installed = any(marked.INSTALLED in line for line in self._lines[:_HEADER_LINES])
        return (
            range(len(self._lines))
            if is_installed
            else marked.owned_lines(self._lines)
            if is_prose(self.path)
            else ()
        )

    @cached_property
    def _quotable(self) -> list[str]:
        return quotable(self.path, self._lines)

    def shown(self, number: int, text: str) -> str:
        """The line as it may be quoted. A filter may have made the patch's text differ from the file's."""
        is_the_files = [line.strip() for line in self._lines[number - 1 : number]] == [
            text.strip("\ufeff").strip()
        ]
        return (self._quotable[number - 1] if is_the_files else quotable(self.path, [text])[0]).rstrip()

    def has(self, term: str) -> bool:
        if term not in self._found:
            self._found[term] = is_pair(term) or letters(term) in self._letters
        return self._found[term]

    def enclosing(self, number: int) -> list[str]:
        """The line and each less indented one above it. In prose, the heading above it."""
        above = self._lines[max(number - _ENCLOSING_REACH, 0) : number][::-1]
        if is_prose(self.path):
            return [line for line in above if line.startswith("#")][:1]
        found, depth = [], None
        for line in above:
            text = line.lstrip()
            indent = len(line) - len(text)
            # A brace or a closing bracket continues a line that stands further up.
            if text and text[0] not in "{)]#/" and (depth is None or indent < depth):
                found.append(text[:200])
                depth = indent
                if not depth:
                    break
        return found


def pieces(hunk: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Each run of changed lines with its context. A long run is cut, so that its words are near each other."""
    start = 0
    for is_context, group in groupby(hunk, lambda row: row.sign == " "):
        run = list(group)
        end = start + len(run)
        if not is_context:
            before = [row for row in hunk[max(start - _CONTEXT, 0) : start] if row.sign == " "]
            after = [row for row in hunk[end : end + _CONTEXT] if row.sign == " "]
            count = -(-len(run) // _ROWS_PER_EDIT)
            sides = [[row for row in run if row.sign == sign] for sign in "-+"]
            for index in range(count):
                cut = (side[len(side) * index // count : len(side) * (index + 1) // count] for side in sides)
                changed = [row for part in cut for row in part]
                yield [*before * (index == 0), *changed, *after * (index == count - 1)]
        start = end
