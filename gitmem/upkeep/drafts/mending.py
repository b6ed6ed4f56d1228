"""The check's part in upkeep: its safe fixes go in the plan, and the rest in the work order."""

from collections.abc import Collection, Iterator, Sequence

from gitmem.check.findings import Finding, Report
from gitmem.check.fixes import planned
from gitmem.memory.files import MemoryFile
from gitmem.recall.verdicts import whole_audit
from gitmem.upkeep.drafts.outcome import Draft, fix_key, quote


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
