"""`install --private`, for someone whose team has not adopted gitmem."""

from contextlib import suppress

import pytest

from gitmem.hosts.table import HOSTS
from gitmem.hosts.wiring import hiding, site
from tests.hosts.git.stories import status
from tests.scratch import ScratchRepo

SHARED_ONLY = ("kodacode", "other")


def hooks(repo):
    found = repo.gitmem("status", "--format", "json").json["hooks"]
    return {(hook["host"], hook["where"]) for hook in found if hook["host"] != "git"}


def test_every_agent_that_can_be_is_set_up_and_the_rest_are_named(repo):
    repo.commit({"AGENTS.md": "Be brief.\n", "CLAUDE.md": "Be brief.\n", ".claude/settings.json": "{}\n"})
    rules = repo.read(".git/info/exclude")

    result = repo.gitmem("install", "--private", *HOSTS)

    assert (result.code, status(repo)) == (0, "")
    assert {host for host, _ in hooks(repo)} == set(HOSTS) - {"git", *SHARED_ONLY}
    assert ("claude", ".claude/settings.local.json") in hooks(repo)
    assert all(f"{name}:\n  cannot be set up privately" in result.out for name in SHARED_ONLY)
    assert "added" not in repo.gitmem("install", "--private", *HOSTS).out
    repo.gitmem("uninstall")
    assert (repo.git("status", "--porcelain", "--ignored"), repo.read(".git/info/exclude")) == ("", rules)


@pytest.mark.parametrize(
    ("committed", "loose", "cause"),
    [
        ({".cursor/hooks.json": "{}\n"}, {}, "git tracks .cursor/hooks.json"),
        ({}, {".cursor/hooks.json": "{}\n"}, "not yet committed"),
        ({".gitignore": "!.cursor/*.json\n"}, {}, "a .gitignore has git show"),
    ],
)
def test_a_file_that_git_would_show_is_not_touched(repo, committed, loose, cause):
    repo.commit(committed)
    repo.write(loose)
    before = status(repo), repo.read(".git/info/exclude")

    result = repo.gitmem("install", "--private", "cursor")

    assert (result.code, cause in result.out, hooks(repo)) == (2, True, set())
    assert (status(repo), repo.read(".git/info/exclude")) == before


def test_personal_settings_stay_and_the_teams_install_takes_over(repo):
    mine = '{"permissions": {"allow": ["Bash(ls)"]}}\n'
    repo.write({".claude/settings.local.json": mine})
    repo.gitmem("install", "--private", "claude", "codex")

    repo.gitmem("install", "claude", "codex")
    repo.gitmem("install", "--private", "claude", "codex")

    assert hooks(repo) == {("claude", ".claude/settings.json"), ("codex", ".codex/hooks.json")}
    assert (repo.read(".claude/settings.local.json"), "?? .codex/hooks.json" in status(repo)) == (mine, True)


def test_uninstall_in_one_worktree_keeps_the_others_clean(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = ScratchRepo(tmp_path / "other")
    for each in (repo, other):
        each.gitmem("install", "--private", "claude")

    repo.gitmem("uninstall")

    assert (status(other), len(hooks(other)), hooks(repo)) == ("", 1, set())


@pytest.mark.parametrize("own_list", [False, True], ids=["beside the file", "in the shared list"])
def test_the_users_own_file_in_another_worktree_stays_in_view(repo, tmp_path, own_list):
    repo.commit({".codex/.gitignore": "log\n"} if own_list else {})
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    other = ScratchRepo(tmp_path / "other")
    repo.write({".codex/hooks.json": "{}"})

    result = other.gitmem("install", "--private", "codex")

    assert (status(other), "hooks.json" in status(repo)) == ("", True)
    assert (result.code, str(repo.root) in result.out) == ((2, True) if own_list else (0, False))
    other.gitmem("uninstall", "codex")
    assert other.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("step", ["release", "_write"])
def test_an_uninstall_that_was_cut_off_is_finished_by_the_next(repo, monkeypatch, step):
    def die(*args):
        raise SystemExit(137)

    repo.gitmem("install", "--private", "gemini")
    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(hiding if step == "release" else site, step, die)
        repo.gitmem("uninstall", "gemini")

    assert "removed from" in repo.gitmem("uninstall", "gemini").out
    assert ("gitmem" in repo.read(".git/info/exclude"), status(repo)) == (False, "")
