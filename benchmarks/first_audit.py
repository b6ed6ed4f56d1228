"""Times the first audit of real repositories against `git log -p -U0` of their whole history.

With a reader's verdicts, it also tells how many of the lines that the audits report are false.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

#: An audit may take this many times the log, plus this many seconds, and this much memory.
TIMES_THE_LOG, SPARE_SECONDS, PEAK_MB = 3, 2, 250


def check_out(clone: Path, root: Path) -> None:
    """A work tree that borrows the clone's objects. Blobs that a size-limited clone lacks read as empty."""

    def git(*args: str, stdin: str = "") -> str:
        done = subprocess.run(
            ["git", *args], cwd=root, input=stdin, capture_output=True, text=True, check=True
        )
        return done.stdout.strip()

    places = (clone / "repo/.git", clone / "repo", clone / ".git", clone)
    git_dir = next(place for place in places if (place / "objects").is_dir()).resolve()
    git("init", "-q")
    (root / ".git/objects/info/alternates").write_text(f"{git_dir / 'objects'}\n")
    head, empty = git(f"--git-dir={git_dir}", "rev-parse", "HEAD"), git("hash-object", "-w", "--stdin")
    gaps = git("rev-list", "--objects", "--missing=print", "--quiet", head).split()
    git("update-ref", "--stdin", stdin="".join(f"update refs/replace/{gap[1:]} {empty}\n" for gap in gaps))
    git("checkout", "-q", "-B", "main", head)


def timed(command: list[str], root: Path, out: Path | str, cache: Path) -> tuple[float, float]:
    """Seconds, and the peak of its largest process in MB."""
    start = time.perf_counter()
    with open(out, "wb") as file:
        process = subprocess.Popen(
            command, cwd=root, stdout=file, env={**os.environ, "XDG_CACHE_HOME": str(cache)}
        )
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{' '.join(command)} failed in {root}")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def print_precision(findings: dict[str, list[dict]], path: Path) -> None:
    rows = map(json.loads, path.read_text("utf-8").splitlines())
    is_false = {(row["repo"], row["file"], row["line"]): row["verdict"] == "false" for row in rows}
    for level in ("stale", "suspect"):
        lines = {
            (name.replace("+", "/"), each["file"], each["line"])
            for name, found in findings.items()
            for each in found
            if each["level"] == level
        }
        judged = [is_false[line] for line in lines if line in is_false]
        print(f"{level:8}{len(lines):4} lines; {sum(judged)} of the {len(judged)} that were judged are false")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+", help="clones, bare or not; they are only read")
    parser.add_argument("--findings", type=Path, help="a folder that gets each audit's JSON")
    parser.add_argument("--verdicts", type=Path, metavar="FILE", help="such as a corpus's audits.jsonl")
    args = parser.parse_args()
    missed, findings = 0, {}
    for clone in args.clones:
        with tempfile.TemporaryDirectory() as folder:
            root, cache = Path(folder, "repo"), Path(folder, "cache")
            root.mkdir()
            check_out(clone, root)
            report = (args.findings or Path(folder)) / f"{clone.name}.json"
            log, _ = timed(["git", "log", "-p", "-U0"], root, os.devnull, cache)
            audit, peak = timed(
                [sys.executable, "-m", "gitmem", "check", "--format", "json"], root, report, cache
            )
            allowed = TIMES_THE_LOG * log + SPARE_SECONDS
            findings[clone.name] = json.loads(report.read_text())["findings"]
            stale = sum(found["level"] == "stale" for found in findings[clone.name])
        is_met = audit <= allowed and peak <= PEAK_MB
        missed += not is_met
        figures = (
            f"log {log:5.1f} s  audit {audit:5.1f} s  {audit / allowed:4.2f} of its limit  {peak:4.0f} MB"
        )
        print(f"{clone.name:42} {figures}  {stale:3} stale{'' if is_met else '  MISSED'}", flush=True)
    if args.verdicts:
        print_precision(findings, args.verdicts)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
