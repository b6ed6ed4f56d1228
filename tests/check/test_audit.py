import pytest

from gitmem.check.modes import audit
from gitmem.cli.main import run
from gitmem.memory.workspace import Workspace
from tests.check.stories import CODE, LINE, MOVE, PROJECT, edited, seen

FILES = {
    "docs/setup.md": "Install it.\n",
    "app.py": "import os\n\nMAX_RETRIES = 30\nurl = os.environ['QUEUE_URL']\n\n\ndef load_user(key):\n    pass\n",
    "package.json": '{"scripts": {"lint": "eslint ."}, "dependencies": {"zod": "^3"}}\n',
    ".nvmrc": "20\n",
}
BREAKS = {
    "path": ("Read `docs/setup.md` first.", {"docs/setup.md": None}),
    "symbol": ("Users come from `load_user()`.", edited(FILES, "load_user", "fetch_user")),
    "command": ("Run `npm run lint`.", edited(FILES, '"lint"', '"style"')),
    "dependency": ("Input is validated with `zod`.", edited(FILES, "zod", "yup")),
    "version": ("We are on Node 20.", {".nvmrc": "22\n"}),
    "env": ("The worker reads `QUEUE_URL`.", edited(FILES, "QUEUE_URL", "BROKER_URL")),
    "value": ("`MAX_RETRIES` is 30.", edited(FILES, "30", "50")),
}


@pytest.mark.parametrize("kind", BREAKS)
def test_every_mode_finds_each_kind_and_names_the_commit(repo, kind):
    line, change = BREAKS[kind]
    base = repo.commit({**FILES, "AGENTS.md": line + "\n"})
    assert repo.check() == []

    repo.write(change)
    assert [(found.kind, found.level, found.commit) for found in repo.check()] == [(kind, "stale", None)]

    culprit = repo.commit()
    repo.commit({"README.md": "Hello\n"})
    for mode in ([], ["--base", base]):
        assert [(f.kind, f.level, f.commit) for f in repo.check(*mode)] == [(kind, "stale", culprit)]


@pytest.mark.parametrize("kind", BREAKS)
def test_a_name_that_vanished_before_its_line_was_written_is_not_stale(repo, kind):
    line, change = BREAKS[kind]
    repo.commit({**FILES, "AGENTS.md": "Be brief.\n"})
    repo.commit(change)
    repo.write({"AGENTS.md": line + "\n"})
    assert repo.gitmem("check").code == 0

    repo.commit()
    assert repo.gitmem("check").code == 0


def test_a_longer_name_in_older_memory_is_not_this_line(repo):
    repo.commit({"auth.py": CODE, "oauth.py": "pass\n", "AGENTS.md": "Logins are in `oauth.py`.\n"})
    repo.commit({"auth.py": None})
    repo.commit({"AGENTS.md": "Logins are in `oauth.py`.\n\nA plugin keeps its own `auth.py`.\n"})

    assert repo.gitmem("check").code == 0


def test_a_memory_file_is_followed_through_a_rename(repo):
    repo.commit(PROJECT)
    culprit = repo.commit(MOVE)
    repo.commit({"AGENTS.md": None, ".claude/rules/auth.md": "# Auth\n\n" + LINE})

    [found] = repo.check()

    assert (found.file, found.line, found.level, found.commit) == (
        ".claude/rules/auth.md",
        3,
        "stale",
        culprit,
    )


def test_a_reworded_line_is_still_stale(repo):
    repo.commit(PROJECT)
    culprit = repo.commit(MOVE)
    repo.commit({"AGENTS.md": "`src/auth.py` checks every token.\n"})

    assert [(found.level, found.commit) for found in repo.check()] == [("stale", culprit)]


def test_the_last_of_two_deletions_broke_it(repo):
    repo.commit(PROJECT)
    repo.commit({"src/auth.py": None})
    repo.commit({"src/auth.py": CODE})
    assert repo.check() == []

    culprit = repo.commit({"src/auth.py": None})
    assert [found.commit for found in repo.check()] == [culprit]


