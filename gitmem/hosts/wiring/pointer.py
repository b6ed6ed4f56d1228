"""A short block in an agent's instruction file, for wherever hooks are absent, unapproved or silent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.memory import marked
from gitmem.memory.document import split_lines

RULE = "memory-bank-instructions.md"
#: A line of a block that is not in here counts as the user's, so a rewording must still know the old one.
TEXT = (
    "## Memory",
    "",
    "This project keeps its memory with gitmem. Where that command is not installed, skip this section.",
    "",
    "- At the start of a task and after compaction, run `gitmem load`, unless its notes are in your context.",
    "- `gitmem load PATH` gives the notes on one file, and `gitmem search WORDS` finds the rest.",
    '- Keep a gotcha, a decision with its reason or a command: `gitmem remember "Short title. Two sentences."`',
    '- On "initialize memory bank" run `gitmem init --bank`, on "update memory bank" `gitmem update`, '
    'and on "add task" `gitmem task add --help`.',
)
#: Several agents read one file, so the block names those that it is there for.
_OWNERS = re.compile(r"<!-- for: (.*) -->")


@dataclass(frozen=True)
class Pointer:
    owner: str
    paths: Sequence[str]
    what: str = "instructions"
    events: Sequence[str] = ("instructions",)

    def is_in(self, text: str) -> bool:
        return self.owner in _owners(text)

    def added(self, text: str | None) -> str:
        return _with_owners(text or "", {*_owners(text or ""), self.owner})

    def removed(self, text: str) -> str | None:
        if others := _owners(text) - {self.owner}:
            return _with_owners(text, others)
        return marked.without_block(_tidied(text), marked.POINTER).decode() or None


def _owners(text: str) -> set[str]:
    found = map(_OWNERS.fullmatch, marked.content(split_lines(text), marked.POINTER))
    return {name for match in found if match for name in match[1].split(", ")}


def _with_owners(text: str, owners: set[str]) -> str:
    inside = [f"<!-- for: {', '.join(sorted(owners))} -->", *TEXT]
    return marked.with_block(_tidied(text), "it", marked.POINTER, inside).decode()


def _tidied(text: str) -> bytes:
    """Agents add their notes under the block's heading, and formatters wrap its lines anew."""
    ours = " ".join(TEXT)
    return marked.with_strays_below(
        text.encode(), marked.POINTER, lambda line: _OWNERS.match(line) or line.strip("-* ") in ours
    )
