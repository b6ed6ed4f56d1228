"""The check's and the review's part in upkeep: safe fixes go in the plan, and the rest in the work order."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from gitmem.check.findings import Finding, Report
from gitmem.check.fixes import planned
from gitmem.facts.files import within
from gitmem.memory.files import MemoryFile
from gitmem.recall.verdicts import whole_audit
from gitmem.reports.advice import place, verify_command
from gitmem.reports.grouping import grouped
from gitmem.review.reviewing import LIMIT, ReviewRequest, review_work_tree
from gitmem.upkeep.drafts.outcome import Chore, Draft, fix_key, quote


def make_safe_fixes(draft: Draft, files: Sequence[MemoryFile]) -> tuple[list[Finding], Report]:
    """Comes first in a plan, since fixes are worked out from the files on disk. Returns the rest, and the audit."""
    paths = {file.path for file in files}
    report = whole_audit(draft.workspace) if paths else Report("audit", [])
    findings = [finding for finding in report.findings if finding.file in paths]
    fixed: set[Finding] = set()
    for fix in planned(draft.workspace, [f for f in findings if fix_key(f) not in draft.declined]):
        if draft.read(fix.file.path) == fix.old:
            draft.write(fix.file, fix.new)
            fixed.update(fix.findings)
            draft.causes |= {finding: fix_key(finding) for finding in fix.findings}
            draft.summary += [f"{f.file}:{f.line}: {f.token} → {f.replacement}" for f in fix.findings]
    return [finding for finding in findings if finding not in fixed], report


def evidence(findings: Collection[Finding]) -> Iterator[str]:
    for finding in findings:
        yield f"line {finding.line}: {finding.level} {finding.kind}: {finding.message}"
        if finding.text:
            yield f"  │ {quote(finding.text)}"


def lines_to_read(
    draft: Draft, files: Sequence[MemoryFile], report: Report, centre: str | None = None
) -> list[Chore]:
    """What `gitmem review` offers of these files, given their audit. `centre` is the only code that counts."""
    if not files:
        return []
    workspace, briefs = draft.workspace, {file.path for file in files if file.is_brief}
    request = ReviewRequest([file.path for file in files], 10 * LIMIT if centre else LIMIT, report=report)
    review = replace(review_work_tree(workspace, request), here=workspace.relative("."))
    lines = (group[0] for group in grouped(review.to_read))
    wanted = [
        found
        for found in lines
        if any(within(centre or "", each.file) for each in found.evidence) or not centre
    ]
    return [_chore(review, found, found.file in briefs) for found in wanted[:LIMIT]]


def _chore(review: Report, found: Finding, in_brief: bool) -> Chore:
    diff = [row for each in found.evidence[:1] if each.diff for row in (place(each), *each.diff.splitlines())]
    ask = f"read line {found.line}, and {'tell its author' if in_brief else 'correct it'} if it is false now"
    verify = f"{verify_command(review, [found])}  # if it is still true"
    return Chore(found.file, ask, [f"│ {quote(found.text)}", found.message, *diff], [verify])
