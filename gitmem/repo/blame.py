"""Which commit wrote each line."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from gitmem.base.decoding import path_text
from gitmem.base.patterns import lazy
from gitmem.repo.git import failure
from gitmem.repo.repository import Repo

_OPTIONS = ("--line-porcelain", "-w", "-M", "--no-root", "--no-textconv", "--no-ignore-revs-file")
_NOT_COMMITTED = ("no such path", "no such ref", "outside repository", "Cannot lstat")
_HEADER = lazy(r"([0-9a-f]{40,64}) \d+ \d+")


@dataclass(frozen=True)
class Origin:
    commit: str
    authored: datetime  # in its author's time zone


def blame(repo: Repo, path: str, *, across_files: bool = True) -> list[tuple[str, Origin | None]]:
    """The work tree's lines, followed through moves. To follow them from other files can take seconds.

    A line has no origin if it is uncommitted, or if a shallow clone hides it. An untracked file has no lines.
    """
    status, out, err = repo.git.attempt("blame", *_OPTIONS, *["-C"] * across_files, "--", path)
    if status and not any(words in err for words in _NOT_COMMITTED):
        with repo.noting_gaps(path):
            raise failure(err)
    lines: list[tuple[str, Origin | None]] = []
    facts: dict[str, str] = {}
    for line in path_text(out).split("\n"):
        if line.startswith("\t"):
            hidden = not facts["commit"].strip("0") or (repo.shallow and "boundary" in facts)
            text = line[1:].removeprefix("\ufeff").removesuffix("\r")
            lines.append((text, None if hidden else Origin(facts["commit"], _authored(facts))))
        elif header := _HEADER.match(line):
            facts = {"commit": header[1]}
        else:
            key, _, value = line.partition(" ")
            facts[key] = value
    return lines


def _authored(facts: dict[str, str]) -> datetime:
    zone = facts["author-tz"]
    offset = timedelta(hours=int(zone[1:3]) % 24, minutes=int(zone[3:5]) % 60)
    return datetime.fromtimestamp(int(facts["author-time"]), timezone(-offset if zone[0] == "-" else offset))
