"""The code that a line of memory names, in itself or in the heading above it."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitmem.check.quoting import holds_credentials
from gitmem.facts.fact import FactKind
from gitmem.facts.files import SKIPPED_GLOBS, is_code, is_live, is_sample, is_test, within
from gitmem.facts.reading import facts_of
from gitmem.memory.memo import Memo
from gitmem.memory.names import TEAM_STORE
from gitmem.repo.ignores import is_ignored
from gitmem.repo.snapshots import Snapshot
from gitmem.review.edits import is_prose
from gitmem.text.lines import Line
from gitmem.text.names import is_stand_in

#: A name with more definitions than this could mean any of them, and one in more files is everywhere.
_MOST_DEFINITIONS, _MOST_FILES = 2, 150
#: What stands before a name on a line that only uses it.
_USE = re.compile(
    r"""^\s*(?:import|from|use|using|return|await|throw|raise|if|assert|//|#|\* )\b|[=("'`,]\s*$|\.$"""
)
_RECEIVER = re.compile(r"\s*(?:func \(.*\) |(?:def|function|fun) [\w.]*)$")


class CodeRef(NamedTuple):
    path: str  # a folder's ends with a slash
    symbol: str = ""

    def __str__(self) -> str:
        return f"{self.path}#{self.symbol}" if self.symbol else self.path

    @property
    def name(self) -> str:
        return self.symbol or self.path.rstrip("/").rpartition("/")[2]


class NamedCode:
    def __init__(self, snapshot: Snapshot, lines: Sequence[Line]) -> None:
        """`lines` is all of memory, where the headings are found."""
        self._snapshot = snapshot
        self._at = {(line.path, line.number): line for line in lines}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in (*snapshot.files, *(f"{folder}/" for folder in sorted(snapshot.folders))):
            self._by_name[path.rstrip("/").rpartition("/")[2]].append(path)
        self._outlines = Outlines(snapshot)

    def absent_paths(self, line: Line) -> list[str]:
        """The paths in the line's code that end no path of the repository, though they look like its own."""

        def looks_own(path: str) -> bool:
            first, slash, _ = path.removeprefix("./").partition("/")
            return (
                first in self._by_name
                if slash and not is_live(path)
                else is_live(path) and first[:1].isalnum()
            )

        plain = (
            path for path in line.paths if path in line.code and not re.search(r"[][*<>{}$~:]|^/|^\.\.", path)
        )
        absent = (
            path for path in plain if looks_own(path) and not self._ending_in(path) and not is_stand_in(path)
        )
        return [path for path in absent if not is_ignored(self._snapshot, path)]

    def _ending_in(self, typed: str) -> list[str]:
        typed = typed.removeprefix("./").rstrip("/")
        return [
            p
            for p in self._by_name.get(typed.rpartition("/")[2], ())
            if f"/{p}".rstrip("/").endswith(f"/{typed}")
        ]

    def of(self, lines: Sequence[Line]) -> dict[Line, list[CodeRef]]:
        """A line that names nothing itself speaks of what stands above it."""
        above = {
            line: [self._at[key] for n in line.above if (key := (line.path, n)) in self._at] for line in lines
        }
        everyone = {*lines, *(each for group in above.values() for each in group)}
        homes = self._definitions({name for line in everyone for name in line.names})
        own = {line: list(dict.fromkeys(self._targets(line, homes))) for line in everyone}
        return {
            line: own[line] or list(dict.fromkeys(target for each in above[line] for target in own[each]))
            for line in lines
        }

    def _targets(self, line: Line, homes: dict[str, list[str]]) -> Iterator[CodeRef]:
        paths = [path for typed in line.paths if (path := self._resolve(typed, line.scope))]
        yield from map(CodeRef, paths)
        for name in line.names:
            found = homes.get(name, [])
            found = [p for p in found if p in paths] or [p for p in found if within(line.scope, p)] or found
            if len(found) <= _MOST_DEFINITIONS:
                yield from (CodeRef(path, name) for path in found)

    def _resolve(self, typed: str, scope: str) -> str | None:
        typed, tails = typed.rstrip("/"), self._ending_in(typed)
        exact = [
            p for wanted in (posixpath.join(scope, typed), typed) for p in tails if p.rstrip("/") == wanted
        ]
        found = exact[:1] or [path for path in tails if within(scope, path)]
        if (
            len(found) != 1
            or is_prose(found[0])
            or within(TEAM_STORE, found[0])
            or holds_credentials(found[0])
        ):
            return None
        return found[0]

    def _definitions(self, names: set[str]) -> dict[str, list[str]]:
        """The files that define each name."""
        sought: dict[str, set[str]] = defaultdict(set)
        for name, paths in self._snapshot.grep(names, exclude=SKIPPED_GLOBS).items() if names else ():
            code = [path for path in paths if is_code(path) and not is_test(path) and not is_sample(path)]
            for path in code if len(code) <= _MOST_FILES else ():
                sought[path].add(name)
        homes: dict[str, list[str]] = defaultdict(list)
        for path in sorted(sought):
            text = self._snapshot.text(path)
            # Parsing is slow, so it is spared for a file that plainly only uses the names.
            if any(_may_define(name, text) for name in sought[path]):
                for name in sought[path] & self._outlines.of(self._snapshot, path).keys():
                    homes[name].append(path)
        self._outlines.save()
        return homes


class Outlines:
    """Where each definition of a file starts and ends, kept between runs by the file's content."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._memo = Memo("review-outlines", snapshot.repo.root, spare=3000)

    def of(self, snapshot: Snapshot, path: str) -> dict[str, list[list[int]]]:
        def spans() -> dict[str, list[list[int]]]:
            found: dict[str, list[list[int]]] = {}
            for fact in facts_of(snapshot, path):
                # A field shares its name with too much else, unless it is a constant.
                is_constant = fact.kind is FactKind.MEMBER and (not fact.owner or fact.name.isupper())
                if fact.kind is FactKind.DEFINITION or is_constant:
                    found.setdefault(fact.name, []).append([fact.line, fact.end_line])
            return found

        key = f"{snapshot.repo.object_id(snapshot.read(path) or b'')} {path.rpartition('/')[2]}"
        return dict(self._memo.get(key, spans))

    def save(self) -> None:
        self._memo.save()


def _may_define(name: str, text: str) -> bool:
    at = text.find(name)
    while at >= 0:
        before = text[max(at - 200, 0) : at].rpartition("\n")[2]
        after = text[at + len(name) : at + len(name) + 1]
        if not re.match(r"[\w.,]", after) and not re.match(r"\w", before[-1:]) and _may_declare(before):
            return True
        at = text.find(name, at + len(name))
    return False


def _may_declare(before: str) -> bool:
    return not _USE.search(before) or bool(_RECEIVER.match(before))
