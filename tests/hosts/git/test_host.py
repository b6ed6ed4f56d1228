import itertools
import os
import shutil
import sys

import pytest
import tomlkit
import yaml

from gitmem.recall.failures import last_failure
from gitmem.repo.hooks import runs_config_hooks
from gitmem.repo.repository import Repo
from tests.hosts.git.stories import break_memory, hooks, on_disk, script, status, times_reported
from tests.scratch import ScratchRepo

LOCAL_CONFIG = """\
repos:
  - repo: local
    hooks:
      - {id: gitmem-check, name: gitmem, entry: gitmem hook git check, language: system,
         always_run: true, pass_filenames: false}
"""
SHELL = "#!/bin/sh -eu\necho theirs ran >&2\nexit 0\n"
PYTHON = f"#!{sys.executable}\nprint('theirs ran')\n"
BY_NAME = '#!/bin/sh\n[ "$(basename "$0")" = pre-commit ] && echo theirs ran\n'


def shell_hook(repo):
    script(repo, ".git/hooks/pre-commit", SHELL)


def python_hook(repo):
    script(repo, ".git/hooks/pre-commit", PYTHON)


def linked_hook(repo):
    script(repo, "tools/dispatch", BY_NAME)
    (repo.root / ".git/hooks/pre-commit").symlink_to("../../tools/dispatch")


def hooks_path(repo):
    script(repo, "tools/pre-commit", SHELL)
    repo.git("config", "core.hooksPath", "tools")


def husky(repo):
    repo.write({".husky/pre-commit": "echo theirs ran"})
    repo.write({".husky/_/h": 's="$(dirname "$0")/../$(basename "$0")"\n[ ! -f "$s" ] || sh -e "$s" "$@"\n'})
    script(repo, ".husky/_/pre-commit", '#!/bin/sh\n. "$(dirname "$0")/h"\n')
    repo.git("config", "core.hooksPath", ".husky/_")


def pre_commit_without_gitmem(repo):
    repo.commit({".pre-commit-config.yaml": "repos: []\n"})
    python_hook(repo)
    repo.spawn("pre-commit", "install")


@pytest.mark.parametrize(
    "set_up", [shell_hook, python_hook, linked_hook, hooks_path, husky, pre_commit_without_gitmem]
)
def test_install_keeps_other_hooks_working_and_uninstall_restores_them(project, set_up):
    set_up(project)
    before = on_disk(project)

    assert project.gitmem("install", "git").code == 0
    once = on_disk(project)
    project.gitmem("install")
    assert on_disk(project) == once
    assert [problem for _, problem in hooks(project)] == [""]

    fine = project.spawn("git", "commit", "--allow-empty", "-qm", "Fine")
    assert (fine.code, "theirs ran" in fine.err) == (0, True)
    assert break_memory(project).code == 1

    project.gitmem("uninstall")
    assert on_disk(project) == before


def test_a_disabled_hook_stays_disabled(project):
    project.write({".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n"})
    project.gitmem("install")

    assert project.spawn("git", "commit", "--allow-empty", "-qm", "Fine").code == 0


def test_a_blocked_commit_says_how_to_skip_this_one_hook(project):
    project.gitmem("install")

    blocked = break_memory(project)

    assert (blocked.code, "AGENTS.md:1" in blocked.err) == (1, True)
    assert "SKIP=gitmem-check git commit" in blocked.err
    assert break_memory(project, env={"SKIP": "other, gitmem-check"}).code == 0
    assert project.spawn("git", "commit", "--allow-empty", "-qm", "Unrelated").err == ""


def test_the_hook_finds_gitmem_off_the_path_and_works_in_a_linked_worktree(project, tmp_path):
    project.gitmem("install")
    project.git("worktree", "add", "-q", str(tmp_path / "other"))

    blocked = break_memory(
        ScratchRepo(tmp_path / "other"), env={"PATH": os.path.dirname(shutil.which("git"))}
    )

    assert "AGENTS.md:1" in blocked.err


def test_a_teammate_without_gitmem_is_not_stopped(project):
    hooks_path(project)
    project.gitmem("install")
    bare = {"PATH": os.path.dirname(shutil.which("git"))}

    assert break_memory(project, env=bare).code == 0
    assert project.spawn("git", "switch", "-qc", "next", env=bare).code == 0
    assert str(project.root.parent) not in project.read("tools/pre-commit")


