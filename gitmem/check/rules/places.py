"""Finds what a written path means. A path has many bases, and the nearest one wins."""

import posixpath
import re
from enum import IntEnum
from typing import NamedTuple

from gitmem.check.claims import Place
from gitmem.facts.files import is_sample, within
from gitmem.facts.listing import Listing, folders_above
from gitmem.facts.words import composed
from gitmem.text.styles import Style

#: What an import path leaves off.
MODULE_ENDINGS = tuple(".py .ts .tsx .js .jsx .mjs .vue .svelte .rb .rs .kt .java .php".split())
#: An `@import` in one of these starts from the file's own folder. In a rule or a command, it starts from the root.
_IMPORTING = ("CLAUDE.md", "GEMINI.md")


class Base(IntEnum):
    OWN = 0  # the memory file's folder, where `cd` led, or a folder named above the line
    ABOVE = 1  # a folder between there and the root
    UNDER_NAMED = 2  # anywhere under a folder named above the line
    UNDER_OWN = 3  # anywhere under the memory file's folder
    ELSEWHERE = 4


class WrittenPath(NamedTuple):
    name: str  # with forward slashes, and any parents that a drawing gives
    style: Style = Style.PLAIN
    cd: str = ""  # where `cd` has led
    folders: tuple[str, ...] = ()  # named before it and above it
    is_argument: bool = False  # on a command line
    is_program: bool = False

    @property
    def tail(self) -> str:
        """The name without a leading `/`, `./` or `../`, or a final slash."""
        return re.sub(r"^(?:\.{0,2}/)+", "", composed(self.name)).rstrip("/")

    @property
    def is_glob(self) -> bool:
        return "*" in self.name or "{" in self.name

    @property
    def is_bare(self) -> bool:
        return "/" not in self.name.rstrip("/")

    @property
    def is_relative(self) -> bool:
        """Whether it starts from its memory file's own folder."""
        return self.style in (Style.LINK, Style.IMPORT) or self.name.startswith("../")


def resolve(path: WrittenPath, place: Place, listing: Listing) -> tuple[Base, list[str]]:
    """The files or folders that it names, from the nearest base that has any."""
    at_own_bases = (found for base in _own_bases(path, place) for found in _at(base, path, listing))
    exact = list(dict.fromkeys(at_own_bases))
    if path.style is Style.LINK:
        return (Base.OWN, exact) if exact else (Base.ABOVE, _at("", path, listing))
    name = path.tail
    found = anywhere(path, listing) if path.folders or not exact else []
    tails = tuple(f"/{folder}/{name}" for folder in path.folders)
    exact += [each for each in found if f"/{composed(each)}".endswith(tails) and each not in exact]
    if exact:
        return Base.OWN, exact
    for base in (*folders_above(f"{place.scope}/"), ""):
        if above := _at(base, path, listing):
            return Base.ABOVE, above
    # A leading slash is a route unless something says where it starts.
    if path.name.startswith("/") and "." not in name:
        return Base.ELSEWHERE, []
    if named := [each for each in found if any(f"/{folder}/" in f"/{each}" for folder in path.folders)]:
        return Base.UNDER_NAMED, named
    if not path.is_glob:
        # Only the folders that the line leaves unsaid make it a sample. "x" stands for the rest.
        found = [each for each in found if not is_sample(each[: -len(name)] + "x", place.scope)]
    if near := [each for each in found if within(place.scope, each)]:
        return Base.UNDER_OWN, near
    if not found and path.style is Style.DRAWN and "/" in name:
        # The top of a drawing is often the project's name, which is no folder.
        below = (listing.find(posixpath.join(base, name.partition("/")[2])) for base in (place.scope, ""))
        found = list(filter(None, below))[:1]
    return Base.ELSEWHERE, found


def anywhere(path: WrittenPath, listing: Listing) -> list[str]:
    """Every file or folder whose path ends with this one."""
    if path.is_glob:
        return listing.glob(path.tail, anchored=False)
    found = (each for spelling in _spellings(path, path.tail) for each in listing.ending_with(spelling))
    return [each for each in found if _fits(path, each, listing)]


def _own_bases(path: WrittenPath, place: Place) -> list[str]:
    home = "" if posixpath.isabs(place.file) else posixpath.dirname(place.file)
    if path.style is Style.LINK:
        return [""] if path.name.startswith("/") else [home]
    if path.cd:
        return [posixpath.join(place.scope, path.cd), path.cd]
    if path.style is Style.IMPORT and place.file.endswith(_IMPORTING):
        return [home]
    if path.is_relative:
        return [home, place.scope]
    # The home is for a skill's own scripts, or a bank's other files.
    return [place.scope] if path.name.startswith("/") else [place.scope, home]


def _at(base: str, path: WrittenPath, listing: Listing) -> list[str]:
    whole = posixpath.normpath(posixpath.join(base, composed(path.name).lstrip("/")))
    if whole.startswith("..") or whole == ".":
        return []
    if path.is_glob:
        return listing.glob(whole, anchored=True)
    found = map(listing.find, _spellings(path, whole))
    return [real for real in found if real and _fits(path, real, listing)]


def _spellings(path: WrittenPath, name: str) -> list[str]:
    if path.style is Style.MODULE:
        return [name, f"{name}.py"]
    if path.name.endswith("/") or "." in name.rpartition("/")[2] or path.style is Style.LINK:
        return [name]
    return [name, *(name + ending for ending in MODULE_ENDINGS)]


def _fits(path: WrittenPath, real: str, listing: Listing) -> bool:
    """A final slash rules out a plain file of that name."""
    return not path.name.endswith("/") or listing.may_be_folder(real)
