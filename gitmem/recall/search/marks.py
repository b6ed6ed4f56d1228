"""Says which lines of the passages found are stale or suspect."""

from collections.abc import Sequence

from gitmem.check.findings import Finding
from gitmem.memory.workspace import Workspace
from gitmem.recall.search.ranking import Hit
from gitmem.recall.verdicts import CUT_SHORT, verdicts


def marked(workspace: Workspace, hits: Sequence[Hit]) -> list[tuple[Hit, list[Finding]]]:
    if not hits:
        return []
    known = verdicts(workspace)
    if known.cut_short:
        workspace.notify(CUT_SHORT)
    entries = {file.path for file in workspace.files if file.role == "entry"}

    def is_about(finding: Finding, hit: Hit) -> bool:
        # A watch stands in the front matter, and speaks of the whole entry.
        if hit.file in entries and finding.level == "suspect":
            return True
        return hit.line <= finding.line <= hit.line + hit.text.count("\n")

    return [(hit, [found for found in known.within(hit.file) if is_about(found, hit)]) for hit in hits]
