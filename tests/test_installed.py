"""The main story, told by a gitmem that was installed outside this checkout."""

import os
import shutil
import sys

import pytest

from tests import built


@pytest.fixture(scope="session", params=["wheel", "git-url"])
def commands(request, tmp_path_factory):
    source = built.source_repository(tmp_path_factory)

    def build(folder):
        target = f"git+{source.as_uri()}"
        if request.param == "wheel":
            built.run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, cwd=source)
            [target] = folder.glob("*.whl")
        built.environment(folder / "venv", target)

    return built.once(tmp_path_factory, request.param, build) / "venv/bin"


@pytest.fixture(scope="session")
def demo_environment(tmp_path_factory):
    def build(folder):
        built.run("git", "init", "-q", cwd=folder)
        # The script's own pip then has little left to fetch.
        built.environment(
            folder / ".git/venv", "pip", "hatchling", "editables", "-r", built.PROJECT / "pyproject.toml"
        )
        built.run(built.PROJECT / "scripts/demo", ".", cwd=folder, VENV=str(folder / ".git/venv"))

    return {"VENV": str(built.once(tmp_path_factory, "demo", build) / ".git/venv")}


def test_remember_get_stopped_and_be_reminded(commands, repo, monkeypatch):
    monkeypatch.setenv(
        "PATH", os.pathsep.join([str(commands), os.path.dirname(shutil.which("git")), os.defpath])
    )
    monkeypatch.delenv("PYTHONPATH", raising=False)
    repo.commit({"src/auth.py": "def verify(): ...\n"})
    repo.git("mem", "install")
    entry = repo.git("mem", "remember", "Tokens are checked in `src/auth.py`.")
    repo.commit()

    repo.git("switch", "-qc", "tokens")
    repo.git("mv", "src/auth.py", "src/tokens.py")
    blocked = repo.spawn("git", "commit", "-m", "Move")
    assert (blocked.code, "src/auth.py moved to src/tokens.py" in blocked.err) == (1, True)

    repo.spawn("gitmem", "check", "--staged", "--fix")
    repo.git("commit", "-am", "Move")
    assert f"Memory that changed: .gitmem/{entry}.md" in repo.spawn("git", "switch", "main").err


def test_the_demo_tells_the_story(demo_environment, repo):
    told = repo.spawn(built.PROJECT / "scripts/demo", env=demo_environment)

    assert told.code == 0, told.out + told.err
    for line in ("src/auth.py moved to src/tokens.py", "Memory that changed", "Notes kept for this branch"):
        assert line in told.out


def test_the_demo_audits_a_repository_given_by_a_relative_path(demo_environment, repo):
    repo.commit({"src/a.py": "", "AGENTS.md": "Start at `src/a.py`.\n"})
    repo.commit({"src/a.py": None})

    audit = repo.spawn(built.PROJECT / "scripts/demo", "project", env=demo_environment, cwd="..")

    assert (audit.code, "AGENTS.md:1" in audit.out, repo.git("status", "--short")) == (0, True, "")
