"""Commits with their messages and the files that they changed."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from gitmem.base.errors import GitmemError
from gitmem.repo.changes import RAW, Change, FileChange, files_by_commit
from gitmem.repo.git import decode, literal, runs_of
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree


@dataclass(frozen=True)
class Commit:
    id: str
    day: str  # YYYY-MM-DD, as its author saw it
    message: str
    files: tuple[FileChange, ...] = ()

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def messages(repo: Repo, *selection: str, paths: Sequence[str] = ()) -> list[Commit]:
    """The commits that `git rev-list` selects, newest first, without their files."""
    options = ("--encoding=UTF-8", "--format=%x00%as%x00%B%x00")
    out = repo.git.run("rev-list", *options, *selection, "--", *literal(paths))
    fields = out.decode("utf-8", "replace").split("\0")  # Messages are quoted in memory, which is UTF-8.
    return [
        Commit(header.split()[1], day, message.strip())
        for header, day, message in zip(fields[::3], fields[1::3], fields[2::3], strict=False)
    ]


def subjects(repo: Repo, ids: Collection[str]) -> dict[str, str]:
    """The first line of each commit's message."""
    command = ("rev-list", "--encoding=UTF-8", "--format=%s", "--no-walk", "--stdin")
    out = repo.git.run(*command, stdin="\n".join(ids).encode()).decode("utf-8", "replace") if ids else ""
    return dict(re.findall(r"(?m)^commit (\w+)\n(?!commit \w{40})(.*)", out))


def commits(repo: Repo, head: str, since: Sequence[str], limit: int) -> list[Commit]:
    """What `head` has and `since` lacks, newest first. Merges and first commits are left out."""
    had = (f"^{one}" for one in since)
    found = messages(repo, "--no-merges", "--min-parents=1", f"--max-count={limit}", head, *had)
    feed = "".join(f"{commit.id}\n" for commit in found).encode()
    files = files_by_commit(repo.git.run("diff-tree", "--stdin", "--always", "-r", *RAW, stdin=feed))
    return [Commit(c.id, c.day, c.message, tuple(changed)) for c, changed in zip(found, files, strict=True)]


def last_change(repo: Repo, head: str, paths: Sequence[str]) -> str | None:
    """The newest commit that changed any of these paths."""
    newest = ("rev-list", "--max-count=1")
    found = [
        commit for run in runs_of(paths) if (commit := repo.git.text(*newest, head, "--", *literal(run)))
    ]
    return repo.git.text(*newest, "--date-order", *found, "--") if len(found) > 1 else next(iter(found), None)


def versions(repo: Repo, path: str, limit: int) -> Iterator[bytes]:
    """A file's committed contents, newest first, back to where it was added."""
    found = repo.git.maybe("rev-list", f"--max-count={limit}", "HEAD", "--", *literal([path])) or ""
    for commit in found.split():
        status, data, _ = repo.git.attempt("cat-file", "blob", f"{commit}:{path}")
        if status:
            return
        yield data


def paths_ever_under(repo: Repo, head: str, folder: str) -> set[str]:
    """Every path that this folder has held, deleted ones too."""
    out = repo.git.run(
        "rev-list", "--objects", "--full-history", "--missing=allow-any", head, "--", *literal([folder])
    )
    return {row.partition(" ")[2] for row in decode(out).split("\n")}


def files_of(repo: Repo, revision: str) -> list[str]:
    """Those that it added or edited. A merge stands for all that it brought in."""
    commit = repo.commit(revision)
    parent = next(iter(repo.recorded_parents(commit)), None)
    if parent and not repo.find_commit(parent):
        raise GitmemError(f"this shallow clone lacks the parent of {revision}; run `git fetch --deepen=1`")
    return [file.new for file in Change(Tree(repo, parent), Tree(repo, commit)).files if file.new]
