"""Replays the commits that made maintainers correct their memory, and counts the lines that gitmem reaches."""

import argparse
import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from replay import ALARMS, CORPUS, Row, replay, repositories
from timing import GITMEM


def outcomes(case: Row, findings: list[Row]) -> dict[str, bool]:
    own = [row for row in findings if (row["file"], row["line"]) == (case["file"], case["line"])]
    is_found = any(row["level"] != "review" for row in own)
    found = {
        "reached by the findings": is_found,
        "reached with --sure": is_found or any(row["sure"] for row in own),
        "reached with five more": bool(own),
    }
    if case["expect"] == "stale":
        found["provable, and blocked"] = any(row["level"] == "stale" for row in own)
        if case.get("replacement"):
            found["with one successor, and fixed"] = any(row["replacement"] for row in own)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="folder of clones, bare or not, each named OWNER+NAME")
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="folder with cases.jsonl and repos.json")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="list the misses, and the fixes for a reader"
    )
    args = parser.parse_args(
        namespace=argparse.Namespace(tool=f"{GITMEM} review --staged --format json", ordinary=0)
    )
    rows = map(json.loads, (args.corpus / "cases.jsonl").read_text("utf-8").splitlines())
    cases = [case for case in rows if case["expect"] not in ALARMS]
    with ThreadPoolExecutor(args.jobs) as pool:
        batches = pool.map(
            lambda repo: replay(repo, [case for case in cases if case["repo"] == repo["repo"]], args),
            repositories(args.corpus, args.clones, ""),
        )
        runs = [run for batch in batches for run in batch]
    tally = defaultdict(list)
    for run in runs:
        where = f"{run.repo} {run.commit[:12]}"
        if run.error:
            print(f"ERROR  {where} {run.error}")
        for case in run.cases:
            for name, is_met in (found := outcomes(case, run.findings)).items():
                tally[name].append(is_met)
            if args.verbose and not found["reached with five more"]:
                print(f"MISSED {where} {case['file']}:{case['line']} {case['why']}")
        for row in (row for row in run.findings if row["replacement"] and args.verbose):
            print(f"FIX    {where} {row['file']}:{row['line']} {row['token']} -> {row['replacement']}")
    for name, hits in tally.items():
        print(f"{name:32}{sum(hits):4} / {len(hits):<4}{sum(hits) / len(hits):7.1%}")


if __name__ == "__main__":
    main()
