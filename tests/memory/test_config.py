import pytest

from gitmem.memory.workspace import Workspace

TEAM, LOCAL = ".gitmem/config.toml", ".git/gitmem/config.toml"


def settings(repo):
    notices = []
    return Workspace(repo.root, notices.append).config, notices


def test_local_wins_over_team_and_team_over_global(repo, home):
    repo.write(
        {
            home / ".config/gitmem/config.toml": "dream_days = 1\nmemory_lines = 1\nload_budget = 1",
            TEAM: "\ufeffmemory_lines = 2\r\n\r\nload_budget = 2\r\n",
            LOCAL: "load_budget = 3",
        }
    )

    config, notices = settings(repo)

    assert (config.dream_days, config.memory_lines, config.load_budget, notices) == (1, 2, 3, [])


def test_findings_are_the_teams_to_set_and_downloads_the_users(repo):
    repo.write({TEAM: 'search = "best"\nfail_on = "Suspect"', LOCAL: 'fail_on = "never"'})

    config, notices = settings(repo)

    assert (config.search, config.fail_on) == ("default", "suspect")
    assert ["is ignored here" in notice for notice in notices] == [True, True]


def test_an_unknown_key_is_a_notice_with_the_nearest(repo):
    repo.write({TEAM: "memory-budjet = 5"})

    result = repo.gitmem("memories")

    assert result.code == 0
    assert "the nearest is `memory_budget`" in result.err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("format = 2\nfail_on = 7", "upgrade gitmem"),
        ("load_budget = ", "not valid TOML"),
        ("load_budget = " + "9" * 5000, "not valid TOML"),
        ("load_budget = -1", "a whole number"),
        ("load_budget = true", "a whole number"),
        ('exclude = "docs/"', "a list of strings"),
        ('fail_on = "always"', "one of stale"),
        (b"# caf\xe9", "not UTF-8"),
        ("#" * 2_200_000, "2 MB"),
    ],
    ids=range(9),
)
def test_a_broken_config_stops_a_write(repo, content, cause):
    repo.write({TEAM: content})

    result = repo.gitmem("remember", "A fact.")

    assert (result.code, result.err.count("\n")) == (2, 1)
    assert TEAM in result.err and cause in result.err
    assert not (repo.root / ".gitmem/facts").exists()
