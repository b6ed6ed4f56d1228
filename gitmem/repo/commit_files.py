"""The files that one commit touched."""

from gitmem.errors import GitmemError
from gitmem.repo.changes import Change
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree


def files_of(repo: Repo, revision: str) -> list[str]:
    """Those that it added or edited. A merge stands for all that it brought in."""
    commit = repo.commit(revision)
    parent = next(iter(repo.recorded_parents(commit)), None)
    if parent and not repo.find_commit(parent):
        raise GitmemError(f"this shallow clone lacks the parent of {revision}; run `git fetch --deepen=1`")
    return [file.new for file in Change(Tree(repo, parent), Tree(repo, commit)).files if file.new]
