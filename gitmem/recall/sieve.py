"""The quick test that the file hook has nothing to say of a file. It loads no more than the standard library.

A full run leaves a sieve in the session: what memory still has to tell, where history's index is, and which
other worktrees there are. It may cause a needless full run, and must never skip a needed one.
"""

import json
import os
import re
from collections.abc import Iterator

from gitmem.base.decoding import source_text
from gitmem.recall.sessions import Session, sha256
from gitmem.repo.stamps import file_mark, stamp
from gitmem.text.terms import code_names

RECORD = "sieve"
#: More of a file than this adds nothing but time.
TEXT_LIMIT = 300_000
#: A file's times come from a clock that lags the real one by a tick.
_TICK_NS = 20_000_000
_MEMORY_ENDINGS = (".md", ".mdc", ".markdown", "rules", "memory-bank")


class Sieve:
    root: str
    since: int  # in nanoseconds; memory was read after this
    git_stamp: str
    git_files: list[str]
    memory_files: list[str]  # with the folders that new ones would go in
    version: str  # of memory's text
    text: str  # the lines that the agent has not had
    names: list[str]  # the code names in them
    scopes: list[str]  # a piece of each path that an untold entry or rule is for
    watched: list[str]  # and of each that an entry watches
    history: str  # the index's file, if there is a commit
    worktrees: list[str]
    settled: dict[str, str]  # for each file that has had a full run, its evidence at the time

    def __init__(self, **fields: object) -> None:
        vars(self).update(fields)

    @classmethod
    def of(cls, session: Session) -> "Sieve | None":
        try:
            sieve = cls(**json.loads(session.read(RECORD) or ""))
        except (ValueError, TypeError):
            return None
        return sieve if vars(sieve).keys() == cls.__annotations__.keys() else None

    def stops(self, folder: str, paths: list[str]) -> bool:
        """True only if a full run would say nothing of these absolute paths."""
        if self.git_stamp != stamp(os.path.realpath(folder), self.git_files):
            return False
        names = [name for name in map(self._relative, paths) if name is not None]
        if any(map(self._is_newer, self.memory_files)) or any(map(self._has_new_memory_above, names)):
            return False
        for name in names:
            evidence = self.evidence(name)
            if name in self.settled:
                if self.settled[name] != evidence:
                    return False
            elif evidence or self._may_have_lessons(name):
                return False
        return True

    def evidence(self, path: str) -> str:
        """A digest of all that could make memory or another worktree speak of the file. Empty if nothing could."""
        data = _read(os.path.join(self.root, path))
        known = set(self.names)
        # Four bytes are the most that a character takes.
        text = source_text((data or b"")[: 4 * TEXT_LIMIT])
        found: list[object] = list(known and sorted(known & code_names(f"{stem_of(path)} {text}")))
        if may_name(self.text, path):
            found.append("named")
        found += [piece for piece in self.scopes if piece in f"/{path}"]
        found += [file_mark(os.path.join(self.root, path)) for piece in self.watched if piece in f"/{path}"]
        copies = (os.path.join(worktree, path) for worktree in self.worktrees)
        found += [(copy, file_mark(copy)) for copy in copies if _read(copy) != data]
        return sha256(ascii(found).encode()).hexdigest()[:16] if found else ""

    def _relative(self, path: str) -> str | None:
        inside = (
            one
            for one in (os.path.normpath(path), os.path.realpath(path))
            if one.startswith(self.root + os.sep)
        )
        return next((one[len(self.root) + 1 :].replace(os.sep, "/") for one in inside), None)

    def _is_newer(self, path: str) -> bool:
        try:
            facts = os.stat(path)
        except OSError:  # What is gone has nothing more to tell.
            return False
        return max(facts.st_mtime_ns, facts.st_ctime_ns) > self.since - _TICK_NS

    def _has_new_memory_above(self, path: str) -> bool:
        parts = path.split("/")
        for depth in range(len(parts)):
            folder = os.path.join(self.root, *parts[:depth])
            for name in os.listdir(folder) if os.path.isdir(folder) else ():
                may_be_memory = name.lower().endswith(_MEMORY_ENDINGS) or (
                    name[0] == "." and name != ".git" and os.path.isdir(os.path.join(folder, name))
                )
                if may_be_memory and self._is_newer(os.path.join(folder, name)):
                    return True
        return False

    def _may_have_lessons(self, path: str) -> bool:
        if not self.history:
            return False
        from gitmem.recall.history.queries import may_have_lessons

        return may_have_lessons(self.history, path)


def stem_of(path: str) -> str:
    """Returns a file's name without its folder and its endings."""
    return path.rpartition("/")[2].lstrip(".").partition(".")[0]


def may_name(text: str, path: str) -> bool:
    """Whether the text has an ending of the path that is not inside a longer path, or has its folder.

    The full run asks this first too, so it can find no mention that the sieve would miss.
    """
    parts = path.split("/")
    for name in ("/".join(parts[depth:]) for depth in range(len(parts))):
        for place in _places(name, text):
            if not re.search(r"[\w-]\Z", text[max(place - 30, 0) : place].rstrip("./"), re.ASCII):
                return True
    folder = path.rpartition("/")[0]
    ends = (place + len(folder) for place in (_places(folder, text) if "/" in folder else ()))
    return any(not re.match(r"/?[\w-]", text[end : end + 2], re.ASCII) for end in ends)


def differing(root: str, worktrees: list[str], paths: list[str]) -> list[str]:
    """The worktrees whose copy of any of the files is not the same as this one's."""
    ours = {path: _read(os.path.join(root, path)) for path in paths}
    return [one for one in worktrees if any(_read(os.path.join(one, path)) != ours[path] for path in paths)]


def _places(name: str, text: str) -> Iterator[int]:
    place = text.find(name)
    while name and place >= 0:
        yield place
        place = text.find(name, place + 1)


def _read(path: str) -> bytes | None:
    """None for what is not a plain file. A link counts by its target's name, as it does for git."""
    try:
        if os.path.islink(path):
            return os.fsencode(os.readlink(path))
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            return file.read(8 * TEXT_LIMIT)
    except OSError:
        return None
