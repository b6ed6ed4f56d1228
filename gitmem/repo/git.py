"""Runs git's plumbing through GitPython, whose object API misreads the index inside hooks."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen
from typing import Any, TypeVar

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
}
# A partial clone fetches what it lacks on demand. Git before 2.45 heeds only the second variable.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
#: A user's choice would re-encode all that `log` prints, commit ids included.
_SETTINGS = ("-c", "i18n.logOutputEncoding=UTF-8")
_LACKING = ("promisor remote", "unable to read", "bad object", "bad tree object", "missing blob")
_NO_GIT = "git was not found; install it, or put it on PATH"
#: Windows allows a command 32,767 characters. The rest is for options and for the globs that exclude files.
_ROOM_FOR_PATHS = 24_000
_AROUND_A_PATH = 2 * len(' ":(literal)"')  # twice, since an item may be both names of a renamed file

T = TypeVar("T")


class GitError(GitmemError):
    """Git ran and refused."""


@contextmanager
def without_gitpython() -> Iterator[None]:
    """Has `subprocess` start git. GitPython takes as long to import as a commit takes to check."""
    global _start
    usual, _start = _start, _start_plainly
    try:
        yield
    finally:
        _start = usual


class Process:
    """A running git with pipes on every stream. It ends when this is dropped."""

    def __init__(self, proc: "Popen[bytes]") -> None:
        self.proc = proc

    def __del__(self) -> None:
        if self.proc.returncode is None:
            self.proc.kill()
            with suppress(OSError), self.proc:
                pass  # Leaving closes the pipes, and waits.


def _start_plainly(args: list[str], folder: str, env: dict[str, str]) -> Any:
    if sys.platform == "win32":  # It would prefer a git.exe in the current folder, which a clone can hold.
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    command = [os.environ.get("GIT_PYTHON_GIT_EXECUTABLE") or "git", *args]
    env = {**os.environ, "LANGUAGE": "C", "LC_ALL": "C", **env}  # Git's complaints are read in English.
    try:
        return Process(Popen(command, cwd=folder, env=env, stdin=PIPE, stdout=PIPE, stderr=PIPE))
    except FileNotFoundError:
        raise GitmemError(_NO_GIT) from None


def _start_with_gitpython(args: list[str], folder: str, env: dict[str, str]) -> Any:
    try:
        from git.cmd import Git as Runner
        from git.exc import GitCommandNotFound
    except ImportError:
        raise GitmemError(_NO_GIT) from None
    runner: Any = Runner(folder)
    command = [runner.GIT_PYTHON_GIT_EXECUTABLE or "git", *args]
    try:
        return runner.execute(command, as_process=True, istream=PIPE, env=env)
    except GitCommandNotFound:
        raise GitmemError(_NO_GIT) from None


_start = _start_with_gitpython


class Git:
    def __init__(self, folder: str, *, online: bool = False, env: Mapping[str, str] | None = None) -> None:
        self._folder = folder
        self._ahead: dict[tuple[str, ...], Any] = {}
        self._environment = {**_STEADY, **({} if online else _OFFLINE), **(env or {})}

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> Any:
        """Start git with pipes on every stream. The process ends when the result is dropped."""
        return _start([*_SETTINGS, *args], self._folder, {**self._environment, **(env or {})})

    def start_ahead(self, *args: str) -> None:
        """Lets git work meanwhile. The next `run` or `attempt` with these arguments takes its answer."""
        self._ahead[args] = self.start(*args)

    def attempt(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> tuple[int, bytes, str]:
        """Git's exit code, output and complaint."""
        process = self._ahead.pop(args, None) or self.start(*args, env=env)
        out, err = process.proc.communicate(stdin)
        return process.proc.returncode, out, decode(err)

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        status, out, err = self.attempt(*args, stdin=stdin, env=env)
        if status and any(words in err for words in _LACKING):
            raise GitError(f"this clone lacks part of its history ({complaint(err)}); use a full clone")
        if status:
            raise GitError(f"git failed: {complaint(err)}")
        return out

    def text(self, *args: str) -> str:
        return decode(self.run(*args)).removesuffix("\n")

    def maybe(self, *args: str) -> str | None:
        """The answer, or None where git says no with its exit code."""
        status, out, _ = self.attempt(*args)
        return None if status else decode(out).removesuffix("\n")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def literal(paths: Iterable[str]) -> list[str]:
    """Pathspecs that match these names alone: `app/[id]` would otherwise match `app/i`."""
    return [f":(literal){os.fsdecode(encode(path))}" for path in paths]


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
