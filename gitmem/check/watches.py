"""Entries that watch a file or a symbol are suspect once its content changes."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from gitmem.base.errors import GitmemError
from gitmem.check.claims import Cause, Claim, Place, Verdict
from gitmem.check.collecting import finding
from gitmem.check.findings import Finding
from gitmem.check.fingerprints import SCHEME, fingerprint, of_folder
from gitmem.check.reading import FileClaims
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import within
from gitmem.facts.moves import moved_to
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import READ_LIMIT, Snapshot

Read = Callable[[str], bytes | None]


def fingerprint_targets(workspace: Workspace, typed: Sequence[str]) -> dict[str, str]:
    """Today's fingerprint of each PATH[#SYMBOL], under its name from the repository's root."""
    found = {}
    for each in typed:
        path, mark, symbol = each.partition("#")
        target = f"{workspace.relative(path)}{mark}{symbol}"
        found[target] = required(workspace.work_tree, target)
    return found


def required(snapshot: Snapshot, target: str) -> str:
    found = current(snapshot, target)
    if found is None:
        raise GitmemError(f"{_absence(snapshot, target)}, so it cannot be watched; check the name")
    return found


def current(snapshot: Snapshot, target: str) -> str | None:
    """The fingerprint of what git stores, so that every snapshot agrees. None if the target is not there."""
    return _fingerprint(snapshot, target, snapshot.stored)


def _fingerprint(snapshot: Snapshot, target: str, read: Read) -> str | None:
    name, mark, symbol = target.partition("#")
    path = snapshot.follow(name)
    if mark and not symbol:
        return None
    if path and path in snapshot.folders and not symbol:
        members = (member for member in snapshot.files if within(path, member))
        return of_folder({member[len(path) + 1 :]: _of_file(read, member, "") for member in members})
    return _of_file(read, path, symbol) if path else None


def watch_findings(
    readings: Iterable[FileClaims], now: Snapshot, change: Change | None = None
) -> Iterator[Finding]:
    """In a change, only where it touched the entry, or what the entry watches."""
    for reading in readings:
        for target, recorded in (reading.watches_touched(change) if change else reading.watches).items():
            if (
                change
                and reading.file.path not in change.touched
                and current(change.before, target) == current(now, target)
            ):
                continue
            found = current(now, target)
            # An entry from an earlier release has the fingerprint of an LFS file as it is on disk.
            if recorded == found or recorded == _fingerprint(now, target, now.read):
                continue
            moved = _moved(target, change) if change and found is None else None
            is_known = recorded.partition(":")[0] == SCHEME
            cause: Cause = (
                "moved" if moved else "gone" if found is None else "changed" if is_known else "unverified"
            )
            path = (moved or target).partition("#")[0]
            said = moved or ("" if found else _absence(now, target))
            verdict = Verdict(
                cause, _short_id(reading), path, said, moved, (Fact(FactKind.FILE, path, path),), "suspect"
            )
            yield _finding(reading, target, verdict._replace(kind="symbol" if "#" in target else "path"))


def _moved(target: str, change: Change) -> str | None:
    """The target under its file's new name, if that can stand in front matter as it is."""
    path, mark, symbol = target.partition("#")
    new = moved_to(path, change) or ""
    moved = f"{new}{mark}{symbol}"
    return moved if re.fullmatch(r"[\w./-]+", new) and current(change.after, moved) else None


def _of_file(read: Read, path: str, symbol: str) -> str | None:
    data = read(path)
    return None if data is None or len(data) > READ_LIMIT else fingerprint(path, data, symbol)


def _absence(snapshot: Snapshot, target: str) -> str:
    path, mark, symbol = target.partition("#")
    if mark and not symbol:
        return f"{target} has no name after its `#`"
    stored = snapshot.stored(path) or b""
    if len(stored) > READ_LIMIT:
        return f"{path} is over 2 MB"
    if symbol and stored.startswith(b"version https://git-lfs"):
        return f"git holds only an LFS pointer for {path}, without {symbol}"
    return f"{path} does not define {symbol}" if path in snapshot.files and symbol else f"git sees no {path}"


def _short_id(reading: FileClaims) -> str:
    """A name that `remember` made is unique. One that a person chose may stand in several categories."""
    name = reading.file.name.removesuffix(".md")
    return shlex.quote(name if re.fullmatch(r"\d{4}-.*-[0-9a-f]{8}", name) else reading.file.path)


def _finding(reading: FileClaims, target: str, verdict: Verdict) -> Finding:
    # `paths` may name the same file, and another target may start with this one.
    start = next((index for index, line in enumerate(reading.lines) if line.lower().startswith("watch")), 0)
    whole = re.compile(rf"(?<![\w./-]){re.escape(target)}(?![\w./#-])")
    places = ((index, whole.search(reading.lines[index])) for index in range(start, len(reading.lines)))
    index, match = next(((index, match) for index, match in places if match), (0, None))
    claim = Claim(
        "watch", index + 1, match.start() if match else 0, target, (), (), place=Place(reading.file.path)
    )
    found = finding(claim, verdict, reading)
    return found if match else replace(found, text="")
