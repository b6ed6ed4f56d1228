"""What two versions of memory say differently, with the rules, commands and values first."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gitmem.base.printable import shortened
from gitmem.memory.config import Config
from gitmem.memory.discovery import discover
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.marked import owned_lines
from gitmem.memory.memo import Memo
from gitmem.memory.untrusted import without_secrets
from gitmem.memory.workspace import Workspace
from gitmem.repo.snapshots import Snapshot
from gitmem.text.emphasis import Force, force_of
from gitmem.text.lines import wording
from gitmem.text.names import FOREIGN_PROGRAMS
from gitmem.text.runners import RUNNERS
from gitmem.text.sections import sections
from gitmem.text.stance import Stance, is_record, of_heading
from gitmem.text.terms import keywords

#: The share of their words that two lines have in common if one is a rewording of the other.
_ALIKE = 0.55
_ROLES = ("entry", "instructions", "rule", "bank", "notes")
_LEAST_WORDS = 3
_MOST_PAIRED, _SHOWN = 300, 200
#: A lead-in, a comment, a box to tick or a table's ruler.
_FRAGMENT = r".*[:：]\W*$|<!--|\[[ xX]\]|[\W_]*$"
_VALUE = r"`[^`]+`|\d+(?:\.\d+)*"


class Difference(NamedTuple):
    file: MemoryFile
    line: int  # in the later version, unless it was removed
    old: str  # empty if it was added; like `new`, on one line and without secrets
    new: str  # empty if it was removed

    def __str__(self) -> str:
        """A long line is cut, and one that was reworded is cut around the place where it differs."""
        same = next((at for at, (a, b) in enumerate(zip(self.old, self.new, strict=False)) if a != b), 0)
        start = self.new.rfind(" ", 0, same - _SHOWN // 2) + 1 if same > _SHOWN // 2 else 0
        old, new = ("… " * bool(start) + shortened(text[start:], _SHOWN) for text in (self.old, self.new))
        return f"was: {old}\nnow: {new}" if old and new else f"new: {new}" if new else f"gone: {old}"

    @property
    def holds_everywhere(self) -> bool:
        """Whether it is a fact, and no rough note or one branch's entry."""
        return self.file.role != "notes" and self.file.document.meta.get("branch") in (None, "")

    @property
    def rank(self) -> tuple[int, bool]:
        """Lower for what an agent can least afford to miss."""
        forces = {force_of(self.old), force_of(self.new)}
        old, new = (set(re.findall(_VALUE, text)) for text in (self.old, self.new))
        has_command = any(_is_command(value.strip("`")) for value in old ^ new)
        if (
            (old - new and new - old)
            or forces & {Force.ORDER, Force.RULE}
            or has_command
            or self.file.role == "entry"
        ):
            tier = 0
        else:
            tier = 1 if old != new or Force.ADVICE in forces else 2
        # What is loaded only for some files matters less.
        is_narrow = bool(self.file.scope) or self.file.role not in ("instructions", "entry")
        return tier + is_narrow, not (self.old and self.new)


def differences(workspace: Workspace, before: Snapshot, after: Snapshot) -> list[Difference]:
    """Returns what was added, reworded and removed, the most needed first. Text that only moved is no difference."""
    memo = Memo("sections", workspace.home, spare=400)
    earlier, later = changed_memory(workspace, before, after), changed_memory(workspace, after, before)
    old, new = list(_said(earlier, later, memo)), list(_said(later, earlier, memo))
    memo.save()
    had, has = (
        {_plain(sentence) for each in side for sentence in _sentences(each.new)} for side in (old, new)
    )
    gone, found = _without(old, has), []
    words = {each: keywords(each.new) for each in gone[:_MOST_PAIRED]}
    for each in _without(new, had):
        own = keywords(each.new)
        best = max(words, key=lambda other: _likeness(own, words[other]), default=None)
        if best and _likeness(own, words[best]) >= _ALIKE:
            gone = [other for other in gone if other.new != best.new]
            each = each._replace(old=best.new)
        found.append(each)
    found += [each._replace(old=each.new, new="") for each in gone]
    # Teams keep a copy of their instructions for each agent.
    distinct = {(each.old, each.new): each for each in sorted(found, key=lambda each: each.rank)[::-1]}
    return sorted(distinct.values(), key=lambda each: (each.rank, each.file.path, each.line))


def changed_memory(workspace: Workspace, snapshot: Snapshot, other: Snapshot) -> list[MemoryFile]:
    """Returns the snapshot's shared memory files that the other snapshot lacks, or has with other content."""
    files = snapshot.derive(_memory, workspace.config.include, workspace.config.exclude)
    return [
        f
        for f in files
        if f.path not in other.files or other.content_id(f.path) != snapshot.content_id(f.path)
    ]


def _memory(snapshot: Snapshot, include: tuple[str, ...], exclude: tuple[str, ...]) -> list[MemoryFile]:
    # What is amiss in a commit's memory is for the check to report.
    files = discover(snapshot, Config(include=include, exclude=exclude), lambda _: None)
    return [file for file in files if file.role != "archive" and not file.is_private]


def _said(files: Sequence[MemoryFile], others: Sequence[MemoryFile], memo: Memo) -> Iterator[Difference]:
    """Yields each statement of the files that has a line which the file of the same name among `others` lacks."""
    by_path = {file.path: file for file in others}
    for file in files:
        with suppress(UnreadableError):  # The check names the cause.
            if file.role not in _ROLES or is_record(file):
                continue
            known = set(by_path[file.path].document.lines) if file.path in by_path else set()
            yield from _statements(file, known, memo)


def _statements(file: MemoryFile, known: set[str], memo: Memo) -> Iterator[Difference]:
    document = file.document
    lines, owned = without_secrets(document.lines), owned_lines(document.lines)
    if file.role == "entry" and not owned:
        if text := " ".join(document._replace(lines=tuple(lines)).body.split()):
            yield Difference(file, document.front.stop + 1, "", text)
        return
    for section in sections(document, memo):
        if any(of_heading(one.title) is Stance.SILENT for one in (*section.above, section) if one.level > 1):
            continue
        for start, stop, is_code in section.units:
            if start not in owned and not known.issuperset(document.lines[start:stop]):
                text = wording(" ".join(lines[start:stop]))
                is_statement = "`" in text or len(text.split()) >= _LEAST_WORDS or len(keywords(text)) > 1
                if _is_command(text) if is_code else is_statement and not re.match(_FRAGMENT, text):
                    yield Difference(file, start + 1, "", f"`{text}`" if is_code else text)


def _is_command(text: str) -> bool:
    program, space, _ = text.removeprefix("$ ").partition(" ")
    return bool(space) and (program in RUNNERS or program in FOREIGN_PROGRAMS or program.startswith("./"))


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?。])\s+", text)


def _plain(sentence: str) -> str:
    return re.sub(r"(?<!\w)[*_]+|[*_]+(?!\w)", "", sentence).removesuffix(".")


def _without(said: Sequence[Difference], kept: set[str]) -> list[Difference]:
    """Returns what is left of each statement without the sentences that both versions have."""
    rests = (" ".join(one for one in _sentences(each.new) if _plain(one) not in kept) for each in said)
    return [each._replace(new=rest) for each, rest in zip(said, rests, strict=True) if rest]


def _likeness(one: set[str], other: set[str]) -> float:
    """Returns the share of the words of each that the other has, on average."""
    return len(one & other) * (1 / len(one) + 1 / len(other)) / 2 if one and other else 0
