"""Finds the code that bears on a line of memory, so that a reader can judge the line without a search."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import takewhile

from gitmem.base.printable import count
from gitmem.check.findings import Evidence, Finding
from gitmem.check.quoting import holds_credentials, quotable
from gitmem.facts import ecosystems
from gitmem.facts.ecosystems.declarations import Task
from gitmem.facts.files import is_production, is_test, within
from gitmem.memory.untrusted import inert, one_line
from gitmem.repo.folders import children
from gitmem.repo.snapshots import Snapshot
from gitmem.review.code_words import CodeWords, words_of
from gitmem.review.edits import is_prose
from gitmem.review.named import CodeRef, NamedCode, Outlines
from gitmem.review.result import line_to_read
from gitmem.text.lines import Line
from gitmem.text.names import is_stand_in
from gitmem.text.rarity import Rarity, is_common
from gitmem.text.runners import RUNNERS
from gitmem.text.terms import NAME, is_pair, letters, parts, squashed, terms

UNVERIFIED = "it is not verified"
_FILES_READ, _ROWS_WEIGHED, _PLACES, _CHILDREN = 4, 60, 3, 40
_ROWS_OF_A_DEFINITION, _WIDTH, _MOST_LACKING, _LEAST_LISTED = 5, 110, 4, 3
#: A row is shown if what it adds weighs as much as about one word that few lines of memory have.
_LEAST_GAIN, _ALIKE, _ROWS_SHOWN = 0.55, 0.45, 2
_COMMENT = re.compile(r"\s*(?:#(?!\[)|//|/?\*|--\s|import\b|from \S+ import\b|use |using )")


class Bearing:
    def __init__(
        self, snapshot: Snapshot, named: NamedCode, memory: Sequence[Line], lines: Sequence[Line]
    ) -> None:
        """It can be asked about `lines`, which are some of `memory`."""
        self._snapshot, self._named, self._outlines = snapshot, named, Outlines(snapshot)
        self.targets = named.of(lines)
        self._words = CodeWords(snapshot, lines, {line.path for line in memory})
        self._rarity = Rarity([line.terms for line in memory])
        self._rows = cache(self._read_rows)
        self._blocks: dict[tuple[str, int], list[Line]] = defaultdict(list)
        for line in lines:
            self._blocks[line.path, line.block].append(line)

    def finding(self, line: Line) -> Finding:
        """The line as one to read, with its evidence."""
        own = [target for target in self.targets[line] if _is_plainly_named(target, line)]
        tasks = list(self._of_tasks(line))
        evidence = [*tasks, *(place for target in own[:_PLACES] for place in self._of_target(target, line))]
        above = (
            place
            for each in self.targets[line]
            if each.path[-1] == "/"
            for place in self._of_target(each, line)
        )
        evidence += self._listed_folder(line) or (list(above)[:1] if not own else [])
        files = [target.path for target in self.targets[line] if not target.path.endswith("/")]
        shown = [*(f"{place.file} {place.diff}" for place in evidence), *(target.path for target in own)]
        wanted = line.terms.difference(*map(terms, shown))
        if not tasks:  # A task's definition says what it does.
            evidence += self._best_rows(line, wanted, [*files[:_FILES_READ], *self._likely_files(line)])
        said = []
        if lacking := self.lacks(line):
            said.append(
                f"no code has {', '.join(f'`{one_line(name, 80)}`' for name in lacking[:_MOST_LACKING])}"
            )
        if there := [one_line(target.path, 120) for target in own if not target.symbol]:
            said.append(f"{', '.join(there)} {'exists' if len(there) == 1 else 'exist'}")
        return line_to_read(line, "; ".join(said) or UNVERIFIED, evidence)

    def lacks(self, line: Line) -> list[str]:
        """The paths and the names that the line gives, and that the repository does not have."""
        paths = self._absent_paths(line)
        return [
            *paths,
            *(name for name in self._absent_names(line) if not any(name in path for path in paths)),
        ]

    def signals(self, line: Line) -> dict[str, float]:
        """What the line is like, and what the code lacks of it."""
        paths, names = self._absent_paths(line), self._absent_names(line)
        return {
            **dict.fromkeys(line.traits, 1),
            "has names": bool(line.names),
            "has paths": bool(line.paths),
            "has number": any(map(str.isdigit, line.key[1])),
            "folder has more": "list" in line.traits and bool(self._listed_folder(line)),
            "line size": math.log1p(len(line.terms)),
            "lacks name": bool(names),
            "lacks in snippet": bool(names or paths) and "snippet" in line.traits,
            "lacks in guidance": bool(names or paths) and "guidance" in line.traits,
            "lacks path": any("/" in path.rstrip("/") for path in paths),
            "lacks file": any("/" not in path.rstrip("/") for path in paths),
            "lacks path's name": any(name in path for name in names for path in paths),
        }

    def _absent_paths(self, line: Line) -> list[str]:
        """A file that the code names is one that it makes or reads as it runs."""

        def is_named_in_code(path: str) -> bool:
            name = path.rpartition("/")[2]
            holders = self._words.holders.get(_stem(name), ())[:_ROWS_WEIGHED]
            return "." in name and any(name in self._snapshot.text(holder) for holder in holders)

        return [path for path in self._named.absent_paths(line) if not is_named_in_code(path)]

    def _absent_names(self, line: Line) -> list[str]:
        """Of the absent words, those that the line marks as code."""
        absent = (word for word in self._words.absent(line) if not is_stand_in(word))
        return [word for word in absent if parts(word)[1:] and word in line.code]

    def _of_target(self, target: CodeRef, line: Line) -> Iterator[Evidence]:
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

    def _of_tasks(self, line: Line) -> Iterator[Evidence]:
        """The definition of each script or target that the line runs."""
        words = line.code.split()
        after_runner = {
            word for at, word in enumerate(words) if not RUNNERS.keys().isdisjoint(words[max(at - 2, 0) : at])
        }
        for name in sorted(after_runner & self._tasks.keys())[:_PLACES]:
            path = min(
                (task.runner not in words, not within(line.scope, task.path), len(task.folder), task.path)
                for task in self._tasks[name]
            )[-1]
            heading = re.compile(rf"""\s*(?:\[tasks\.)?["'@]?{re.escape(name)}["']?(?:\]|(?: [^:=]*)?[:=])""")
            rows = [text for text, _ in self._rows(path)]
            first = next((at for at, text in enumerate(rows) if heading.match(text)), 0)
            is_one_row = path.endswith(".json")
            body = (
                []
                if is_one_row
                else list(takewhile(str.strip, rows[first + 1 : first + _ROWS_OF_A_DEFINITION]))
            )
            yield self._window(path, first + 1, first + 1 + len(body))

    @cached_property
    def _tasks(self) -> dict[str, list[Task]]:
        found = defaultdict(list)
        for task in ecosystems.tasks(self._snapshot):
            found[task.name].append(task)
        return found

    def _listed_folder(self, line: Line) -> list[Evidence]:
        """For the first line of a list that names most of one folder's files: the files that it leaves out."""
        block = self._blocks[line.path, line.block]
        members = [line] if "list" in line.traits else block if line is block[0] else []
        words = {word for each in members for word in words_of(each)}
        counts = Counter(folder for word in sorted(words) for folder in self._folders_with.get(word, ()))
        for folder, listed in counts.most_common(3):
            names = children(self._snapshot, f"{folder}/")
            others = [name for name in names if _stem(name) not in words and not is_test(name)]
            if others and listed >= max(_LEAST_LISTED, len(others)) and len(others) < _CHILDREN:
                return [
                    Evidence(f"{folder}/", None, inert(f" besides those named, it has {', '.join(others)}"))
                ]
        return []

    @cached_property
    def _folders_with(self) -> dict[str, list[str]]:
        """The folders that have a file or a folder of each name."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for path in filter(is_production, (*self._snapshot.files, *sorted(self._snapshot.folders))):
            folder, _, name = path.rpartition("/")
            if folder and not is_prose(path):
                found[_stem(name)][folder] = None
        return {name: list(folders) for name, folders in found.items()}

    def _likely_files(self, line: Line) -> list[str]:
        scores: dict[str, float] = defaultdict(float)
        total = len(self._snapshot.files)
        for word in words_of(line):
            paths = self._words.holders.get(word, ())
            for path in paths if len(paths) < max(total / 5, 20) else ():
                scores[path] += math.log(1 + total / len(paths)) * (1.5 if word in squashed(path) else 1)
        weights = {
            path: score
            * (1 if is_production(path) and not path.startswith("docs/") else 0.5)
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
        names = {term for term in terms(" ".join([line.code, *line.names])) if term[0] == NAME}

        def gain(row: tuple[str, int, frozenset[str], bool]) -> float:
            # Words meet by chance, so a row must have one of the line's names, or much of its wording.
            shared = row[2] & wanted
            is_telling = not names.isdisjoint(shared) or self._rarity.likeness(wanted, row[2]) >= _ALIKE
            weight = (0.6 if row[3] else 1) * (0.6 if is_test(row[0]) else 1)
            return is_telling * weight * self._rarity.of(shared) / (1 + len(row[2]) / 100)

        for _ in range(_ROWS_SHOWN):
            if not rows or gain(row := max(rows, key=gain)) < _LEAST_GAIN:
                return
            wanted -= row[2]
            yield self._window(row[0], row[1], row[1])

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


def _is_plainly_named(target: CodeRef, line: Line) -> bool:
    """One common word in backticks, such as `set`, may mean anything."""
    name = target.name
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", line.text)) and (
        not name.isalpha() or not name.islower() or not target.symbol or f"{name}(" in line.text
    )


def _stem(name: str) -> str:
    return squashed(name.rstrip("/").partition(".")[0])
