"""Where git fails, gitmem says so. It never takes the failure for "no" or "nothing"."""

import zlib

import pytest

from gitmem.repo.git import GitError
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree
from tests.check.stories import MOVE, PROJECT
from tests.scratch import ScratchRepo


def damage(repo, name, change=lambda data: b""):
    """Rewrites an object's file, as a crash may."""
    id_ = repo.git("rev-parse", name)
    path = repo.root / ".git/objects" / id_[:2] / id_[2:]
    data = path.read_bytes()
    path.unlink()
    path.write_bytes(change(data))


def test_a_damaged_commit_is_not_taken_for_a_misspelled_name(repo):
    base = repo.commit(PROJECT)
    repo.commit(MOVE)
    damage(repo, base)

    result = repo.gitmem("check", "--base", base)

    assert (result.code, "is empty" in result.err) == (2, True)


def test_a_name_that_git_dies_of_is_refused_with_the_cause(repo):
    repo.commit(PROJECT)

    result = repo.gitmem("check", "--base", "@{upstream}")

    assert (result.code, "no upstream" in result.err) == (2, True)


def test_a_damaged_branch_is_not_taken_for_a_new_one(repo):
    repo.commit(PROJECT)
    repo.commit(MOVE)
    repo.write({".git/refs/heads/main": ""})

    result = repo.gitmem("check")

    assert (result.code, "git fsck" in result.err) == (2, True)


def test_a_blob_that_breaks_off_is_not_taken_for_a_short_file(repo):
    lines = "".join(f"Line {number}.\n" for number in range(5000))
    head = repo.commit({"AGENTS.md": lines})
    damage(repo, "HEAD:AGENTS.md", lambda data: zlib.compress(zlib.decompress(data))[:-100])

    with pytest.raises(GitError):
        Tree(Repo.open(repo.root), head).read("AGENTS.md")


def test_a_damaged_index_is_not_taken_to_ignore_nothing(repo):
    repo.commit({".gitignore": "out\n", "docs/a.md": ""})
    (repo.root / "link").symlink_to("docs")
    opened = Repo.open(repo.root)
    assert [opened.ignores(path) for path in ("out", "in", "link/out")] == [True, False, False]

    repo.write({".git/index": "damaged"})

    with pytest.raises(GitError):
        opened.ignores("out")


def test_uninstall_deletes_no_file_whose_history_git_cannot_read(repo):
    first = repo.commit({".cursor/hooks.json": "{}\n"})
    repo.gitmem("install", "cursor")
    repo.commit()
    repo.git("clone", "-q", "--shared", ".", "../clone")
    clone = ScratchRepo(repo.root.parent / "clone")
    damage(repo, first)

    assert clone.gitmem("uninstall", "cursor").code == 2
    assert (clone.root / ".cursor/hooks.json").exists()
