"""Replay real commits as staged changes and score a stale-memory checker on them."""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from timing import GITMEM

Row = dict[str, Any]

CORPUS = Path(__file__).resolve().with_suffix("")
BLOCKING = {"stale", "error"}
#: The cases whose line is true, with the levels that would be a false alarm.
ALARMS = {"fine": BLOCKING, "silent": {*BLOCKING, "suspect"}}
ENV = {
    **{name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


@dataclass
class Run:
    """One staged commit, what the checker said, and the cases it is scored on."""

    repo: str
    commit: str
    cases: list[Row]
    findings: list[Row] = field(default_factory=list)
    #: With --effects, the findings without each excuse. None where it did not fire.
    without: dict[str, list[Row] | None] = field(default_factory=dict)
    seconds: float = 0.0
    error: str = ""


class Stage:
    """A scratch work tree that borrows a clone's objects and never writes to the clone."""

    def __init__(self, clone: Path, root: Path) -> None:
        self.root = root
        objects = next(path for name in (".git", "repo", ".") if (path := clone / name / "objects").is_dir())
        self.git("init", "-q", "-b", "main")
        (root / ".git/objects/info/alternates").write_text(f"{objects.resolve()}\n")

    def git(self, *args: str, stdin: str = "") -> str:
        done = subprocess.run(
            ["git", *args],
            cwd=self.root,
            env=ENV,
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode:
            raise RuntimeError(f"git {args[0]}: {done.stderr.strip()[-300:]}")
        return done.stdout

    def recent(self, head: str, count: int) -> list[str]:
        return self.git("rev-list", "--first-parent", "--min-parents=1", f"-{count}", head).split()

    def fill_gaps(self, commits: list[str]) -> None:
        """Read the blobs that a size-limited clone lacks as empty files."""
        both = [rev for commit in commits for rev in (commit, f"{commit}^")]
        listing = self.git("rev-list", "--objects", "--missing=print", "--no-walk", "--quiet", *both)
        empty = self.git("hash-object", "-w", "--stdin").strip()
        gaps = [line[1:] for line in listing.splitlines() if line.startswith("?")]
        self.git(
            "update-ref", "--stdin", stdin="".join(f"update refs/replace/{gap} {empty}\n" for gap in gaps)
        )

    def put(self, commit: str, forgotten: list[str]) -> None:
        """Stage `commit` on its parent, as if its author had not touched the `forgotten` files."""
        self.git("read-tree", "-u", "--reset", commit)
        self.git("update-ref", "HEAD", f"{commit}^")
        if forgotten:
            self.git("--literal-pathspecs", "checkout", "HEAD", "--", *forgotten)
        self.git("clean", "-qfdx")


def check(stage: Stage, run: Run, tool: str, files: list[str]) -> None:
    present = [name for name in files if (stage.root / name).is_file()]
    command = shlex.split(tool.replace("{files}", shlex.join(present)))
    start = time.perf_counter()
    try:
        done = subprocess.run(command, cwd=stage.root, env=ENV, capture_output=True, text=True, timeout=120)
        run.seconds = time.perf_counter() - start
        answer = json.loads(done.stdout)
        run.findings, run.without = answer["findings"], answer.get("without", {})
    except subprocess.TimeoutExpired:
        run.seconds, run.error = 120.0, "no answer in 120 s"
    except (ValueError, KeyError, TypeError):
        run.error = f"exit {done.returncode}, no JSON report: {done.stderr.strip()[-200:]}"
    for finding in run.findings:  # CLAUDE.md is often a link to AGENTS.md
        finding["file"] = os.path.relpath((stage.root / finding["file"]).resolve(), stage.root.resolve())


def replay(repo: Row, cases: list[Row], args: argparse.Namespace) -> list[Run]:
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(clone_of(repo, args.clones), Path(folder))
        by_commit = defaultdict(list)
        for case in cases:
            by_commit[case["commit"]].append(case)
        runs = [Run(repo["repo"], commit, group) for commit, group in by_commit.items()]
        runs += [Run(repo["repo"], commit, []) for commit in stage.recent(repo["head"], args.ordinary)]
        if runs:
            stage.fill_gaps([run.commit for run in runs])
        for run in runs:
            forgotten = sorted({case["file"] for case in run.cases})
            stage.put(run.commit, forgotten)
            check(stage, run, args.tool, forgotten or repo["memory_files"])
        return runs


def levels(case: Row, findings: list[Row]) -> set[str]:
    """The levels at which the case was reported. A true line may stand beside a false name."""
    found = set()
    for finding in findings:
        said, meant = str(finding.get("token") or "").strip("`./"), case["token"].strip("`./")
        same_name = bool(said) and (said in meant or meant in said)
        line = finding.get("line")
        if case["expect"] not in ALARMS:
            hit = line == case["line"] or (not line and same_name)
        else:
            hit = same_name and (line == case["line"] or not line)
        if hit and finding["file"] == case["file"]:
            found.add(finding["level"])
    return found


def report(runs: list[Run], verbose: bool) -> Row:
    tally: dict[str, list[bool]] = defaultdict(list)
    for run in runs:
        where = f"{run.repo} {run.commit[:10]}"
        if run.error:
            print(f"ERROR   {where} {run.error}")
        for case in run.cases:
            seen = levels(case, run.findings)
            if case["expect"] in ALARMS:
                group, good = "traps passed", not seen & ALARMS[case["expect"]] and not run.error
            elif case["expect"] == "suspect":
                group, good = "suspects noticed", bool(seen)
            else:
                group, good = f"caught: {case['kind']}", "stale" in seen
                tally["caught"].append(good)
            tally[group].append(good)
            if verbose and not good:
                word = "ALARM " if case["expect"] in ALARMS else "MISSED"
                place = f"{case['file']}:{case['line']}"
                print(f"{word}  {where} {place} {case['kind']} {case['token']!r}: {case['why']}")
        if not run.cases:
            seen = {finding["level"] for finding in run.findings}
            tally["ordinary commits let through"].append(not seen & BLOCKING and not run.error)
            tally["ordinary commits silent"].append(not seen and not run.error)
            for finding in run.findings if verbose else []:
                place = f"{finding['file']}:{finding.get('line')}"
                print(f"{finding['level'].upper():7} {where} {place} {finding.get('token')!r}")
    for group, results in sorted(tally.items()):
        print(f"{group:30} {sum(results):4} / {len(results):<4} {sum(results) / len(results):6.1%}")
    seconds = sorted(run.seconds for run in runs)
    print(f"{'seconds a commit':30} median {statistics.median(seconds):.2f}, slowest {seconds[-1]:.2f}")
    return {
        "scores": {group: [sum(results), len(results)] for group, results in tally.items()},
        "errors": sum(bool(run.error) for run in runs),
        "median_seconds": statistics.median(seconds),
    }


def report_effects(runs: list[Run]) -> None:
    """Prints what each rule and each excuse changes: findings, and the cases that it turns right or wrong."""

    def outcomes(run: Run, findings: list[Row]) -> list[bool]:
        found = [(case["expect"], levels(case, findings)) for case in run.cases]
        return [
            not seen & ALARMS[expect]
            if expect in ALARMS
            else "stale" in seen
            if expect == "stale"
            else bool(seen)
            for expect, seen in found
        ]

    def shown(findings: list[Row]) -> set[tuple[Any, ...]]:
        return {
            (each["file"], each["line"], each["token"], each["level"], each["replacement"])
            for each in findings
        }

    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for run in runs:
        others = {
            f"excuse {name}": run.findings if found is None else found for name, found in run.without.items()
        }
        for rule in {finding["rule"] for finding in run.findings}:
            others[f"rule {rule}"] = [finding for finding in run.findings if finding["rule"] != rule]
        for name, findings in others.items():
            changed = {each[:3] for each in shown(findings) ^ shown(run.findings)}
            rows[name]["findings" if run.cases else "ordinary"] += len(changed)
            for with_it, without in zip(outcomes(run, run.findings), outcomes(run, findings), strict=True):
                rows[name].update(won=with_it > without, lost=with_it < without)
    columns = ("findings", "ordinary", "won", "lost")
    print(f"{'':38}" + "".join(f"{column:>10}" for column in columns))
    for name, counts in sorted(rows.items()):
        print(f"{name:38}" + "".join(f"{counts[column]:10}" for column in columns))


def repositories(corpus: Path, clones: Path, only: str) -> list[Row]:
    repos = [r for r in json.loads((corpus / "repos.json").read_text("utf-8")) if only in r["repo"]]
    absent = [r["repo"] for r in repos if not clone_of(r, clones).is_dir()]
    if absent or not repos:
        sys.exit(f"no clone of: {' '.join(absent)}" if absent else f"no repository matches {only!r}")
    return repos


def clone_of(repo: Row, clones: Path) -> Path:
    return clones / repo["repo"].replace("/", "+")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="folder of clones, bare or not, each named OWNER+NAME")
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="folder with cases.jsonl and repos.json")
    parser.add_argument(
        "--tool",
        default=f"{shlex.quote(GITMEM)} check --staged --format json",
        help="{files} stands for the memory files",
    )
    parser.add_argument(
        "--ordinary",
        type=int,
        default=0,
        metavar="N",
        help="also replay each repository's last N commits unchanged",
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="repositories whose name contains TEXT")
    parser.add_argument("--jobs", type=int, default=1, help="repositories at a time; keep 1 for timings")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the scores and every run")
    parser.add_argument(
        "-v",
        "--verbose",
        action="store_true",
        help="list misses, false alarms and findings on ordinary commits",
    )
    parser.add_argument("--effects", action="store_true", help="count what each rule and each excuse changes")
    args = parser.parse_args()
    if args.effects:
        args.tool = shlex.join([sys.executable, str(Path(__file__).resolve().with_name("effects.py"))])

    cases = [json.loads(line) for line in (args.corpus / "cases.jsonl").read_text("utf-8").splitlines()]
    repos = repositories(args.corpus, args.clones, args.only)
    with ThreadPoolExecutor(args.jobs) as pool:
        batches = pool.map(lambda r: replay(r, [c for c in cases if c["repo"] == r["repo"]], args), repos)
        runs = [run for batch in batches for run in batch]
    summary = report(runs, args.verbose)
    if args.effects:
        report_effects(runs)
    if args.json:
        args.json.write_text(json.dumps({**summary, "runs": [asdict(run) for run in runs]}, indent=1))


if __name__ == "__main__":
    main()
