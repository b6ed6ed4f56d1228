"""Asks what has happened since memory last changed, does the mechanical part, and orders the rest."""

import posixpath
import re
from collections.abc import Container, Iterator, Mapping, Sequence

from gitmem.base.errors import GitmemError
from gitmem.base.printable import count, printable
from gitmem.check.findings import Finding
from gitmem.facts.ecosystems import dependencies, manifests
from gitmem.facts.files import within
from gitmem.facts.significance import Reason, reasons
from gitmem.memory import marked
from gitmem.memory.banks import Bank, find_bank
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import bank_part
from gitmem.memory.workspace import Workspace
from gitmem.repo import commits as history
from gitmem.repo.commits import Commit
from gitmem.repo.trunk import find_trunk
from gitmem.upkeep.areas import Areas
from gitmem.upkeep.disputes import disputes
from gitmem.upkeep.drafts.mending import evidence, lines_to_read, make_safe_fixes
from gitmem.upkeep.drafts.outcome import Chore, Draft, Outcome, carry_out, quote
from gitmem.upkeep.init.survey import command_line
from gitmem.upkeep.statements import is_memory_file
from gitmem.upkeep.update import recent
from gitmem.upkeep.update.trailers import take_decisions

#: The kinds of change that bear on each part of a bank. On any other file, they all do.
BEARS_ON = {
    "brief": ("breaking",),
    "product": ("breaking", "revert"),
    "architecture": ("modules", "migrations", "breaking", "revert"),
    "tech": ("dependencies", "commands", "ci"),
    "tasks": ("commands",),
}
MOST_COMMITS = 500
_COMMITS_SHOWN = 10

Weighed = Mapping[Commit, Sequence[Reason]]
_LINES_SHOWN = 20


def update(
    workspace: Workspace,
    *,
    source: str | None = None,
    apply: bool = False,
    declined: Container[str] = (),
    on_trunk: bool = False,
) -> Outcome:
    """`source` is a file or folder to centre on, as the user typed it. `on_trunk` is for a detached HEAD."""
    centre = _centre(workspace, source) if source else None
    return carry_out(workspace, "team", lambda draft: _update(draft, centre, declined, on_trunk), apply=apply)


def _centre(workspace: Workspace, typed: str) -> str:
    """Editors write a file of the project as `@/Makefile`."""
    tree = workspace.work_tree
    from_root = typed.startswith("@") and not (workspace.folder / typed).exists()
    path = posixpath.normpath(typed[1:].lstrip("/")) if from_root else workspace.relative(typed)
    if path not in tree.files and path not in tree.folders:
        raise GitmemError(f"{typed} is not a file or folder that git tracks here; check the path")
    return path


def _update(draft: Draft, centre: str | None, declined: Container[str], on_trunk: bool) -> None:
    draft.declined = declined
    workspace, head = draft.workspace, draft.workspace.repo.head
    if head is None:
        draft.summary.append("There are no commits yet, so nothing has happened.")
        return
    bank = find_bank(workspace)
    files = list(workspace.readable(bank.files or _instruction_files(workspace)))
    if not files:
        draft.summary.append("There is no bank and no MEMORY.md; `gitmem init` starts one.")
    shared = [f for f in workspace.files if f.store == "team" and (not f.personal or f in files)]
    findings, audit = make_safe_fixes(draft, shared)
    take_decisions(draft, head)
    since = {file: _last_change(workspace, head, file) for file in files}
    news = {
        commit: history.commits(workspace.repo, head, [commit], MOST_COMMITS)
        for commit in set(since.values())
    }
    weighed = {commit: reasons(workspace.repo, commit) for found in news.values() for commit in found}
    _refresh_block(draft, bank, head, {file.path: news[since[file]] for file in files}, on_trunk)
    draft.summary.insert(0, _tally(weighed, any(len(found) == MOST_COMMITS for found in news.values())))
    if workspace.repo.shallow:
        workspace.notify(
            "this clone is shallow, so older commits are unknown; `git fetch --unshallow` gets them"
        )
    areas = Areas(workspace.work_tree)
    if centre:
        draft.work_order.append(source_chore(draft, centre, files))
    for file in files:
        bearing = list(_bearing(draft, file, {c: weighed[c] for c in news[since[file]]}, areas, centre))
        draft.work_order.append(_chore(file, bearing, [f for f in findings if f.file == file.path]))
    for path in sorted({finding.file for finding in findings} - {file.path for file in files}):
        lines = list(evidence([finding for finding in findings if finding.file == path]))
        draft.work_order.append(Chore(path, "fix these lines", lines))
    draft.work_order += lines_to_read(draft, shared, audit, centre)
    draft.work_order += _disagreements(draft, files)


def _instruction_files(workspace: Workspace) -> list[MemoryFile]:
    """MEMORY.md, or else whatever stands in for it at the root."""
    found = [
        f
        for f in workspace.files
        if (f.role, f.store, f.scope, f.personal) == ("instructions", "team", "", False)
    ]
    return list(filter(is_memory_file, found)) or found


