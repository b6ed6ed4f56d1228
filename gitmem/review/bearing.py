"""Finds the code that bears on a line of memory, so that a reader can judge the line without a search."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from gitmem.base.printable import count
from gitmem.check.findings import Evidence, Finding
from gitmem.check.quoting import holds_credentials, quotable
from gitmem.facts.files import is_live, is_production, is_test, within
from gitmem.memory.untrusted import inert, one_line
from gitmem.repo.folders import children
from gitmem.repo.snapshots import Snapshot
from gitmem.review.edits import is_worth_reading
from gitmem.review.named import NamedCode, Outlines, Target
from gitmem.review.result import line_to_read
from gitmem.text.lines import Line
from gitmem.text.rarity import Rarity, is_common
from gitmem.text.terms import STOP_WORDS, is_exact, is_pair, letters, squashed, terms, tokens

#: Of a larger repository, the words of this many characters are searched, starting with production code.
_MOST_SEARCHED, _LARGEST_FILE = 40_000_000, 300_000
_FILES_READ, _ROWS_WEIGHED, _PLACES, _CHILDREN = 4, 60, 3, 40
_ROWS_OF_A_DEFINITION, _WIDTH = 6, 130
#: A row is shown if what it adds weighs as much as about one word that few lines of memory have.
_LEAST_GAIN = 0.55
_WORD = re.compile(r"[a-z0-9]{3,}")
_COMMENT = re.compile(r"\s*(?:#(?!\[)|//|/?\*|--\s|import\b|from \S+ import\b|use |using )")


class Bearing:
    def __init__(self, snapshot: Snapshot, named: NamedCode, memory: Sequence[Line]) -> None:
        self._snapshot, self._named, self._outlines = snapshot, named, Outlines(snapshot)
        self._memory = {line.path for line in memory}
        self._rarity = Rarity([line.terms for line in memory])
        self._rows = cache(self._read_rows)

    def of(self, lines: Sequence[Line]) -> Iterator[Finding]:
        """Each line as one to read, with its evidence."""
        targets, holders = self._named.of(lines), self._holders(set().union(*map(_words, lines)))
        for line in lines:
            own = [target for target in targets[line] if target.name in line.text]
            evidence = [place for target in own[:_PLACES] for place in self._of_target(target, line)]
            files = [target.path for target in targets[line] if not target.path.endswith("/")]
            files = [*files[:_FILES_READ], *self._likely_files(line, holders)]
            covered = frozenset().union(*(terms(f"{place.file} {place.diff}") for place in evidence))
            covered |= frozenset().union(*(terms(target.path) for target in own))
            evidence += self._best_rows(line, line.terms - covered, files)
            yield line_to_read(line, self._why(line, own, evidence), evidence)

    def _why(self, line: Line, own: Sequence[Target], evidence: Sequence[Evidence]) -> str:
        said = []
        if absent := self._named.absent(line):
            said.append(f"no code has {', '.join(f'`{one_line(name, 60)}`' for name in absent)}")
        if files := [one_line(target.path, 120) for target in own if not target.symbol]:
            said.append(f"{', '.join(files)} {'exists' if len(files) == 1 else 'exist'}")
        return "; ".join(said) or ("it is not verified" if evidence else "no code shares its words")

    def _of_target(self, target: Target, line: Line) -> Iterator[Evidence]:
        if target.path.endswith("/"):
            # The line may list what the folder holds, or count it.
            names = children(self._snapshot, target.path)
            more = f" and {count(len(names) - _CHILDREN, 'other')}" if len(names) > _CHILDREN else ""
            if not {"list", "count"}.isdisjoint(line.traits):
                yield Evidence(target.path, None, inert(f" {', '.join(names[:_CHILDREN])}{more}"))
        elif target.symbol:
            for start, end in self._outlines.of(self._snapshot, target.path).get(target.symbol, ())[:1]:
                rows = self._rows(target.path)
                first = next((at for at in range(start, end + 1) if target.symbol in rows[at - 1][0]), start)
                yield self._window(target.path, first, min(end, first + _ROWS_OF_A_DEFINITION - 1))

    def _holders(self, words: set[str]) -> dict[str, list[str]]:
        """The files that have each word, in their text or their path."""
        paths = [path for path in self._snapshot.files if self._may_bear(path)]
        found: dict[str, list[str]] = defaultdict(list)
        room = _MOST_SEARCHED
        for path in sorted(paths, key=lambda path: (not is_production(path), path.count("/"))):
            if len(text := self._snapshot.text(path)) <= _LARGEST_FILE:
                for word in words.intersection(_WORD.findall(squashed(f"{path} {text}"))):
                    found[word].append(path)
                if (room := room - len(text)) < 0:
                    break
        return found

    def _may_bear(self, path: str) -> bool:
        return is_live(path) and is_worth_reading(path) and path not in self._memory

    def _likely_files(self, line: Line, holders: dict[str, list[str]]) -> list[str]:
        scores: dict[str, float] = defaultdict(float)
        total = len(self._snapshot.files)
        for word in _words(line):
            paths = holders.get(word, ())
            for path in paths if len(paths) < max(total / 5, 20) else ():
                scores[path] += math.log(1 + total / len(paths)) * (1.5 if word in squashed(path) else 1)
        weights = {
            path: score
            * (0.5 if is_test(path) else 1)
            * (1 if within(line.scope, path) else 0.6)
            * 0.95 ** path.count("/")
            for path, score in scores.items()
        }
        return heapq.nlargest(_FILES_READ, sorted(weights), weights.__getitem__)

    def _best_rows(self, line: Line, wanted: frozenset[str], paths: Sequence[str]) -> Iterator[Evidence]:
        """The few rows that between them have the most of the wanted terms."""
        sought = [letters(term) for term in wanted if not is_pair(term) and not is_common(term)]
        rows = []
        for path in dict.fromkeys(paths):
            hits = (
                (sum(map(letters_of_row.__contains__, sought)), -number, text)
                for number, (text, letters_of_row) in enumerate(self._rows(path), 1)
            )
            best = heapq.nlargest(_ROWS_WEIGHED, (hit for hit in hits if hit[0]))
            rows += [(path, -number, terms(text), bool(_COMMENT.match(text))) for _, number, text in best]

        def gain(row: tuple[str, int, frozenset[str], bool]) -> float:
            shared = row[2] & wanted
            is_telling = len(shared) > 1 or any(map(is_exact, shared))
            weight = (0.6 if row[3] else 1) * (0.6 if is_test(row[0]) else 1)
            return is_telling * weight * self._rarity.of(shared) / (1 + len(row[2]) / 100)

        for _ in range(_PLACES):
            if not rows or gain(row := max(rows, key=gain)) < _LEAST_GAIN:
                return
            wanted -= row[2]
            # A row that opens a block or a list means little without its start.
            goes_on = self._rows(row[0])[row[1] - 1][0].rstrip().endswith((":", "[", "(", "{"))
            yield self._window(row[0], row[1], row[1] + 3 * goes_on)

    def _window(self, path: str, first: int, last: int) -> Evidence:
        rows = [text.expandtabs(2) for text, _ in self._rows(path)[first - 1 : last] if text.strip()]
        indent = min((len(row) - len(row.lstrip()) for row in rows), default=0)
        cut = (row[indent : indent + _WIDTH].rstrip() + "…" * (len(row) > indent + _WIDTH) for row in rows)
        return Evidence(path, first, inert("\n".join(f" {row}" for row in cut)))

    def _read_rows(self, path: str) -> list[tuple[str, str]]:
        """Each line of the file as it may be quoted, and in the form in which words are sought."""
        text = self._snapshot.text(path)
        if "\0" in text or holds_credentials(path, text):
            return []
        return [(row, squashed(row)) for row in quotable(path, text.split("\n"))]


def _words(line: Line) -> set[str]:
    found = (word for token in tokens(line.text) for word in _WORD.findall(squashed(token)))
    return {word for word in found if word not in STOP_WORDS}
