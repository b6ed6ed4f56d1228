"""Makes entries out of text that is already written, under names that a second run would choose again."""

import hashlib
import re
from bisect import bisect
from collections.abc import Sequence
from datetime import UTC, datetime, time

from gitmem.memory.document import Document
from gitmem.memory.entries import TEXT_LIMIT, render_entry
from gitmem.memory.plans import path_in
from gitmem.memory.remembering import category_folder, entry_name
from gitmem.memory.stores import Store
from gitmem.text.sections import Section, sections
from gitmem.upkeep.drafts.links import rebased
from gitmem.upkeep.drafts.outcome import Draft


def today() -> datetime:
    """Midnight, which says that the text's own hour, and so its own "yesterday", is not known."""
    return datetime.combine(datetime.now().date(), time(), UTC)


def text_mark(text: str) -> str:
    """How the name of this text's entry ends."""
    return f"-{hashlib.sha256(' '.join(text.split()).encode()).hexdigest()[:8]}.md"


def can_move(text: str, *, as_entry: bool = True) -> bool:
    """An import works only where it stands, and a link's definition only in the file that uses it."""
    anchored = re.search(r"(?m)(?:^|\s)@[^\s@`]+\.md\b|^ {0,3}\[[^\]\n]+\]: +\S+$", text)
    return not anchored and not (as_entry and len(text.encode()) > TEXT_LIMIT)


def is_title(document: Document, section: Section) -> bool:
    return section.level == 1 and section is next(one for one in document.derive(sections) if one.level)


def headings_above(document: Document, line: int) -> str:
    """Returns what must go with text that moves: "Naming" means little alone, and "History" makes it no claim."""
    found = document.derive(sections)
    own = found[bisect(found, line, key=lambda section: section.start) - 1]
    chain = (*own.above, own) if own.level and own.start < line else own.above
    kept = [section for section in chain if not is_title(document, section)]
    # A first-level heading that came first would be taken for the entry's title.
    title = "# Moved text\n\n" if kept and kept[0].level == 1 else ""
    return title + "".join(f"{'#' * section.level} {section.title}\n\n" for section in kept)


def file_entry(
    draft: Draft,
    store: Store,
    category: str | None,
    text: str,
    *,
    source: str = "",
    above: str = "",
    created: datetime | None = None,
    paths: Sequence[str] = (),
) -> str:
    """Plans the entry and returns its path. `source` is the file that the text's links start from.

    `above` goes before the text, and plays no part in the name.
    """
    created = created or today()
    folder, mark = category_folder(store, category), text_mark(above + text)
    # A run that was cut short on an earlier day may have written it.
    earlier = draft.names_by_ending(store.locate(folder)).get(mark)
    name = f"{folder}/{earlier or entry_name(text, created).rpartition('-')[0] + mark}"
    text = above + text
    if source:
        text = rebased(draft, text, source, path_in(store, name))
    data = render_entry(text, created, paths=paths)
    if earlier and not (draft.read(path_in(store, name)) or b"").endswith(f"{text}\n".encode()):
        # Someone has edited that one since, so it no longer holds this text.
        name = f"{folder}/{entry_name(text, created)}.md"
    return draft.add(store, name, data)
