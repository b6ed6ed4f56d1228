import random
import string
import subprocess

import pytest

from tests.scratch import ScratchRepo


def listed(repo):
    result = repo.gitmem("memories", "--format", "json")
    assert result.code == 0, result.err
    return result.json["entries"]


def texts(repo):
    return sorted(entry["text"] for entry in listed(repo))


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def test_ten_branches_that_each_remember_a_fact_merge_cleanly(repo):
    repo.commit()
    for number in range(10):
        repo.git("switch", "-qc", f"topic{number}", "main")
        repo.remember(f"Every one of these facts opens with the very same words: {number}")
        repo.commit()
    repo.git("switch", "-q", "main")

    for number in range(10):
        repo.git("merge", "-q", "--no-edit", f"topic{number}")

    assert len(listed(repo)) == 10


def test_fifty_writers_at_once_keep_each_fact_once(repo):
    facts = [f"Worker {number} is here." for number in range(45)] + ["We all say this."] * 5

    writers = [subprocess.Popen(["gitmem", "remember", fact], cwd=repo.root) for fact in facts]

    assert [writer.wait() for writer in writers] == [0] * 50
    assert texts(repo) == sorted(set(facts))


@pytest.mark.parametrize(
    "text",
    [
        "---\nbranch: other\n---\nThat was no front matter.",
        "- a bullet",
        "-x is not an option",
        "--force=yes is banned",
        "Say \"yes\", 'no' and `$(rm -rf x)` \\n",
        "🚀 部署前先运行迁移",
        "    indented\n\n\ttabbed  ",
        "one\u2028line\x0cstill",
    ],
)
def test_text_comes_back_unchanged(repo, text):
    repo.remember(text)
    assert repo.gitmem("remember", "-", "--local", stdin=f"{text}\n").code == 0

    assert texts(repo) == [text, text]


def test_the_same_fact_is_kept_once(repo):
    first = repo.remember("Deploys need the VPN.")

    again = repo.gitmem("remember", "Deploys need  the VPN.\n", "--category", "gotchas")

    assert (again.code, again.out.strip()) == (0, first)
    assert f"already remembered as {first}" in again.err
    assert len(listed(repo)) == 1


SECRETS = [
    ("-----BEGIN OPENSSH " + "PRIVATE KEY-----\n{}", noise(60)),
    ("The key is AKIA{}.", noise(16, string.ascii_uppercase)),
    ("Use AIza{} for maps", noise(35)),
    ("token=ghp_{}", noise(36)),
    ("sk-ant-{}", noise(50)),
    ("postgres://app:{}@db.example.com/main", noise(12)),
    ("redis://:{}@cache.example.com", "%40" + noise(9)),
]


@pytest.mark.parametrize(("shape", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_a_secret_is_refused_and_not_shown(repo, shape, secret):
    result = repo.gitmem("remember", shape.format(secret))

    assert result.code == 2
    assert "was not kept" in result.err
    assert secret not in result.out + result.err
    assert not (repo.root / ".gitmem").exists()


@pytest.mark.parametrize(
    "text",
    [
        "Connect with postgres://app:${DB_PASSWORD}@db.example.com/main",
        "Locally it is postgres://postgres:postgres@localhost/dev",
        "Open http://localhost:3000?user=ann@example.com",
        "Keys look like AKIA" + "IOSFODNN7EXAMPLE",
        "The task-runner-for-nightly-builds-and-weekly-reports job is slow",
    ],
)
def test_what_only_resembles_a_secret_is_kept(repo, text):
    repo.remember(text)
    assert texts(repo) == [text]


def test_a_local_fact_outlives_git_clean_and_reaches_other_worktrees(repo, tmp_path):
    repo.commit()
    repo.remember("My database is on port 5433.", "--local")
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))

    repo.git("clean", "-xfd")

    assert texts(repo) == texts(ScratchRepo(tmp_path / "linked")) == ["My database is on port 5433."]


def test_the_global_store_works_outside_a_repository(tmp_path):
    nowhere = ScratchRepo(tmp_path)

    assert nowhere.remember("I prefer tabs.", "--global").startswith("Knowledge/")
    assert "go to one, or use --global" in nowhere.gitmem("remember", "A team fact.").err
    assert texts(nowhere) == ["I prefer tabs."]


