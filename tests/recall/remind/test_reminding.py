import re
import sys

import pytest

from gitmem.recall.remind import memory
from tests.scratch import ScratchRepo

WORDS = [f"{first}{second}" for first in "abcdefgh" for second in "uvwxyz"]


def remind(repo, *args, cwd=""):
    """A process of its own, since the quick answer comes before the command line is parsed."""
    result = repo.spawn("gitmem", *args, "remind", cwd=cwd)
    assert (result.code, result.err) == (0, "")
    return result.out


@pytest.fixture
def told(repo):
    """A repository whose default session has had its first reminder."""
    repo.commit({"src/a.py": "a = 1\n", "AGENTS.md": "Start at `src/a.py`.\n"})
    repo.gitmem("remind")
    return repo


def test_the_first_call_says_where_you_are_and_the_second_nothing(repo):
    assert remind(repo) == f"Working in {repo.root}.\nOn branch main. It has no commits yet.\n"
    assert remind(repo) == ""


def test_commits_made_here_are_no_news(told):
    told.commit({"MEMORY.md": "One.\n"})
    told.git("commit", "-q", "--amend", "-m", "Reworded")

    assert remind(told) == ""


@pytest.mark.parametrize(
    "args", [["remind"], ["-C", "src", "--session", "s", "remind"], ["remind", "--session=s"]]
)
def test_silence_costs_no_heavy_import(told, args):
    told.gitmem(*args)
    script = "import sys; from gitmem.__main__ import main; main(); print(*sys.modules)"
    bare = told.spawn(sys.executable, "-c", "import sys; print(*sys.modules)").out.split()

    loaded = set(told.spawn(sys.executable, "-c", script, *args).out.split())

    assert "gitmem.recall.quiet" in loaded
    assert not loaded.difference(bare) & {"click", "git", "dataclasses", "pathlib", "typing", "subprocess"}


@pytest.mark.parametrize("layout", ["loose", "packed", "linked", "reftable"])
def test_the_quick_answer_misses_no_move(tmp_path, layout, request):
    if layout == "reftable":
        request.getfixturevalue("new_git")
    repo = ScratchRepo.init(tmp_path / "first", *["--ref-format=reftable"] * (layout == "reftable"))
    first, second = repo.commit(), repo.commit()
    if layout == "linked":
        repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
        repo = ScratchRepo(tmp_path / "linked")
    for move, news in [
        (["branch", "up"], "Working in"),
        (["reset", "-q", "--hard", first], f"moved from {second[:9]} to {first[:9]}"),
        (["branch", "-u", "up"], "is 1 commit behind up"),
        (["switch", "-qc", "a/b"], "On branch a/b, no longer on"),
        (["switch", "-q", "--detach"], f"HEAD is detached at {first[:9]}, no longer on a/b."),
    ]:
        repo.git(*move)
        if layout == "packed":
            repo.git("pack-refs", "--all")
        assert news in remind(repo)
        assert remind(repo) == ""


def test_a_fetch_is_told_once_and_the_pull_names_the_memory_it_brought(told, tmp_path):
    told.commit({"CLAUDE.md": "Old.\n"})
    clone = told.clone(tmp_path / "clone")
    remind(clone)
    told.commit({"AGENTS.md": "Start anywhere.\n", "MEMORY.md": "New.\n", "CLAUDE.md": None, "b.py": ""})

    clone.git("fetch", "-q")
    assert remind(clone).startswith("Branch main is 1 commit behind origin/main, as of the last fetch.\n")
    clone.commit({".gitmem/gotchas/own.md": "Mine.\n"})
    assert remind(clone) == ""
    clone.commit({".gitmem/gotchas/own-too.md": "Mine too.\n"})
    clone.git("pull", "-q", "--rebase")
    assert remind(clone).splitlines()[1:4] == [
        "Memory that appeared: MEMORY.md",
        "Memory that changed: AGENTS.md",
        "Memory that went away: CLAUDE.md",
    ]


def test_a_jump_gives_the_changed_lines_with_rules_commands_and_values_first(told):
    chatter = "".join(f"- The {word} screen got a fresh coat of paint last spring.\n" for word in WORDS)
    kept = "Amounts are cents. Refunds need a ledger row.\n"
    first = told.commit(
        {"AGENTS.md": f"# Shop\n\n{kept}\n- We build with Go 1.26.\n- Never mock the ledger.\n"}
    )
    told.commit(
        {
            "AGENTS.md": f"# Shop\n\n{chatter}\n## A heading of several words\n\n**Confirmed for this release:**\n\n"
            f"- We build with Go 1.27.\n\n```sh\nmake audit\n```\n\n{kept.replace(' Ref', chr(10) + 'Ref')}\n"
            "## Roadmap\n\n- We must always ship the mobile app.\n"
        }
    )
    told.git("switch", "-qc", "old", first)
    remind(told)
    told.git("switch", "-q", "main")

    out = remind(told).partition("\n")[2]

    assert "was: We build with Go 1.26.\nnow: We build with Go 1.27.\n" in out
    assert "gone: Never mock the ledger." in out and "new: `make audit`" in out
    assert not re.search("heading|Confirmed|mobile|Amounts|Refunds", out)
    assert len(out.encode()) <= 2000
    assert "paint" in told.git(*re.search(r"And \d+ more lines, which `git (.*)` shows", out)[1].split())


