"""Real pushes to a bare remote."""

import os
import threading

import pytest

from gitmem.hosts.git import pushing
from tests.hosts.git.stories import break_memory, script
from tests.hosts.git.test_host import husky
from tests.review import stories

LOCAL_CONFIG = """\
repos:
  - repo: local
    hooks:
      - {id: gitmem-review, name: gitmem, entry: gitmem hook git review, language: system,
         stages: [pre-push], always_run: true, pass_filenames: false, verbose: true}
"""
KEEPS_STDIN = "cat >.git/stdin"


@pytest.fixture
def pushed(project, tmp_path):
    project.git("init", "-q", "--bare", str(tmp_path / "remote"))
    project.git("remote", "add", "origin", str(tmp_path / "remote"))
    project.git("push", "-qu", "origin", "main")
    return project


def push(repo, *refs, **options):
    result = repo.spawn("git", "push", "-q", "origin", *refs, **options)
    assert result.code == 0, result.err
    return result.out + result.err


def plain(repo):
    script(repo, ".git/hooks/pre-push", f"#!/bin/sh -eu\n{KEEPS_STDIN}\n")


def under_husky(repo):
    husky(repo)
    repo.write({".husky/pre-push": KEEPS_STDIN})
    script(repo, ".husky/_/pre-push", repo.read(".husky/_/pre-commit"))


def under_lefthook(repo, parallel="false"):
    job = f"  commands:\n    theirs:\n      run: {KEEPS_STDIN} {{files}}\n      files: echo -\n      use_stdin: true\n"
    repo.write({"lefthook.yml": f"pre-push:\n  parallel: {parallel}\n{job}", "-": ""})
    repo.spawn("lefthook", "install")


def framework(program):
    def set_up(repo):
        plain(repo)
        repo.write({".pre-commit-config.yaml": LOCAL_CONFIG})
        repo.spawn(program, "install", "--hook-type", "pre-push")

    return set_up


@pytest.mark.parametrize(
    ("set_up", "installs"),
    [
        (plain, True),
        (under_husky, True),
        (under_lefthook, True),
        (lambda repo: under_lefthook(repo, "true"), True),
        (framework("pre-commit"), False),
        (framework("prek"), False),
        (framework("pre-commit"), True),
    ],
)
def test_a_push_is_told_once_what_it_broke_and_other_hooks_get_stdin_whole(pushed, set_up, installs):
    set_up(pushed)
    if installs:
        pushed.gitmem("install", "git")
    old, new = pushed.head(), pushed.commit({"src/a.py": None})

    assert push(pushed, "main").count("AGENTS.md:1") == 1
    assert pushed.read(".git/stdin") == f"refs/heads/main {new} refs/heads/main {old}\n"


def test_a_sure_line_is_told_once_whatever_the_refs_and_never_for_a_tag(pushed):
    pushed.commit(stories.FILES)
    push(pushed)
    pushed.gitmem("install", "git")
    pushed.git("switch", "-qc", "topic")
    pushed.commit({"src/parser.py": stories.PARALLEL})
    pushed.git("tag", "v1")

    assert push(pushed, "v1") == push(pushed, "topic:skipped", env={"SKIP": "gitmem-review"}) == ""
    assert push(pushed, "topic", "topic:copy").count("parsed sequentially, one") == 1
    pushed.git("commit", "-q", "--amend", "-m", "Reworded")
    assert push(pushed, "+topic", ":copy") == ""


@pytest.mark.parametrize("command", ["rebase", "merge"])
def test_what_the_trunk_broke_is_not_laid_to_a_branch(pushed, command):
    pushed.git("switch", "-qc", "topic")
    pushed.commit({"b.py": ""})
    pushed.git("switch", "-q", "main")
    pushed.commit({"src/a.py": None})
    push(pushed, "main", "topic")
    pushed.git("switch", "-q", "topic")
    pushed.git(command, "main", env={"GIT_EDITOR": "true"})
    old = pushed.git("rev-parse", "origin/topic")
    told = {"FROM_REF": old, "TO_REF": pushed.head(), "REMOTE_BRANCH": "refs/heads/topic"}
    env = {f"PRE_COMMIT_{name}": value for name, value in told.items()}

    assert pushed.spawn("gitmem", "hook", "git", "check", env=env).code == 0
    pushed.gitmem("install", "git")
    assert push(pushed, "+topic") == ""


@pytest.mark.parametrize("branch", ["main", "never-pushed"])
def test_a_review_by_hand_covers_what_is_not_yet_pushed(pushed, branch):
    pushed.git("switch", "-qC", branch)
    break_memory(pushed)
    pushed.commit()

    result = pushed.gitmem("hook", "git", "review")

    assert (result.err, "stale path" in result.out) == ("", True)


def test_a_failure_or_a_long_review_stops_no_push(pushed, monkeypatch):
    pushed.gitmem("install", "git")
    pushed.commit({".gitmem/config.toml": "not toml"})
    assert "no review: " in push(pushed)

    monkeypatch.setattr(pushing, "_SECONDS", 0)
    may_end = threading.Event()
    monkeypatch.setattr(pushing, "_reviews", lambda *_: may_end.wait() and [])
    result = pushed.gitmem("hook", "git", "review")
    may_end.set()
    assert (result.code, "too large" in result.err) == (0, True)


def test_our_script_does_the_upload_that_git_lfs_could_not_install(pushed, tmp_path):
    pushed.gitmem("install", "git")
    script(pushed, tmp_path / "bin/git-lfs", '#!/bin/sh\necho "lfs $1 $2 $(cut -d" " -f1)"\n')
    env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    assert push(pushed, "main:one", env=env) == ""

    (pushed.root / ".git/lfs/objects").mkdir(parents=True)
    assert push(pushed, "main:two", env=env) == "lfs pre-push origin refs/heads/main\n"
