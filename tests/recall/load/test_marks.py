"""No false line reaches an agent unmarked, whatever the cache holds."""

import re

import pytest

from gitmem.memory.workspace import Workspace
from gitmem.recall.host_files import HostFiles
from gitmem.recall.load.items import LoadRequest
from gitmem.recall.load.loading import load
from gitmem.recall.sessions import Session
from gitmem.recall.verdicts import verdicts

LINE = "Tokens are checked in `src/auth.py`."


@pytest.fixture
def project(repo):
    repo.commit(
        {"src/auth.py": "def verify(token):\n    return token\n", "AGENTS.md": f"# Notes\n\n{LINE}\n"}
    )
    return repo


@pytest.fixture
def moved(project):
    project.git("mv", "src/auth.py", "src/tokens.py")
    project.commit()
    return project


def test_a_stale_line_is_marked_with_what_changed(moved):
    out = moved.gitmem("load").out

    assert re.search(rf"{LINE}  \[STALE: .*src/tokens\.py.*\]", out)
    assert "1 stale line" in out


def test_a_stale_entry_is_marked_too(moved):
    moved.remember("Start reading at `src/auth.py`.", "--local")

    assert "Start reading at `src/auth.py`.  [STALE: " in moved.gitmem("load").out


def test_the_contents_name_stale_lines_that_were_left_out(moved):
    moved.write({"AGENTS.md": f"## Auth\n\n{LINE} {'word ' * 2000}\n"})

    assert "STALE at 3" in moved.gitmem("load").out


def test_the_stale_lines_of_a_file_that_the_host_reads_are_named(moved):
    workspace = Workspace(moved.root, print)

    text = load(workspace, Session("one"), LoadRequest(host_files=HostFiles("codex", workspace).read())).text

    assert "line 3: [STALE: " in text
    assert LINE not in text


def test_the_cache_follows_the_work_tree_memory_and_config(project):
    def is_stale():
        cold, warm = ("[STALE" in project.gitmem("load").out for _ in range(2))
        assert cold == warm == any(finding.level == "stale" for finding in project.check())
        return warm

    assert not is_stale()
    project.write({"src/auth.py": None})
    assert is_stale()
    project.write({".gitmem/config.toml": 'ignore = ["src/auth.py"]\n'})
    assert not is_stale()
    project.write({".gitmem/config.toml": "format = 1\n"})
    assert is_stale()
    project.write({"AGENTS.md": "Use tabs.\n"})
    assert not is_stale()


def test_a_check_that_was_cut_short_is_tried_again_with_more_time(moved):
    assert verdicts(Workspace(moved.root, print), seconds=0).cut_short

    assert "[STALE" in moved.gitmem("load").out


def test_status_counts_stale_lines(moved):
    assert "AGENTS.md  (1 stale)" in moved.gitmem("status").out


def test_a_whole_audit_mends_a_check_that_was_cut_short(moved):
    assert verdicts(Workspace(moved.root, print), seconds=0).cut_short

    moved.check()

    after = verdicts(Workspace(moved.root, print), seconds=0)
    assert (after.cut_short, after.count("stale")) == (False, 1)


@pytest.mark.parametrize(
    ("kind", "headers"), [("PGP PRIVATE KEY BLOCK", ""), ("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\n")]
)
def test_a_private_key_is_withheld_past_the_blank_line_in_it(repo, kind, headers):
    key = f"-----BEGIN {kind}-----\n{headers}\nTWFkZVVwQm9keQ\n-----END {kind}-----\n"
    repo.commit({"MEMORY.md": f"Sign with this:\n\n{key}\nDeploy on Mondays.\n"})

    out = repo.gitmem("load").out

    assert "TWFkZVVwQm9keQ" not in out
    assert "Deploy on Mondays." in out
