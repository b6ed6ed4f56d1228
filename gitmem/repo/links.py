"""Links that git keeps as text files, as it does under `core.symlinks=false`: on most Windows clones."""

import os
import stat

from gitmem.base.decoding import path_text
from gitmem.base.errors import OutsideError
from gitmem.repo.repository import Repo

_LONGEST_TARGET = 4096
_HOPS = 8


def text_link_target(repo: Repo, path: str) -> str | None:
    """Where `path` leads, if the index calls it a link and the disk holds only its target's name."""
    on_disk = os.path.join(repo.root, path)
    try:
        facts = os.lstat(on_disk)
        if not stat.S_ISREG(facts.st_mode) or facts.st_size > _LONGEST_TARGET:
            return None
        with open(on_disk, "rb") as file:
            lines = path_text(file.read()).splitlines()
    except (OSError, ValueError):
        return None
    # The shape comes first, as it spares most files a question to git.
    return lines[0] if len(lines) == 1 and path in repo.links_as_text else None


def through_text_links(repo: Repo, path: str) -> str:
    """An absolute path, with each such link in it replaced by its target."""
    for _ in range(_HOPS):
        real = os.path.realpath(path)
        if not real.startswith(os.path.join(repo.root, "")):
            return path
        parts = os.path.relpath(real, repo.root).split(os.sep)
        for end in range(1, len(parts) + 1):
            if target := text_link_target(repo, "/".join(parts[:end])):
                path = os.path.join(repo.root, *parts[: end - 1], target, *parts[end:])
                break
        else:
            return path
    raise OutsideError(f"{path} is in a circle of links; make it a plain file")


def is_behind_text_link(repo: Repo, path: str) -> bool:
    """Whether a program that opens `path` fails to reach the file that git means by it."""
    parts = path.split("/")
    return any(text_link_target(repo, "/".join(parts[:end])) for end in range(1, len(parts) + 1))
