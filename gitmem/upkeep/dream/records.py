"""Drops what `verify` recorded of lines that are gone."""

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.base.printable import count
from gitmem.memory.document import split_lines
from gitmem.memory.plans import path_in
from gitmem.review.verified import FOLDER, id_in, line_id, record_paths
from gitmem.upkeep.drafts.outcome import Draft


def drop_spent_records(draft: Draft) -> None:
    """Comes last, so that it also drops the records of lines that this dream removes."""
    workspace, store = draft.workspace, draft.store
    try:
        records = [path_in(store, f"{FOLDER}/{path.name}") for path in record_paths(store)]
    except GitmemError as error:
        workspace.notify(str(error))
        return
    if not records:
        return
    files = draft.files([file for file in workspace.files if file.role != "archive"])
    texts = (source_text(draft.read(file.path) or b"") for file in files)
    present = {line_id(line) for text in texts for line in split_lines(text)}
    if spent := [path for path in records if id_in(path) not in present]:
        for path in spent:
            draft.put(path, None)
        draft.summary.append(f"Dropped {count(len(spent), 'record')} of verified lines that are gone.")
