"""Consolidates a store. Whatever leaves memory goes to the archive."""

import re
from collections.abc import Sequence

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.base.printable import count
from gitmem.check.findings import Finding
from gitmem.memory import dream_clock
from gitmem.memory.document import split_lines
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.names import VERIFIED
from gitmem.memory.plans import path_in
from gitmem.memory.secrets import secret_in
from gitmem.memory.workspace import Workspace
from gitmem.recall.search.queries import rebuild_index
from gitmem.review.verified import VerifiedLines, line_id, parse_records, record_paths
from gitmem.upkeep.disputes import disputes, duplicates, overruled
from gitmem.upkeep.drafts.catalogue import write_index
from gitmem.upkeep.drafts.links import mend_links
from gitmem.upkeep.drafts.mending import lines_to_read, make_safe_fixes
from gitmem.upkeep.drafts.outcome import Chore, Draft, Outcome, carry_out, quote
from gitmem.upkeep.dream import dates
from gitmem.upkeep.dream.ages import Ages
from gitmem.upkeep.dream.archiving import drop
from gitmem.upkeep.dream.retiring import retire
from gitmem.upkeep.dream.shrinking import shrink
from gitmem.upkeep.statements import is_memory_file, statements

_CONFLICT = re.compile(r"(?m)^(?:<{7}|>{7}) ")


def dream(workspace: Workspace, store: StoreName = "team", *, apply: bool = False) -> Outcome:
    outcome = carry_out(workspace, store, _consolidate, apply=apply)
    if apply:
        dream_clock.reset(workspace.store(store).root if store == "global" else workspace.repo.common_dir)
        rebuild_index(workspace)
    return outcome


def _consolidate(draft: Draft) -> None:
    files, ages = _sound_files(draft), Ages(draft)
    judged = files if draft.store.name != "global" else []
    findings, audit = make_safe_fixes(draft, judged)
    stale: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.level == "stale":
            stale.setdefault(finding.file, []).append(finding)
    moves = retire(draft, files, stale) if draft.store.name != "global" else {}
    for file in draft.files(files):
        if file.role in ("entry", "bank", "instructions") and draft.may_edit(file):
            _pin_dates(draft, file, ages)
    mend_links(draft, draft.files(files), moves)
    # One step can make work for another, and none may be left for a second run.
    chores = len(draft.work_order)
    before = None
    while draft.edits != before:
        before = draft.edits
        del draft.work_order[chores:]
        _tidy(draft, files, ages)
    remaining = draft.files(files)
    _drop_spent_records(draft)
    draft.work_order += disputes(draft, remaining)
    for file in remaining:
        if lines := [f"line {finding.line}: {finding.message}" for finding in stale.get(file.path, ())]:
            ask = f"{count(len(lines), 'stale claim')} with no safe fix; reword or remove each"
            draft.work_order.append(Chore(file.path, ask, lines))
    edited = {edit.path for edit in draft.edits}  # Their lines are about to get other numbers.
    draft.work_order += lines_to_read(draft, [file for file in judged if file.path not in edited], audit)
    if draft.store.name == "global" and remaining:
        write_index(draft, remaining)


def _sound_files(draft: Draft) -> list[MemoryFile]:
    workspace, sound = draft.workspace, []
    ours = (file for file in workspace.files if file.safe_store == draft.store.name)
    for file in workspace.readable(file for file in ours if file.role not in ("archive", "notes", "index")):
        text = "\n".join(file.document.lines)
        if fault := secret_in(text) or (_CONFLICT.search(text) and "conflict markers"):
            draft.work_order.append(
                Chore(file.path, f"it holds {fault}, so it was left alone; fix that first")
            )
        else:
            sound.append(file)
    return sound


def _pin_dates(draft: Draft, file: MemoryFile, ages: Ages) -> None:
    document = draft.document(file)
    changed = {}
    for index, matches in dates.events(document):
        place, line = f"{file.path}:{index + 1}", document.lines[index]
        if written := ages.written(file, index):
            changed[index] = [dates.dated(line, matches, written.date())]
            draft.summary.append(f"{place}: dated “{matches[0][0]}”, written on {written.date()}")
        else:
            ask = f"no commit here shows when “{matches[0][0]}” was written; put the date in its place"
            draft.work_order.append(Chore(place, ask, [quote(line)]))
    draft.replace_lines(file, changed)


def _tidy(draft: Draft, files: Sequence[MemoryFile], ages: Ages) -> None:
    losers = list(overruled(draft, statements(draft, draft.files(files)), ages))
    draft.summary += [f"{loser} is archived, overruled by {winner}" for loser, winner in losers]
    moves = drop(draft, losers)
    mend_links(draft, draft.files(files), moves)
    spare = list(duplicates(draft, statements(draft, draft.files(files))))
    draft.summary += [f"{copy.place} is archived, as {keeper.place} says the same" for copy, keeper in spare]
    moves = drop(draft, spare)
    mend_links(draft, draft.files(files), moves)
    for file in draft.files(files):
        if is_memory_file(file) and draft.may_edit(file):
            moves = shrink(draft, file, ages)
            mend_links(draft, draft.files(files), moves)


def _drop_spent_records(draft: Draft) -> None:
    """Drops the files of `verify` that serve no line. It comes last, to see the lines that this dream removes."""
    workspace, store = draft.workspace, draft.store
    try:
        paths = [path_in(store, f"{VERIFIED}/{path.name}") for path in record_paths(store)]
    except GitmemError as error:
        workspace.notify(str(error))
        return
    if not paths:
        return
    files = draft.files([file for file in workspace.files if file.role != "archive"])
    present = {
        line_id(line) for file in files for line in split_lines(source_text(draft.read(file.path) or b""))
    }
    records = [record for path in paths for record in parse_records(path, draft.read(path))]
    records = [record for record in records if record.line_id in present]
    if store.name != "global":
        # One that the code has left behind still dates its line, unless the line was verified again.
        current = set(map(id, filter(VerifiedLines(workspace, workspace.work_tree, ()).is_current, records)))
        renewed = {record.line_id for record in records if id(record) in current}
        records = [record for record in records if id(record) in current or record.line_id not in renewed]
    if spent := sorted(set(paths) - {record.path for record in records}):
        for path in spent:
            draft.put(path, None)
        draft.summary.append(
            f"Dropped {count(len(spent), 'record')} of lines that are gone, or were verified again."
        )
