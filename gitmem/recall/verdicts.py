"""The audit's findings, quickly: kept for as long as nothing that decides them changes."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from gitmem.base.errors import GitmemError
from gitmem.check.findings import Finding, Level, Report
from gitmem.memory.document import UnreadableError
from gitmem.memory.memo import Memo, digest
from gitmem.memory.names import VERIFIED
from gitmem.memory.workspace import Workspace
from gitmem.repo.stamps import file_mark

SECONDS = 3.0
CUT_SHORT = "The check for stale lines was cut short, so some may be unmarked; `gitmem check` finishes it."
#: With more uncommitted files than this, their sizes and times stand for their content.
_READ_LIMIT = 200


@dataclass(frozen=True)
class Verdicts:
    findings: tuple[Finding, ...] = ()
    cut_short: bool = False

    @cached_property
    def _by_file(self) -> dict[str, list[Finding]]:
        found: dict[str, list[Finding]] = {}
        for finding in self.findings:
            found.setdefault(finding.file, []).append(finding)
        return found

    def within(self, file: str) -> list[Finding]:
        return list(self._by_file.get(file, ()))

    def count(self, level: Level, file: str | None = None) -> int:
        """Of lines, since one line may have several findings."""
        findings = self.within(file) if file else self.findings
        return len({(finding.file, finding.line) for finding in findings if finding.level == level})


def verdicts(workspace: Workspace, seconds: float = SECONDS, *, resume: bool = False) -> Verdicts:
    """An audit that was cut short goes on from where it stopped if asked to, or if given more time."""
    if not workspace.in_repo or all(file.store == "global" for file in workspace.files):
        return Verdicts()
    memo, key = _place(workspace)
    kept = memo.find(key)
    if kept and (not kept["cut_short"] or (kept["seconds"] >= seconds and not resume)):
        findings = map(Finding.from_json, kept["findings"])
        return Verdicts(tuple(findings), kept["cut_short"])

    from gitmem.review.checking import audit

    # Parsed this way before the audit parses them, their front matter is kept for the next run.
    list(
        workspace.readable(file for file in workspace.files if file.role not in ("skill", "archive", "notes"))
    )
    try:
        report = audit(workspace, seconds=seconds)
    except GitmemError as error:
        workspace.notify(f"memory could not be checked: {error}")
        return Verdicts(cut_short=True)
    _keep(memo, key, report, seconds)
    return Verdicts(tuple(report.findings), report.cut_short)


def whole_audit(
    workspace: Workspace,
    progress: Callable[[int, int], None] | None = None,
    early: Callable[[Report], None] | None = None,
) -> Report:
    """The audit with no time limit. Its findings take the place of any that were cut short."""
    memo, key = _place(workspace)
    kept = memo.find(key)
    if kept and kept["notices"] is not None:
        for notice in kept["notices"]:
            workspace.notify(notice)
        findings, unlikely = (list(map(Finding.from_json, kept[name])) for name in ("findings", "unlikely"))
        return Report("audit", findings, workspace.config.fail_on, unlikely=unlikely, **kept["totals"])

    from gitmem.review.checking import audit

    said = len(workspace.notices)
    report = audit(workspace, progress=progress, early=early)
    _keep(memo, key, report, None, workspace.notices[said:])
    if notes := {file.path for file in workspace.files if file.is_auto_memory}:
        # What agents are given has no auto memory, so its verdicts are kept under a key of their own.
        shared = [finding for finding in report.findings if finding.file not in notes]
        _keep(memo, digest(*_deciders(workspace, notes)), replace(report, findings=shared), None)
    return report


def _place(workspace: Workspace) -> tuple[Memo, str]:
    return Memo("verdicts", workspace.repo.root, spare=8), digest(*_deciders(workspace))


def _keep(
    memo: Memo, key: str, report: Report, seconds: float | None, notices: list[str] | None = None
) -> None:
    """With the audit's `notices`, the record can also stand for the whole report."""
    findings = [asdict(finding) for finding in report.findings]
    unlikely = [asdict(finding) for finding in report.unlikely]
    kept = {"findings": findings, "unlikely": unlikely, "cut_short": report.cut_short, "seconds": seconds}
    totals = {"checked": report.checked, "files": report.files, "shallow": report.shallow}
    memo.put(key, {**kept, "notices": notices, "totals": totals})
    memo.save()


def _deciders(workspace: Workspace, left_out: Collection[str] = ()) -> Iterator[str | bytes]:
    repo, tree, config = workspace.repo, workspace.work_tree, workspace.config
    yield repr((repo.head, config.include, config.exclude, config.generated, config.ignore, config.disable))
    yield repr((tree.ignored, tree.unwatched))
    yield repr(sorted(map(str, workspace.store("local").root.glob(f"{VERIFIED}/*"))))
    yield repo.history_stamp()
    uncommitted = tree.uncommitted
    for path, code in uncommitted.items():
        yield f"{code} {tree.mode(path)} {path}"
        if len(uncommitted) <= _READ_LIMIT:
            yield tree.content_id(path)
        else:
            yield file_mark(str(repo.root / path))
    for file in workspace.files:
        if file.store != "global" and file.path not in left_out:
            try:
                yield f"{file.version} {file.path}"
            except UnreadableError:
                yield file.path
