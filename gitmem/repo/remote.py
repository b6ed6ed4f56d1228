"""Talks to `origin` and writes commits, for a CI job. GitPython runs these commands. No local ref moves."""

import base64
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from gitmem.base.patterns import lazy
from gitmem.repo.git import config_variables, executable, failure, literal, runs_of
from gitmem.repo.repository import Repo

_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=")
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")
_COMMIT_ID = lazy(r"[0-9a-f]{40}|[0-9a-f]{64}")
_GROWTH, _DEEPEST = 4, 10_000_000


def trust(root: str | Path) -> None:
    """Lets this process open one work tree, whoever owns it.

    Git asks who owns a repository only when it has to find one. Some releases take `safe.directory` only from a file.
    """
    os.environ.update(GIT_DIR=os.path.join(root, ".git"), GIT_WORK_TREE=os.fspath(root))


def credentials(repo: Repo, server: str, token: str) -> dict[str, str]:
    """Variables that make git show `token` to `server` alone. Empty if the checkout left git its own."""
    if repo.git.maybe("config", "--get-urlmatch", "http.extraheader", f"{server}/"):
        return {}
    secret = base64.b64encode(f"x-access-token:{token}".encode()).decode()
    return config_variables([(f"http.{server}/.extraheader", f"Authorization: Basic {secret}")])


def obtain(repo: Repo, name: str) -> str:
    """The commit that an id, a branch or a tag names, fetched with no more history than the clone has."""
    if found := repo.find_commit(name) or repo.find_commit(f"refs/remotes/origin/{name}"):
        return found
    wanted = name if _COMMIT_ID.fullmatch(name) else remote_id(repo, name.removeprefix("origin/"))
    if wanted and not repo.find_commit(wanted):
        # --depth would make a full clone shallow.
        _run(repo, *_FETCH, *(["--depth=1"] if repo.shallow_ends() else []), "origin", wanted)
    return repo.commit(wanted or name)


def connect(repo: Repo, base: str, head: str, expected: int = 1) -> None:
    """Deepens a shallow clone until it has every commit that `head` has and `base` lacks, and their parents.

    `expected` is a guess at their number, which saves round trips.
    """
    if not repo.shallow:
        return
    # A depth below what the clone has would cut its history.
    depth = max(expected + 2, int(repo.git.text("rev-list", "--count", base, head, "--")))
    tips = [head]
    while depth < _DEEPEST and not _connected(repo, base, head):
        _run(repo, *_FETCH, f"--depth={depth}", "origin", *tips)
        depth, tips = depth * _GROWTH, [head, base]


def unshallow(repo: Repo) -> None:
    # An earlier fetch may have completed the clone since it was opened.
    if repo.head and repo.shallow_ends():
        _run(repo, *_FETCH, "--unshallow", "origin", repo.head)


@contextmanager
def checked_out(repo: Repo, commit: str) -> Iterator[Path]:
    """A work tree that holds the commit alone. Meanwhile it is the one that this process trusts."""
    with TemporaryDirectory(prefix="gitmem-", dir=os.environ.get("RUNNER_TEMP")) as folder:
        root = Path(folder, repo.root.name).resolve()
        _run(repo, "worktree", "add", "--detach", str(root), commit, GIT_LFS_SKIP_SMUDGE="1")
        trust(root)
        try:
            yield root
        finally:
            trust(repo.root)
            _run(repo, "worktree", "remove", "--force", str(root))


def commit(repo: Repo, paths: Sequence[str], message: str, name: str, email: str) -> str:
    """Commits these files of the work tree on top of HEAD, and returns the commit's id."""
    for run in runs_of(paths):
        _run(repo, "add", "--force", "--", *literal(run))
    who = {"NAME": name, "EMAIL": email}
    env = {f"GIT_{role}_{part}": who[part] for role in ("AUTHOR", "COMMITTER") for part in who}
    return _run(
        repo, "commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", message, _run(repo, "write-tree"), **env
    )


def committer(repo: Repo, commit: str) -> str:
    return repo.git.text("log", "-1", "--format=%cn", commit, "--")


def push(repo: Repo, branch: str, old: str | None, new: str | None) -> None:
    """Moves origin's branch, provided that it still stands at `old`. None is a branch that does not exist."""
    ref = f"refs/heads/{branch}"
    _run(repo, "push", "--quiet", f"--force-with-lease={ref}:{old or ''}", "origin", f"{new or ''}:{ref}")


def remote_id(repo: Repo, name: str) -> str | None:
    refs = [name, f"refs/heads/{name}", f"refs/tags/{name}"]
    rows = (row.split("\t") for row in _run(repo, "ls-remote", "--", "origin", *refs).splitlines())
    ids = {ref: commit for commit, ref in rows}
    return next((ids[ref] for ref in refs if ref in ids), None)


def _run(repo: Repo, *args: str, **env: str) -> str:
    command = [executable(), *_NO_HOOKS, *args]
    from git.cmd import Git  # It is slow to import, and fails without a git.

    status, out, err = Git(repo.root).execute(
        command, with_extended_output=True, with_exceptions=False, env={**repo.git.environment, **env}
    )
    if status:
        raise failure(err)
    return str(out)


def _connected(repo: Repo, base: str, head: str) -> bool:
    edge = set(repo.shallow_ends())
    own = _dates(repo, head, f"^{base}")
    if not own:
        return True
    # Git also lists a root commit there, though nothing is hidden behind it.
    if any(repo.recorded_parents(commit) for commit in edge & own.keys()):
        return False
    cuts = [
        date
        for commit, date in _dates(repo, base).items()
        if commit in edge and repo.recorded_parents(commit)
    ]
    # Where the base's history is cut after one of these commits, it may yet turn out to hold that commit.
    return not cuts or (max(cuts) <= min(own.values()) and repo.merge_base(base, head) is not None)


def _dates(repo: Repo, *revisions: str) -> dict[str, int]:
    rows = repo.git.text("rev-list", "--timestamp", *revisions, "--").splitlines()
    return {commit: int(date) for date, commit in map(str.split, rows)}
