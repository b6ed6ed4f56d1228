"""A file's lessons in words: whole for `gitmem history`, and the strong ones for `load`."""

from collections.abc import Iterator, Sequence

from gitmem.base.printable import count
from gitmem.memory.untrusted import Quote, delimited, excerpt, one_line
from gitmem.recall.history.index import MOST_FILES
from gitmem.recall.history.lessons import LATEST, Lessons, Partner
from gitmem.recall.history.reverts import Revert
from gitmem.repo.repository import Repo

_REVERTS_SHOWN = 10
#: Less than this of a revert says nothing.
_LEAST_BYTES = 60


def report(found: Lessons, repo: Repo) -> str:
    name = one_line(found.path or ".")
    lines = [
        f"{name}: {count(found.commits, 'commit')}, not counting bots' or those of over {MOST_FILES} files."
    ]
    if found.together:
        lines += ["Usually changes with:", *(f"  {_partner(partner)}" for partner in found.together)]
    if found.reverts:
        lines += ["Tried here and reverted:", delimited(map(revert_quote, found.reverts[:_REVERTS_SHOWN]))]
    if len(found.reverts) > _REVERTS_SHOWN:
        lines.append(f"`--format json` has all {len(found.reverts):,} reverts.")
    if found.commits and not (found.together or found.reverts):
        lines.append("No file usually changes with it, and nothing was reverted there.")
    return "\n".join(filter(None, [*lines, lacking(found, repo)]))


def lacking(found: Lessons, repo: Repo) -> str | None:
    """What this clone could not show."""
    if repo.shallow:
        return "This clone is shallow, so older commits are missing; `git fetch --unshallow` brings them."
    if found.unread:
        return f"This partial clone lacks the files of {count(found.unread, 'commit')}; use a full clone."
    return None


def revert_quote(revert: Revert) -> Quote:
    return Quote(f"commit {revert.commit[:8]} of {revert.day}", f"{revert.subject}\n{revert.reason}")


def strong_lines(found: Sequence[Lessons], room: int) -> Iterator[str]:
    """Lines that come to at most `room` bytes with their line ends. A file that was asked about is no news."""
    asked = {one.path for one in found}
    for one in found:
        partners = [partner for partner in one.together if partner.strong and partner.file not in asked]
        for shown in range(len(partners), 0, -1):
            names = ", ".join(map(_partner, partners[:shown]))
            line = f"{one_line(one.path)} usually changes with {names}."
            if len(line.encode()) < room:
                room -= len(line.encode()) + 1
                yield line
                break
    for revert in dict.fromkeys(one.warning for one in found if one.warning):
        if room > _LEAST_BYTES:
            line = excerpt(f"Commit {revert.commit[:8]}: {revert.subject} {revert.reason}", room - 1)
            room -= len(line.encode()) + 1
            yield line


def _partner(partner: Partner) -> str:
    share = f"{partner.commits:,} of {partner.of:,} commits"
    if partner.commits * 2 < partner.of and partner.of > LATEST:
        share += f", {partner.lately} of the last {LATEST}"
    return f"{one_line(partner.file)} ({share})"
