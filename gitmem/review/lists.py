"""Finds the set that a list inside a line was copied from: a folder's files, or rows of code that start alike."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache
from itertools import compress
from typing import NamedTuple

from gitmem.check.rules.sets import Form, folders_by_child, member_key, readings, runs_in
from gitmem.facts.files import is_production
from gitmem.facts.view import Facts
from gitmem.repo.snapshots import Snapshot
from gitmem.review.code_words import COMMENT
from gitmem.text.lines import Line
from gitmem.text.terms import squashed

_SHORTEST, _FILES_READ, _LONGEST_ROW = 3, 8, 300
#: A long list may have one item in ten that its set lacks.
_LEAST_FOUND = 0.9
_MEMBER = re.compile(r"[\w./:-]*\w")


class Members(NamedTuple):
    path: str  # a folder's ends with a slash
    row: int | None
    names: Mapping[str, str]  # by their keys


class Lists:
    def __init__(self, snapshot: Snapshot, holders: Mapping[str, Sequence[str]]) -> None:
        """`holders` has the files with each word."""
        self._snapshot, self._holders = snapshot, holders
        self._text = cache(snapshot.text)

    def left_out(self, line: Line) -> Members | None:
        """What the set has besides, if a list names about half of it or more. A shorter one is a selection."""
        # "A, then B, then C" is a list too.
        for _, items, form in runs_in(line.text.replace(" then ", " "), is_code=False):
            keys = {key for item in items if len(key := member_key(item.split(" ")[-1])) > 1}
            if form is Form.OPEN_RUN or len(keys) < _SHORTEST:
                continue
            sets = (*self._in_folders(keys), *self._in_files(keys))
            whole = [each for each in sets if len(keys & each.names.keys()) >= _LEAST_FOUND * len(keys)]
            if best := min(whole, key=lambda each: len(keys ^ each.names.keys()), default=None):
                others = {key: name for key, name in best.names.items() if key not in keys}
                if 0 < len(others) <= len(keys) + 1:
                    return best._replace(names=others)
        return None

    def _in_folders(self, keys: Set[str]) -> Iterator[Members]:
        having = self._snapshot.derive(folders_by_child)
        counts = Counter(folder for key in sorted(keys) for folder in sorted(having.get(key, ())))
        for folder, shared in counts.most_common(_FILES_READ):
            if shared >= _SHORTEST:
                for names in readings(self._snapshot.derive(Facts).folder(folder)).values():
                    yield Members(f"{folder}/", None, names)

    def _in_files(self, keys: Set[str]) -> Iterator[Members]:
        sought = [key for key in keys if key in self._holders]
        counts = Counter(path for key in sought for path in self._holders[key])
        least = max(_LEAST_FOUND * len(sought), len(keys) / 2)
        paths = sorted(path for path, n in counts.items() if n >= least and is_production(path))
        for path in heapq.nsmallest(_FILES_READ, paths, lambda path: len(self._text(path))):
            yield from _alike_rows(path, self._text(path), keys)


def _alike_rows(path: str, text: str, keys: Set[str]) -> Iterator[Members]:
    """For each text that stands before the items in their rows, all the names that stand after it."""
    rows, leads = text.split("\n"), defaultdict(set)
    has_item = re.compile("|".join(map(re.escape, keys))).search
    for row in compress(rows, map(has_item, squashed(text).split("\n"))):
        for name in _MEMBER.finditer(row) if len(row) <= _LONGEST_ROW and not COMMENT.match(row) else ():
            if (key := member_key(name[0])) in keys:
                leads[row[: name.start()], _after(name)].add(key)
    for lead, after in (pair for pair, found in leads.items() if len(found) >= _SHORTEST):
        yield from _after_lead(path, rows, lead, after)


def _after_lead(path: str, rows: Sequence[str], lead: str, after: str) -> Iterator[Members]:
    # A lead with no word in it, such as a dash, starts any list of the file. Less indented rows part those.
    indent = 0 if re.search(r"\w", lead) else _indent(lead)
    names: dict[str, str] = {}
    first = None
    for number, row in enumerate(rows, 1):
        if names and row.strip() and _indent(row) < indent:
            yield Members(path, first, names)
            names, first = {}, None
        elif row.startswith(lead) and (name := _MEMBER.match(row, len(lead))) and _after(name) == after:
            names[member_key(name[0])], first = name[0], first or number
    yield Members(path, first, names)


def _after(name: re.Match[str]) -> str:
    return name.string[name.end() : name.end() + 1].strip(",\r")


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())
