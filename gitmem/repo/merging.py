"""A trial merge, which leaves nothing behind."""

import json
import os
import tempfile

from gitmem.base.decoding import path_text
from gitmem.repo.git import failure
from gitmem.repo.repository import Repo


def conflicts(repo: Repo, ours: str, theirs: str) -> set[str]:
    """The files that a merge of two commits would stop at. Empty where git cannot tell, as before 2.38."""
    with tempfile.TemporaryDirectory() as scratch:
        # Git stores what it merges, so it gets a store of its own that borrows from the real one.
        borrowed = json.dumps(os.fspath(repo.common_dir / "objects"), ensure_ascii=False)
        env = {"GIT_OBJECT_DIRECTORY": scratch, "GIT_ALTERNATE_OBJECT_DIRECTORIES": borrowed}
        command = ("merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs)
        status, out, err = repo.git.attempt(*command, env=env)
    if status not in (0, 1) and repo.git_version >= (2, 38) and repo.merge_base(ours, theirs):
        with repo.noting_gaps():
            raise failure(err)
    return set(path_text(out).split("\0")[1:-1]) if status == 1 else set()
