"""Times gitmem on seeded repositories, in units of a bare start of the same Python."""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from random import Random
from statistics import median

from timing import BARE_START, GITMEM, Measured, environment, measure, write_bytecode

HERE = Path(__file__).resolve().parent
KEPT = Path(tempfile.gettempdir(), "gitmem-benchmarks")
MEGABYTES = {"usual": 60, "large": 150}
_PROMPT = {"hook_event_name": "UserPromptSubmit", "session_id": "benchmark", "prompt": "Carry on."}


def is_silent(done: Measured) -> bool:
    return (done.code, done.out) == (0, "")


def finds(stale: int) -> Callable[[Measured], bool]:
    def expected(done):
        levels = Counter(finding["level"] for finding in json.loads(done.out or "{}").get("findings", ()))
        return (done.code, levels["stale"], levels["error"]) == (int(stale > 0), stale, 0)

    return expected


def loads(done: Measured) -> bool:
    return done.code == 0 and "STALE" in done.out and "cut short" not in done.out


def has_results(done: Measured) -> bool:
    return done.code == 0 and len(json.loads(done.out)["results"]) == 10 and not done.err


@dataclass(frozen=True)
class Row:
    command: str
    expected: Callable[[Measured], bool]
    units: float  # the target on the usual repository
    large: float | None  # and on the large one; None for ten times the usual figure
    staged: str = "main"  # the branch whose files are in the index
    cold: bool = False
    opens_files: bool = False  # whether each run is told that the agent has opened another file


@dataclass(frozen=True)
class Figures:
    """Medians, but for the highest peak of memory."""

    units: float
    milliseconds: float
    cpu_units: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.units:8.1f}{self.milliseconds:8.0f}{self.cpu_units:11.1f}{self.megabytes:9.0f}"


ROWS = {
    "remind": Row("remind", is_silent, 1.6, 1.7),
    "prompt": Row("hook claude UserPromptSubmit", is_silent, 3.5, 3.5),
    "file": Row("hook claude PostToolUse", is_silent, 4, 5, opens_files=True),
    "edit": Row("check --staged --format json", finds(0), 6, 10, "edit"),
    "edit-cold": Row("check --staged --format json", finds(0), 25, 120, "edit", cold=True),
    "rename": Row("check --staged --format json", finds(2), 21, 70, "rename"),
    "audit": Row("check --format json", finds(20), 200, None, cold=True),
    "audit-warm": Row("check --format json", finds(20), 20, 60),
    "load": Row("load", loads, 10, 25),
    "search": Row("search refund lock timeout --format json", has_results, 13, 32),
}


def repository(size: str, options: argparse.Namespace) -> Path:
    """Built once for each version of the code that builds it."""
    seeds = b"".join(path.read_bytes() for path in sorted(HERE.glob("seeded*.py")))
    root = options.folder / f"{size}-{hashlib.sha256(seeds).hexdigest()[:8]}"
    if not root.exists():
        print(f"building {root}", file=sys.stderr)
        options.folder.mkdir(parents=True, exist_ok=True)
        # In a process of its own, since a child's peak memory starts from its parent's.
        with tempfile.TemporaryDirectory(dir=options.folder) as scratch:
            built = Path(scratch, "repository")
            command = [sys.executable, HERE / "seeded.py", size, built]
            subprocess.run(command, env=environment(Path(scratch)), check=True)
            built.rename(root)
    return root


def file_openings(root: Path, env: dict[str, str]) -> Iterator[str]:
    """Hook inputs, each for a source file that the session has not seen and of which there is nothing to say."""

    def opening(session: str, path: str) -> str:
        return json.dumps({"session_id": session, "cwd": str(root), "tool_input": {"file_path": path}})

    hook = [GITMEM, "hook", "claude"]
    for session in ("scout", "timed"):
        measure([*hook, "SessionStart"], root, env, opening(session, ""))
    paths = subprocess.run(
        ["git", "ls-files", "*.py", "*.ts", "*.php"], cwd=root, capture_output=True, text=True, check=True
    ).stdout.split()
    Random(0).shuffle(paths)
    for path in paths:
        # Another session tries each file first. What that one is told, the timed one is told too.
        if measure([*hook, "PostToolUse"], root, env, opening("scout", path)).out:
            measure([*hook, "PostToolUse"], root, env, opening("timed", path))
        else:
            yield opening("timed", path)


def timed(row: Row, root: Path, home: Path, runs: int) -> Figures:
    env = environment(home)
    for command in (["read-tree", "-u", "--reset", row.staged], ["update-index", "-q", "--refresh"]):
        subprocess.run(["git", *command], cwd=root, env=env, check=True)
    command, stdin = [GITMEM, *row.command.split()], json.dumps({**_PROMPT, "cwd": str(root)})
    if row.expected in (loads, has_results):
        measure([GITMEM, "check"], root, env)
    inputs = file_openings(root, env) if row.opens_files else repeat(stdin)
    if not row.cold:
        measure(command, root, env, next(inputs))
    bare, done = [], []
    for _ in range(max(runs // 3, 1) if row.cold else runs):
        if row.cold:
            shutil.rmtree(home / ".cache", ignore_errors=True)
        # A machine's speed drifts, so the unit is taken beside each run.
        bare += [measure(BARE_START, root, env) for _ in range(3)]
        done.append(measure(command, root, env, next(inputs)))
        if not row.expected(done[-1]):
            sys.exit(f"`gitmem {row.command}` gave the wrong answer in {root}:\n{done[-1].out}{done[-1].err}")
    wall, cpu = median(each.wall for each in done), median(each.cpu for each in done)
    return Figures(
        wall / median(each.wall for each in bare),
        wall * 1000,
        cpu / median(each.cpu for each in bare),
        max(each.megabytes for each in done),
    )


def target(row: Row, size: str, usual: float | None) -> float | None:
    if size == "large":
        return row.large or (usual and usual * 10)
    return row.units if size in MEGABYTES else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", nargs="*", choices=MEGABYTES, default=list(MEGABYTES))
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--runs", type=int, default=9, help="for each row; a third as many for a cold one")
    parser.add_argument("--folder", type=Path, default=KEPT, help=f"keeps the repositories (default: {KEPT})")
    options = parser.parse_args()
    options.folder = options.folder.resolve()
    write_bytecode()
    print(f"{'':21}{'target':>7}{'units':>8}{'ms':>8}{'CPU units':>11}{'peak MB':>9}")
    usual, missed = {}, False
    for size in options.size:
        root = repository(size, options)
        with tempfile.TemporaryDirectory() as home:
            for name in options.rows:
                figures = timed(ROWS[name], root, Path(home), options.runs)
                if size == "usual":
                    usual[name] = figures.units
                limit = target(ROWS[name], size, usual.get(name))
                over = {
                    "time": limit and figures.units > limit,
                    "memory": size in MEGABYTES and figures.megabytes > MEGABYTES[size],
                }
                misses = "".join(f"  {what} missed" for what in over if over[what])
                missed = missed or bool(misses)
                shown = f"{limit:.1f}" if limit else "-"
                print(f"{size:9}{name:12}{shown:>7}{figures}{misses}", flush=True)
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
