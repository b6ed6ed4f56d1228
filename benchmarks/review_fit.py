"""Fits the weights of the review's signals to real commits, and scores them on repositories held out.

It prints the table for gitmem/review/weights.py. It needs numpy.
"""

import argparse
import json
import pickle
import subprocess
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gitmem.memory.config import Config
from gitmem.memory.discovery import discover
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.commits import messages
from gitmem.repo.snapshots import Tree
from gitmem.review.edits import read_diff
from gitmem.review.reviewing import written_by
from gitmem.review.signals import Matcher
from gitmem.review.weights import WEIGHTS
from gitmem.text.lines import copies, read_lines

NAMES = list(WEIGHTS)
#: These may count against a line. Every other signal can only count for it.
SIGNED = """messages, count, list, heading, snippet, history, has number, nested, line size, change size, memory size,
out of scope, in test, in config, at root, in changelog, new file, only adds, edit size""".replace(
    "\n", " "
).split(", ")
#: The corpora have no corrected line in a skill and few of these other sorts, so their weights have floors.
FLOORS = {
    "skill": -2.0,
    "not yet": 1.0,
    "names definition": 1.5,
    "heading names definition": 1.2,
    "heading names file": 0.3,
    "like removed prose": 0.5,
}
LOWEST = np.array([*(FLOORS.get(name, -99.0 if name in SIGNED else 0.0) for name in NAMES), -99.0])
OF_MESSAGES = [index for index, name in enumerate(NAMES) if name.startswith("message")]
#: How much a corpus counts, by its folder's name. The replay's cases are mostly ones that the check proves.
WORTH = {"wild": 2.0, "replay": 0.5}
FOLDS, SHOWN, QUIET_SHARE = 4, 5, 0.85


@dataclass
class Sample:
    """One commit. An ordinary one has no corrected lines."""

    repo: str
    corpus: str
    signals: np.ndarray  # a row for each pair of a line and an edit
    lines: np.ndarray  # the line of each row
    corrected: list[int]  # -1 for a line that has no row


def sample(workspace: Workspace, repo: str, corpus: str, commit: str, cases: list[dict]) -> Sample:
    """The commit, as if its author had forgotten the files of the cases."""
    before, after = Tree(workspace.repo, f"{commit}^"), Tree(workspace.repo, commit)
    forgotten = {case["file"] for case in cases}
    files = [file for file in Change(before, after).files if forgotten.isdisjoint((file.old, file.new))]
    memory = [file for file in discover(after, Config(), workspace.notify) if file.path not in forgotten]
    memory += [file for file in discover(before, Config(), workspace.notify) if file.path in forgotten]
    lines = read_lines(workspace, memory)
    said = [messages(workspace.repo, "--max-count=1", commit)[0].message]
    diff = replace(read_diff(Change(before, after, files), lines), messages=said)
    written = written_by(diff, lines)
    candidates = copies(line for line in lines if line not in written).values()
    pairs = list(Matcher(lines, diff).pairs(same[0] for same in candidates))
    ids = {key: number for number, key in enumerate(dict.fromkeys(pair.line.key for pair in pairs))}
    keys = {(line.path, line.number): line.key for line in lines}
    signals = np.array([[pair.signals[name] for name in NAMES] for pair in pairs], "float32")
    corrected = [ids.get(keys.get((case["file"], case["line"])), -1) for case in cases]
    return Sample(repo, corpus, signals, np.array([ids[pair.line.key] for pair in pairs], int), corrected)


def collect(clones: Path, corpora: list[Path], ordinary: int) -> list[Sample]:
    heads, commits = {}, defaultdict(lambda: defaultdict(list))
    for corpus in corpora:
        heads = {row["repo"]: row["head"] for row in json.loads((corpus / "repos.json").read_text())} | heads
        for case in map(json.loads, (corpus / "cases.jsonl").read_text("utf-8").splitlines()):
            if case["expect"] in ("stale", "suspect"):
                commits[case["repo"]][corpus.name, case["commit"]].append(case)
    samples = []
    for repo, head in heads.items():
        clone = clones / repo.replace("/", "+")
        objects = next(
            clone / name for name in (".git/objects", "objects", "repo/objects") if (clone / name).is_dir()
        )
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["git", "init", "-q", folder], check=True)
            Path(folder, ".git/objects/info/alternates").write_text(f"{objects.resolve()}\n")
            workspace = Workspace(Path(folder), lambda notice: None)
            recent = workspace.repo.git.text(
                "rev-list", "--first-parent", "--min-parents=1", f"-{ordinary}", head
            )
            runs = {**commits[repo], **{("ordinary", commit): [] for commit in recent.split()}}
            samples += [sample(workspace, repo, *key, cases) for key, cases in runs.items()]
    return samples


