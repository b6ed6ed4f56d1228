"""Entries that watch a file or a symbol are suspect once its content changes."""

from collections.abc import Iterable, Iterator, Sequence

from gitmem.check.code.sources import within
from gitmem.check.findings import Finding
from gitmem.check.fingerprints import SCHEME, digest, fingerprint
from gitmem.check.reading import Reading
from gitmem.errors import GitmemError
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import READ_LIMIT, Snapshot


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
    """None if the target is not there."""
    name, _, symbol = target.partition("#")
    path = snapshot.follow(name)
    if path and path in snapshot.folders and not symbol:
        members = sorted(member for member in snapshot.files if within(path, member))
        return digest([f"{member[len(path) :]} {_of_file(snapshot, member, '')}" for member in members])
    return _of_file(snapshot, path, symbol) if path else None


def watch_findings(
    readings: Iterable[Reading], now: Snapshot, change: Change | None = None
) -> Iterator[Finding]:
    """In a change, only where it touched the entry, or what the entry watches."""
    touched = {path for file in change.files for path in (file.old, file.new) if path} if change else set()
    for reading in readings:
        for target, recorded in reading.watches.items():
            if change and reading.file.path not in touched:
                folder = target.partition("#")[0].rstrip("/")
                if not any(within(folder, path) for path in touched) or current(
                    change.before, target
                ) == current(now, target):
                    continue
            found = current(now, target)
            if found == recorded:
                continue
            if found is None:
                what = _absence(now, target)
            elif not recorded:
                what = f"{target} is watched, but has no fingerprint yet"
            elif recorded.partition(":")[0] != SCHEME:
                what = f"{target} has a fingerprint of a scheme that this gitmem does not know"
            else:
                what = f"{target} changed since this entry was verified"
            yield _finding(reading, target, what)


def _of_file(snapshot: Snapshot, path: str, symbol: str) -> str | None:
    data = snapshot.read(path)
    return None if data is None or len(data) > READ_LIMIT else fingerprint(path, data, symbol)


def _absence(snapshot: Snapshot, target: str) -> str:
    path, _, symbol = target.partition("#")
    if len(snapshot.read(path) or b"") > READ_LIMIT:
        return f"{path} is over 2 MB"
    return f"{path} does not define {symbol}" if path in snapshot.files and symbol else f"git sees no {path}"


def _finding(reading: Reading, target: str, what: str) -> Finding:
    file = reading.file
    index = next((index for index, line in enumerate(reading.lines) if target in line), 0)
    text = reading.lines[index]
    name = file.path.rpartition("/")[2].removesuffix(".md")
    return Finding(
        file.path,
        index + 1,
        target,
        "symbol" if "#" in target else "path",
        "suspect",
        f"{what}; if the entry is still true, run `gitmem verify {name}`",
        text=text,
        column=max(text.find(target), 0),
        personal=file.personal,
    )
