"""Times `remind` after pulls of 100 commits and after switches."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from timing import GITMEM, environment

LIMIT_SECONDS = 1.5
#: Each jump starts where the last one ended. The numbers count first parents back from the tip.
START, JUMPS = 200, (("pull", 100), ("pull", 0), ("switch", 10), ("switch", 0))


def jumps(source: Path, root: Path, env: dict[str, str], program: str):
    def run(*command: str) -> str:
        return subprocess.run(command, cwd=root, env=env, capture_output=True, text=True).stdout

    run("git", "clone", "-q", "--shared", "--no-checkout", str(source), ".")
    line = run("git", "rev-list", "--first-parent", f"--max-count={START + 1}", "HEAD").split()
    run("git", "checkout", "-qfB", "work", line[-1])
    run(program, "check")
    run(program, "remind")
    for number, (kind, back) in enumerate(JUMPS):
        target = line[min(back, len(line) - 1)]
        run(
            "git",
            *(("merge", "-q", "--ff-only") if kind == "pull" else ("switch", "-qc", f"b{number}")),
            target,
        )
        before = time.perf_counter()
        said = run(program, "remind")
        seconds = time.perf_counter() - before
        is_whole = not any(path.read_text() for path in Path(env["HOME"]).rglob("unfinished-search"))
        yield kind, seconds, is_whole, said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--gitmem", default=GITMEM, help="another version's program")
    parser.add_argument("-v", action="store_true", help="print the reminders")
    options, met = parser.parse_args(), []
    for source in options.clones:
        with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as home:
            env = environment(Path(home))
            for kind, seconds, is_whole, said in jumps(source.resolve(), Path(root), env, options.gitmem):
                met.append(is_whole and seconds <= LIMIT_SECONDS)
                print(f"{source} {kind} {seconds:.2f} s{'' if is_whole else ', cut short'}", flush=True)
                print(said * options.v, end="")
    print(f"{sum(met)} of {len(met)} were answered whole within {LIMIT_SECONDS} s")


if __name__ == "__main__":
    main()
