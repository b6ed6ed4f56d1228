"""What every form of a review says in the same words."""

from gitmem.base.printable import count
from gitmem.memory.untrusted import one_line
from gitmem.review.doubts import Doubt, Excerpt, Review
from gitmem.text.lines import Line

SUBJECT_LIMIT = 100
LINE_WIDTH = 400
_COMMITS_SHOWN = 3


def place(line: Line) -> str:
    return f"{line.path}:{line.number}"


def source(excerpt: Excerpt) -> str:
    return f"{excerpt.file}:{excerpt.line}" if excerpt.line else excerpt.file


def commit_lines(doubt: Doubt) -> list[str]:
    shown, older = doubt.commits[:_COMMITS_SHOWN], doubt.commits[_COMMITS_SHOWN:]
    lines = [f"{commit.id[:10]} {commit.day} {one_line(commit.subject, SUBJECT_LIMIT)}" for commit in shown]
    return [*lines, f"and {count(len(older), 'older commit')}"] if older else lines


def skipped(review: Review) -> str:
    if not review.skipped:
        return ""
    files = count(review.skipped, "changed file")
    return f"This change is large, so the review skipped all or part of {files}. Files that memory names came first."