def test_a_commit_made_with_jj_is_no_news(told):
    told.write({".jj/.gitignore": "/*\n"})
    for text in ("Never mock the ledger.\n", "Always mock the bank.\n"):
        told.stage({"AGENTS.md": text})
        commit = told.git("commit-tree", "-p", "HEAD", "-m", "Work", told.git("write-tree").strip()).strip()
        told.git("update-ref", "--no-deref", "-m", "export from jj", "HEAD", commit)
        out = remind(told)
        assert "detached" not in out

    assert out == ""


def test_a_switch_gives_that_branchs_notes_and_no_others(told):
    told.git("switch", "-qc", "login")
    told.remember("--branch", "The mock server\nneeds port 81.")
    assert "- The mock server needs port 81." in remind(told)

    told.git("switch", "-q", "main")

    assert remind(told) == "On branch main, no longer on login.\n"


def test_a_switch_names_the_lines_that_are_stale_there(told):
    told.git("switch", "-qc", "moved")
    told.git("mv", "src/a.py", "src/b.py")
    told.commit()

    assert "1 line of memory is stale here:\n- AGENTS.md:1: src/a.py moved to src/b.py" in remind(told)


def test_a_pull_names_what_it_broke_even_in_a_line_that_it_brought(told, tmp_path):
    clone = told.clone(tmp_path / "clone")
    remind(clone)
    told.commit({"src/c.py": "c = 1\n", "CLAUDE.md": "See `src/c.py`.\n"})
    told.commit({"src/c.py": None, "src/a.py": None, "src/z.py": ""})
    clone.git("pull", "-q")

    assert re.search(r"2 lines of memory are stale here:\n- AGENTS.md:1: .*\n- CLAUDE.md:1: ", remind(clone))


def test_a_search_for_stale_lines_that_ran_out_of_time_goes_on_at_the_next_prompt(told, monkeypatch):
    told.git("switch", "-qc", "moved")
    told.commit({"src/a.py": None, "AGENTS.md": "Start at `src/a.py`.\n\nBe brief.\n"})
    with monkeypatch.context() as patched:
        patched.setattr(memory, "AUDIT_SECONDS", 1e-9)
        assert "stale" not in told.gitmem("remind").out

    assert "1 line of memory is stale here:" in remind(told)
    assert remind(told) == ""


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("merge side", "merge --abort"),
        ("rebase side", "rebase --abort"),
        ("cherry-pick side", "cherry-pick --abort"),
        ("bisect start HEAD HEAD~2", "bisect reset"),
    ],
)
def test_an_operation_is_told_when_it_starts_and_when_it_ends(told, start, end):
    told.git("switch", "-qc", "side")
    told.commit({"src/a.py": "a = 2\n"})
    told.git("switch", "-q", "main")
    told.commit({"src/a.py": "a = 3\n"})
    told.commit({"b.py": ""})
    told.gitmem("remind")
    name = start.split()[0]

    told.spawn("git", *start.split())
    assert remind(told) == f"A {name} is under way; `git status` says how to go on.\n"
    told.git(*end.split())
    assert remind(told) == f"The {name} is over.\n"


def test_another_folder_or_worktree_is_named_with_the_old_one(told, tmp_path):
    other = tmp_path / "other"
    told.git("worktree", "add", "-q", str(other))
    remind(told, "--session", "s")

    assert f"now {told.root}/src, no longer {told.root}." in remind(told, "--session", "s", cwd="src")
    assert f"worktree is now {other}, no longer {told.root}." in remind(
        told, "--session", "s", "-C", str(other)
    )
    assert "outside any git repository" in remind(told, "--session", "s", "-C", str(tmp_path))
    assert "On branch main." in remind(told, "--session", "s")


def test_agents_in_two_worktrees_have_their_own_reminders(told, tmp_path):
    told.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = ScratchRepo(tmp_path / "other")
    remind(other)

    other.git("switch", "-qc", "elsewhere")

    assert (remind(told), remind(other)) == ("", "On branch elsewhere, no longer on other.\n")


def test_hostile_names_and_notes_are_shown_as_text(told):
    told.git("switch", "-qc", "x\x9b31m\u202e<b>")
    told.remember("--branch", "Fine.\n::error::no\n\x1b[2J")

    out = remind(told)

    assert r"On branch x\x9b31m\u202e<b>," in out
    assert "\n- Fine. ::error::no \\x1b[2J\n" in out


def test_it_still_answers_when_it_cannot_keep_state(told, home, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(home / ".gitconfig"))

    assert "On branch main." in told.gitmem("remind", "--format", "json").json["lines"]


def test_going_back_to_the_commit_last_seen_tells_what_the_branch_had_added(repo):
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.gitmem("remind")
    repo.commit({"AGENTS.md": "Be brief.\n"})
    repo.git("switch", "-q", "main")

    assert "Memory that went away: AGENTS.md" in repo.gitmem("remind").out