def test_a_personal_store_may_link_a_category_elsewhere(repo, home, tmp_path):
    (tmp_path / "synced").mkdir()
    (home / ".config/gitmem").mkdir(parents=True)
    (home / ".config/gitmem/Work").symlink_to(tmp_path / "synced")
    (tmp_path / "synced/loop").symlink_to(home / ".config/gitmem")

    assert repo.remember("Stand-up is at ten.", "--global", "--category", "work").startswith("Work/")
    assert texts(repo) == ["Stand-up is at ten."]


def test_options_become_front_matter(repo):
    repo.remember("A fact.", "--branch", "--always", "--path", "*.{ts,tsx}", "--path", 'a"\x85b')

    [entry] = listed(repo)
    assert (entry["branch"], entry["always"], entry["paths"]) == ("main", True, ["*.{ts,tsx}", 'a"\x85b'])


@pytest.mark.parametrize(
    "typed", ["src/auth/**", "auth/**", "./auth/**", "../src/auth/**", "ROOT/src/auth/**"]
)
def test_paths_are_stored_from_the_root(repo, typed):
    repo.write({"src/auth/tokens.py": ""})

    repo.gitmem("remember", "A fact.", "--path", typed.replace("ROOT", str(repo.root)), cwd="src")

    assert listed(repo)[0]["paths"] == ["src/auth/**"]


def test_a_fact_that_git_would_ignore_gets_a_notice(repo):
    repo.write({".gitignore": "build/\n"})

    assert "the team will not get it" in repo.gitmem("remember", "A fact.", "--category", "build").err


@pytest.mark.parametrize(
    ("args", "stdin", "cause"),
    [
        (["  "], "", "no text"),
        (["-"], b"caf\xe9", "not UTF-8"),
        (["-"], "字" * 800_000, "64 KB"),
        (["fact", "--category", "../out"], "", "cannot be a category"),
        (["fact", "--category", ".archive"], "", "cannot be a category"),
        (["fact", "--category", "Bank"], "", "cannot be a category"),
        (["fact", "--path", "a" * 9000], "", "8 KB"),
        (["fact", "--local", "--global"], "", "Choose one"),
        (["fact", "--replaces", "nothing"], "", "no entry has"),
    ],
    ids=range(9),
)
def test_bad_input_gets_one_line_and_writes_nothing(repo, args, stdin, cause):
    result = repo.gitmem("remember", *args, stdin=stdin)

    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert repo.git("status", "--porcelain") == ""


def test_replacing_archives_the_old_entry_and_keeps_its_category(repo):
    repo.commit({".gitmem/why (not)/node.md": "We are on Node 18.\n"})

    new = repo.remember("We are on Node 20.", "--replaces", "node")

    assert new.startswith("why (not)/")
    assert texts(repo) == ["We are on Node 20."]
    assert repo.read(".gitmem/.archive/why (not)/node.md") == "We are on Node 18.\n"


@pytest.mark.parametrize("store", ["local", "global"])
def test_a_personal_entrys_successor_stays_personal_until_the_team_is_given_its_text(repo, store):
    old = repo.remember("My staging login is maria.", f"--{store}")

    new = repo.remember("My staging login is maria2.", "--replaces", old)

    assert repo.git("status", "--porcelain") == ""
    assert texts(repo) == ["My staging login is maria2."]

    repo.remember("Staging logins are first names.")
    repo.remember("Staging logins are first names.", "--replaces", new)

    assert [entry["store"] for entry in repo.gitmem("memories", "--format=json").json["entries"]] == ["team"]


def test_new_words_keep_an_entrys_options_and_the_same_words_set_them_anew(repo):
    def options():
        [entry] = repo.gitmem("memories", "--format=json").json["entries"]
        return entry["paths"], list(entry["watch"]), entry["branch"], entry["always"]

    repo.commit({"src/pay.py": "RETRIES = 2\n"})
    old = repo.remember("It retries once.", "--path=src/**", "--watch=src/pay.py", "--branch", "--always")

    new = repo.remember("It retries twice.", "--replaces", old)
    assert options() == (["src/**"], ["src/pay.py"], "main", True)

    repo.remember("It retries twice.", "--replaces", new, "--path=src/pay.py")
    assert options() == (["src/pay.py"], [], None, False)


