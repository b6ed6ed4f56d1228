"""Times `gitmem check --staged` on real commits, alone or beside other checkers."""

import argparse
import json
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from replay import CORPUS, Stage, clone_of, repositories
from timing import BARE_START, GITMEM, environment, measure, write_bytecode

OURS, FIRST, LATER = "gitmem check --staged", "  first in a clone", "  later"
PEERS = ("agentslint check", "readme-drift --staged", "agnix")
#: A run that is stopped here counts with this time.
_MOST_SECONDS = 10


def broken_files(corpus: Path, repo: str) -> dict[str, set[str]]:
    """Each commit that made a line stale, with the memory files whose edits to withhold."""
    found = defaultdict(set)
    for case in map(json.loads, (corpus / "cases.jsonl").read_text("utf-8").splitlines()):
        if case["repo"] == repo and case["expect"] in ("stale", "suspect"):
            found[case["commit"]].add(case["file"])
    return found


def timings(repo, commands, options):
    """Each command's runs, and the unit's. Commits come oldest first, as a cache meets them in real work."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        stage, env = Stage(clone_of(repo, options.clones), Path(folder)), environment(Path(home))
        broken = broken_files(options.corpus, repo["repo"]) if options.breaking else {}
        chosen = [*broken, *stage.recent(repo["head"], options.latest)]
        commits = stage.git("rev-list", "--no-walk", "--reverse", *chosen).split()
        stage.fill_gaps(commits)
        for commit in commits:
            stage.put(commit, sorted(broken.get(commit, ())))
            if options.cold:
                shutil.rmtree(Path(home, ".cache"), ignore_errors=True)
            where = f"{repo['repo']} {commit[:10]}"
            for name, command in commands.items():
                done = measure(command, stage.root, env, seconds=_MOST_SECONDS)
                if done.code > 1 or "Traceback" in done.err:
                    print(f"{name} failed on {where}: {done.err[-200:]}", file=sys.stderr)
                    continue
                yield name, where, done.wall
                if name == OURS:
                    yield FIRST if commit == commits[0] or options.cold else LATER, where, done.wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="folder of clones, bare or not, each named OWNER+NAME")
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="folder with repos.json")
    parser.add_argument("--latest", type=int, default=35, metavar="N", help="commits of each repository")
    parser.add_argument("--breaking", action="store_true", help="add the commits that made a line stale")
    parser.add_argument("--cold", action="store_true", help="empty gitmem's cache before each commit")
    parser.add_argument("--peers", type=Path, metavar="BIN", help="the folder with the other checkers")
    parser.add_argument("--only", default="", metavar="TEXT", help="repositories whose name contains TEXT")
    options = parser.parse_args()
    commands = {"unit": BARE_START, OURS: [GITMEM, "check", "--staged"]}
    for peer in PEERS if options.peers else ():
        program, *args = peer.split()
        if not (options.peers / program).is_file():
            sys.exit(f"{options.peers} has no {program}")
        commands[peer] = [str(options.peers.resolve() / program), *args]
    write_bytecode()
    runs = {name: [] for name in ("unit", OURS, FIRST, LATER, *PEERS)}
    for repo in repositories(options.corpus, options.clones, options.only):
        for name, where, wall in timings(repo, commands, options):
            runs[name].append((wall, where))
    starts = [wall for wall, _ in runs.pop("unit")]
    unit = median(starts)
    print(f"{len(starts)} commits; a unit is {unit * 1000:.1f} ms")
    print(f"{'':24}{'median':>8}{'19 in 20':>10}{'worst':>8}  worst at")
    for name, rows in ((name, rows) for name, rows in runs.items() if rows):
        units = sorted(wall / unit for wall, _ in rows)
        figures = f"{median(units):8.1f}{units[len(units) * 19 // 20]:10.1f}{units[-1]:8.1f}"
        print(f"{name:24}{figures}  {max(rows)[1]}")


if __name__ == "__main__":
    main()