@pytest.mark.parametrize("gitmem_first", [True, False])
def test_a_check_that_pre_commit_runs_is_not_doubled(project, gitmem_first):
    project.commit({".pre-commit-config.yaml": LOCAL_CONFIG})
    commands = [("pre-commit", "install"), ("gitmem", "install")]
    for command in reversed(commands) if gitmem_first else commands:
        project.spawn(*command)

    assert break_memory(project).err.count("AGENTS.md:1") == 1


def test_hooks_that_would_not_run_are_known(project):
    project.commit({".pre-commit-config.yaml": LOCAL_CONFIG})
    assert "pre-commit install" in hooks(project)[0][1]

    project.gitmem("install")
    assert hooks(project) == [(".git/hooks/pre-commit", "")]

    (project.root / ".git/hooks/pre-commit").chmod(0o644)
    assert "not executable" in hooks(project)[-1][1]

    project.git("config", "core.hooksPath", "tools")
    assert "core.hooksPath" in hooks(project)[-1][1]


def test_a_hook_in_gits_config_counts_only_if_this_git_runs_it(project):
    project.git("config", "hook.memory.event", "pre-commit")
    project.git("config", "hook.memory.command", "gitmem hook git pre-commit")

    assert bool(hooks(project)) == bool(break_memory(project).code)


def test_git_hooks_remind_without_using_up_the_agents_reminder(project):
    project.git("switch", "-qc", "next")
    project.commit({"MEMORY.md": "New.\n"})
    project.gitmem("install")
    project.gitmem("remind")

    assert "gitmem: Memory that went away: MEMORY.md" in project.spawn("git", "switch", "main").err
    assert "On branch main, no longer on next." in project.gitmem("remind").out
    assert project.spawn("git", "checkout", "-q", "--", "AGENTS.md").err == ""


@pytest.mark.parametrize("command", ["merge", "rebase"])
def test_a_merge_or_rebase_reminds_once_at_its_end(project, command):
    project.git("switch", "-qc", "next")
    project.commit({"MEMORY.md": "New.\n"})
    project.git("switch", "-q", "main")
    project.commit({"b.py": ""})
    project.gitmem("install")

    said = project.spawn("git", command, "next", env={"GIT_EDITOR": "true"}).err

    assert (said.count("Memory that appeared: MEMORY.md"), "under way" in said) == (1, False)


def test_a_failure_after_checkout_is_recorded_and_stops_nothing(project):
    project.git("switch", "-qc", "broken")
    project.commit({".gitmem/config.toml": "not toml"})
    project.git("switch", "-q", "main")
    project.gitmem("install")

    assert project.spawn("git", "switch", "broken").code == 0
    assert "config.toml is not valid TOML" in last_failure(project.root).cause

    project.git("switch", "main")
    assert last_failure(project.root) is None


def test_a_hooks_folder_that_links_out_of_the_repository_is_not_written(project, tmp_path):
    (tmp_path / "outside").mkdir()
    (project.root / "tools").symlink_to(tmp_path / "outside")
    project.git("config", "core.hooksPath", "tools")

    assert (project.gitmem("install").code, os.listdir(tmp_path / "outside")) == (2, [])


@pytest.mark.parametrize("args", [("install", "git", "nope"), ("hook", "git", "nope"), ("hook", "nope", "x")])
def test_an_unknown_name_is_refused_with_the_choices(project, args):
    result = project.gitmem(*args)

    assert (result.code, "choose from" in result.err, hooks(project)) == (2, True, [])


class Killed(BaseException):
    """As a signal, it passes every handler of errors."""


@pytest.mark.parametrize("set_up", [shell_hook, python_hook, linked_hook])
@pytest.mark.parametrize("then", ["install", "uninstall"])
def test_an_install_that_is_killed_at_any_step_leaves_their_hook_running(project, monkeypatch, set_up, then):
    def killing(real, countdown):
        def step(*args, **options):
            if next(countdown) == 0:
                raise Killed
            return real(*args, **options)

        return step

    set_up(project)
    before = on_disk(project)
    for last_step in range(6):
        countdown = itertools.count(last_step, -1)
        with monkeypatch.context() as patch, pytest.raises(Killed):
            for name in ("replace", "rename", "symlink", "chmod"):
                patch.setattr(os, name, killing(getattr(os, name), countdown))
            project.gitmem("install", "git")
        said = [project.spawn(".git/hooks/pre-commit", env={"SKIP": "gitmem-check"})]
        project.gitmem(then, "git")
        said.append(project.spawn(".git/hooks/pre-commit", env={"SKIP": "gitmem-check"}))
        project.gitmem("uninstall", "git")

        assert all("theirs ran" in result.out + result.err for result in said)
        assert {
            path: facts for path, facts in on_disk(project).items() if path.suffix != ".gitmem-tmp"
        } == before


