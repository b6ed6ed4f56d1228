"""With the real lefthook, which writes its scripts anew whenever its config changes."""

import pytest

from tests.hosts.git.stories import break_memory, hooks, script, status, times_reported

THEIRS = "# Ours.\npre-commit:\n  commands:\n    lint:\n      run: echo theirs ran\n"
CONFIGS = {
    "lefthook.yml": THEIRS,
    ".lefthook.yaml": "pre-commit:\r\n    jobs:\r\n    - run: |\r\n        echo theirs ran\r\n# end",
    "lefthook.toml": '[pre-commit.commands.lint]\nrun = "echo theirs ran" # why\n',
    ".config/lefthook.json": '{"pre-commit": {"commands": {"lint": {"run": "echo theirs ran"}}}}\n',
}


def lefthook(repo, *args):
    result = repo.spawn("lefthook", *args)
    assert result.code == 0, result.out + result.err


@pytest.mark.parametrize("name", CONFIGS)
def test_the_check_outlives_a_rewrite_and_uninstall_restores_the_config(project, name):
    project.commit({name: CONFIGS[name]})
    lefthook(project, "install")

    assert name in project.gitmem("install", "git").out
    once = project.read(name)
    project.gitmem("install", "git")
    lefthook(project, "install")

    assert (project.read(name), hooks(project)) == (once, [(name, "")])
    blocked = break_memory(project)
    assert (blocked.code, blocked.err.count("AGENTS.md:1"), "theirs ran" in blocked.err) == (1, 1, True)
    project.gitmem("uninstall")
    assert (project.read(name), hooks(project)) == (CONFIGS[name], [])
    assert list(project.root.glob(".git/hooks/*.old")) == []


def test_the_check_runs_before_lefthook_is_installed_and_after(project):
    project.commit({"lefthook.yml": THEIRS})
    project.gitmem("install")
    assert times_reported(project) == 1

    lefthook(project, "install")
    assert (times_reported(project), hooks(project)) == (1, [("lefthook.yml", "")])


def test_a_merge_is_checked_and_a_reminder_gets_gits_arguments(project):
    project.commit(
        {"AGENTS.md": "Nothing.\n", "lefthook.yml": "post-checkout:\n  jobs:\n    - run: echo hi\n"}
    )
    project.gitmem("install")
    project.commit()
    project.git("switch", "-qc", "side")
    project.commit({"src/a.py": None})
    project.git("switch", "-q", "main")
    project.commit({"AGENTS.md": "Start at `src/a.py`.\n"})
    lefthook(project, "install")

    assert "gitmem: " not in project.spawn("git", "checkout", "--", "AGENTS.md").err
    assert "gitmem: On branch next" in project.spawn("git", "switch", "-c", "next").err
    merged = project.spawn("git", "merge", "side", env={"GIT_EDITOR": "true"})
    assert (merged.code, "AGENTS.md:1" in merged.err) == (1, True)


def test_a_private_install_uses_the_personal_config_until_the_team_adopts_it(project):
    project.commit({"lefthook.yml": THEIRS})
    lefthook(project, "install")

    project.gitmem("install", "--private")
    assert (status(project), times_reported(project)) == ("", 1)

    project.gitmem("install")
    assert (status(project), times_reported(project)) == ("M lefthook.yml", 1)
    assert not (project.root / "lefthook-local.yml").exists()


def test_a_config_whose_alias_would_spread_the_command_is_left_alone(project):
    aliased = "pre-commit: &all\n  commands:\n    lint:\n      run: echo hi\npre-push: *all\n"
    project.commit({"lefthook.yml": aliased})
    lefthook(project, "install")

    assert "only this clone" in project.gitmem("install").err
    assert (status(project), times_reported(project)) == ("", 1)


def test_status_tells_whether_lefthook_would_run_a_command_written_by_hand(project):
    by_hand = "pre-commit:\n  jobs:\n    - name: memory\n      run: gitmem check --staged\n"
    project.commit({"lefthook.yml": "extends: [tools/*.yml]\n", "tools/memory.yml": by_hand})
    assert "lefthook install" in hooks(project)[0][1]

    lefthook(project, "install")
    project.gitmem("install")
    assert (hooks(project), times_reported(project)) == ([("tools/memory.yml", "")], 1)

    project.write({"lefthook-local.yml": "pre-commit:\n  jobs:\n    - name: memory\n      skip: true\n"})
    assert ("skips it" in hooks(project)[0][1], break_memory(project).code) == (True, 0)


def test_status_knows_that_an_excluded_tag_turns_the_check_off(project):
    project.commit({"lefthook.yml": THEIRS})
    project.gitmem("install")
    project.write({"lefthook-local.yml": "pre-commit:\n  exclude_tags: [gitmem]\n"})
    lefthook(project, "install")

    assert ("skips it" in hooks(project)[0][1], break_memory(project).code) == (True, 0)


def test_status_says_when_lefthook_has_moved_a_plain_hook_aside(project):
    project.gitmem("install")
    project.commit({"lefthook.yml": THEIRS})
    lefthook(project, "install")
    assert "moved it aside" in hooks(project)[0][1]

    project.gitmem("install", "git")
    assert (hooks(project), times_reported(project)) == ([("lefthook.yml", "")], 1)


@pytest.mark.parametrize("options", [(), ("--private",)])
def test_lefthook_is_not_made_to_push_aside_a_hook_that_it_does_not_manage(project, options):
    project.commit({"lefthook.yml": THEIRS.replace("pre-commit", "commit-msg")})
    script(project, ".git/hooks/pre-commit", "#!/bin/sh\necho mine ran\n")

    for _ in range(2):
        project.gitmem("install", "git", *options)
        lefthook(project, "install")

    assert "mine ran" in project.spawn("git", "commit", "--allow-empty", "-m", "Fine").err
    assert times_reported(project) == 1


@pytest.mark.parametrize("options", [(), ("--private",)])
@pytest.mark.parametrize("limit", ["files: git ls-files '*.js'", "exclude: ['src/*']"])
def test_a_hook_that_is_limited_to_some_files_still_checks_every_commit(project, limit, options):
    project.commit({"lefthook.yml": f"{THEIRS}  {limit}\n"})
    lefthook(project, "install")
    project.gitmem("install", "git", *options)
    project.write({"src/a.py": None, "src/b.py": "a = 1\n"})
    project.git("add", "src")

    assert "AGENTS.md:1" in project.spawn("git", "commit", "-m", "Move").err
    project.gitmem("uninstall")
    assert (project.read("lefthook.yml"), hooks(project)) == (f"{THEIRS}  {limit}\n", [])
