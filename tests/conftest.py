import gc
import os
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests import built
from tests.forking import quick_commands
from tests.scratch import ScratchRepo

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Whatever would tie a test to the repository, hook, CI job or agent that runs it.
_INHERITED = (
    "GIT_",
    "GITHEAD_",
    "GITMEM_",
    "GITHUB_",
    "PRE_COMMIT",
    "SKIP",
    "PREK_",
    "LEFTHOOK",
    "CLAUDE",
    "CODEX_",
    "COPILOT_",
)
_INHERITED += ("CURSOR_", "GEMINI_", "KIRO_", "OPENCODE", "NO_COLOR", "FORCE_COLOR")
# Without bytecode, each process that a test starts would compile everything anew.
_INHERITED += ("PYTHONDONTWRITEBYTECODE",)
_NEW_GIT = Path(__file__).parents[1] / ".tools/git/bin"
_IN_MEMORY = "/dev/shm"


def pytest_configure():
    """Keeps the tests' files in memory where there is room, since they make and delete some hundred thousand."""
    if sys.platform == "linux" and "TMPDIR" not in os.environ and os.access(_IN_MEMORY, os.W_OK):
        disk = os.statvfs(_IN_MEMORY)
        if disk.f_bavail * disk.f_frsize > 4 << 30 and not disk.f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", _IN_MEMORY)


def pytest_collection_finish():
    # The collector would otherwise walk all the tests' own objects again and again.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(scope="session")
def first_on_path():
    """The folders in which tests find `gitmem` and the other commands of this environment."""
    installed = str(Path(sys.executable).parent)
    if sys.platform != "linux":
        yield [installed]
        return
    with quick_commands(
        {name: os.environ[name] for name in os.environ if not name.startswith(_INHERITED)}
    ) as quick:
        yield [quick, installed]


@pytest.fixture(scope="session")
def new_git_folder(tmp_path_factory):
    """What `git init` makes, without its sample hooks: the bytes of each file, and None for each folder."""
    root = tmp_path_factory.mktemp("new")
    built.run(
        "git", "init", "-q", "-b", "main", cwd=root, GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1"
    )
    paths = sorted(path for path in root.rglob("*") if path.suffix != ".sample")
    return {path.relative_to(root): path.read_bytes() if path.is_file() else None for path in paths}


@pytest.fixture(autouse=True)
def home(homes, first_on_path, monkeypatch):
    """Each test is a new user with an empty home."""
    # mktemp would list all the earlier tests' folders to find a free number.
    folder = Path(tempfile.mkdtemp(prefix="home", dir=homes))
    for name in [name for name in os.environ if name.startswith(_INHERITED)]:
        monkeypatch.delenv(name)
    (folder / ".gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        # The rest only spares work that is wasted on a few small files.
        "[core]\nfsync = none\ncompression = 0\n[grep]\nthreads = 1\n[pack]\nthreads = 1\n"
        "[gc]\nauto = 0\n[maintenance]\nauto = false\n"
    )
    for name, value in {
        "HOME": folder,
        "USERPROFILE": folder,  # Python's home folder on Windows
        "APPDATA": folder / "AppData/Roaming",
        "LOCALAPPDATA": folder / "AppData/Local",
        "XDG_CONFIG_HOME": folder / ".config",
        "XDG_STATE_HOME": folder / ".local/state",
        "XDG_CACHE_HOME": folder / ".cache",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GITMEM_DEBUG": "1",
        "PATH": os.pathsep.join([*first_on_path, os.environ["PATH"]]),
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)  # It only waits, and no test cuts the power.
    return folder


@pytest.fixture
def repo(tmp_path, new_git_folder):
    """An empty repository on the unborn branch main."""
    (root := tmp_path / "project").mkdir()
    for name, data in new_git_folder.items():
        if data is None:
            (root / name).mkdir()
        else:
            (root / name).write_bytes(data)
    return ScratchRepo(root)


@pytest.fixture
def new_git(monkeypatch):
    """Puts first on PATH a git that has reftable."""
    if not (_NEW_GIT / "git").exists():
        pytest.skip(".tools/git is missing; scripts/tools installs it with micromamba")
    monkeypatch.setenv("PATH", f"{_NEW_GIT}{os.pathsep}{os.environ['PATH']}")
