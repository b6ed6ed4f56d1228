"""What is asked for, and the pieces that an answer is made of."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from types import MappingProxyType
from typing import NamedTuple

from gitmem.check.findings import Finding


class LoadRequest(NamedTuple):
    paths: Sequence[str] = ()  # from the repository's root
    task: str = ""
    budget: int | None = None  # in UTF-8 bytes; `load_budget` if None
    everything: bool = False
    #: Files that the agent reads by itself, as `HostFiles.read` gives them.
    host_files: Mapping[str, int | None] = MappingProxyType({})
    turned_off: Collection[str] = ()  # files that the agent's settings keep from it
    #: For a hook at a session's start: the marker comes only with a bank, or where there is no memory.
    unasked: bool = False
    #: For a hook on a file tool: only what bears on `paths` and is new to the session, or else no text.
    only_new: bool = False

    @property
    def is_focused(self) -> bool:
        """Whether it asks only for what bears on some paths."""
        return bool(self.paths) and not self.everything


class Layer(IntEnum):
    """From general to specific."""

    GLOBAL = auto()
    PROJECT = auto()
    BANK = auto()
    ENTRIES = auto()
    BRANCH = auto()
    LOCAL = auto()
    HISTORY = auto()
    PINS = auto()


class Rank(IntEnum):
    """The order in which the budget is spent."""

    PIN = auto()
    WARNING = auto()  # a false line in a file that the agent has read by itself
    ALWAYS = auto()
    BRIEF = auto()
    MATCH = auto()
    SHORT = auto()  # a short file that is meant to be loaded whole
    ENTRY = auto()
    MUST = auto()  # a line that says must, never or always
    KEY = auto()  # gotchas, commands and the current focus
    STRESSED = auto()  # next steps, constraints, and whatever its author calls important
    ADVICE = auto()  # a line that warns, or gives a reason
    RULE = auto()
    PLAIN = auto()
    BACKGROUND = auto()
    DIARY = auto()
    OPENING = auto()  # the first lines of a block that may be too long to load
    NAMED = auto()  # never loaded, only named in the table of contents


class MatchOrder(IntEnum):
    """Starts the order of an item of the rank MATCH."""

    WORKFLOW = auto()
    ENTRY = auto()
    HISTORY = auto()
    SCOPED = auto()  # the first share of the files that are for these paths alone
    LINE = auto()
    SCOPED_REST = auto()
    WEAK_LINE = auto()
    TASK_SECTION = auto()


@dataclass(frozen=True, eq=False)
class Loadable:
    """A pin, an entry or a part of a section. It is loaded whole or not at all."""

    kind: str  # pin, entry, section, warning or history
    layer: Layer
    label: str  # what it is printed under: its file's name, or the name of a set of entries
    text: str  # as it is printed, with its marks
    rank: Rank
    order: tuple[float, ...] = ()  # within its rank, lowest first
    file: str = ""
    lines: range = range(0)  # indexes into the file's lines
    title: str = ""  # an entry's id, or a section's heading
    level: int = 0  # a section's; 0 under no heading, or under the file's own title
    #: The headings above it, each with its index, which are printed even if their own text is not.
    headings: tuple[tuple[int, str], ...] = ()
    follows: "Loadable | None" = None  # the part of its section that must be loaded before it
    characters: int = 0  # what it takes from `memory_budget`
    findings: Sequence[Finding] = ()
    #: A few lines out of a section. It is not printed where a part that holds it is.
    is_excerpt: bool = False

    def holds(self, other: "Loadable") -> bool:
        """For two items of one file."""
        return self.lines.start <= other.lines.start and other.lines.stop <= self.lines.stop


def size(text: str) -> int:
    """Its bytes, as a line of output."""
    return len(text.encode("utf-8", "backslashreplace")) + 1
