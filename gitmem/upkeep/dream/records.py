"""Drops the files of `verify` in which no record serves any more."""

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.base.printable import count
from gitmem.memory.document import split_lines
from gitmem.memory.names import VERIFIED
from gitmem.memory.plans import path_in
from gitmem.review.verified import VerifiedLines, line_id, parse_records, record_paths
from gitmem.upkeep.drafts.outcome import Draft


def drop_spent_records(draft: Draft) -> None:
    """Comes last, so that it also drops the records of lines that this dream removes."""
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
