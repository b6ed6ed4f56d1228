"""Measures the signals of real commits and checkouts, for `score_fit.py`. Each row says whether its line is false."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from replay import CORPUS, Row, Stage, clone_of, repositories
from stream import edited_lines
from today import checkout, false_lines

from gitmem.check import modes
from gitmem.check.findings import Report
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.commits import messages
from gitmem.repo.snapshots import Tree
from gitmem.review import checking, score
from gitmem.review.aging import Aging
from gitmem.review.edits import read_diff
from gitmem.review.ranking import concerns
from gitmem.review.reviewing import Reviewer, written_by
from gitmem.review.signals import Matcher
from gitmem.text.lines import Line, copies, read_lines

CORRECTIONS = {"picked": CORPUS, **{name: CORPUS / name for name in ("wild", "paired", "held-out")}}
STREAM_COMMITS = 42


def commits(clones: Path) -> Iterator[Row]:
    """For each commit: its corrected lines, the check's findings, and the lines that its edits concern."""
    corrected: dict[str, dict[tuple[str, str], list[Row]]] = defaultdict(lambda: defaultdict(list))
    for corpus, folder in CORRECTIONS.items():
        for case in map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines()):
            if case["expect"] in ("stale", "suspect"):
                corrected[case["repo"]][corpus, case["commit"]].append(case)
    for repo in repositories(CORPUS / "stream", clones, ""):
        with tempfile.TemporaryDirectory() as folder:
            stage, name = Stage(clone_of(repo, clones), Path(folder)), repo["repo"]
            recent = stage.recent(repo["head"], STREAM_COMMITS)
            stage.fill_gaps([*recent, *(commit for _, commit in corrected[name])])
            runs = {
                **corrected[name],
                **{("stream", commit): edited_lines(stage, commit) for commit in recent},
            }
            workspace = Workspace(stage.root, lambda notice: None)
            for (corpus, commit), cases in runs.items():
                places = [(case["file"], case["line"]) for case in cases]
                measured = _of_commit(workspace, _withheld(stage, commit, places), commit)
                yield {"repo": name, "corpus": corpus, "commit": commit, "cases": places, **measured}


def checkouts(clones: Path) -> Iterator[Row]:
    """For each repository: the audit's findings and the signals of each statement, as far as a reader read."""
    false = false_lines(CORPUS / "today")
    for repo in repositories(CORPUS / "today", clones, ""):
        with checkout(repo, clones) as stage:
            workspace, file = Workspace(stage.root, lambda notice: None), repo["file"]
            report = checking.audit(workspace, [file])
            reviewer = Reviewer(workspace, workspace.work_tree, report, [file])
            read = [line for line in reviewer.candidates if line.number <= repo["lines_read"]]
            measured = Aging(workspace, reviewer.lines, reviewer.verified, report.findings).measure(read)
            yield {
                "repo": repo["repo"],
                "false": [number for name, number in false if name == repo["repo"]],
                "findings": [
                    row
                    for row in _findings(report, reviewer.lines)
                    if row["file"] == file and row["line"] <= repo["lines_read"]
                ],
                "lines": [{"line": each.line.number, "signals": each.signals} for each in measured],
            }


def _withheld(stage: Stage, commit: str, places: list[tuple[str, int]]) -> str:
    """A commit like this one, but with these memory files as they were before it."""
    if not places:
        return commit
    earlier = stage.git(
        "--literal-pathspecs", "ls-tree", "-r", f"{commit}^", "--", *{file for file, _ in places}
    )
    stage.git("read-tree", commit)
    stage.git("update-index", "--index-info", stdin=earlier)
    author = ("-c", "user.name=Replay", "-c", "user.email=replay@example.com")
    tree = stage.git("write-tree", "--missing-ok").strip()
    return stage.git(*author, "commit-tree", tree, "-p", f"{commit}^", "-m", "Withheld").strip()


def _of_commit(workspace: Workspace, withheld: str, commit: str) -> Row:
    repo = workspace.repo
    change = Change(Tree(repo, repo.commit(f"{commit}^")), Tree(repo, withheld))
    lines = read_lines(workspace, checking.memory_in(workspace, change.after))
    diff = replace(read_diff(change, lines), messages=[messages(repo, ids=[commit])[0].message])
    written = written_by(diff, lines)
    groups = copies(line for line in lines if line not in written)
    concerned = [
        {
            "places": [(line.path, line.number) for line in groups[concern.line.key]],
            "pairs": [pair.signals for _, pair in concern.pairs],
        }
        for concern in concerns(Matcher(lines, diff), (same[0] for same in groups.values()))
    ]
    return {"findings": _findings(modes.check_change(workspace, change), lines), "lines": concerned}


def _findings(report: Report, lines: list[Line]) -> list[Row]:
    at, rot = {(line.path, line.number): line for line in lines}, score.Rot(lines, report.findings)
    rows = []
    for found in (*report.findings, *report.unlikely):
        line = at.get((found.file, found.line))
        is_scored = line and found.level == "suspect" and found.rule not in checking.UNSCORED
        signals = score.rule_signals(found, line, rot, in_audit=report.mode == "audit") if is_scored else None
        rows.append({"file": found.file, "line": found.line, "level": found.level, "signals": signals})
    return rows
