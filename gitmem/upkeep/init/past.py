"""What the history shows of a project: where the work is, what was taken back, and how commits are worded."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gitmem.base.printable import count
from gitmem.facts.files import is_code, is_test
from gitmem.memory.untrusted import Quote, delimited, one_line
from gitmem.recall.history.index import consult, telling_files
from gitmem.recall.history.queries import HistoryIndex
from gitmem.recall.history.reverts import standing
from gitmem.repo.commits import Commit, commit_ids, read_log
from gitmem.repo.snapshots import Snapshot

_TYPES = "feat|fix|docs|chore|refactor|test|ci|build|perf|style"
#: Each way to write a commit, with the pattern that its message matches. The first of a row that holds is said.
CONVENTIONS = (
    {
        "are Conventional Commits, as in `fix(scope): …`": rf"(?:{_TYPES})(?:\(.*?\))?!?: ",
        "start with a ticket, as in `ABC-123`": r"\[?[A-Z]{2,10}-\d+",
        "start with the area that they change, as in `parser: …` or `[parser] …`": r"[\w./-]+: |\[[\w./ -]+\] ",
        "start with a capital letter": r"[A-Z]",
        "start in lower case": r"[a-z]",
    },
    {"end their subject with a pull request's number": r".*\(#\d+\)(?:\n|$)"},
    {"have a Signed-off-by line": r"(?s).*\nSigned-off-by: "},
)
_USUAL = 0.7
_RECENT, _LEAST_COMMITS = 300, 10
_REVERT_DEPTH = 5000
_MOST_SHOWN, _MOST_REVERTS, _QUOTE_BYTES = 8, 5, 400


def recent_commits(tree: Snapshot) -> list[Commit]:
    """Newest first, without those of bots and sweeps."""
    repo = tree.repo
    ids = (commit_ids(repo, repo.head) if repo.head else None) or []
    return [commit for commit in read_log(repo, ids[:_RECENT]) if telling_files(commit)]


def hot_spots(tree: Snapshot, commits: Sequence[Commit]) -> Iterator[str]:
    changed = Counter(path for commit in commits for path in telling_files(commit) if path in tree.files)
    code = [(path, times) for path, times in changed.most_common() if is_code(path) and not is_test(path)]
    for path, times in code[:_MOST_SHOWN] if len(commits) >= _LEAST_COMMITS else ():
        if times > 1:
            yield f"{one_line(path)}, in {times} of the last {count(len(commits), 'commit')}"


def latest(commits: Sequence[Commit]) -> list[str]:
    subjects = (
        f"{commit.day} {commit.id[:8]} {one_line(commit.subject, 100)}" for commit in commits[:_MOST_SHOWN]
    )
    return delimited([Quote("the log", "\n".join(subjects), 2000)]).splitlines()


def conventions(commits: Sequence[Commit]) -> Iterator[str]:
    for ways in CONVENTIONS if len(commits) >= _LEAST_COMMITS else ():
        for words, pattern in ways.items():
            times = sum(bool(re.match(pattern, commit.message)) for commit in commits)
            if times >= _USUAL * len(commits):
                yield f"{times} of the last {len(commits)} commits {words}"
                break


def reverts(tree: Snapshot) -> list[str]:
    """The newest that changed code which is still here. Those that give a reason come first."""

    def quotes(index: HistoryIndex) -> list[Quote]:
        known = index.reverts()
        kept = set(standing(list(known.values())))
        found = []
        for place in sorted(known, key=lambda place: (not known[place].reason, -place)):
            revert = known[place]
            code = [path for path in index.files_at(place) if path in tree.files and is_code(path)]
            if revert in kept and code:
                source = f"commit {revert.commit[:8]} of {revert.day}, in {min(code, key=is_test)}"
                found.append(Quote(source, f"{revert.subject}\n{revert.reason}", _QUOTE_BYTES))
        return found[:_MOST_REVERTS]

    head = tree.repo.head
    return delimited(consult(tree.repo, head, quotes, depth=_REVERT_DEPTH)).splitlines() if head else []
