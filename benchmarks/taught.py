"""Counts how often an agent that made each commit would be asked what its work taught.

Usage: python benchmarks/taught.py [--commits N] CLONE...
"""

import argparse
from collections import Counter
from pathlib import Path

from gitmem.memory.config import Config
from gitmem.memory.discovery import discover
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.commits import commits
from gitmem.repo.snapshots import Tree
from gitmem.review.own_work import OwnWork
from gitmem.review.taught import occasion_to_ask


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=100, help="the latest of each clone, without merges")
    parser.add_argument("clones", nargs="+", type=Path)
    options = parser.parse_args()
    asked: Counter[str] = Counter()
    total = 0
    for clone in options.clones:
        workspace = Workspace(clone, lambda notice: None)
        repo = workspace.repo
        for commit in commits(repo, repo.commit("HEAD"), [], options.commits):
            total += 1
            after = Tree(repo, commit.id)
            change = Change(Tree(repo, repo.commit(f"{commit.id}^")), after, list(commit.files))
            work = OwnWork(change, messages=[commit.message])
            # Memory can only take an occasion away, and most commits have none.
            if occasion_to_ask(work, []):
                memory = list(workspace.readable(discover(after, Config(), workspace.notify)))
                if occasion := occasion_to_ask(work, memory):
                    asked[occasion.what.split()[0]] += 1
                    print(clone.name, commit.id[:10], occasion.what, occasion.folder, sep="\t")
    print(f"Asked after {asked.total()} of {total} commits: {dict(asked)}")


if __name__ == "__main__":
    main()
