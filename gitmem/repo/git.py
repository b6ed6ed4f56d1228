"""The one way to start git for reading. It needs only the standard library, so the fast paths use it too.

A clone's own config is untrusted: no setting of it makes one of these commands start another program.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from subprocess import PIPE, Popen
from typing import TypeVar

from gitmem.base.decoding import path_bytes, path_text
from gitmem.base.errors import GitmemError

# Variables that would change what the plumbing prints, or let a read write to the index.
_STEADY = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_DIFF_OPTS": "",
    "GIT_LITERAL_PATHSPECS": "0",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_NOGLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LANGUAGE": "C",
    "LC_ALL": "C",  # Complaints are read in English, and grep matches bytes.
}
# A partial clone fetches what it lacks on demand. Git before 2.45 heeds only the second variable,
# whose value must be no name that the clone could give a remote helper through an alias.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "!"}
_SETTINGS = (
    *("-c", "i18n.logOutputEncoding=UTF-8"),  # A user's choice would re-encode commit ids too.
    *("-c", "core.fsmonitor="),  # Git before 2.36 would run `false` as a command.
    *("-c", "log.showSignature=false"),  # It starts gpg.program.
    *("-c", "safe.bareRepository=explicit"),  # A committed folder can pass for one, with its own config.
)
#: The commands that pass files through the filters and merge drivers that the config names.
_CONVERTING = frozenset({"status", "diff-index", "blame", "hash-object", "merge-tree"})
_DRIVERS = r"^(filter\..*\.(clean|smudge|process)|merge\..*\.driver|lfs\.extension\..*)$"
#: How git's commands say that an object is not in the clone.
_LACKING = (
    *("promisor remote", "unable to read", "Cannot read blob", "error: Could not read", "missing blob"),
    *("bad object", "bad tree object", "not a tree object"),
)
_NO_GIT = "git was not found; install it, or put it on PATH"
#: Windows allows a command 32,767 characters. The rest is for options and for the globs that exclude files.
_ROOM_FOR_PATHS = 24_000
_AROUND_A_PATH = 2 * len(' ":(literal)"')  # twice, since an item may be both names of a renamed file

T = TypeVar("T")
_CHUNK = 1 << 16


class GitError(GitmemError):
    """Git ran and refused."""


class MissingObjectError(GitError):
    """Git needed a commit, tree or file that this clone lacks."""


class Process(Popen[bytes]):
    """A running git, which ends when this is dropped."""

    def __del__(self) -> None:
        if getattr(self, "pid", None) and self.returncode is None:
            self.kill()
            with suppress(OSError), self:
                pass  # Leaving closes the pipes, and waits.


class Git:
    def __init__(self, folder: str, *, online: bool = False, env: Mapping[str, str] | None = None) -> None:
        self._folder = folder
        self._ahead: dict[tuple[str, ...], Process] = {}
        self.environment = {**_STEADY, **({} if online else _OFFLINE), **(env or {})}

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Process:
        """Starts git with pipes on every stream."""
        options = args[: args.index("--")] if "--" in args else args
        converts = not _CONVERTING.isdisjoint(options) and "--cached" not in options
        env = {**os.environ, **self.environment, **(self._drivers_off if converts else {}), **(env or {})}
        try:
            return Process(
                [executable(), *_SETTINGS, *args],
                cwd=self._folder,
                env=env,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
            )
        except FileNotFoundError:
            _find_program.cache_clear()  # It may have moved while a server ran.
            raise GitmemError(_NO_GIT) from None

    def start_ahead(self, *args: str) -> None:
        """Lets git work meanwhile. The next `run` or `attempt` with these arguments takes its answer."""
        self._ahead[args] = self.start(*args)

    def attempt(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> tuple[int, bytes, str]:
        """Git's exit code, output and complaint."""
        process = self._ahead.pop(args, None) or self.start(*args, env=env)
        out, err = process.communicate(stdin)
        return process.returncode, out, path_text(err)

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        status, out, err = self.attempt(*args, stdin=stdin, env=env)
        if status:
            raise failure(err)
        return out

    def partly(self, *args: str, stdin: bytes = b"") -> tuple[bytes, bool]:
        """The output, and whether git stopped at an object that this clone lacks. Any other failure raises."""
        status, out, err = self.attempt(*args, stdin=stdin)
        if status and not isinstance(error := failure(err), MissingObjectError):
            raise error
        return out, bool(status)

    def text(self, *args: str) -> str:
        return path_text(self.run(*args)).removesuffix("\n")

    def maybe(self, *args: str) -> str | None:
        """The answer, or None where git says no with exit code 1. Any other failure raises."""
        status, out, err = self.attempt(*args)
        if status not in (0, 1):
            raise failure(err)
        return None if status else path_text(out).removesuffix("\n")

    @cached_property
    def _drivers_off(self) -> dict[str, str]:
        """Variables that turn off each filter and merge driver that the clone defines, and the user does not."""
        fields = (self.maybe("config", "-z", "--show-scope", "--get-regexp", _DRIVERS) or "").split("\0")
        scoped = list(zip(fields[::2], fields[1::2], strict=False))
        users = {setting for scope, setting in scoped if scope not in ("local", "worktree")}
        settings = []
        for key in {setting.partition("\n")[0] for _, setting in scoped if setting not in users}:
            if key.startswith("merge."):
                settings.append((key, "git merge-file -q %A %O %B"))
                continue
            # The user's own Git LFS would run the clone's extensions.
            driver = "filter.lfs" if key.startswith("lfs.") else key.rpartition(".")[0]
            settings += [(f"{driver}.{part}", "") for part in ("clean", "smudge", "process", "required")]
        return config_variables(settings)