def test_a_line_that_a_branch_wrote_while_the_file_was_deleted(repo):
    repo.commit({**PROJECT, "AGENTS.md": "Be brief.\n"})
    repo.git("branch", "topic")
    culprit = repo.commit({"src/auth.py": None})
    repo.git("switch", "-q", "topic")
    repo.commit({"AGENTS.md": LINE})
    repo.git("merge", "-q", "--no-edit", "main")

    assert [(found.level, found.commit) for found in repo.check()] == [("stale", culprit)]


def test_a_file_that_moved_twice_is_never_fixed_to_its_middle_name(repo):
    repo.commit(PROJECT)
    repo.commit(MOVE)
    repo.commit({"src/tokens.py": None, "src/jwt.py": CODE})

    [found] = repo.check()

    assert found.replacement in (None, "src/jwt.py")


def test_a_name_that_git_never_saw_is_left_alone(repo):
    repo.commit({**PROJECT, "AGENTS.md": "The plugin's `hooks/start.py` calls `boot_plugin()`.\n"})
    repo.commit(MOVE)

    assert repo.check() == []


def test_a_shallow_clone_has_only_a_suspect_and_says_why(repo, tmp_path):
    repo.commit(PROJECT)
    repo.commit(MOVE)
    clone = repo.clone(tmp_path / "clone", "--depth=1")

    as_text, as_json = clone.gitmem("check"), clone.gitmem("check", "--format", "json")

    assert seen(clone.check()) == [("suspect", "path", "src/auth.py")]
    assert as_text.code == 0
    assert "git fetch --unshallow" in as_text.out
    assert "git fetch --unshallow" in as_json.err


def test_personal_memory_is_audited_and_never_blocks(repo):
    repo.commit({"src/auth.py": CODE, ".gitignore": "*.local.md\n"})
    repo.write({"MEMORY.local.md": LINE})
    repo.remember("--local", LINE)
    repo.remember("--global", "Every project has a `src/auth.py`.")
    repo.commit(MOVE)

    assert [found.token for found in repo.check()] == ["src/auth.py"] * 2
    assert repo.gitmem("check", "--fail-on", "suspect").code == 0


def test_a_clean_audit_says_how_much_it_checked(repo):
    repo.commit(PROJECT)

    assert repo.gitmem("check").out.startswith("Checked 1 claim in 1 file")


def test_an_audit_that_runs_out_of_time_says_so(repo):
    repo.commit(PROJECT)
    repo.commit(MOVE)

    assert audit(Workspace(repo.root, print), seconds=0).cut_short


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(repo, monkeypatch, capsys, terminal):
    repo.commit({"AGENTS.md": LINE})
    for _ in range(26):
        repo.git("commit", "-q", "--allow-empty", "-m", "Nothing")
    monkeypatch.chdir(repo.root)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)

    assert run(["check"]) == 0
    assert ("Reading history: 25 of 26" in capsys.readouterr().err) == terminal


def test_a_long_audit_tells_of_the_root_file_first_and_keeps_its_report_whole(repo, monkeypatch):
    monkeypatch.setattr("gitmem.check.modes._READING_SECONDS", 0)
    repo.commit({"a/x.py": "", "a/AGENTS.md": "See `a/x.py`.\n", "CLAUDE.md": "Start at `a/x.py`.\n"})
    repo.commit({"a/x.py": None})

    result = repo.gitmem("check")

    assert "so far: CLAUDE.md:1: stale path" in result.err.splitlines()[0]
    assert "CLAUDE.md:1" in result.out and "a/AGENTS.md:1" in result.out


def test_a_status_that_ran_out_of_time_never_says_none_is_stale(repo, monkeypatch):
    repo.commit(PROJECT)
    repo.commit(MOVE)
    with monkeypatch.context() as patched:
        patched.setattr("gitmem.recall.status._CHECK_SECONDS", 0)
        assert "Check    not finished; `gitmem check`" in repo.gitmem("status").out

    assert "Check    1 stale" in repo.gitmem("status").out


def test_a_half_fixed_line_stays_stale(repo):
    repo.commit(
        {"AGENTS.md": "We use Python 3.11 and Node 20.\n", ".nvmrc": "20\n", ".python-version": "3.11\n"}
    )
    broke = repo.commit({".nvmrc": "22\n", ".python-version": "3.12\n"})
    repo.commit({"AGENTS.md": "We use Python 3.12 and Node 20.\n"})

    [found] = repo.check()

    assert (found.level, found.replacement, found.commit) == ("stale", "22", broke)
