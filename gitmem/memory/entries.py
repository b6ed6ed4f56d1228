"""Entries: one fact a file."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from gitmem.base.errors import GitmemError
from gitmem.base.patterns import lazy
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.front_matter import front_matter_lines
from gitmem.memory.names import KODA_ENTRIES, TEAM_STORE, Role
from gitmem.memory.workspace import Workspace

TEXT_LIMIT = 64 * 1024
#: As `remember` writes it. Most entries have that, and need no guessing.
_AS_WRITTEN = lazy(r"\d{4}-\d\d-\d\dT[\d:]{8}Z")
_WEEKDAY = r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_DATE_SPELLINGS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %b %y")


class Entry(NamedTuple):
    id: str
    file: MemoryFile
    text: str
    created: datetime | None
    paths: tuple[str, ...]
    watch: Mapping[str, str]  # PATH[#SYMBOL] to its fingerprint, which is empty until it is verified
    branch: str | None
    always: bool

    @property
    def category(self) -> str:
        return self.id.rpartition("/")[0]


def entries(workspace: Workspace) -> list[Entry]:
    """The readable entries of every store, oldest first. Those with no date count as oldest."""
    files = workspace.readable(file for file in workspace.files if file.role == "entry")
    found = [read_entry(workspace, file) for file in files]
    return sorted(found, key=lambda entry: (entry.created or datetime.min.replace(tzinfo=UTC), entry.id))


def entry_id(workspace: Workspace, file: MemoryFile) -> str:
    if file.store != "team":
        return file.path.removeprefix(f"{workspace.store(file.store).root.as_posix()}/")[: -len(".md")]
    path = entry_path(file).rpartition(".")[0]
    if path.lower().startswith(KODA_ENTRIES):
        return f"kodacode/{path[len(KODA_ENTRIES) :]}"
    return path.removeprefix(f"{TEAM_STORE}/")


def entry_path(file: MemoryFile) -> str:
    """The name that makes the file an entry, which may be a link to its real one."""
    for name in (file.path, *file.aliases):
        if name.startswith((f"{TEAM_STORE}/", KODA_ENTRIES)):
            return name
    return file.path


def read_entry(workspace: Workspace, file: MemoryFile) -> Entry:
    document = file.document
    meta = document.meta
    typed = meta.get("created")
    created = parse_date(typed) if isinstance(typed, str) else None
    if typed and not created:
        workspace.notify(
            f"{file.path}: `created: {typed}` is not a date with one reading; write it as YYYY-MM-DD"
        )
    branch = meta.get("branch")
    return Entry(
        id=entry_id(workspace, file),
        file=file,
        text=document.body,
        created=created or _date_in_name(file.path),
        paths=document.listed("paths"),
        watch=watched(file),
        branch=branch.strip() or None if isinstance(branch, str) else None,
        always=str(meta.get("always")).lower() in ("true", "yes", "on", "1"),
    )


def watched(file: MemoryFile) -> dict[str, str]:
    watch = file.document.meta.get("watch")
    if isinstance(watch, dict):
        return {str(target): str(fingerprint) for target, fingerprint in watch.items()}
    return dict.fromkeys(file.document.listed("watch"), "")


def matching_files(
    workspace: Workspace, name: str, role: Role = "entry", store: StoreName | None = None
) -> list[MemoryFile]:
    """Those that `name` spells out whole or, failing that, in part."""
    files = [
        (entry_id(workspace, file), file)
        for file in workspace.files
        if file.role == role and store in (None, file.store)
    ]
    wanted = name.strip().removesuffix(".md")
    return (
        [file for id_, file in files if wanted in (id_, f"{file.store}:{id_}", file.path[:-3])]
        or [file for id_, file in files if id_.endswith(f"/{wanted}")]
        or [file for id_, file in files if wanted and wanted.lower() in id_.lower()]
    )


def find_entry_file(workspace: Workspace, name: str, store: StoreName | None = None) -> MemoryFile:
    """The entry that an id, a file name or an unambiguous part of one names. It need not be readable."""
    matches = matching_files(workspace, name, store=store)
    if not matches:
        what = f"{store} entry" if store else "entry"
        raise GitmemError(f"no {what} has {name!r} in its id; `gitmem memories` lists them")
    if len(matches) > 1:
        shown = ", ".join(f"{file.store}:{entry_id(workspace, file)}" for file in matches[:5])
        raise GitmemError(f"{name!r} names {len(matches)} entries, among them {shown}; give more of the id")
    return matches[0]


def render_entry(
    text: str,
    created: datetime,
    *,
    paths: Sequence[str] = (),
    watch: Mapping[str, str] | None = None,
    branch: str | None = None,
    always: bool = False,
) -> bytes:
    fields = {"paths": list(paths), "watch": dict(watch or {}), "branch": branch, "always": always}
    meta = {"created": created.astimezone(UTC), **{key: value for key, value in fields.items() if value}}
    return "\n".join(["---", *front_matter_lines(meta), "---", text, ""]).encode()


def parse_date(typed: str) -> datetime | None:
    """A date in any spelling that has one reading. 01/02/2026 has two."""
    typed = typed.strip()
    if _AS_WRITTEN.fullmatch(typed):
        with suppress(ValueError):
            return datetime.fromisoformat(typed)
    if match := re.match(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", typed):
        typed = f"{match[1]}-{int(match[2]):02}-{int(match[3]):02}{typed[match.end() :]}"
    elif match := re.match(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", typed):
        month, day = sorted([int(match[1]), int(match[2])])
        if day <= 12 and day != month:
            return None
        typed = f"{match[3]}-{month:02}-{day:02}{typed[match.end() :]}"
    try:
        moment = datetime.fromisoformat(typed.upper().replace(" UTC", "Z"))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        words = " ".join(re.findall(r"\d+|[A-Za-z]{3,}", re.sub(_WEEKDAY, "", typed))[:3])
    for spelling in (*_DATE_SPELLINGS, "%Y %m %d") if match else _DATE_SPELLINGS:
        try:
            return datetime.strptime(words, spelling).replace(tzinfo=UTC)
        except ValueError:
            continue
    return None


def _date_in_name(path: str) -> datetime | None:
    """`remember` starts a name with the date, and KodaCode with a timestamp."""
    stem = PurePosixPath(path).stem
    if match := re.match(r"((?:19|20)\d\d)-?(\d\d)-?(\d\d)(?:[-T_]?(\d\d)[-:]?(\d\d)[-:]?(\d\d))?", stem):
        day, time = f"{match[1]}-{match[2]}-{match[3]}", ":".join(part or "00" for part in match.groups()[3:])
        return parse_date(f"{day}T{time}") or parse_date(day)
    if match := re.match(r"(1\d{9})(?:\d{3}){0,3}(?!\d)", stem):
        return datetime.fromtimestamp(int(match[1]), UTC)
    return None
