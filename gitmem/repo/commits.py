"""Commits with their messages and the files that they changed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from gitmem.base.decoding import path_text, source_text
from gitmem.base.errors import GitmemError
from gitmem.repo.changes import RAW, Change, FileChange, files_by_commit
from gitmem.repo.git import literal, runs_of
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree

_BATCH = 500
#: Git compares each deleted file with each added one, so past this many it finds only exact renames.
_RENAME_LIMIT = 200
_FILES = ("diff-tree", "--stdin", "--always", "--root", "-r", *RAW)


@dataclass(frozen=True)
class Commit:
    id: str
    day: str  # YYYY-MM-DD, as its author saw it
    author: str  # the name and the address
    message: str
    files: tuple[FileChange, ...] = ()

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def messages(
    repo: Repo, *selection: str, paths: Sequence[str] = (), ids: Collection[str] = ()
) -> list[Commit]:
    """The commits that `git rev-list` selects, newest first, or those of `ids`. They have no files."""
    if not (selection or ids):
        return []
    options = ("--format=%x00%as%x00%an <%ae>%x00%B%x00", *(("--no-walk=unsorted", "--stdin") if ids else ()))
    out = repo.git.run("rev-list", *options, *selection, "--", *literal(paths), stdin=_feed(ids))
    fields = iter(source_text(out).split("\0"))
    return [
        Commit(header.split()[1], day, author, message.strip())
        for header, day, author, message in zip(fields, fields, fields, fields, strict=False)
    ]


def commits(repo: Repo, head: str, since: Sequence[str], limit: int) -> list[Commit]:
    """What `head` has and `since` lacks, newest first. Merges and first commits are left out."""
    had = (f"^{one}" for one in since)
    found = messages(repo, "--no-merges", "--min-parents=1", f"--max-count={limit}", head, *had)
    files = files_by_commit(repo.git.run(*_FILES, stdin=_feed([commit.id for commit in found])))
    return [replace(commit, files=tuple(changed)) for commit, changed in zip(found, files, strict=True)]


def read_log(repo: Repo, ids: Sequence[str]) -> Iterator[Commit]:
    """These commits, with git's guess at their renames. It ends early where a partial clone lacks trees."""
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        out, is_cut = repo.git.partly(*_FILES, "-M", f"-l{_RENAME_LIMIT}", stdin=_feed(batch))
        if is_cut:  # A partial clone lacks the blobs that inexact renames are found by.
            out, is_cut = repo.git.partly(*_FILES, stdin=_feed(batch))
        files = files_by_commit(out)[: -1 if is_cut else None]
        for commit, changed in zip(messages(repo, ids=batch), files, strict=False):
            yield replace(commit, files=tuple(changed))
        if is_cut:
            return


def commit_ids(repo: Repo, tip: str, *had: str) -> list[str] | None:
    """What `tip` has and `had` lack, without merges, children first. None if one of them is not here."""
    command = ("rev-list", "--no-merges", "--date-order", tip, *(f"^{one}" for one in had), "--")
    out = repo.ask_about([tip, *had], *command)
    return None if out is None else out.split()


def last_change(repo: Repo, head: str, paths: Sequence[str]) -> str | None:
    """The newest commit that changed any of these paths."""
    newest = ("rev-list", "--max-count=1")
    found = [
        commit for run in runs_of(paths) if (commit := repo.git.text(*newest, head, "--", *literal(run)))
    ]
    return repo.git.text(*newest, "--date-order", *found, "--") if len(found) > 1 else next(iter(found), None)


def versions(repo: Repo, path: str, limit: int) -> Iterator[bytes]:
    """A file's committed contents, newest first, back to where it was added or the clone's history ends."""
    with repo.noting_gaps():
        selection = (f"--max-count={limit}", repo.head) if repo.head else ()
        for commit in messages(repo, *selection, paths=[path]):
            if (data := Tree(repo, commit.id).read(path)) is None:
                return
            yield data


def present(repo: Repo, commit: str, paths: Sequence[str]) -> set[str]:
    """Those of the paths that the commit has."""
    command = ("ls-tree", "-z", "--name-only", "--full-tree", commit, "--")
    listings = (repo.git.text(*command, *literal(run)) for run in runs_of(paths))
    return {path for listing in listings for path in listing.split("\0")}.intersection(paths)


def _feed(ids: Collection[str]) -> bytes:
    return "".join(f"{commit}\n" for commit in ids).encode()


def paths_ever_under(repo: Repo, head: str, folder: str) -> set[str]:
    """Every path that this folder has held, deleted ones too."""
    out = repo.git.run(
        "rev-list", "--objects", "--full-history", "--missing=allow-any", head, "--", *literal([folder])
    )
    return {row.partition(" ")[2] for row in path_text(out).split("\n")}


def files_of(repo: Repo, revision: str) -> list[str]:
    """Those that it added or edited. A merge stands for all that it brought in."""
    commit = repo.commit(revision)
    parent = next(iter(repo.recorded_parents(commit)), None)
    if parent and not repo.find_commit(parent):
        raise GitmemError(f"this shallow clone lacks the parent of {revision}; run `git fetch --deepen=1`")
    return [file.new for file in Change(Tree(repo, parent), Tree(repo, commit)).files if file.new]
