"""Finds, in git's history, what a file held before an install that someone committed."""

from collections.abc import Sequence
from contextlib import suppress

from gitmem.base.decoding import memory_text
from gitmem.base.errors import GitmemError
from gitmem.hosts.wiring.pieces import LeftAloneError, Piece
from gitmem.repo.commits import versions
from gitmem.repo.repository import Repo

_VERSIONS_SEARCHED = 200


def without(text: str | None, pieces: Sequence[Piece]) -> str | None:
    for piece in pieces:
        text = piece.removed(text) if text and piece.is_in(text) else text
    return text


def committed_original(repo: Repo, name: str, current: str, pieces: Sequence[Piece]) -> str | None:
    """The file's text before these pieces went in, if nothing else has changed in it since.

    Taking a piece out cannot tell a file that held only `{}` from one that the install made.
    """
    earlier = list(versions(repo, name, _VERSIONS_SEARCHED))
    with suppress(GitmemError, LeftAloneError, ValueError, RecursionError):  # An old text may not parse.
        for age, data in enumerate(earlier):
            original = memory_text(data)
            if any(piece.is_in(original) for piece in pieces):
                continue
            if "\r\n" in current and "\r\n" not in original:  # Git converts line ends on checkout.
                original = original.replace("\n", "\r\n")
            installed = original
            for piece in pieces:
                installed = piece.added(installed)
            if age and _lines(without(installed, pieces)) == _lines(without(current, pieces)):
                return original
            if not age or "gitmem" not in original:  # Else it may hold another agent's piece, which has gone.
                break
    return None


def _lines(text: str | None) -> str | None:
    return text and text.replace("\r\n", "\n")
