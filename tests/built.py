"""gitmem as others get it, built once a run.

Call these from session fixtures: those run before a test's empty home hides pip's settings.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

PROJECT = Path(__file__).parent.parent
LOCK = PROJECT / "requirements-dev.txt"
_SHIPPED = ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")


def run(*command, cwd, **env):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    # Compiling every module is most of an install's time. Python compiles those that it imports.
    kept["PIP_COMPILE"] = "0"
    done = subprocess.run(command, cwd=cwd, env={**kept, **env}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def environment(folder, *wanted):
    """A virtual environment with these packages at their locked versions. uv is several times quicker than pip."""
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=PROJECT)
    run(
        sys.executable,
        "-m",
        "uv",
        "pip",
        "install",
        "-q",
        "--python",
        folder,
        "-c",
        LOCK,
        *wanted,
        cwd=PROJECT,
    )


def once(tmp_path_factory, name, build):
    """A folder that `build` has filled, shared by all of pytest-xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(f"{folder}.lock"):
        if not Path(f"{folder}.done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            Path(f"{folder}.done").touch()
    return folder


def source_repository(tmp_path_factory):
    """The project as it is on disk, uncommitted edits too, in a repository with the tag `tested`."""

    def build(folder):
        shutil.copytree(PROJECT / "gitmem", folder / "gitmem", ignore=shutil.ignore_patterns("__pycache__"))
        for name in _SHIPPED:
            shutil.copy(PROJECT / name, folder)
        git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.com")
        for args in ("init -q", "add .", "commit -qm Source", "tag tested"):
            run(*git, *args.split(), cwd=folder, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")

    return once(tmp_path_factory, "source", build)
