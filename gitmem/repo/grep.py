"""Finds the files in which names stand as whole words."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from gitmem.base.decoding import path_bytes, path_text
from gitmem.base.patterns import lazy
from gitmem.repo.git import MissingObjectError, failure, literal, runs_of
from gitmem.repo.repository import Repo

_OPTIONS = (
    *("-z", "-o", "-w", "--no-color", "--no-column", "--no-line-number"),
    *("--full-name", "--no-recurse-submodules", "--no-textconv"),
)
#: Few enough for the size that PCRE allows a pattern.
_NAMES_PER_RUN = 1000
_TREE_DEPTH = 12
#: One record of `git grep -z -o`: a binary file, or a path and the name in it.
_HIT = lazy(r"Binary file ([^\0]*?) matches\n|([^\0]*)\0([^\n]*)\n")


class Haystack(NamedTuple):
    source: Sequence[str] = ()  # what points `git grep` at it
    prefix: str = ""  # what git then puts before each path
    paths: Sequence[str] | None = None  # None for all


class Grep(NamedTuple):
    repo: Repo
    exclude: Sequence[str]
    #: Picks the files to read though git calls them binary, as it does for an attribute or one NUL byte.
    is_text: Callable[[str], bool]
    #: Gains the files that this clone lacks. An empty name stands for unknown ones.
    unread: set[str]

    def find(self, haystacks: Sequence[Haystack], names: Collection[str]) -> dict[str, list[str]]:
        found: dict[str, dict[str, None]] = {name: {} for name in names}
        for batch in _batches_without_overlap(found):
            for haystack in haystacks:
                binary = []
                for path, name in self._hits(haystack, batch):
                    if name is None:
                        binary.append(path)
                    else:
                        found.get(name, {})[path] = None
                hidden = haystack._replace(paths=list(filter(self.is_text, binary)))
                for path, name in self._hits(hidden, batch, "--text"):
                    found.get(name or "", {})[path] = None
        return {name: list(paths) for name, paths in found.items()}

    def _hits(self, haystack: Haystack, names: list[str], *options: str) -> Iterator[tuple[str, str | None]]:
        """Each path with a name in it. Of a binary file, git does not say which."""
        for pathspecs in _pathspecs(haystack):
            for syntax, pattern in _patterns(names):
                status, out, err = self.repo.git.attempt(
                    *("grep", *_OPTIONS, *options, syntax, "-f", "-", *haystack.source, "--", *pathspecs),
                    *(f":(exclude){glob}" for glob in self.exclude),
                    stdin=path_bytes(pattern),
                )
                if status in (0, 1):
                    break
            if status not in (0, 1) and not isinstance(error := failure(err), MissingObjectError):
                raise error
            for line in err.splitlines():
                if line.startswith(("error:", "fatal:")):
                    self.unread.add(line.partition("'")[2].rpartition("'")[0].removeprefix(haystack.prefix))
            for hit in _HIT.finditer(path_text(out)):
                yield (hit[1] or hit[2]).removeprefix(haystack.prefix), hit[3]


def _pathspecs(haystack: Haystack) -> Iterator[list[str]]:
    if haystack.paths is None:
        yield []
        return
    yield from map(literal, runs_of(haystack.paths))


def _patterns(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Ways to ask for these names, the quickest first. Git may have been built without PCRE."""
    if len(names) == 1:
        yield "-F", names[0]
        return
    yield "-P", f"{_tree(sorted(names), _TREE_DEPTH)}(?![A-Za-z0-9_])"
    yield "-E", "|".join(map(_quote, names))


def _tree(names: Sequence[str], depth: int) -> str:
    """PCRE tries alternatives one by one, so names share their first characters."""
    if depth == 0 or len(names) == 1:
        branches = list(map(_quote, names))
    else:
        groups = groupby(names, lambda name: name[:1])
        branches = [_quote(first) + _tree([name[1:] for name in group], depth - 1) for first, group in groups]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def _quote(name: str) -> str:
    return "".join(f"\\{char}" if char in "\\.[]{}()*+?^$|" else char for char in name)


def _batches_without_overlap(names: Collection[str]) -> Iterator[list[str]]:
    """Under `grep -o`, `a-b` hides `a`, `--a` and `b-c`. So in one batch, a word always plays the same part."""
    batches: list[tuple[list[str], dict[str, object]]] = []
    for name in sorted(names):
        gaps = re.split(r"\w+", name, flags=re.ASCII)
        words = re.findall(r"\w+", name, flags=re.ASCII)
        parts = {word: (at, len(gaps), gaps[0], gaps[-1]) for at, word in enumerate(words)}
        fitting = (
            (batch, taken)
            for batch, taken in batches
            if len(batch) < _NAMES_PER_RUN and all(taken.get(w, part) == part for w, part in parts.items())
        )
        if not (found := next(fitting, None)):
            batches.append(found := ([], {}))
        found[0].append(name)
        found[1].update(parts)
    return (batch for batch, _ in batches)
