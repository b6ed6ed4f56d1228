"""What an upkeep command did or would do, and its work order for what needs judgement."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from gitmem.base.printable import count
from gitmem.check.findings import Finding
from gitmem.memory.files import StoreName
from gitmem.memory.memo import digest
from gitmem.memory.plans import FileEdit, Plan
from gitmem.memory.secrets import secret_in
from gitmem.memory.stores import Store
from gitmem.memory.workspace import Workspace
from gitmem.repo.commits import Commit

_QUOTE_LENGTH = 200
#: What led to an edit: the finding that it fixes, or a commit with the text of its trailer.
EditCause = Finding | tuple[Commit, str]


@dataclass(frozen=True)
class Chore:
    """One item of a work order."""

    file: str
    ask: str
    evidence: Sequence[str] = ()
    commands: Sequence[str] = ()


@dataclass(frozen=True)
class Outcome:
    applied: bool
    summary: Sequence[str]
    edits: Sequence[FileEdit]
    work_order: Sequence[Chore]
    causes: Mapping[EditCause, str]

    def as_json(self) -> dict[str, Any]:
        return {
            "applied": self.applied,
            "summary": list(self.summary),
            "changes": [{"file": e.path, "action": e.action, "diff": e.diff} for e in self.edits],
            "work_order": [asdict(chore) for chore in self.work_order],
        }

    def as_text(self, *, diffs: bool = True) -> str:
        parts = [edit.diff for edit in self.edits] if diffs else []
        parts += ["\n".join(self.summary), "\n".join(self._work_order_lines())]
        if diffs:
            parts.append(self._verdict())
        return "\n\n".join(filter(None, parts))

    def _work_order_lines(self) -> Iterator[str]:
        if self.work_order:
            yield "Work order:"
        for number, chore in enumerate(self.work_order, 1):
            yield f"{number}. {chore.file}: {chore.ask}"
            yield from (f"     {line}" for line in chore.evidence)
            yield from (f"     $ {command}" for command in chore.commands)

    def _verdict(self) -> str:
        if not self.edits:
            return "No file to change."
        files = count(len(self.edits), "file")
        return f"Changed {files}." if self.applied else f"This is a preview; --apply changes {files}."


class Draft(Plan):
    """A plan, with the words that go with it."""

    def __init__(self, workspace: Workspace, store: Store) -> None:
        super().__init__(workspace)
        self.store = store
        self.summary: list[str] = []
        self.work_order: list[Chore] = []
        #: Each with a key that names the same edit in every run. Those of `declined` are not made.
        self.causes: dict[EditCause, str] = {}
        self.declined: Container[str] = ()
        #: Runs once the plan is written, still under the lock.
        self.finish: Callable[[], None] = lambda: None
        self._listings: dict[Path, dict[str, str]] = {}

    def names_by_ending(self, folder: Path) -> dict[str, str]:
        """The files that a folder has on disk, by their names from the last dash on."""
        if folder not in self._listings:
            names = sorted((path.name for path in folder.glob("*-*")), reverse=True)
            self._listings[folder] = {name[name.rindex("-") :]: name for name in names}
        return self._listings[folder]


def carry_out(
    workspace: Workspace, store: StoreName, steps: Callable[[Draft], None], *, apply: bool
) -> Outcome:
    """Drafts the steps and, if asked, applies them. A preview takes no lock, so it writes nothing at all."""
    draft = Draft(workspace, workspace.store(store))
    workspace.require_known_format()
    with draft.store.lock() if apply else nullcontext():
        workspace.refresh()
        steps(draft)
        if apply:
            draft.apply()
            draft.finish()
    return Outcome(apply, draft.summary, draft.edits, draft.work_order, draft.causes)


def fix_key(finding: Finding) -> str:
    return digest(repr((finding.file, finding.token, finding.replacement)))[:10]


def quote(text: str) -> str:
    """Text as one short line of evidence."""
    if secret_in(text):
        return "(text with a secret)"
    line = " ".join(text.split())
    return line if len(line) <= _QUOTE_LENGTH else f"{line[:_QUOTE_LENGTH]}…"