def _last_change(workspace: Workspace, head: str, file: MemoryFile) -> str:
    """For a file that git does not hold, the last commit before it was saved."""
    if commit := history.last_change(workspace.repo, head, [file.path]):
        return commit
    saved = int(workspace.locate(file.path).stat().st_mtime)
    earlier = history.messages(workspace.repo, "--max-count=1", f"--min-age={saved}", head)
    return earlier[0].id if earlier else head


def _refresh_block(
    draft: Draft, bank: Bank, head: str, news: Mapping[str, Sequence[Commit]], on_trunk: bool
) -> None:
    repo = draft.workspace.repo
    branch, default = (
        ("", None) if on_trunk else (repo.branch(), find_trunk(repo, draft.workspace.config.trunk))
    )
    if branch is None:
        draft.summary.append("HEAD is detached, so the block of recent changes is left as it is.")
    elif printable(branch) != branch:
        draft.summary.append(
            "An entry cannot spell this branch's name, so it gets no block of recent changes."
        )
    elif default and branch != default.branch:
        own = history.commits(repo, head, default.tips, MOST_COMMITS)
        recent.refresh_branch_entry(draft, branch, own)
    elif news and bank.files and (bank.path("context") in news or not bank.file("context")):
        found = news.get(bank.path("context"), max(news.values(), key=len))
        recent.refresh_context(draft, bank, head, found)


def _tally(weighed: Weighed, cut: bool) -> str:
    if not weighed:
        return "No commit has been made since memory last changed."
    commits = f"the newest {len(weighed):,} commits" if cut else count(len(weighed), "commit")
    mattering = count(sum(map(bool, weighed.values())), "matters", "matter")
    return f"Of {commits} since the least recent memory file changed, {mattering}."


def _bearing(
    draft: Draft, file: MemoryFile, news: Weighed, areas: Areas, centre: str | None
) -> Iterator[str]:
    named = set(areas.named(marked.unowned_text(draft.document(file).lines)))
    kinds = BEARS_ON.get(bank_part(file.path)) if file.role == "bank" else None
    for commit, found in news.items():
        touched = {path for change in commit.files for path in (change.old, change.new)}
        why = [str(reason) for reason in found if kinds is None or reason.kind in kinds]
        if centre:
            why = [f"changes {centre}"] if any(within(centre, path) for path in touched) else []
        elif found and not why and (shared := sorted(named & touched)):
            why = [f"changes {shared[0]}, which it names"]
        if why:
            yield f"{commit.id[:7]} {commit.day} {quote(commit.subject)} ({'; '.join(why)})"


def _chore(file: MemoryFile, bearing: Sequence[str], findings: Sequence[Finding]) -> Chore:
    if not bearing and not findings:
        return Chore(file.path, "nothing since its last change bears on it")
    ask = "suggest changes to its author, and do not edit it" if file.is_brief else "bring it up to date"
    shown, older = bearing[:_COMMITS_SHOWN], bearing[_COMMITS_SHOWN:]
    more = [f"and {count(len(older), 'older commit')}"] if older else []
    commands = [f"git show --stat {' '.join(line[:7] for line in shown)}"] if shown else []
    return Chore(file.path, ask, [*shown, *more, *evidence(findings)], commands)


def _disagreements(draft: Draft, files: Sequence[MemoryFile]) -> list[Chore]:
    workspace = draft.workspace
    others = workspace.readable(
        f for f in workspace.files if f.store == "team" and not f.personal and f not in files
    )
    names = {declared.name.lower() for declared in dependencies(workspace.work_tree)}
    return list(disputes(draft, [*files, *others], names))


def source_chore(draft: Draft, source: str, files: Sequence[MemoryFile]) -> Chore:
    tree = draft.workspace.work_tree
    declared: dict[str, str] = {}
    if found := next((manifest for manifest in manifests(tree) if manifest.path == source), None):
        declared = {one.name: f"{one.name} {one.spec}".strip() for one in found.declared}
        declared |= {line: line for task in found.tasks if (line := command_line(task, tree))}
    lines = [(f"{f.path}:{n}", line) for f in files for n, line in enumerate(draft.document(f).lines, 1)]
    text = "\n".join(line for _, line in lines)
    missing = [shown for name, shown in declared.items() if not _names(text, name)]
    names = [posixpath.basename(source), *declared]
    about = [f"{place}: {quote(line)}" for place, line in lines if any(_names(line, name) for name in names)]
    evidence = [f"not in memory: {quote(shown)}" for shown in missing[:_LINES_SHOWN]] + about[:_LINES_SHOWN]
    ask = "read it, add to memory what an agent would need from it, and check what memory says of it"
    return Chore(source, ask, evidence)


def _names(text: str, name: str) -> bool:
    return bool(re.search(rf"(?i)(?<![\w-]){re.escape(name)}(?![\w:-])", text))
