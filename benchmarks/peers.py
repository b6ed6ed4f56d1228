"""Times `gitmem check --staged` beside other checkers, on the replay's ordinary commits."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from replay import CORPUS, Stage, clone_of, repositories
from timing import BARE_START, GITMEM, environment, measure, write_bytecode

OURS, FIRST, LATER = "gitmem check --staged", "  first in a clone", "  later"
PEERS = ("agentslint check", "readme-drift --staged", "agnix")


def timings(repo, commands, options):
    """Each command's runs, and the unit's. Commits come oldest first, as a cache meets them in real work."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        stage, env = Stage(clone_of(repo, options.clones), Path(folder)), environment(Path(home))
        commits = stage.recent(repo["head"], options.ordinary)
        stage.fill_gaps(commits)
        for commit in reversed(commits):
            stage.put(commit, [])
            for name, command in commands.items():
                done = measure(command, stage.root, env)
                if done.code not in (0, 1) or "Traceback" in done.err:
                    print(
                        f"{name} failed on {repo['repo']} {commit[:10]}: {done.err[-200:]}", file=sys.stderr
                    )
                    continue
                yield name, f"{repo['repo']} {commit[:10]}", done
                if name == OURS:
                    first = commit == commits[-1]
                    yield FIRST if first else LATER, f"{repo['repo']} {commit[:10]}", done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="folder of clones, bare or not, each named OWNER+NAME")
    parser.add_argument(
        "peers", type=Path, help="the bin folder of an environment that has the other checkers"
    )
    parser.add_argument(
        "--ordinary", type=int, default=10, metavar="N", help="each repository's last N commits"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="repositories whose name contains TEXT")
    options = parser.parse_args()
    commands = {"unit": BARE_START, OURS: [GITMEM, "check", "--staged"]}
    for peer in PEERS:
        program, *args = peer.split()
        if not (options.peers / program).is_file():
            sys.exit(f"{options.peers} has no {program}")
        commands[peer] = [str(options.peers.resolve() / program), *args]
    write_bytecode()
    runs = {name: [] for name in ("unit", OURS, FIRST, LATER, *PEERS)}
    for repo in repositories(CORPUS, options.clones, options.only):
        for name, where, done in timings(repo, commands, options):
            runs[name].append((done.wall, done.cpu, where))
    walls, cpus, _ = zip(*runs.pop("unit"), strict=True)
    unit, cpu_unit = median(walls), median(cpus)
    print(f"{len(walls)} commits; a unit is {unit * 1000:.1f} ms")
    print(f"{'':24}{'median':>8}{'9 in 10':>9}{'worst':>8}{'CPU median':>12}{'CPU worst':>11}  worst at")
    for name, rows in ((name, rows) for name, rows in runs.items() if rows):
        walls, cpus, _ = zip(*rows, strict=True)
        most = sorted(walls)[len(walls) * 9 // 10]
        figures = f"{median(walls) / unit:8.1f}{most / unit:9.1f}{max(walls) / unit:8.1f}"
        print(
            f"{name:24}{figures}{median(cpus) / cpu_unit:12.1f}{max(cpus) / cpu_unit:11.1f}  {max(rows)[2]}"
        )


if __name__ == "__main__":
    main()
