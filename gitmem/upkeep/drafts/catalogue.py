"""The index of entries in the global store's README.md."""

from collections.abc import Sequence
from itertools import groupby

from gitmem.memory import marked
from gitmem.memory.entries import entry_id
from gitmem.memory.files import MemoryFile
from gitmem.memory.plans import path_in
from gitmem.upkeep.drafts.links import href
from gitmem.upkeep.drafts.outcome import Draft

BLOCK = "index"
_TITLE_LENGTH = 70


def write_index(draft: Draft, files: Sequence[MemoryFile]) -> None:
    readme = next(
        (file for file in draft.workspace.files if (file.role, file.store) == ("index", "global")), None
    )
    path = readme.path if readme else path_in(draft.store, "README.md")
    listed = sorted(
        (entry_id(draft.workspace, file), file.path, file) for file in files if file.role == "entry"
    )
    lines: list[str] = []
    for category, members in groupby(listed, lambda item: item[0].partition("/")[0]):
        lines += ["", f"## {marked.as_text(category)}", ""]
        for id_, _, file in members:
            title = draft.document(file).body.partition("\n")[0].lstrip("#-* ") or id_
            lines.append(f"- [{marked.as_text(title[:_TITLE_LENGTH])}]({href(path, file.path)})")
    old = draft.read(path)
    data = marked.with_strays_below(
        old or b"# Memory index\n", BLOCK, lambda line: line.startswith(("## ", "- [", "No entries yet."))
    )
    new = marked.with_block(data, path, BLOCK, [*lines, ""] if lines else ["No entries yet."])
    if new != old:
        draft.put(path, new)
        draft.summary.append(f"{path}: rebuilt the index")
