"""Does `history` name the files that a commit changes, given one of them and the earlier commits alone?"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from timing import BARE_START, GITMEM, environment, measure, write_bytecode

from gitmem.recall.history.index import consult, telling_files
from gitmem.recall.history.lessons import lessons
from gitmem.repo.commits import commit_ids, present, read_log
from gitmem.repo.repository import Repo

COMMITS, MOST_SUGGESTED = 200, 3
#: The plain rule: they shared at least this many commits, and this share of the file's.
PLAIN_COMMITS, PLAIN_SHARE = 4, 0.7


@dataclass
class Score:
    asked: int = 0
    spoke: int = 0
    suggested: int = 0
    right: int = 0

    def add(self, suggestions: list[str], changed: set[str]) -> None:
        self.asked += 1
        self.spoke += bool(suggestions)
        self.suggested += len(suggestions)
        self.right += len(changed.intersection(suggestions))

    def __str__(self) -> str:
        speaks, right = self.spoke / max(self.asked, 1), self.right / max(self.suggested, 1)
        return f"{speaks:8.1%}{right:8.1%}{self.suggested:7}"


def plain_rule(repo: Repo, path: str) -> list[str]:
    commits = consult(repo, repo.head, lambda index: index.commits_of(path))
    shared = Counter(name for _, names in commits for name in sorted(names) if name != path)
    least = max(PLAIN_COMMITS, PLAIN_SHARE * len(commits))
    names = [name for name, times in shared.most_common() if times >= least]
    existing = present(repo, repo.head, names)
    return [name for name in names if name in existing][:MOST_SUGGESTED]


def strong_partners(repo: Repo, path: str) -> list[str]:
    return [partner.file for partner in lessons(repo, [path])[0].together if partner.strong]


def questions(repo: Repo):
    """For each of the last commits: its parent, one file that it edited, and all that it changed."""
    asked = 0
    for commit in read_log(repo, commit_ids(repo, repo.head)):
        telling = telling_files(commit)
        parent = telling and repo.find_commit(f"{commit.id}^")
        if parent:
            before = sorted(old or new for old, new, *_ in commit.files if (new or old) in telling)
            yield (
                parent,
                random.Random(commit.id).choice(before),
                {old or new for old, new, *_ in commit.files},
            )
            asked += 1
            if asked == COMMITS:
                return


def accuracy(clones: list[Path], scratch: Path) -> None:
    os.environ["XDG_CACHE_HOME"] = str(scratch / "cache")
    rules = (plain_rule, strong_partners)
    totals = [Score() for _ in rules]
    print(f"{'':44}{'the plain rule':>23}{'gitmem':>23}\n{'':44}{'  speaks   right     of' * 2}")
    for number, clone in enumerate(clones):
        folder = scratch / str(number)
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, folder], check=True)
        repo, scores = Repo.open(folder), [Score() for _ in rules]
        for parent, path, changed in list(questions(repo)):
            earlier = copy(repo)
            earlier.head = parent
            for rule, score, total in zip(rules, scores, totals, strict=True):
                suggestions = rule(earlier, path)
                score.add(suggestions, changed)
                total.add(suggestions, changed)
        print(f"{str(clone)[-43:]:44}{scores[0]}{scores[1]}", flush=True)
    print(f"{f'all {totals[0].asked:,} commits':44}{totals[0]}{totals[1]}")


def speed(commits: int, scratch: Path) -> None:
    """On a made-up history of 2,000 files, in which the file that is asked about is in every tenth commit."""
    chance, stream = random.Random(0), []
    for number in range(commits):
        files = {f"src/{n % 40}/{n}.py" for n in chance.sample(range(2000), chance.randint(1, 6))}
        files |= {"src/hot.py", "tests/test_hot.py"} if number % 10 == 0 else set()
        stream.append(
            f"commit refs/heads/main\ncommitter A <a@example.com> {10**9 + number} +0000\ndata 1\nc\n"
        )
        stream += [f"M 644 inline {name}\ndata 8\n{number:08}\n" for name in sorted(files)]
    root, env = scratch / "repository", environment(scratch)
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(stream).encode(), check=True)
    write_bytecode()
    cold, *warm = [measure([GITMEM, "history", "src/hot.py"], root, env) for _ in range(10)]
    if not all("tests/test_hot.py" in done.out for done in (cold, *warm)):
        sys.exit(f"`gitmem history` gave the wrong answer:\n{cold.out}{cold.err}")
    unit = median(measure(BARE_START, root, env).cpu for _ in range(27))
    units = median(done.cpu for done in warm) / unit
    print(f"{commits:,} commits, CPU time: cold {cold.cpu:.1f} s, warm {units:.1f} bare Python starts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path, metavar="CLONE", help="it is only read")
    parser.add_argument("--speed", type=int, metavar="COMMITS", help="time a made-up history of this length")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.clones:
            accuracy(options.clones, Path(scratch))
        if options.speed:
            speed(options.speed, Path(scratch))


if __name__ == "__main__":
    main()
