"""`remember`, `entries` and `forget`, and their records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gitmem.base.errors import GitmemError
from gitmem.memory import remembering
from gitmem.memory.entries import entries
from gitmem.memory.files import StoreName as StoreName
from gitmem.memory.workspace import Workspace


@dataclass(frozen=True)
class Entry:
    id: str
    store: StoreName
    file: str
    text: str
    created: str | None  # in UTC, as 2026-01-31T09:30:00Z
    paths: tuple[str, ...]
    watch: Mapping[str, str]
    branch: str | None
    always: bool


@dataclass(frozen=True)
class Entries:
    entries: tuple[Entry, ...]

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, index: int) -> Entry:
        return self.entries[index]


@dataclass(frozen=True)
class Remembered:
    id: str
    store: StoreName
    new: bool  # False when the store already had this very fact


@dataclass(frozen=True)
class Forgotten:
    id: str
    archived: str | None  # the copy's path; None when git holds the text


class EntryOptions(NamedTuple):
    """Those of a new entry."""

    category: str | None
    paths: Sequence[str]
    watch: Sequence[str]
    replaces: str | None
    always: bool
    this_branch: bool


def remember(workspace: Workspace, text: str, store: StoreName, options: EntryOptions) -> Remembered:
    from gitmem.recall.search.queries import near_notice

    fingerprints = {}
    if options.watch:
        from gitmem.check.watches import fingerprint_targets

        if store == "global":
            raise GitmemError("global memory is never judged against a repository, so it cannot --watch")
        fingerprints = fingerprint_targets(workspace, options.watch)
    kept = remembering.remember(workspace, text, store=store, **{**options._asdict(), "watch": fingerprints})
    if not kept.new:
        workspace.notify(
            f"already remembered as {kept.id}, so nothing was added; to change its options, use --replaces"
        )
    elif not options.replaces:
        for line in near_notice(workspace, text, kept):
            workspace.notify(line)
    return Remembered(kept.id, kept.store, kept.new)


def append(
    workspace: Workspace, name: str, text: str, store: StoreName | None, options: EntryOptions
) -> Remembered:
    if any(options):
        raise GitmemError("--into keeps that entry's options, so it takes none but --local or --global")
    kept = remembering.remember_into(workspace, name, text, store=store)
    if not kept.new:
        workspace.notify(f"{kept.id} already says this, so nothing was added")
    return Remembered(kept.id, kept.store, kept.new)


def listed(workspace: Workspace) -> Entries:
    return Entries(
        tuple(
            Entry(
                entry.id,
                entry.file.store,
                entry.file.path,
                entry.text,
                f"{entry.created:%Y-%m-%dT%H:%M:%SZ}" if entry.created else None,
                tuple(entry.paths),
                dict(entry.watch),
                entry.branch,
                entry.always,
            )
            for entry in entries(workspace)
        )
    )


def forget(workspace: Workspace, name: str) -> Forgotten:
    id_, archived = remembering.forget(workspace, name)
    return Forgotten(id_, str(archived) if archived else None)
