"""Writers that are killed, run out of room or meet a read-only folder."""

import itertools
import os
import shutil
import signal
import sys

import pytest

from tests.permissions import unprivileged
from tests.scratch import ScratchRepo

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals, limits and permission bits")

OLD, NEW = "The port is 80. " * 200 + "Old.", "The port is 443. " * 200 + "New."
#: Each command, and the entries that it should leave.
JOBS = {
    "remember": (["remember", NEW], [NEW, OLD]),
    "replace": (["remember", NEW, "--replaces", "port-is-80"], [NEW]),
    "forget": (["forget", "port-is-80"], []),
}
#: The real command, which gets SIGKILL just before or just after its Nth step on disk.
KILLED = """
import os, signal, sys
from gitmem.cli.main import run

left = int(sys.argv[1])
def watch(frame, event, function):
    global left
    if event in ("c_call", "c_return") and function in (os.fsync, os.replace, os.unlink):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
import filelock, git, gitmem.cli.remember, yaml
sys.setprofile(watch)
sys.exit(run(sys.argv[2:]))
"""


def texts(repo):
    result = repo.gitmem("memories", "--format", "json")
    assert (result.code, result.err) == (0, "")
    return sorted(entry["text"] for entry in result.json["entries"])


def archived(repo):
    return [path.read_text() for path in repo.root.glob("**/.archive/facts/*.md")]


@pytest.mark.parametrize("job", JOBS)
def test_a_kill_at_any_step_loses_nothing_and_a_second_run_finishes(repo, tmp_path, job):
    args, outcome = JOBS[job]
    repo.write({".gitmem/facts/port-is-80.md": OLD})
    for step in itertools.count():
        copy = ScratchRepo(shutil.copytree(repo.root, tmp_path / str(step)))
        code = copy.spawn(sys.executable, "-c", KILLED, str(step), *args).code
        if code == 0:
            break
        assert code == -signal.SIGKILL
        left = texts(copy)
        assert set(left) <= {OLD, NEW}
        assert OLD in left + archived(copy)

        assert copy.gitmem(*args).code == 0 or left == outcome == []
        assert texts(copy) == outcome
        assert archived(copy) == ([] if OLD in outcome else [OLD])
    assert step >= 4


def test_a_second_run_tells_the_old_entry_from_its_successor(repo):
    repo.write({".gitmem/facts/the-port.md": OLD, ".gitmem/facts/2026-the-port-is-443.md": NEW})

    repo.remember(NEW, "--replaces", "port")

    assert texts(repo) == [NEW]


@pytest.mark.parametrize("job", JOBS)
def test_a_write_with_no_room_changes_nothing(repo, job):
    args, outcome = JOBS[job]
    repo.write({".gitmem/facts/port-is-80.md": OLD})

    # Under the limit Python would leave half a .pyc file, which breaks every later test.
    no_bytecode = {"PYTHONDONTWRITEBYTECODE": "1"}
    result = repo.spawn("sh", "-c", 'ulimit -f 1; exec gitmem "$@"', "sh", *args, env=no_bytecode)

    assert result.code == 2
    assert "File too large; nothing was lost" in result.err
    assert (texts(repo), archived(repo), list(repo.root.glob("**/*-tmp"))) == ([OLD], [], [])
    assert repo.gitmem(*args).code == 0
    assert texts(repo) == outcome


@pytest.mark.parametrize("job", JOBS)
def test_a_read_only_store_is_named_and_still_read(repo, job):
    repo.write({".gitmem/facts/port-is-80.md": OLD})
    (repo.root / ".gitmem/facts").chmod(0o555)

    result = unprivileged(repo, *JOBS[job][0])

    assert result.code == 2
    assert "Permission denied" in result.err
    assert texts(repo) == [OLD]


def test_the_team_store_takes_a_fact_while_git_is_read_only(repo):
    (repo.root / ".git").chmod(0o555)

    assert unprivileged(repo, "remember", "Written from a sandbox.").code == 0

    assert texts(repo) == ["Written from a sandbox."]
    assert "Permission denied" in unprivileged(repo, "remember", "Mine.", "--local").err
