"""The things that an install puts into a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Protocol

from gitmem.memory.marked import INSTALLED


class LeftAloneError(Exception):
    """This piece stays out, for the reason given. The others still go in."""


class Piece(Protocol):
    """Texts have no BOM, and None is a file that is not there. Text that cannot be read raises ValueError."""

    @property
    def what(self) -> str:
        """As the user is told of it."""

    @property
    def paths(self) -> Sequence[str]:
        """It goes in the first of these that exists, or else in the last."""

    @property
    def events(self) -> Sequence[str]:
        """Those that `status` lists for it. A piece with none may be shared between agents."""

    def is_in(self, text: str) -> bool: ...

    def added(self, text: str | None) -> str: ...

    def removed(self, text: str) -> str | None: ...


class InOneFile:
    """A piece that has only one place to go."""

    path: str

    @property
    def paths(self) -> Sequence[str]:
        return (self.path,)


#: A file of ours has this once, in a comment. The digest that replaces it shows whether someone edited the file.
STAMP = "{stamp}"
_STAMPED = re.compile(rf"{INSTALLED} \((\w{{8}})\); an edited copy is left alone\.")


@dataclass(frozen=True)
class WholeFile(InOneFile):
    what: str
    path: str
    template: str
    events: Sequence[str] = ()

    def is_in(self, text: str) -> bool:
        return bool(_STAMPED.search(text))

    def added(self, text: str | None) -> str:
        if text is not None and not _is_unedited(text):
            raise LeftAloneError("it was edited" if self.is_in(text) else "it is not gitmem's")
        stamp = f"{INSTALLED} ({_digest(self.template)}); an edited copy is left alone."
        new = self.template.replace(STAMP, stamp)
        return text if text and text.replace("\r\n", "\n") == new else new

    def removed(self, text: str) -> str | None:
        if not _is_unedited(text):
            raise LeftAloneError("it was edited")
        return None


def _is_unedited(text: str) -> bool:
    stamp = _STAMPED.search(text)
    return bool(stamp and stamp[1] == _digest(_STAMPED.sub(STAMP, text).replace("\r\n", "\n")))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]