@pytest.mark.parametrize(
    "files",
    [
        {".git/gitmem/facts/old.md": "Mine."},
        {".gitmem/facts/old.md": "Mine.", ".gitignore": "/.gitmem/facts/old.md"},
        {".gitmem/facts/old.md": "ghp_" + noise(36)},
    ],
    ids=["local", "ignored", "secret"],
)
def test_replacing_never_moves_private_text_into_the_team_archive(repo, files):
    repo.write(files)

    repo.remember("For everyone.", "--replaces", "facts/old")

    assert not (repo.root / ".gitmem/.archive").exists()
    assert repo.read(".git/gitmem/.archive/facts/old.md") in files.values()


def test_forget_archives_only_what_git_does_not_hold(repo):
    repo.commit({".gitmem/facts/held.md": "Held.\n", ".gitmem/facts/edited.md": "Before.\n"})
    repo.write({".gitmem/facts/edited.md": "After.\n"})

    assert repo.gitmem("forget", "held", "--format", "json").json["archived"] is None
    assert repo.gitmem("forget", "EDIT").code == 0
    assert repo.read(".git/gitmem/.archive/facts/edited.md") == "After.\n"
    assert listed(repo) == []


def test_forget_refuses_an_ambiguous_id(repo):
    repo.write({".gitmem/facts/port.md": "Ours.", ".git/gitmem/facts/port.md": "Mine."})

    assert "team:facts/port, local:facts/port" in repo.gitmem("forget", "port").err
    assert repo.gitmem("forget", "local:facts/port").code == 0
    assert texts(repo) == ["Ours."]


def test_forgetting_a_link_leaves_the_file_behind_it(repo):
    repo.write({"README.md": "The manual.\n", ".gitmem/facts/other.md": "Other."})
    (repo.root / ".gitmem/facts/manual.md").symlink_to("../../README.md")
    repo.commit()

    assert repo.gitmem("forget", "facts/manual").code == 0
    assert repo.git("status", "--porcelain") == "D .gitmem/facts/manual.md"


def test_kodacode_memories_are_entries(repo):
    repo.write({".kodacode/memories/1767225600000.md": "Use pnpm."})

    [entry] = listed(repo)
    assert (entry["id"], entry["created"]) == ("kodacode/1767225600000", "2026-01-01T00:00:00Z")
    assert repo.gitmem("forget", entry["id"]).code == 0
    assert listed(repo) == []


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("# Maria\n\nLeads billing.\n", "Likes calls.", "# Maria\n\nLeads billing.\n\nLikes calls.\n"),
        (
            "\ufeffLeads billing.\r\nIn Rome.",
            "Likes\ncalls.",
            "\ufeffLeads billing.\r\nIn Rome.\r\n\r\nLikes\r\ncalls.\r\n",
        ),
        ("- Leads billing.\n", "- Likes calls.", "- Leads billing.\n- Likes calls.\n"),
        ("---\nrole: lead\n---\n", "Likes calls.", "---\nrole: lead\n---\nLikes calls.\n"),
        ("Never in on Mondays.\n", "in on Mondays.", "Never in on Mondays.\n\nin on Mondays.\n"),
    ],
)
def test_into_appends_once_and_changes_no_other_byte(repo, before, text, after):
    repo.commit({".gitmem/people/maria.md": before})

    assert repo.remember(text, "--into", "maria") == "people/maria"
    again = repo.gitmem("remember", text, "--into", "maria")

    assert repo.read(".gitmem/people/maria.md") == after
    assert "already says this" in again.err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["Likes calls.", "--into", "nobody"], "no entry has 'nobody'"),
        (["Likes calls.", "--into", ""], "no entry has ''"),
        (["Likes calls.", "--into", "maria", "--local"], "no local entry has"),
        (["Likes calls.", "--into", "maria", "--always"], "keeps that entry's options"),
        (["x" * 65_530, "--into", "maria"], "64 KB"),
        (["Uses https://maria:hunter2secret@db.internal/x", "--into", "maria"], "was not kept"),
    ],
    ids=["unknown", "empty", "other store", "option", "too long", "secret"],
)
def test_into_refuses_with_the_cause(repo, args, cause):
    repo.commit({".gitmem/people/maria.md": "Leads billing.\n"})

    result = repo.gitmem("remember", *args)

    assert (result.code, repo.git("status", "--short")) == (2, "")
    assert cause in result.err
