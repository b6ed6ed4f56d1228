import shutil

import pytest

from tests.check.stories import CODE, LINE, MOVE, PROJECT

CONFIG = ".gitmem/config.toml"


@pytest.mark.parametrize(
    ("config", "files"),
    [
        ('ignore = ["src/auth.py"]', []),
        ('ignore = ["src/*"]', []),
        ('ignore = ["src/"]', []),
        ('ignore = ["src/app.py", "auth"]', ["AGENTS.md"]),
        ('exclude = ["AGENTS.md"]', []),
        ('include = ["docs/"]', ["AGENTS.md", "docs/guide.md"]),
    ],
)
def test_the_teams_config_decides_what_is_checked(repo, config, files):
    repo.commit({**PROJECT, "docs/guide.md": LINE})
    repo.stage({**MOVE, CONFIG: config})
    assert [found.file for found in repo.check("--staged")] == files

    repo.commit()
    assert [found.file for found in repo.check("--base", "HEAD~")] == files
    assert [found.file for found in repo.check()] == files


def test_neither_an_unstaged_nor_a_personal_config_changes_a_verdict(repo, home):
    repo.commit(PROJECT)
    repo.stage(MOVE)
    lenient = 'ignore = ["*"]\nfail_on = "never"\n'
    repo.write(
        {CONFIG: lenient, ".git/gitmem/config.toml": lenient, home / ".config/gitmem/config.toml": lenient}
    )

    assert repo.gitmem("check", "--staged").code == 1


@pytest.mark.parametrize(
    ("change", "codes"),
    [
        (MOVE, (1, 1, 0)),
        ({"CLAUDE.md": "See `src/atuh.py`.\n"}, (0, 1, 0)),
        ({"CLAUDE.md": b"\xff"}, (1, 1, 0)),
    ],
    ids=["stale", "suspect", "error"],
)
def test_fail_on_sets_the_exit_code_and_the_flag_outranks_the_config(repo, change, codes):
    repo.commit(PROJECT)
    for level, code in zip(("stale", "suspect", "never"), codes, strict=True):
        repo.stage({**change, CONFIG: f'fail_on = "{level}"'})
        change = {}
        assert repo.gitmem("check", "--staged").code == code
        assert repo.gitmem("check", "--staged", "--fail-on", "stale").code == codes[0]


@pytest.mark.parametrize(("config", "cause"), [("ignore = [", "not valid TOML"), ("format = 2", "upgrade")])
def test_a_config_that_cannot_be_used_is_no_pass(repo, config, cause):
    repo.stage({**PROJECT, CONFIG: config})

    result = repo.gitmem("check", "--staged")

    assert result.code == 2
    assert cause in result.err


def test_the_cache_never_changes_a_verdict(repo, home):
    repo.commit({**PROJECT, "web/src/auth.py": CODE + "# web\n", "web/AGENTS.md": LINE})
    repo.stage(MOVE)
    cold = repo.check("--staged")
    assert repo.check("--staged") == cold != []

    for file in filter(lambda path: path.is_file(), (home / ".cache").rglob("*")):
        file.write_bytes(file.read_bytes()[:50])
    assert repo.check("--staged") == cold

    shutil.rmtree(home / ".cache")
    (home / ".cache").write_text("in the way")
    assert repo.check("--staged") == cold


def test_the_id_of_a_rule_that_was_removed_is_harmless(repo):
    repo.commit({**PROJECT, CONFIG: 'disable = ["file-content", "twin"]'})

    assert repo.gitmem("check", "--staged").err == ""
