"""The file hook, and its quick way to silence."""

import json
import sys
import time

import pytest

from gitmem.hosts.agents.quick import is_silent
from tests.scratch import ScratchRepo


def payload(repo, path):
    return json.dumps({"session_id": "s", "cwd": str(repo.root), "tool_input": {"file_path": path}})


def touch(repo, path):
    """The full answer, which the quick test must never have taken for silence."""
    time.sleep(0.03)  # A file that is written within a tick of a run counts as changed after it.
    was_silent = is_silent("PostToolUse", payload(repo, path).encode())
    result = repo.gitmem("hook", "claude", "PostToolUse", stdin=payload(repo, path))
    assert (result.code, result.err) == (0, "")
    assert not (was_silent and result.out)
    return result.out


def is_quick(repo, path):
    return is_silent("PostToolUse", payload(repo, path).encode())


@pytest.fixture
def working(repo):
    """A session that has opened one file."""
    repo.commit({"src/a.py": "", "src/b.py": "", "web/c.ts": "", "web/d.ts": "", "CLAUDE.md": "Be kind.\n"})
    repo.remember("`settle_invoice` must be idempotent.", "--path", "pay/**")
    repo.gitmem("hook", "claude", "SessionStart", stdin=payload(repo, ""))
    assert touch(repo, "src/a.py") == ""
    return repo


def test_silence_on_a_new_file_costs_no_heavy_import(working):
    script = "import sys; from gitmem.__main__ import main; main(); print(*sys.modules)"
    bare = working.spawn(sys.executable, "-c", "import sys; print(*sys.modules)").out.split()

    done = working.spawn(
        sys.executable, "-c", script, "hook", "claude", "PostToolUse", stdin=payload(working, "src/b.py")
    )

    loaded = set(done.out.split()).difference(bare)
    assert "gitmem.recall.history.queries" in loaded
    assert not loaded & {"click", "git", "dataclasses", "pathlib", "typing", "subprocess"}


@pytest.mark.parametrize(
    "files",
    [
        {".gitmem/new/fact.md": "News of `src/b.py`.\n"},
        {".gitmem/new/fact.md": "---\npaths: ['src/b.{py,pyi}']\n---\nNews.\n"},
        {"src/AGENTS.md": "News.\n"},
        {".cursor/rules/py.mdc": "---\nglobs: b.py\n---\nNews.\n"},
        {"MEMORY.md": "News of `refund_all`.\n", "src/b.py": "def refund_all(): ...\n"},
    ],
)
@pytest.mark.parametrize("between", [None, "web/c.ts"])
def test_new_memory_is_told_once_and_then_silence_is_quick_again(working, files, between):
    assert touch(working, "src/b.py") == ""
    working.write(files)
    if between:
        touch(working, between)

    assert "News" in touch(working, "src/b.py")
    assert is_quick(working, "src/b.py") and touch(working, "src/b.py") == ""


def test_an_edit_that_defines_what_memory_names_is_noticed(working):
    working.write({"MEMORY.md": "News of `refund_all`.\n"})
    assert touch(working, "src/b.py") == ""

    working.write({"src/b.py": "def refund_all(): ...\n"})

    assert "News" in touch(working, "src/b.py")


def test_a_rule_that_was_told_slows_no_other_file_of_its_folder(working):
    working.write({"web/AGENTS.md": "# Web\n\nNo inline styles.\n"})

    assert "inline" in touch(working, "web/c.ts")
    assert is_quick(working, "web/d.ts")


def test_history_is_told_once_however_its_counts_grow(working):
    for number in range(5):
        working.commit({"src/b.py": f"{number}", "web/c.ts": f"{number}"})
    touch(working, "web/d.ts")

    assert "usually changes with web/c.ts" in touch(working, "src/b.py")
    working.commit({"src/b.py": "", "web/c.ts": ""})
    assert touch(working, "src/b.py") == ""


def test_another_worktree_that_changes_the_file_is_told_once_until_a_compaction(working, tmp_path):
    working.git("worktree", "add", "-q", "-b", "theirs", str(tmp_path / "theirs"))
    theirs = ScratchRepo(tmp_path / "theirs")
    working.write({"src/a.py": "ours = 1\n"})
    assert touch(working, "src/a.py") == touch(working, "src/b.py") == ""

    theirs.write({"src/b.py": "theirs = 1\n"})
    theirs.remember("Do not touch.", "--branch", "--path", "src/b.py")

    out = touch(working, "src/b.py")
    assert "src/b.py: edit: theirs" in out and "Do not touch." in out
    assert is_quick(working, "src/b.py") and touch(working, "src/b.py") == ""
    working.gitmem("hook", "claude", "SessionStart", stdin=payload(working, ""))
    assert "Do not touch." in touch(working, "src/b.py")


def test_a_nested_file_that_the_agent_read_itself_costs_no_second_full_run(working):
    working.commit({"web/CLAUDE.md": "Pages are static.\n"})
    assert not is_quick(working, "web/d.ts")

    assert (touch(working, "web/c.ts"), is_quick(working, "web/d.ts")) == ("", True)
