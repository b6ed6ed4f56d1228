"""The check as users get it: what a rule could not prove is a suspect only if its score says so.

The score is of content alone, so a squash or a rebase changes no verdict. `only` is as in `check.modes`.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gitmem.check import modes
from gitmem.check.findings import Finding, Report
from gitmem.check.staged import Staged
from gitmem.memory.discovery import discover, team_config
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Snapshot, Tree, WorkTree

#: These compare memory with itself or with its own fingerprints, so the code has nothing to add.
UNSCORED = ("watch", "contradiction", "twin")


def check_staged(workspace: Workspace, only: Sequence[str] = ()) -> Report:
    return report_of(Staged(workspace, only))


def report_of(staged: Staged) -> Report:
    return _weighed(staged.workspace, modes.report_of(staged), staged.index)


def check_change(workspace: Workspace, change: Change) -> Report:
    return _weighed(workspace, modes.check_change(workspace, change), change.after)


def check_range(workspace: Workspace, base: str, head: str = "HEAD", only: Sequence[str] = ()) -> Report:
    report = modes.check_range(workspace, base, head, only)
    return _weighed(workspace, report, Tree(workspace.repo, workspace.repo.commit(head)))


def audit(
    workspace: Workspace,
    only: Sequence[str] = (),
    *,
    seconds: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    early: Callable[[Report], None] | None = None,
) -> Report:
    """`early` gets only what is proved, since a score depends on all that was found."""

    def proved(report: Report) -> None:
        if early:
            early(replace(report, findings=[found for found in report.findings if found.level != "suspect"]))

    report = modes.audit(workspace, only, seconds=seconds, progress=progress, early=early and proved)
    return _weighed(workspace, report, workspace.work_tree)


def memory_in(workspace: Workspace, snapshot: Snapshot) -> list[MemoryFile]:
    if isinstance(snapshot, WorkTree):
        return [file for file in workspace.files if file.store != "global"]
    return discover(snapshot, team_config(snapshot, workspace.notify), workspace.notify)


def _weighed(workspace: Workspace, report: Report, now: Snapshot) -> Report:
    """Drops the suspects that someone has verified, and sets aside for the review those that score too low."""
    paths = {found.file for found in report.findings if found.level == "suspect"}
    if not paths:
        return report
    from gitmem.review import score
    from gitmem.review.verified import VerifiedLines
    from gitmem.text.lines import read_lines

    lines = read_lines(workspace, [file for file in memory_in(workspace, now) if file.path in paths])
    verified, rot = VerifiedLines(workspace, now, lines), score.Rot(lines, report.findings)
    at = {(line.path, line.number): line for line in lines}
    before = None if report.mode == "audit" else Tree(workspace.repo, report.base or workspace.repo.head)
    kept: list[Finding] = []
    unlikely: list[Finding] = []
    for found in report.findings:
        line = at.get((found.file, found.line)) if found.level == "suspect" else None
        if line and verified.clears(line, found.rule, before):
            continue
        if line and found.rule not in UNSCORED:
            signals = score.rule_signals(found, line, rot, in_audit=report.mode == "audit")
            found = replace(found, score=score.chance("rule", score.odds("rule", signals)))
        least = (score.SUSPECT if before else score.SUSPECT_IN_AUDIT) * score.leniency(rot.sizes[found.file])
        # A name with one sure successor has a fix, which only the check's findings get.
        (unlikely if (found.score or 1) < least and not found.replacement else kept).append(found)
    return replace(report, findings=kept, unlikely=unlikely)
