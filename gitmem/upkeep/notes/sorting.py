"""Files the inbox's rough notes as entries."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import PurePosixPath

from gitmem.errors import GitmemError
from gitmem.memory import disk, inbox, templates
from gitmem.memory.document import Document
from gitmem.memory.entries import entries
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.names import ARCHIVE, NOTES
from gitmem.memory.plans import Edit, appended, path_in
from gitmem.memory.remembering import checked_text
from gitmem.memory.secrets import secret_lines
from gitmem.memory.stores import Store
from gitmem.memory.workspace import Workspace
from gitmem.upkeep.drafts.filing import file_entry, today
from gitmem.upkeep.drafts.links import href
from gitmem.upkeep.drafts.outcome import Chore, Draft, Outcome, carry_out, quote
from gitmem.upkeep.notes.categories import Categories, mentions
from gitmem.upkeep.text.outline import DATE, RULE, Section, date_in, pieces, sections, text_of, trimmed
from gitmem.upkeep.text.statements import NAMED_CATEGORIES

INBOX_TITLES = re.compile(r"(?i)\W*(?:\w+ )?(?:notes?|inbox|scratch(?:pad)?)\W*")


@dataclass(frozen=True)
class Note:
    text: str
    line: int
    category: str | None = None
    created: datetime | None = None


def notes(workspace: Workspace, store: StoreName = "team", *, apply: bool = False) -> Outcome:
    rotation: list[Edit] = []

    def steps(draft: Draft) -> None:
        found = (file for file in workspace.files if file.role == "notes" and file.store == store)
        if file := next(found, None):
            rotation.extend(_process(draft, file))
        else:
            path = path_in(draft.store, NOTES)
            draft.summary.append(f"There is no inbox yet; rough notes go in {path}")
            draft.create(path, templates.NOTES.encode())

    outcome = carry_out(workspace, store, steps, apply=apply)
    return replace(outcome, edits=[*outcome.edits, *rotation])


def _process(draft: Draft, file: MemoryFile) -> list[Edit]:
    workspace = draft.workspace
    data = file.read()
    document = Document.parse(data, file.path)
    for line, what in secret_lines(document.lines):
        raise GitmemError(f"{file.path}:{line} holds {what}, so nothing was filed; take it out and retry")
    store = workspace.store(file.safe_store)
    categories = Categories(store, workspace.config)
    found = list(split_notes(document, categories))
    if not found:
        draft.summary.append(f"{file.path} holds no notes.")
        return []
    _file(draft, store, file, [replace(n, category=n.category or categories.of(n.text)) for n in found])
    archive = disk.unused_name(store.locate(f"{ARCHIVE}/{today():%Y-%m-%d}-{NOTES}"))
    shown, fresh = path_in(store, f"{ARCHIVE}/{archive.name}"), templates.NOTES.encode()
    draft.summary.append(f"The original goes to {shown}, and the inbox starts afresh.")

    def reset_inbox() -> None:
        if inbox.rotate(workspace.locate(file.path), archive, data, fresh):
            draft.summary.append("A note was added meanwhile; it is still in the inbox.")

    draft.finish = reset_inbox
    return [Edit(shown, None, data), Edit(file.path, data, fresh)]


def split_notes(document: Document, categories: Categories) -> Iterator[Note]:
    """A heading opens one note, unless it only gives a category or a date to the notes under it."""
    # A note that is appended to a fresh inbox touches its prompt, and would take it along.
    prompts = {line for line in templates.NOTES.splitlines() if line.startswith("<!--")}
    document = replace(document, lines=tuple("" if line in prompts else line for line in document.lines))

    def under(lines: range, parts: Sequence[Section], above: Note) -> Iterator[Note]:
        for piece in pieces(document, range(lines.start, parts[0].lines.start if parts else lines.stop)):
            text = _without_bullet(text_of(document, piece))
            if re.sub(r"(?s)<!--.*?-->", "", text).strip() and not RULE.fullmatch(text):
                yield replace(above, text=text, line=piece.start + 1)
        for part in parts:
            body = range(part.heading.end, part.lines.stop)
            words = DATE.sub("", part.title)
            note = replace(above, created=date_in(part.title) or above.created)
            if category := categories.named(words.strip(" -–—:()")):
                yield from under(body, part.children, replace(note, category=category))
            elif INBOX_TITLES.fullmatch(words) or (note.created and not re.search(r"[^\W\d]", words)):
                yield from under(body, part.children, note)
            else:
                yield replace(
                    note, text=text_of(document, trimmed(document, part.lines)), line=part.lines.start + 1
                )

    whole = range(document.front.stop, len(document.lines))
    parts = sections(document, titled=False)
    if parts and parts[0].heading.level == 1 and len(parts) == 1 and parts[0].children:
        parts = [replace(parts[0], heading=replace(parts[0].heading, text=NOTES.removesuffix(".md")))]
    return under(whole, parts, Note("", 0))


def _without_bullet(text: str) -> str:
    if bullet := re.match(r" ?[-*+]\s+(?!\[[ xX]\])", text):
        first, _, rest = text[bullet.end() :].partition("\n")
        return f"{first}\n{textwrap.dedent(rest)}".rstrip()
    return text


def _file(draft: Draft, store: Store, source: MemoryFile, found: Sequence[Note]) -> None:
    shared = store.name == "team"
    known = [
        e for e in entries(draft.workspace) if e.file.store == store.name and not (shared and e.file.personal)
    ]
    texts = {entry.file.path: entry.text for entry in known}
    held = {_said(entry.text): entry.file.path for entry in known if not entry.branch}
    new: list[str] = []
    for note in found:
        try:
            text = checked_text(note.text)
        except GitmemError as error:
            raise GitmemError(f"{source.path}:{note.line}: {error}") from None
        if _said(text) in held:
            draft.summary.append(f"{source.path}:{note.line} is already in {held[_said(text)]}")
            continue
        path = file_entry(draft, store, note.category, text, source=source.path, created=note.created)
        held[_said(text)], texts[path] = path, text
        new.append(path)
        draft.summary.append(f"{source.path}:{note.line} → {path}")
        if not note.category:
            ask = "no heading, tag or keyword names a category; move the file if another folder suits it"
            draft.work_order.append(Chore(path, ask, [quote(text)]))
    names = {path: _names(path, text) for path, text in texts.items()}
    for file in draft.files([]):
        links = [
            f"[{name}]({href(file.path, other)})"
            for other in names
            if other != file.path
            and (name := next((n for n in names[other] if _names_it(texts[file.path], n)), None))
        ]
        if links and file.path in new:
            draft.write(file, appended(draft.read(file.path) or b"", ["", f"Related: {', '.join(links)}"]))


def _said(text: str) -> tuple[str, ...]:
    return tuple(re.sub(r"\n\nRelated: \[.*\)\Z", "", text).split())


def _names(path: str, text: str) -> list[str]:
    """An entry goes by its title or its file's name. One word names only people and companies."""
    file = PurePosixPath(path)
    title = re.match(r"#+ +(?:\w+: +)?([^\n\[\]]+)", text)
    names = [re.sub(r"\s#\w+", "", title[1]).strip()] if title else []
    names += [re.sub(r"[-_]+", " ", file.stem), file.stem]
    named = not NAMED_CATEGORIES.isdisjoint(part.lower() for part in file.parts[-3:-1])
    return [
        name.title() if named and name.islower() else name
        for name in names
        if named or re.search("[ _-]", name)
    ]


def _names_it(text: str, name: str) -> bool:
    # Mark is a person and mark is a word, so one word must have its capital.
    return mentions(text, name, re.IGNORECASE if re.search("[ _-]", name) else 0)
