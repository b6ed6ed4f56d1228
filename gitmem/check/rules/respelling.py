"""A moved file's new path, written the way that the line wrote the old one."""

import posixpath
import re
from urllib.parse import quote

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim
from gitmem.check.rules.places import WrittenPath
from gitmem.facts.words import composed
from gitmem.text.styles import Style

_NEEDS_QUOTES = lazy(r"""[\s()$&;|<>'"`\\!#*?\[\]{}]""")


def respelled(claim: Claim[WrittenPath], old: str, new: str, *, is_folder: bool) -> str | None:
    """None where no spelling is sure to read as that path."""
    path, old, new = claim.subject, composed(old), composed(new)
    name = path.tail
    if "," in claim.token and "," not in name:  # It is one of several in braces.
        return None
    if path.style is Style.DRAWN:
        # The nodes above it stay, so it must have stayed below them.
        above = old.removesuffix(composed(claim.token).rstrip("/"))
        is_below = above != old and new.startswith(above)
        return new.removeprefix(above) + ("/" if is_folder else "") if is_below else None
    if not old.endswith(name):  # written without its ending
        old, new = posixpath.splitext(old)[0], new if is_folder else posixpath.splitext(new)[0]
    base = old.removesuffix(name) if old.endswith(name) else None
    below = new.removeprefix(base) if base is not None and new.startswith(base) else None
    if path.style is Style.MODULE:
        return below.replace("/", ".") if below and re.fullmatch(r"\w+(/\w+)*", below) else None
    if path.is_relative and (below is None or path.name.startswith("../")):
        home = posixpath.dirname(claim.place.file)
        if posixpath.normpath(posixpath.join(home, composed(path.name))) != old:
            return None
        spelled = posixpath.relpath(new, home or ".")
    elif below is not None:
        spelled = composed(path.name).rstrip("/").removesuffix(name) + below
    elif path.name.startswith((".", "/")) or path.cd:
        return None
    else:
        spelled = posixpath.basename(new) if path.is_bare else new
        if path.is_bare and posixpath.dirname(old) != posixpath.dirname(new):
            return None  # A new name in a new place is too little to find it by.
    # Without a slash, a folder that took the place of a file would read as a file.
    needs_slash = path.name.endswith("/") or (is_folder and "." in name.split("/")[-1])
    return written_like(claim, f"{spelled}/" if needs_slash else spelled)


def from_new_home(claim: Claim[WrittenPath], target: str) -> str | None:
    """Returns a relative path to the target, for a memory file that moved."""
    spelled = posixpath.relpath(target, posixpath.dirname(claim.place.file) or ".")
    return written_like(claim, spelled + "/" * claim.token.endswith("/"))


def written_like(claim: Claim[WrittenPath], spelled: str) -> str | None:
    """With the escapes and slashes that its place calls for."""
    if claim.subject.style is Style.LINK:
        return quote(spelled, safe="/@[]") if re.search(r"[ ()]", spelled) or "%" in claim.token else spelled
    if re.search(r"[\s`<>|\x00-\x1f\udc80-\udcff]", spelled) and " " not in claim.token:
        return None
    if "\\" in claim.token:
        return spelled.replace("/", "\\")
    if not claim.subject.is_argument:
        return spelled
    if set(_NEEDS_QUOTES.findall(spelled)) - set(_NEEDS_QUOTES.findall(claim.token)):
        return None
    needs_dot = (claim.subject.is_program and "/" not in spelled) or spelled.startswith("-")
    return f"./{spelled}" if needs_dot else spelled