def fit(samples: list[Sample]) -> np.ndarray:
    """A softmax over each commit's pairs and "none of them", by Newton's method. The last weight is the base."""
    samples = [each for each in samples if len(each.lines) and max(each.corrected, default=0) >= 0]
    rows = np.concatenate([np.c_[each.signals, np.ones(len(each.lines), "float32")] for each in samples])
    commit = np.concatenate([np.full(len(each.lines), index) for index, each in enumerate(samples)])
    rows[np.ix_(commit % 2 == 0, OF_MESSAGES)] = 0  # A staged change has no message.
    worth = np.array([WORTH.get(each.corpus, 1.0) for each in samples])
    right, answer, share, start = [], [], [], 0
    for index, each in enumerate(samples):
        wanted = set(each.corrected) - {-1}
        for line in wanted:
            found = np.flatnonzero(each.lines == line) + start
            right, answer = right + list(found), answer + [len(share)] * len(found)
            share.append(worth[index] / len(wanted))
        start += len(each.lines)
    right, answer, share = map(np.array, (right, answer, share))
    penalty = np.r_[np.ones(len(NAMES)), 0.001]

    def measure(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The loss, each pair's chance, and each right pair's part in its line's chance."""
        odds = np.exp(np.clip(rows @ weights.astype("float32"), -40, 40).astype(float))
        total, of_line = 1 + np.bincount(commit, odds), np.bincount(answer, odds[right])
        loss = worth @ np.log(total) - share @ np.log(of_line) + penalty @ weights**2 / 2
        return loss, odds / total[commit], odds[right] / of_line[answer]

    weights = np.maximum(np.r_[np.zeros(len(NAMES)), -6], LOWEST)
    loss, chance, part = measure(weights)
    for _ in range(40):
        weighted = (chance * worth[commit]).astype("float32")
        slope = rows.T @ weighted - rows[right].T @ (part * share[answer]) + penalty * weights
        likely = np.flatnonzero(weighted > 2e-4)
        means = np.zeros((len(samples), len(weights)))
        np.add.at(means, commit[likely], rows[likely] * chance[likely, None])
        curve = (rows[likely] * weighted[likely, None]).T @ rows[likely] - (means * worth[:, None]).T @ means
        free, step = (weights > LOWEST) | (slope <= 0), np.zeros(len(weights))
        step[free] = np.linalg.solve((curve + np.diag(penalty + 0.05))[np.ix_(free, free)], slope[free])
        tries = (np.maximum(weights - step / 2**halvings, LOWEST) for halvings in range(10))
        better = next((each for each in tries if measure(each)[0] < loss - 0.2), None)
        if better is None:
            break
        weights, (loss, chance, part) = better, measure(better)
    return weights


def scores(each: Sample, weights: np.ndarray) -> np.ndarray:
    """Of each line, as for a staged change."""
    if not len(each.lines):
        return np.zeros(1)
    silent = weights.copy()
    silent[OF_MESSAGES] = 0
    odds = np.bincount(each.lines, np.exp(each.signals @ silent[:-1] + silent[-1]))
    return odds / (1 + odds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="folder of clones, each named OWNER+NAME")
    parser.add_argument("corpora", type=Path, nargs="+", help="folders with cases.jsonl and repos.json")
    parser.add_argument(
        "--ordinary", type=int, default=15, metavar="N", help="ordinary commits of each repository"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="FILE", help="keep the signals here, or read them from it"
    )
    args = parser.parse_args()
    if args.keep and args.keep.exists():
        samples = [Sample(**fields) for fields in pickle.loads(args.keep.read_bytes())]
    else:
        samples = collect(args.clones, args.corpora, args.ordinary)
        if args.keep:
            args.keep.write_bytes(pickle.dumps([vars(each) for each in samples]))
    repos, reached = sorted({each.repo for each in samples}), defaultdict(list)
    for fold in range(min(FOLDS, len(repos)) if len(repos) > 1 else 0):
        held_out = repos[fold::FOLDS]
        weights = fit([each for each in samples if each.repo not in held_out])
        for each in (each for each in samples if each.repo in held_out):
            score = scores(each, weights)
            reached[each.corpus] += [
                line >= 0 and (score > score[line]).sum() < SHOWN for line in each.corrected
            ]
    for corpus, hits in sorted(reached.items()):
        if hits:
            print(
                f"# {corpus}: {np.mean(hits):.0%} of {len(hits)} lines in the first {SHOWN}, without the check"
            )
    weights = fit(samples)
    tops = [scores(each, weights).max() for each in samples if not each.corrected]
    print(f"# {len(repos)} repositories, {len(tops)} ordinary commits")
    print(f"BASE = {weights[-1]:.2f}\nSURE = {np.quantile(tops, QUIET_SHARE):.3f}")
    print("WEIGHTS =", json.dumps(dict(zip(NAMES, weights.round(2).tolist(), strict=False)), indent=4))


if __name__ == "__main__":
    main()