def test_a_script_that_another_tool_rewrites_gets_a_warning(project):
    script(project, ".git/hooks/pre-commit", '#!/bin/sh\n[ "$SKIP_SIMPLE_GIT_HOOKS" = 1 ] && exit 0\n')

    assert "simple-git-hooks writes its scripts anew" in project.gitmem("install", "git").out


@pytest.mark.parametrize("set_up", [shell_hook, husky, hooks_path])
@pytest.mark.parametrize("has_config_hooks", [False, True])
def test_a_private_install_leaves_git_status_clean(project, request, set_up, has_config_hooks):
    if has_config_hooks:
        request.getfixturevalue("new_git")
    set_up(project)
    project.commit({".husky/_/.gitignore": "*\n"})
    before = on_disk(project), project.read(".git/config"), project.read(".git/info/exclude")

    out = project.gitmem("install", "--private").out

    assert status(project) == ""
    if set_up is hooks_path and not runs_config_hooks(Repo.open(project.root)):
        assert "pre-commit: cannot be set up privately, since git tracks tools/pre-commit" in out
    else:
        assert (times_reported(project), [problem for _, problem in hooks(project)]) == (1, [""])
    assert "gitmem: On branch next" in project.spawn("git", "switch", "-qc", "next").err
    project.gitmem("uninstall")
    assert (on_disk(project), project.read(".git/config"), project.read(".git/info/exclude")) == before


def test_an_install_for_the_team_takes_the_place_of_a_private_one(project):
    husky(project)
    project.commit({".husky/_/.gitignore": "*\n"})
    project.gitmem("install", "--private")

    project.gitmem("install")

    assert (".husky/pre-commit" in status(project), times_reported(project)) == (True, 1)


def test_the_check_outlives_huskys_first_run_in_a_fresh_clone(project):
    project.commit({".husky/pre-commit": "echo theirs ran"})
    assert "after it" in project.gitmem("install", "--private", "git").out
    assert status(project) == ""

    project.gitmem("install", "git")
    assert times_reported(project) == 1
    project.gitmem("uninstall")
    assert status(project) == ""

    project.gitmem("install", "git")
    written = project.read(".husky/pre-commit")
    husky(project)
    project.write({".husky/pre-commit": written})
    assert (hooks(project), times_reported(project)) == ([(".husky/pre-commit", "")], 1)


def test_the_check_runs_once_under_husky_8(project):
    restart = '[ -n "$again" ] || { again=1 sh -e "$0" "$@"; exit; }\n'
    script(project, ".husky/pre-commit", '#!/usr/bin/env sh\n. "$(dirname -- "$0")/_/husky.sh"\n\ntrue\n')
    project.git("config", "core.hooksPath", ".husky")
    project.remember("One is one.", "--watch", "src/a.py")
    project.commit({".husky/_/husky.sh": restart})
    project.gitmem("install", "git")
    project.stage({"src/a.py": "a = 2\n"})

    assert project.spawn("git", "commit", "-qm", "Two").err.count(": suspect") == 1


def with_committed_hooks(project, folder, *options):
    clone = project.clone(folder, *options)
    clone.git("config", "core.hooksPath", "tools")
    return clone


def test_a_hook_that_is_a_link_kept_as_text_stays_a_link(project, tmp_path):
    script(project, "tools/shared", SHELL)
    (project.root / "tools/pre-commit").symlink_to("shared")
    project.commit()
    clone = with_committed_hooks(project, tmp_path / "before", "-c", "core.symlinks=false")
    assert "pre-commit: cannot be set up" in clone.gitmem("install", "git").out
    assert clone.read("tools/pre-commit") == "shared"

    project.git("config", "core.hooksPath", "tools")
    project.gitmem("install", "git")
    project.commit()
    clone = with_committed_hooks(project, tmp_path / "after", "-c", "core.symlinks=false")
    clone.gitmem("uninstall")
    clone.commit()
    teammate = with_committed_hooks(clone, tmp_path / "teammate")
    done = break_memory(teammate)
    assert (done.code, "theirs ran" in done.err) == (0, True)


