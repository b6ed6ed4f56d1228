"""Scores the first look at a repository against a reader who checked every line of its root instruction file.

repos.json gives each one's `head`, `file` and `lines_read`, and cases.jsonl each `line` that is false there.
"""

import argparse
import json
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from replay import Row, Run, Stage, check, clone_of, repositories
from timing import GITMEM


@contextmanager
def checkout(repo: Row, clones: Path) -> Iterator[Stage]:
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(clone_of(repo, clones), Path(folder))
        stage.fill_gaps([repo["head"]])
        stage.git("reset", "-q", "--hard", repo["head"])
        yield stage


def false_lines(corpus: Path) -> set[tuple[str, int]]:
    cases = map(json.loads, (corpus / "cases.jsonl").read_text("utf-8").splitlines())
    return {(case["repo"], case["line"]) for case in cases}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="folder of clones, each named OWNER+NAME")
    parser.add_argument("corpus", type=Path, help="folder with repos.json and cases.jsonl")
    args = parser.parse_args()
    false, shown, right = false_lines(args.corpus), Counter(), Counter()
    for repo in repositories(args.corpus, args.clones, ""):
        run = Run(repo["repo"], repo["head"], [])
        with checkout(repo, args.clones) as stage:
            check(stage, run, f"{GITMEM} review --limit 10 --format json {shlex.quote(repo['file'])}", [])
        if run.error:
            print(f"ERROR {run.repo} {run.error}")
        read = [
            each
            for each in run.findings
            if each["file"] == repo["file"] and each["line"] <= repo["lines_read"]
        ]
        worst_last = sorted(
            read, key=lambda each: ("review", "suspect", "error", "stale").index(each["level"])
        )
        for line, level in {each["line"]: each["level"] for each in worst_last}.items():
            shown[level] += 1
            right[level] += (run.repo, line) in false
    for level in shown:
        print(f"{level:8}{right[level]:4} of {shown[level]} are false")
    print(f"reached {right.total():4} of {len(false)} false lines, in {shown.total()} shown")


if __name__ == "__main__":
    main()
