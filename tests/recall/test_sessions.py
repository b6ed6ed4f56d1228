import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gitmem.recall.sessions import IDLE_DAYS, Session
from tests.scratch import ScratchRepo


def pins(repo, *args, **options):
    return [pin["text"] for pin in repo.gitmem(*args, "pins", "--format", "json", **options).json["pins"]]


def test_pins_are_listed_in_order_and_removed_by_number(repo):
    for text in ("Answer in French.", "- no new dependencies", "Answer in French.", "保持简短"):
        repo.gitmem("pin", text)

    assert repo.gitmem("unpin", "2").out == "Unpinned: - no new dependencies\n"
    assert repo.gitmem("pins").out == "1. Answer in French.\n2. 保持简短\n"
    assert repo.gitmem("unpin", "3").code == 2


def test_each_worktree_has_a_default_session_that_its_folders_share(repo, tmp_path):
    repo.commit({"src/a.py": ""})
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = ScratchRepo(tmp_path / "other")

    repo.gitmem("pin", "Here.")
    other.gitmem("pin", "There.")

    assert (pins(repo, cwd="src"), pins(other)) == (["Here."], ["There."])


def test_the_flag_outranks_our_variable_which_outranks_the_hosts(repo, monkeypatch):
    monkeypatch.setenv("CODEX_SESSION_ID", "host")
    repo.gitmem("pin", "Host's.")
    monkeypatch.setenv("GITMEM_SESSION", "ours")
    repo.gitmem("pin", "Ours.")
    repo.gitmem("pin", "--session", "flag", "Flag's.")

    found = [pins(repo, "--session", name) for name in ("host", "ours", "flag")]

    assert found == [["Host's."], ["Ours."], ["Flag's."]]


@pytest.mark.parametrize("name", ["../../out", "/", "a" * 5000, "CON", "\udcff"], ids=range(5))
def test_any_id_stays_inside_the_state_folder(repo, home, name):
    repo.gitmem("--session", name, "pin", "Kept.")

    assert pins(repo, "--session", name) == ["Kept."]
    assert Path(Session.find(repo.root, name).folder).parent == home / ".local/state/gitmem/sessions"


@pytest.mark.parametrize("command", ["pin", "queue"])
@pytest.mark.parametrize("text", ["Use ghp_" + "a1B2" * 9, " \n", "long " * 1000], ids=range(3))
def test_a_secret_or_an_empty_or_huge_text_is_refused(repo, command, text):
    result = repo.gitmem(command, text)

    assert (result.code, "ghp_" in result.err, repo.gitmem("pins").out) == (2, False, "")


def test_fifty_processes_pin_and_queue_at_once(repo):
    with ThreadPoolExecutor(50) as pool:
        list(pool.map(lambda n: repo.spawn("gitmem", ("pin", "queue")[n % 2], str(n)), range(50)))
        session = Session.find(repo.root)
        taken = [text for texts in pool.map(lambda _: session.take_queue(), range(8)) for text in texts]

    assert sorted(map(int, session.pins() + taken)) == list(range(50))
    assert session.take_queue() == []


def test_a_key_is_new_once_and_again_after_its_group_is_cleared(repo):
    session = Session.find(repo.root)
    assert [session.first_time("a", "given") for _ in range(2)] == [True, False]
    assert session.first_time("a")

    session.clear("given")

    assert (session.first_time("a", "given"), session.first_time("a")) == (True, False)


def test_idle_sessions_expire(repo):
    old, resumed = Session.find(repo.root, "old"), Session.find(repo.root, "resumed")
    long_ago = time.time() - (IDLE_DAYS + 1) * 86400
    for session in (old, resumed):
        session.pin("Stale.")
    for session in (old, resumed):
        os.utime(session.folder, (long_ago, long_ago))

    assert pins(repo, "--session", "resumed") == []
    assert not os.path.exists(old.folder)


def test_without_a_state_folder_reading_works_and_pinning_says_why_not(repo, home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(home / ".gitconfig"))

    assert pins(repo) == []
    assert "cannot write" in repo.gitmem("pin", "Lost?").err
    assert not Session.find(repo.root).first_time("a", unsure=False)