@pytest.mark.parametrize("theirs", [SHELL, PYTHON], ids=["shell", "python"])
def test_committed_hooks_are_known_again_after_a_checkout_with_crlf(project, tmp_path, theirs):
    hooks_path(project)
    project.commit({"tools/pre-commit": theirs})
    before = project.git("ls-files", "--stage", "tools")
    project.gitmem("install", "git")
    project.commit()
    clone = with_committed_hooks(project, tmp_path / "clone", "-c", "core.autocrlf=true")

    assert ": now " not in clone.gitmem("install", "git").out
    clone.gitmem("uninstall")
    clone.stage()
    assert clone.git("ls-files", "--stage", "tools") == before


def test_a_hooks_folder_that_is_a_link_into_the_work_tree_counts_as_committed(project):
    script(project, "tools/commit-msg", SHELL)
    project.commit()
    shutil.rmtree(project.root / ".git/hooks")
    (project.root / ".git/hooks").symlink_to("../tools")

    project.gitmem("install", "--private", "git")

    assert (status(project), hooks(project), times_reported(project)) == ("", [("tools/pre-commit", "")], 1)


def follow_the_advice(repo):
    [(_, problem)] = hooks(repo)
    assert repo.spawn(*problem.split("`")[1].split()).code == 0


@pytest.mark.parametrize(
    ("name", "command"),
    [
        (".pre-commit-config.yaml", ("pre-commit", "install", "-c", "back end/hooks.yaml")),
        (".pre-commit-config.yaml", ("prek", "install", "-c", "back end/hooks.yaml")),
        (".pre-commit-config.yaml", ("git", "config", "core.hooksPath", "tools")),
        (".pre-commit-config.yml", ("git", "status")),
        ("prek.toml", ("pre-commit", "install")),
    ],
)
def test_an_entry_that_the_framework_would_not_run_gets_advice_that_works(project, name, command):
    config = tomlkit.dumps(yaml.safe_load(LOCAL_CONFIG)) if name == "prek.toml" else LOCAL_CONFIG
    project.commit({".pre-commit-config.yaml": "repos: []\n"} if name == "prek.toml" else {})
    project.commit({"back end/hooks.yaml": "repos: []\n", name: config})
    project.spawn(*command)

    follow_the_advice(project)

    assert times_reported(project) == 1


def test_status_names_a_check_that_another_tool_has_overwritten(project):
    project.commit({".pre-commit-config.yaml": "repos: []\n"})
    project.gitmem("install")
    project.spawn("pre-commit", "install", "--overwrite")
    assert "pre-commit is NOT active" in project.gitmem("status").out

    follow_the_advice(project)

    assert times_reported(project) == 1


@pytest.mark.parametrize("set_up", [python_hook, linked_hook])
def test_install_works_again_after_their_hook_was_put_back_over_ours(project, set_up):
    set_up(project)
    before = on_disk(project)
    project.gitmem("install", "git")
    (project.root / ".git/hooks/pre-commit").unlink()
    set_up(project)

    follow_the_advice(project)

    assert times_reported(project) == 1
    project.gitmem("uninstall")
    assert on_disk(project) == before


@pytest.mark.parametrize("has_config_hooks", [False, True])
@pytest.mark.parametrize(
    ("scope", "folder"), [("--global", "../hooks"), ("--local", "../hooks"), ("--global", "hooks")]
)
@pytest.mark.parametrize("flags", [["--private"], []], ids=["private", "plain"])
def test_an_install_leaves_a_folder_that_other_repositories_use(
    project, request, has_config_hooks, scope, folder, flags
):
    if has_config_hooks:
        request.getfixturevalue("new_git")
    (shared := (project.root / folder).resolve()).mkdir()
    project.git("config", scope, "core.hooksPath", str(shared))

    result = project.gitmem("install", *flags, "git")

    assert os.listdir(shared) == []
    if runs_config_hooks(Repo.open(project.root)):
        assert times_reported(project) == 1
    else:
        assert (result.code, "other repositories" in (result.out if flags else result.err)) == (2, True)


def test_a_folder_that_other_repositories_use_changes_only_with_global(project, tmp_path):
    assert project.gitmem("install", "git", "--global").code == 2
    (shared := tmp_path / "hooks").mkdir()
    project.git("config", "--global", "core.hooksPath", str(shared))

    assert project.gitmem("install", "git", "--global").code == 0
    assert "pre-commit: already checks memory" in project.gitmem("install", "git").out
    assert "uninstall git --global" in project.gitmem("uninstall").out
    assert times_reported(project) == 1

    project.gitmem("uninstall", "git", "--global")

    assert os.listdir(shared) == []
