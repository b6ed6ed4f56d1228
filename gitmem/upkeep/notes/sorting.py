"""Files the inbox's rough notes as entries."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from gitmem.base.errors import GitmemError
from gitmem.base.printable import count
from gitmem.memory import disk, inbox, templates
from gitmem.memory.document import Document
from gitmem.memory.edits import appended
from gitmem.memory.entries import entries
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.names import ARCHIVE, NOTES
from gitmem.memory.plans import FileEdit, path_in
from gitmem.memory.remembering import checked_text
from gitmem.memory.secrets import secret_lines
from gitmem.memory.stores import Store
from gitmem.memory.workspace import Workspace
from gitmem.text.dates import DATE, date_in
from gitmem.text.sections import RULER, Section, outermost, pieces, text_of, trimmed
from gitmem.upkeep.drafts.filing import file_entry, today
from gitmem.upkeep.drafts.links import href
from gitmem.upkeep.drafts.outcome import Chore, Draft, Outcome, carry_out, quote
from gitmem.upkeep.notes.categories import Categories
from gitmem.upkeep.notes.related import Names

INBOX_TITLES = re.compile(r"(?i)\W*(?:\w+ )?(?:notes?|inbox|scratch(?:pad)?)\W*")
QUESTIONS_TITLE = re.compile(r"(?i)\W*(?:open |unanswered )?questions?\W*")
_LABEL, _ANSWER = r"(?i)\W*(?:Q|(?:open )?question)\W{0,2}[:\]]", r"(?i)(?:^|\s)\W{0,4}(?:A|answer)\W{0,2}:"
_CODE = r"(?s)```.*?```|`[^`\n]*`|<!--.*?-->"
#: What may follow the question mark without being an answer: tags, an aside, or a plan to find out.
_NO_ANSWER = (
    r"(?i)[\s*_)!]*(?:\([^()]*\)|(?:ask|find out|check with|not sure|unsure|no idea|tbd|todo)\b[^\n]*)?"
    r"(?:\s+#[\w/-]+)*\s*"
)


@dataclass(frozen=True)
class Note:
    text: str
    line: int
    category: str | None = None
    created: datetime | None = None
    under_questions: bool = False  # whether its heading calls it one

    @property
    def is_open(self) -> bool:
        """Whether it asks something, and so is no fact yet."""
        return self.under_questions or is_question(self.text)


def notes(workspace: Workspace, store: StoreName = "team", *, apply: bool = False) -> Outcome:
    rotation: list[FileEdit] = []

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


def _process(draft: Draft, file: MemoryFile) -> list[FileEdit]:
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
    facts, questions = [note for note in found if not note.is_open], [note for note in found if note.is_open]
    _file(draft, store, file, [replace(n, category=n.category or categories.of(n.text)) for n in facts])
    for note in questions:
        ask = "this question stays in the inbox; put the answer in its place, and it is filed next time"
        draft.work_order.append(Chore(file.path, ask, [quote(note.text)]))
    if not facts:
        draft.summary.append(f"{file.path} holds only questions.")
        return []
    archive = disk.unused_name(store.locate(f"{ARCHIVE}/{today():%Y-%m-%d}-{NOTES}"))
    shown, fresh = path_in(store, f"{ARCHIVE}/{archive.name}"), templates.NOTES.encode()
    if questions:
        fresh = appended(fresh, ["", *(line for note in questions for line in as_inbox_lines(note.text))])
    then = f"keeps {count(len(questions), 'question')}" if questions else "starts afresh"
    draft.summary.append(f"The original goes to {shown}, and the inbox {then}.")

    def reset_inbox() -> None:
        if inbox.rotate(workspace.locate(file.path), archive, data, fresh):
            draft.summary.append("A note was added meanwhile; it is still in the inbox.")

    draft.finish = reset_inbox
    return [FileEdit(shown, None, data), FileEdit(file.path, data, fresh)]


def split_notes(document: Document, categories: Categories) -> Iterator[Note]:
    """A heading opens one note, unless it only gives a category or a date to the notes under it."""
    # A note that is appended to a fresh inbox touches its prompt, and would take it along.
    prompts = {line for line in templates.NOTES.splitlines() if line.startswith("<!--")}
    document = document._replace(lines=tuple("" if line in prompts else line for line in document.lines))

    def under(lines: range, parts: Sequence[Section], above: Note) -> Iterator[Note]:
        for piece in pieces(document, range(lines.start, parts[0].lines.start if parts else lines.stop)):
            text = _without_bullet(text_of(document, piece))
            if re.sub(r"(?s)<!--.*?-->", "", text).strip() and not re.fullmatch(RULER, text):
                yield replace(above, text=text, line=piece.start + 1)
        for part in parts:
            body = range(part.body, part.lines.stop)
            words = re.sub(DATE, "", part.title)
            note = replace(above, created=date_in(part.title) or above.created)
            if category := categories.named(words.strip(" -–—:()")):
                yield from under(body, part.children, replace(note, category=category))
            elif QUESTIONS_TITLE.fullmatch(words):
                yield from under(body, part.children, replace(note, under_questions=True))
            elif INBOX_TITLES.fullmatch(words) or (note.created and not re.search(r"[^\W\d]", words)):
                yield from under(body, part.children, note)
            else:
                yield replace(
                    note, text=text_of(document, trimmed(document, part.lines)), line=part.lines.start + 1
                )

    whole = range(document.front.stop, len(document.lines))
    parts = outermost(document, titled=False)
    if parts and parts[0].level == 1 and len(parts) == 1 and parts[0].children:
        parts = [replace(parts[0], title=NOTES.removesuffix(".md"))]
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
    new: set[str] = set()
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
        new.add(path)
        draft.summary.append(f"{source.path}:{note.line} → {path}")
        if not note.category:
            ask = "no heading, tag or keyword names a category; move the file if another folder suits it"
            draft.work_order.append(Chore(path, ask, [quote(text)]))
    names = Names(texts)
    for file in draft.files([]):
        named = names.named_by(file.path) if file.path in new else ()
        if links := [f"[{name}]({href(file.path, other)})" for other, name in named]:
            draft.write(file, appended(draft.read(file.path) or b"", ["", f"Related: {', '.join(links)}"]))


def _said(text: str) -> tuple[str, ...]:
    return tuple(re.sub(r"\n\nRelated: \[.*\)\Z", "", text).split())


def is_question(text: str) -> bool:
    if re.match(_LABEL, text):
        return not re.search(_ANSWER, text)
    prose = re.sub(_CODE, lambda code: "" if "\n" in code[0] or code[0][0] == "<" else "code", text)
    last = max(map(prose.rfind, "?？؟"))
    return last >= 0 and bool(re.fullmatch(_NO_ANSWER, prose[last + 1 :][:500]))


def as_inbox_lines(text: str) -> list[str]:
    """One list item that still reads as a question. A heading would take in the notes that are added later."""
    text = re.sub(r"(?m)\A#+ +|\A[-*+] +", "", text)
    item = textwrap.indent(text if is_question(text) else f"Question: {text}", "  ")
    return f"- {item.lstrip()}".split("\n")
