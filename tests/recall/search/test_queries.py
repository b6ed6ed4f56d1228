import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.memory.workspace import Workspace
from gitmem.recall.search.queries import rebuild_index
from gitmem.recall.search.queries import search as search_workspace
from tests.permissions import unprivileged
from tests.scratch import ScratchRepo

NOTES = """# Notes

- The driver is written in C.
- The engine is written in C++.
- Each user has an id, and auth lives in src.
- Tokens are checked in `src/auth.py`.
- Never log `user_id`.
- Typing "a AND b" breaks the filter.
- Migrations are applied before deploying.
- 部署之前必须备份数据库。
- テストは毎晩実行されます。
- Call `fetchInvoiceTotal` once; pass `--dry-run` at the café.
"""


def search(repo, *args):
    result = repo.gitmem("search", "--format", "json", *args)
    assert result.code == 0, result.err
    return result.json["results"]


def texts(repo, *args):
    return [hit["text"] for hit in search(repo, *args)]


@pytest.mark.parametrize(
    ("query", "line"),
    [
        *[("C++", 4), ("src/auth.py", 6), ("user_id", 7), ("userId", 7), ('"a AND', 8)],
        *[("When do we apply a migration?", 9), ("备份", 10), ("テスト", 11)],
        *[("invoice total", 12), ("fetchinvoicetotal", 12), ("--dry-run", 12), ("CAFE", 12)],
    ],
)
def test_a_query_finds_its_passage(repo, query, line):
    repo.write({"AGENTS.md": "\ufeff" + NOTES.replace("\n", "\r\n")})

    hit = search(repo, query)[0]

    assert (hit["file"], hit["line"], hit["text"]) == ("AGENTS.md", line, NOTES.split("\n")[line - 1])


@given(query=st.text('ab "*^:(){}-+_\0\udcff字\u0301').filter(str.strip))
def test_no_query_is_a_syntax_error(repo, query):
    repo.write({"AGENTS.md": NOTES})

    assert texts(repo, "--", f"{query} NEAR( migrations")


def test_answers_follow_edits_deletions_and_branches(repo):
    repo.commit({"AGENTS.md": "The port is 1111.\n"})
    repo.git("switch", "-qc", "topic")
    assert texts(repo, "port") == ["The port is 1111."]

    before = (repo.root / "AGENTS.md").stat()
    repo.commit({"AGENTS.md": "The port is 2222.\n"})
    os.utime(repo.root / "AGENTS.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert texts(repo, "port") == ["The port is 2222."]
    repo.git("switch", "-q", "main")
    assert texts(repo, "port") == ["The port is 1111."]
    repo.write({"AGENTS.md": None})
    assert texts(repo, "port") == []


def test_the_archive_is_searched_on_request(repo):
    repo.gitmem("forget", repo.remember("The port is 80."))

    assert (texts(repo, "port"), texts(repo, "port", "--archive")) == ([], ["The port is 80."])


def test_a_stale_passage_is_marked(repo):
    repo.commit({"AGENTS.md": NOTES, "src/auth.py": "print()\n"})
    repo.git("mv", "src/auth.py", "src/tokens.py")
    repo.commit()

    assert "[stale: src/auth.py moved to src/tokens.py" in repo.gitmem("search", "tokens").out
    assert search(repo, "driver")[0]["findings"] == []


def test_a_secret_is_neither_shown_nor_indexed(repo, home):
    token = "ghp_" + "a1B2" * 9
    repo.write({"AGENTS.md": f"Deploy with this:\n{token}\n"})

    assert texts(repo, "deploy") == ["Deploy with this:\n[hidden: a GitHub token]"]
    assert token.encode() not in next(home.glob(".cache/gitmem/search/*")).read_bytes()


@pytest.mark.parametrize("kept", [0, 100, 8192])
def test_a_corrupt_or_rebuilt_index_gives_the_same_answer(repo, home, kept):
    repo.write({"AGENTS.md": NOTES})
    expected = search(repo, "written")
    [cache] = home.glob(".cache/gitmem/search/*")
    cache.write_bytes(cache.read_bytes()[:kept].ljust(cache.stat().st_size, b"x"))

    assert search(repo, "written") == expected
    rebuild_index(Workspace(repo.root, print))
    assert cache.exists()
    assert search(repo, "written") == expected


def test_a_read_only_cache_gives_a_fresh_answer(repo, home):
    repo.write({"AGENTS.md": "The port is 1111."})
    search(repo, "port")
    for path in home.glob(".cache/**/*"):
        path.chmod(0o555)
    repo.write({"AGENTS.md": "The port is 2222."})

    assert "2222" in unprivileged(repo, "search", "port").out


def test_searches_at_once_outside_a_repository_agree(tmp_path, home):
    ScratchRepo(home).write({".config/gitmem/MEMORY.md": NOTES})

    runs = [
        subprocess.Popen(["gitmem", "search", "engine"], cwd=tmp_path, stdout=subprocess.PIPE)
        for _ in range(5)
    ]

    [answer] = {run.communicate()[0] for run in runs}
    assert b"C++" in answer


def test_remember_shows_what_is_near(repo):
    old = repo.remember("The staging database listens on port 5432.")
    fact = "The staging database listens on port 6543."

    assert repo.gitmem("remember", "Releases go out on Tuesdays.").err == ""
    near = repo.gitmem("remember", fact)
    assert f"near {old}: The staging" in near.err and "--replaces" in near.err
    assert "6543" not in near.err
    assert repo.remember(fact, "--replaces", old) == near.out.strip()
    assert texts(repo, "staging") == [fact]


def test_without_the_extra_keywords_still_answer(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "gitmem.recall.search.embeddings", None)
    repo.write({"AGENTS.md": NOTES, ".git/gitmem/config.toml": 'search = "best"'})

    result = repo.gitmem("search", "engine")

    assert "C++" in result.out and "`semantic` extra" in result.err


def test_embeddings_find_other_words_for_the_same_thing(repo):
    hub = pytest.importorskip("huggingface_hub")
    name = "Xenova/all-MiniLM-L6-v2"
    try:
        files = [hub.hf_hub_download(name, file) for file in ("tokenizer.json", "onnx/model.onnx")]
    except Exception as error:
        pytest.skip(f"{name} cannot be downloaded: {error}")
    repo.write({"AGENTS.md": NOTES + "- Invoices are charged to the customer's credit card.\n"})
    assert texts(repo, "billing payments") == []

    for model in (name, os.path.dirname(files[0])):
        repo.write({".git/gitmem/config.toml": f"search = 'best'\nsearch_model = '{model}'"})
        assert search_workspace(Workspace(repo.root, print), "billing payments")[0].line == 13


def test_an_entry_of_another_branch_says_so(repo):
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.remember("--branch", "The importer is half written.")
    assert "only for" not in repo.gitmem("search", "importer").out

    repo.git("switch", "-q", "main")

    assert "(only for the branch work)" in repo.gitmem("search", "importer").out
    assert repo.gitmem("search", "--format=json", "importer").json["results"][0]["other_branch"] == "work"


def test_a_dream_rebuilds_the_index(repo, home):
    repo.commit({"MEMORY.md": "Migrations run before a deploy.\n"})
    repo.gitmem("search", "migrations")
    [index] = home.glob(".cache/gitmem/search/*.sqlite")
    with closing(sqlite3.connect(index)) as db, db:
        db.execute("UPDATE passages SET text = 'damaged'")

    repo.gitmem("dream", "--apply")

    with closing(sqlite3.connect(index)) as db:
        assert db.execute("SELECT text FROM passages").fetchall() == [("Migrations run before a deploy.",)]
