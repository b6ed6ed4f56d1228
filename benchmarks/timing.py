"""Runs a command and measures it. It needs `os.wait4`, which Windows lacks."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

#: What one unit is the time of.
BARE_START = [sys.executable, "-c", "pass"]
GITMEM = str(Path(sys.executable).with_name("gitmem"))
_RSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Measured:
    code: int
    out: str
    err: str
    wall: float
    cpu: float  # with that of its children
    megabytes: float  # the peak of its largest process, git's included


def environment(home: Path) -> dict[str, str]:
    """That of a new user, with bytecode on, as it is after an install."""
    dropped = ("GIT_", "GITMEM_", "XDG_", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(dropped)}
    return {**kept, "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}


def write_bytecode() -> None:
    """An editable install has none until each module is first used."""
    folders = find_spec("gitmem").submodule_search_locations
    subprocess.run([sys.executable, "-m", "compileall", "-qq", *folders], check=False)


def measure(
    command: list[str], folder: Path, env: dict[str, str], stdin: str = "", seconds: float = 3600
) -> Measured:
    """A command that takes longer than `seconds` is killed."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin.encode())
        given.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=env, stdin=given, stdout=out, stderr=err)
        (timer := threading.Timer(seconds, process.kill)).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        return Measured(
            process.returncode,
            out.read().decode("utf-8", "replace"),
            err.read().decode("utf-8", "replace"),
            wall,
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss * _RSS_BYTES / 1e6,
        )