def executable() -> str:
    """Git's full path. A bare name could find a `git.exe` in the clone, as could a relative entry of PATH."""
    name = os.environ.get("GIT_PYTHON_GIT_EXECUTABLE") or "git"
    return _find_program(name, os.environ.get("PATH", os.defpath))


@lru_cache(maxsize=8)
def _find_program(name: str, search_path: str) -> str:
    for folder in filter(os.path.isabs, search_path.split(os.pathsep)):
        for ending in (".exe", "") if sys.platform == "win32" else ("",):
            if os.path.isfile(path := os.path.join(folder, name + ending)) and os.access(path, os.X_OK):
                return path
    raise GitmemError(_NO_GIT)


def config_variables(settings: Sequence[tuple[str, str]]) -> dict[str, str]:
    """Variables that give git these settings after the caller's own. Unlike `-c`, no other process sees them."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for slot, (key, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{slot}": key, f"GIT_CONFIG_VALUE_{slot}": value}
    return variables


def failure(stderr: str) -> GitError:
    """The error to raise for what git printed."""
    if any(words in stderr for words in _LACKING):
        return MissingObjectError(
            f"this clone lacks part of its history ({complaint(stderr)}); use a full clone"
        )
    return GitError(f"git failed: {complaint(stderr)}")


def literal(paths: Iterable[str]) -> list[str]:
    """Pathspecs that match these names alone: `app/[id]` would otherwise match `app/i`."""
    return [f":(literal){os.fsdecode(path_bytes(path))}" for path in paths]


def runs_of(items: Iterable[T], paths: Callable[[T], str] = str) -> Iterator[list[T]]:
    """Splits items so that the pathspecs of each run fit one command line."""
    run: list[T] = []
    length = 0
    for item in items:
        length += (more := len(paths(item)) + _AROUND_A_PATH)
        if run and length > _ROOM_FOR_PATHS:
            yield run
            run, length = [], more
        run.append(item)
    if run:
        yield run


def fit_one_run(paths: Iterable[str]) -> bool:
    return sum(len(path) + _AROUND_A_PATH for path in paths) <= _ROOM_FOR_PATHS


def complaint(stderr: str) -> str:
    """The line of git's error output that gives the cause."""
    lines = [line.strip() for line in stderr.splitlines() if line.strip()]
    cause = next((line for line in lines if line.startswith(("fatal:", "error:"))), lines[0] if lines else "")
    return cause.removeprefix("fatal: ").removeprefix("error: ") or "it gave no reason"


class Blobs:
    """Reads many objects through one git process."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: Process | None = None

    def read(self, name: str, limit: int, kind: str = "blob") -> bytes | None:
        """At most `limit` + 1 bytes, so that the caller can tell an oversized blob. None if it is absent."""
        self._process = self._process or self._git.start("cat-file", "--batch")
        pipes = self._process
        assert pipes.stdin and pipes.stdout
        with suppress(BrokenPipeError):
            pipes.stdin.write(path_bytes(f"{name}\n"))
            pipes.stdin.flush()
        header = pipes.stdout.readline().split()
        if header and (len(header) != 3 or not header[2].isdigit()):
            return None
        size = int(header[2]) if header else 0
        data: bytes = pipes.stdout.read(min(size, limit + 1))
        if not header or len(data) < min(size, limit + 1):
            self._process = None
            # Some gits die, rather than say "missing", in a partial clone.
            if isinstance(error := failure(path_text(pipes.communicate()[1])), MissingObjectError):
                return None
            raise error
        if size - len(data) > _CHUNK:
            self.close()
        else:
            pipes.stdout.read(size - len(data) + 1)
        return data if header[1] == kind.encode() else None

    def close(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            with suppress(OSError, ValueError):
                process.communicate()
