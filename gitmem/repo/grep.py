"""Finds the files in which names stand as whole words, whatever git is told to overlook."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from gitmem.repo.git import decode, encode, literal
from gitmem.repo.repository import Repo

_OPTIONS = (
    *("-z", "-o", "-w", "--no-color", "--no-column", "--no-line-number"),
    *("--full-name", "--no-recurse-submodules", "--no-textconv"),
)
#: A user's own attributes could make any file binary, and everyone is to get the same answer.
_OWN_ATTRIBUTES_OFF = ("-c", "core.attributesFile=")
#: Few enough to fit a command line on Windows.
_PATHS_PER_RUN = 200
_HIT = re.compile(r"([^\0]*)\0([^\n]*)\n")


@dataclass(frozen=True)
class Haystack:
    source: Sequence[str] = ()  # what points `git grep` at it
    prefix: str = ""  # what git then puts before each path
    paths: Sequence[str] | None = None  # None for all
    as_text: bool = False

    def text_among(self, paths: Sequence[str]) -> "Haystack":
        """The part of it that has these files, read as text whatever their attributes say."""
        if self.paths is not None:
            starts = tuple(f"{own}/" for own in self.paths)
            paths = [path for path in paths if f"{path}/".startswith(starts)]
        return replace(self, paths=paths, as_text=True)


def scan(
    repo: Repo, haystacks: Sequence[Haystack], names: Collection[str], exclude: Sequence[str]
) -> tuple[dict[str, list[str]], set[str]]:
    """Each name's files, and the files that this clone lacks. An empty name stands for unknown ones."""
    found: dict[str, dict[str, None]] = {name: {} for name in names}
    unread = set()
    for batch in _batches_without_overlap(found):
        # One alternation costs the same for any number of names, but a fixed string is quickest for one.
        syntax, pattern = ("-F", batch[0]) if len(batch) == 1 else ("-E", "|".join(map(_quote, batch)))
        for haystack in haystacks:
            for pathspecs in _pathspecs(haystack):
                _, out, err = repo.git.attempt(
                    *(*_OWN_ATTRIBUTES_OFF, "grep", *_OPTIONS, "-a" if haystack.as_text else "-I"),
                    *(syntax, "-f", "-", *haystack.source, "--", *pathspecs),
                    *(f":(exclude){glob}" for glob in exclude),
                    stdin=encode(pattern),
                )
                for line in err.splitlines():
                    if line.startswith(("error:", "fatal:")):
                        unread.add(line.partition("'")[2].rpartition("'")[0].removeprefix(haystack.prefix))
                for hit in _HIT.finditer(decode(out)):
                    found.get(hit[2], {})[hit[1].removeprefix(haystack.prefix)] = None
    return {name: list(paths) for name, paths in found.items()}, unread


def marked_binary(repo: Repo) -> list[str]:
    """The files that `-diff` or `binary` hides from a scan for text. Generated code is often among them."""
    return decode(repo.git.run(*_OWN_ATTRIBUTES_OFF, "ls-files", "-z", "--", ":(attr:-diff)")).split("\0")[
        :-1
    ]


def _pathspecs(haystack: Haystack) -> Iterator[list[str]]:
    if haystack.paths is None:
        yield []
        return
    for start in range(0, len(haystack.paths), _PATHS_PER_RUN):
        yield literal(haystack.paths[start : start + _PATHS_PER_RUN])


def _quote(name: str) -> str:
    return "".join(f"\\{char}" if char in "\\.[]{}()*+?^$|" else char for char in name)


def _batches_without_overlap(names: Collection[str]) -> list[list[str]]:
    """Under `grep -o`, `a-b` hides the `a` inside it, so plain words and the rest are sought apart."""
    words = [name for name in names if name.replace("_", "").isalnum()]
    batches = [words] if words else []
    others: list[list[str]] = []
    for name in sorted(set(names).difference(words), key=len):
        home = next((batch for batch in others if not any(short in name for short in batch)), None)
        if home is None:
            others.append([name])
        else:
            home.append(name)
    return batches + others
