"""The review's part in an update: the lines that the work since their file last changed may have made false."""

import shlex
from collections.abc import Mapping, Sequence

from gitmem.check.findings import Finding, Report
from gitmem.facts.files import within
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.commits import messages
from gitmem.repo.snapshots import Tree
from gitmem.reports.review import wording
from gitmem.review.doubts import Doubt
from gitmem.review.reviewing import LIMIT, MOST_MESSAGES, Reviewer
from gitmem.upkeep.drafts.outcome import Chore, quote


def lines_to_read(
    workspace: Workspace, since: Mapping[MemoryFile, str], findings: Sequence[Finding], centre: str | None
) -> list[Chore]:
    """`since` gives the commit at which each file last changed. `centre` is the only code that counts."""
    repo, now = workspace.repo, workspace.work_tree
    reviewer = Reviewer(workspace, now, Report("audit", findings))
    doubts: list[Doubt] = []
    for commit in dict.fromkeys(since.values()):
        whole = Change(Tree(repo, commit), now)
        files = [file for file in whole.files if within(centre or "", file.new or file.old)]
        said = messages(repo, "--no-merges", f"--max-count={MOST_MESSAGES}", "HEAD", f"^{commit}")
        paths = {file.path for file, last in since.items() if last == commit}
        doubts += reviewer.of_change(Change(whole.before, now, files), [each.message for each in said], paths)
    doubts.sort(key=lambda doubt: -doubt.score)
    briefs = {file.path for file in since if file.is_brief}
    return [_chore(doubt, doubt.line.path in briefs) for doubt in reviewer.review(doubts, LIMIT).doubts]


def _chore(doubt: Doubt, in_brief: bool) -> Chore:
    line, excerpt = doubt.line, doubt.excerpts[0]
    diff = [wording.source(excerpt), *excerpt.diff.splitlines()] if excerpt.diff else []
    verify = f"{shlex.join(['gitmem', 'verify', wording.place(line)])}  # if it is still true"
    remedy = "tell its author" if in_brief else "correct it"
    ask = f"read line {line.number}, and {remedy} if it is false now"
    return Chore(line.path, ask, [f"│ {quote(line.text)}", doubt.why, *diff], [verify])
