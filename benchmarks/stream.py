"""Replays each repository's latest commits as if their authors had forgotten memory, and counts the alarms.

An alarm is right if the corpus's `labels.jsonl` says that its line is false. `--unjudged` lists those that it
has no verdict on, for a reader.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from replay import Row, Run, Stage, check, clone_of, repositories
from timing import GITMEM

MEMORY = [
    *(f":(glob)**/{name}" for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md")),
    *(
        ":(glob)**/.cursorrules",
        ":(glob).claude/rules/**",
        ":(glob).cursor/rules/**",
        ":(glob)**/memory-bank/[ast]*.md",
    ),
]
PROSE = (".md", ".mdc", ".mdx", ".rst", ".txt", ".cursorrules")
#: A reader judges at most this many lines of one level for one commit, so that no commit outweighs the others.
MOST_JUDGED = 5


def edited_lines(stage: Stage, commit: str) -> list[Row]:
    """The lines of memory whose words a commit changed together with its code, numbered as in its parent."""
    ends = (f"{commit}^", commit)
    if all(name.endswith(PROSE) for name in stage.git("diff-tree", "-r", "--name-only", *ends).splitlines()):
        return []
    options = ("-p", "-U0", "--no-renames", "--diff-filter=M")
    rows = stage.git("-c", "core.quotePath=off", "diff-tree", *options, *ends, "--", *MEMORY).split("\n")
    added = [set(re.findall(r"\w+", row.lower())) for row in rows if row.startswith("+")]
    edited, file, number = [], "", 0
    for row in rows:
        if row.startswith("--- a/"):
            file = row.removeprefix("--- a/").strip()
        elif hunk := re.match(r"@@ -(\d+)", row):
            number = int(hunk[1])
        elif row.startswith("-"):
            words = set(re.findall(r"\w+", row.lower()))
            edited += [{"file": file, "line": number}] * (len(words) > 1 and words not in added)
            number += 1
    return edited


def replay(repo: Row, args: argparse.Namespace) -> list[Run]:
    with tempfile.TemporaryDirectory() as folder:
        stage = Stage(clone_of(repo, args.clones), Path(folder))
        commits = stage.recent(repo["head"], args.commits)
        stage.fill_gaps(commits)
        runs = [Run(repo["repo"], commit, edited_lines(stage, commit)) for commit in reversed(commits)]
        for run in runs:
            stage.put(run.commit, sorted({line["file"] for line in run.cases}))
            check(stage, run, f"{GITMEM} review --staged --sure --format json", [])
            for found in run.findings:
                lines = (stage.root / found["file"]).read_text("utf-8", "replace").split("\n")
                found["text"] = "".join(lines[found["line"] - 1 : found["line"]])
        return runs


def read_labels(corpus: Path) -> dict[tuple[str, str, str, int], bool]:
    """Whether each judged line is false, by its repository, the first 12 digits of its commit, its file and its number."""
    path = corpus / "labels.jsonl"
    rows = map(json.loads, path.read_text("utf-8").splitlines() if path.exists() else ())
    return {
        (row["repo"], row["commit"][:12], row["file"], row["line"]): row["verdict"] == "false" for row in rows
    }


def alarms(run: Run, level: str) -> Iterator[Row]:
    """Each line once, however many files have it."""
    distinct: dict[str, Row] = {}
    for found in run.findings:
        if found["level"] == level:
            distinct.setdefault(found["text"].strip(), found)
    yield from list(distinct.values())[:MOST_JUDGED]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="folder of clones, each named OWNER+NAME")
    parser.add_argument("corpus", type=Path, help="folder with repos.json and labels.jsonl")
    parser.add_argument("--commits", type=int, default=40, metavar="N", help="of each repository")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, metavar="FILE", help="keep the runs here, or read them from it")
    parser.add_argument("--unjudged", action="store_true")
    args = parser.parse_args()
    if args.keep and args.keep.exists():
        runs = [Run(**fields) for fields in json.loads(args.keep.read_text())]
    else:
        with ThreadPoolExecutor(args.jobs) as pool:
            batches = pool.map(lambda repo: replay(repo, args), repositories(args.corpus, args.clones, ""))
            runs = [run for batch in batches for run in batch]
        if args.keep:
            args.keep.write_text(json.dumps([asdict(run) for run in runs]))
    labels = read_labels(args.corpus)
    for level in ("stale", "suspect", "review"):
        tally: Counter[str] = Counter()
        for run in runs:
            found = list(alarms(run, level))
            verdicts = [labels.get((run.repo, run.commit[:12], each["file"], each["line"])) for each in found]
            tally.update(commits=bool(found), right_commits=any(verdicts), lines=len(found))
            tally.update(right_lines=verdicts.count(True), unjudged=verdicts.count(None))
            for each, verdict in zip(found, verdicts, strict=True) if args.unjudged else ():
                if verdict is None:
                    print(json.dumps({**each, "repo": run.repo, "commit": run.commit}))
        if not args.unjudged:
            print(
                f"{level:8} on {tally['commits']} of {len(runs)} commits, right on {tally['right_commits']}; "
                f"{tally['right_lines']} of {tally['lines']} lines are false, {tally['unjudged']} not judged"
            )
    for run in (run for run in runs if run.error and not args.unjudged):
        print(f"ERROR {run.repo} {run.commit[:12]} {run.error}")


if __name__ == "__main__":
    main()
