"""Lays the chosen items out, in a frame that tells the agent what they are."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from gitmem.base.printable import count
from gitmem.memory.untrusted import CLOSE, OPEN
from gitmem.recall.load.items import Loadable, Rank, size

ACTIVE, MISSING = "[Memory Bank: Active]", "[Memory Bank: Missing]"
HOW_TO_START = (
    'There is no memory here yet. `gitmem remember "a fact"` keeps one, `gitmem init` starts MEMORY.md, '
    "and `gitmem init --bank` a memory bank."
)
_WHAT_MARKS_MEAN = "A line marked STALE is false now; check one marked SUSPECT before you rely on it."
_FOR_PATHS = "Notes from the repository that bear on these files:"
_LAYERS = "Below are notes from the repository and the user's own files, from general to specific: the later layer wins."
_BRIEF = " Where project memory disagrees, {} is the source of truth; point out the disagreement."
_NOUNS = {
    "history": "lessons from history",
    "entry": "entries",
    "pin": "pins",
    "section": "sections",
    "warning": "warnings",
    "file": "files",
}
_CONTENTS_LABEL = "==> not loaded: headings, by line number <=="
_STALE_LINES = 6


class Frame(NamedTuple):
    """The words around the notes."""

    marker: str = ACTIVE  # empty for a hook, unless it starts a session with a bank or with no memory
    terse: bool = False
    brief: str = ""  # its file's name, if there is one
    notices: Sequence[str] = ()
    where: str = ""
    is_for_paths: bool = False

    def page(self, shown: Sequence[Loadable], left: Sequence[Loadable], contents: str) -> str:
        """`shown` is in printing order."""
        cuts = {(item.file, item.lines.start) for item in left if item.follows}
        notes = "\n\n".join(filter(None, [_layers([i for i in shown if i.kind != "pin"], cuts), contents]))
        pins = [item.text for item in shown if item.kind == "pin"]
        parts = [
            *self._opening(shown),
            f"{OPEN}\n{notes}\n{CLOSE}" if notes else "",
            "\n".join(["Pins for this session:", *pins]) if pins else "",
            left_out(left, terse=self.terse),
            *self.notices,
            self.where,
        ]
        return "\n".join(filter(None, parts))

    def _opening(self, shown: Sequence[Loadable]) -> list[str]:
        if self.marker == MISSING:
            return [MISSING, HOW_TO_START]
        has_marks = any(item.findings for item in shown)
        marks = _WHAT_MARKS_MEAN if has_marks and not self.terse else ""
        framing = "" if self.terse else _LAYERS + (_BRIEF.format(self.brief) if self.brief else "")
        if not self.marker:
            return [_FOR_PATHS if self.is_for_paths else framing, marks]
        summary = f"Loaded {_summary(shown)}. Please open your reply with {ACTIVE}"
        summary += "." if self.terse or self.is_for_paths else " and a one-line summary of the project."
        if self.is_for_paths:
            return [ACTIVE, summary, "" if self.terse else _FOR_PATHS, marks]
        return [ACTIVE, summary, framing, marks]


def tally(items: Sequence[Loadable]) -> Counter[str]:
    """By kind. The parts of one section count once."""
    starts = groupby(items, lambda i: (i.file, i.title, i.level) if i.kind == "section" else i)
    return Counter(next(parts).kind for _, parts in starts)


def left_out(left: Sequence[Loadable], *, terse: bool) -> str:
    if not left:
        return ""
    line = f"Left out: {_listed(tally(left))}; `gitmem load --all` prints everything"
    return f"{line}." if terse else f"{line}, and `gitmem search WORDS` finds a passage."


def _summary(shown: Sequence[Loadable]) -> str:
    files = len({item.file for item in shown if item.kind == "section"})
    counts = tally([item for item in shown if item.kind in ("entry", "pin")])
    text = _listed(Counter(file=files) + counts).replace("file", "memory file") or "no notes"
    text = f"from {text}" if files else text
    doubts = Counter(level for level, _, _ in {(f.level, f.file, f.line) for i in shown for f in i.findings})
    flagged = [count(doubts[level], f"{level} line") for level in ("stale", "suspect") if doubts[level]]
    return f"{text}, with {' and '.join(flagged)}" if flagged else text


def _listed(counts: Counter[str]) -> str:
    words = [
        count(number, "lesson from history" if kind == "history" else kind, _NOUNS[kind])
        for kind, number in counts.items()
    ]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _layers(shown: Sequence[Loadable], cuts: set[tuple[str, int]]) -> str:
    groups = groupby(shown, lambda item: item.label)
    return "\n\n".join(f"==> {label} <==\n{_text(list(items), cuts)}" for label, items in groups)


def _text(items: Sequence[Loadable], cuts: set[tuple[str, int]]) -> str:
    if items[0].kind != "section":
        return "\n".join(item.text for item in items)
    lines: list[str] = []
    end = 0
    for item in items:
        headings = [heading for index, heading in item.headings if index >= end]
        if item.is_excerpt:
            lines += [*headings, f"{item.lines.start + 1}: {item.text.lstrip(' ')}"]
        else:
            if lines and (headings or not item.text.startswith(("- ", "* ", "|"))):
                lines.append("")
            # A part from the middle of a section says where it is from.
            is_apart = item.lines.start > end and item.rank == Rank.MATCH and not item.text.startswith("#")
            lines += [*headings, *([f"(line {item.lines.start + 1})"] if is_apart else []), item.text]
        end = max(end, item.lines.stop)
        if not item.is_excerpt and (item.file, end) in cuts:
            lines.append(f"(goes on at line {end + 1})")
    return "\n".join(lines)


def table_of_contents(left: Sequence[Loadable], room: int) -> str:
    """As deep as `room` allows. Every file is named before any heading is, and diaries come last."""
    parts = (item for item in left if item.kind == "section" and not item.is_excerpt)
    files = [list(group) for _, group in groupby(parts, lambda item: item.label)]
    offers: list[tuple[tuple[float, ...], int, int, str]] = []
    for number, items in enumerate(files):
        offers.append(((-1, min(item.rank for item in items)), number, -1, _file_row(items)))
        rows = _heading_rows(items)
        top = min((row[1] for row in rows), default=0)
        for place, (index, level, item, title) in enumerate(rows):
            late = item.rank == Rank.DIARY
            worth = (late, level - top, item.rank, item.order[0] if late else 0, place)
            offers.append((worth, number, index, f"{'  ' * (level - top + 1)}{index + 1} {title}"))
    room -= size(_CONTENTS_LABEL) + 1
    kept = []
    for _, number, index, row in sorted(offers):
        room -= size(row)
        if room < 0:
            break
        kept.append((number, index, row))
    return "\n".join([_CONTENTS_LABEL, *(row for _, _, row in sorted(kept))]) if kept else ""


def _file_row(items: Sequence[Loadable]) -> str:
    lines = sum(len(item.lines) for item in items)
    row = f"{items[0].label} ({count(lines, 'line')} from line {items[0].lines.start + 1}"
    stale = sorted({f.line for item in items for f in item.findings if f.level == "stale"})
    if stale:
        more = "…" if len(stale) > _STALE_LINES else ""
        row += f"; STALE at {', '.join(map(str, stale[:_STALE_LINES]))}{more}"
    return f"{row})"


def _heading_rows(items: Sequence[Loadable]) -> list[tuple[int, int, Loadable, str]]:
    """One row a section. The file's own title is no section."""
    starts = [next(parts) for _, parts in groupby(items, lambda item: (item.title, item.level))]
    rows = [item for item in starts if item.level]
    return [(i.lines.start, i.level, i, f"{i.title} (the rest)" if i.follows else i.title) for i in rows]
