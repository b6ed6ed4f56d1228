"""Finds the code that bears on a line of memory, so that a reader can judge the line without a search."""

import heapq
import math
import re
from collections import defaultdict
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
from gitmem.review.code_words import COMMENT, CodeWords, words_of
from gitmem.review.lists import Lists
from gitmem.review.named import CodeRef, NamedCode, Outlines
from gitmem.review.result import line_to_read
from gitmem.text.inline import MASK
from gitmem.text.lines import Line
from gitmem.text.names import is_stand_in
from gitmem.text.rarity import Rarity, is_common
from gitmem.text.runners import RUNNERS
from gitmem.text.stance import Stance, Stances
from gitmem.text.terms import NAME, is_pair, letters, parts, squashed, terms

UNVERIFIED = "it is not verified"
_FILES_READ, _ROWS_WEIGHED, _PLACES, _CHILDREN = 4, 60, 3, 40
_ROWS_OF_A_DEFINITION, _WIDTH, _MOST_LACKING, _LIST_WIDTH = 5, 110, 4, 300
#: A row is shown if what it adds weighs as much as about one word that few lines of memory have.
_LEAST_GAIN, _ALIKE, _ROWS_SHOWN = 0.55, 0.45, 2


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
        self._lists = Lists(snapshot, self._words.holders)
        self._weight = cache(_weight_of)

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
        left_out = self.left_out(line)
        evidence += left_out or (list(above)[:1] if not own else [])
        shown = [*(f"{place.file} {place.diff}" for place in evidence), *(target.path for target in own)]
        wanted = line.terms.difference(*map(terms, shown))
        if not tasks:  # A task's definition says what it does.
            evidence += self._best_rows(line, wanted, [*self.named_files(line), *self.likely_files(line)])
        said = []
        if lacking := self.lacks(line):
            said.append(
                f"no code has {', '.join(f'`{one_line(name, 80)}`' for name in lacking[:_MOST_LACKING])}"
            )
        if left_out:
            said.append(f"its list may lag behind {one_line(left_out[0].file, 120)}")
        # Where a path leads is news only if neither the line nor the evidence spells it out.
        known = " ".join([line.text, *(place.file for place in evidence)])
        if there := [
            one_line(each.path, 120) for each in own if not each.symbol and each.path.rstrip("/") not in known
        ]:
            said.append(f"{', '.join(there)} {'exists' if len(there) == 1 else 'exist'}")
        return line_to_read(line, "; ".join(said) or UNVERIFIED, evidence)

    def lacks(self, line: Line) -> list[str]:
        """The paths and the names that the repository does not have, but for those that the line forbids."""
        paths = self._absent_paths(line)
        names = (name for name in self._absent_names(line) if not any(name in path for path in paths))
        return [name for name in (*paths, *names) if _is_claimed(name, line)]

    def left_out(self, line: Line) -> list[Evidence]:
        """For a line with a list that names most of a set: the other members."""
        if not (others := self._lists.left_out(line)):
            return []
        quoted = "\n".join(row for row, _ in self._rows(others.path)) if others.row else None
        names = ", ".join(name for name in others.names.values() if quoted is None or name in quoted)
        said = f" besides those named, it has {one_line(names, _LIST_WIDTH)}"
        return [Evidence(others.path, others.row, said)] if names else []

    def named_files(self, line: Line) -> list[str]:
        files = (target.path for target in self.targets[line] if not target.path.endswith("/"))
        return list(dict.fromkeys(files))[:_FILES_READ]

    def _absent_paths(self, line: Line) -> list[str]:
        """A path that the code spells out is a route, or a file that it makes or reads as it runs."""

        def is_named_in_code(path: str) -> bool:
            name = path.rstrip("/").rpartition("/")[2]
            holders = self._words.holders.get(_stem(name), ())[:_ROWS_WEIGHED]
            sought = name if "." in name else path.rstrip("/")
            return any(sought in self._snapshot.text(holder) for holder in holders)

        return [path for path in self._named.absent_paths(line) if not is_named_in_code(path)]

    def _absent_names(self, line: Line) -> list[str]:
        """Of the absent words, those that the line marks as code."""
        absent = (word for word in self._words.absent(line) if not is_stand_in(word))
        # In a snippet, words joined by dashes are mostly the remarks of a drawing.
        marked = (
            word for word in absent if word in line.code and not ("-" in word and "snippet" in line.traits)
        )
        return [word for word in marked if parts(word)[1:]]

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

    def likely_files(self, line: Line) -> list[str]:
        """Those that have the most of its rarer words."""
        scores: dict[str, float] = defaultdict(float)
        total = len(self._snapshot.files)
        for word in words_of(line):
            paths = self._words.holders.get(word, ())
            worth = math.log(1 + total / (len(paths) or 1))
            for path in paths if len(paths) < max(total / 5, 20) else ():
                name, weight = self._weight(line.scope, path)
                scores[path] += worth * weight * (1.5 if word in name else 1)
        return heapq.nlargest(_FILES_READ, sorted(scores), scores.__getitem__)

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
            rows += [(path, -number, terms(text), bool(COMMENT.match(text))) for _, number, text in best]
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


def _weight_of(scope: str, path: str) -> tuple[str, float]:
    """The path in the form in which words are sought, and how likely a line is to speak of such a file."""
    is_central = is_production(path) and not path.startswith("docs/")
    return squashed(path), (1 if is_central else 0.5) * (
        1 if within(scope, path) else 0.6
    ) * 0.95 ** path.count("/")


def _is_claimed(name: str, line: Line) -> bool:
    masked = re.sub("`[^`]*`", lambda span: MASK * len(span[0]), line.text)
    return Stances(masked).at(max(line.text.find(name), 0)) is Stance.CLAIMS


def _is_plainly_named(target: CodeRef, line: Line) -> bool:
    """One common word in backticks, such as `set`, may mean anything."""
    name = target.name
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", line.text)) and (
        not name.isalpha() or not name.islower() or not target.symbol or f"{name}(" in line.text
    )


def _stem(name: str) -> str:
    return squashed(name.rstrip("/").partition(".")[0])
