import os
import shutil
import sys

import pytest

from gitmem.hosts.table import active_hooks
from gitmem.memory.workspace import Workspace
from gitmem.recall.failures import last_failure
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


@pytest.fixture
def project(repo):
    repo.commit({"src/a.py": "a = 1\n", "AGENTS.md": "Start at `src/a.py`.\n"})
    return repo


def script(repo, name, text):
    repo.write({name: text})
    (repo.root / name).chmod(0o755)


def break_memory(repo, **options):
    repo.git("rm", "-q", "--ignore-unmatch", "src/a.py")
    return repo.spawn("git", "commit", "-qm", "Drop", **options)


def hooks(repo):
    found = active_hooks(Workspace(repo.root, print)).get("git", [])
    return [(hook.where, hook.problem) for hook in found if hook.event == "pre-commit"]


def on_disk(repo):
    folders = [repo.root / name for name in (".git/hooks", ".husky", "tools")]
    paths = [path for folder in folders for path in folder.rglob("*")]
    return {path: (path.lstat().st_mode, path.is_file() and path.read_bytes()) for path in paths}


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
