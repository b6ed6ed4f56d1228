"""Reads one memory file into its claims and its errors."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, NamedTuple, TypeVar

from gitmem.base.decoding import source_text
from gitmem.base.patterns import lazy
from gitmem.check.claims import AnyClaim, Fault, Rule
from gitmem.check.parallel import spread
from gitmem.check.rules import RULES, rule
from gitmem.memory.document import FILE_LIMIT, Document, UnreadableError, split_lines
from gitmem.memory.entries import watched
from gitmem.memory.files import MemoryFile
from gitmem.memory.memo import digest
from gitmem.memory.secrets import secret_in, secret_lines
from gitmem.text.blocks import Block, blocks
from gitmem.text.passages import Passage, is_runnable, passages
from gitmem.text.silence import ignored_lines, without_comments
from gitmem.text.stance import Stance, is_record

_ODD_SPACE = lazy(r"(?<=\S)[\xa0\u202f]|(?<=\w)\t")

#: Bytes of memory from which a second process saves more than it costs. Each file counts for a little more.
_WORTH_SPREADING, _PER_FILE = 60_000, 300

#: From this many lines, a file's sections are told apart, so that an edit costs only its own.
_LONG_FILE = 200
R = TypeVar("R")
#: Gives the claims that an earlier version of the file had in each section, by the section's digest.
Known = Callable[[MemoryFile], Mapping[str, tuple[int, Sequence[AnyClaim]]]]


class Extracted(NamedTuple):
    claims: list[AnyClaim]
    faults: list[Fault]
    watches: dict[str, str]
    sections: dict[
        str, tuple[int, int]
    ]  # each one's range of indexes, by a digest of all that decides its claims


def extract_all(
    files: Sequence[MemoryFile], known: Known, then: Callable[[Extracted], R], deadline: float | None
) -> list[R | None]:
    """`then` makes each result small before it passes between processes. A file past the deadline gets None."""
    files = list(map(copy, files))  # Others must go on reading what is on disk.
    sizes = [file.hold() + _PER_FILE for file in files]
    # A file that is long, and a large part of the work, has its lines spread instead.
    longest = max(_WORTH_SPREADING, sum(sizes) // 16)

    def job(index: int) -> R | None:
        if deadline is not None and time.monotonic() > deadline:
            return None
        file, files[index] = files[index], copy(files[index])  # The parsed text is freed when the job ends.
        return then(extract(file, known, is_long=sizes[index] > longest))

    short = [index for index, size in enumerate(sizes) if size <= longest]
    each = spread if sum(sizes[index] for index in short) > _WORTH_SPREADING else map
    done = dict(zip(short, each(job, short), strict=True))
    return [done[index] if index in done else job(index) for index in range(len(files))]


def extract(file: MemoryFile, known: Known = lambda _: {}, *, is_long: bool = False) -> Extracted:
    try:
        document = file.document
    except UnreadableError as error:
        return Extracted([], _unreadable(file, error), {}, {})
    ignored = ignored_lines(document)
    faults = [fault for fault in _faults(document.lines) if fault.line not in ignored]
    if file.role in ("archive", "index") or is_record(file):
        return Extracted([], faults, {}, {})
    is_skill = file.role == "skill"
    rules = [each for each in map(rule, RULES) if each.in_skills or not is_skill]
    ignored.update(fault.line for fault in faults)
    visible = without_comments(_plainly_spaced(document))
    sections = _sections(visible, ignored) if len(document.lines) > _LONG_FILE else {}
    earlier, claims, done = known(file) if sections else {}, [], set[int]()
    for mark in sections.keys() & earlier.keys():
        (start, end), (old_start, old) = sections[mark], earlier[mark]
        claims += [claim._replace(line=claim.line + start - old_start) for claim in old]
        done.update(range(start, end))

    def is_wanted(block: Block) -> bool:
        # A skill's snippets are seldom this project's code.
        return block.start not in done and not (is_skill and block.kind == "code" and not is_runnable(block))

    read = [passage for passage in passages(visible, is_wanted) if passage.line not in ignored]
    claims += [claim for some in (spread if is_long else map)(partial(_meant, rules), read) for claim in some]
    claims.sort(key=lambda claim: claim.line)
    watches = watched(file) if file.role == "entry" else {}
    safe = {key: mark for key, mark in watches.items() if not secret_in(key)}
    return Extracted(list(dict.fromkeys(claims)), faults, safe, sections)


def _sections(document: Document, ignored: set[int]) -> dict[str, tuple[int, int]]:
    """A heading at the margin ends every list and paragraph, so only the headings above it reach past it."""
    lines, headings = document.lines, [block for block in blocks(document) if block.kind == "heading"]
    has_title = sum(block.level == 1 for block in headings) == 1
    tops = [block for block in headings if lines[block.start].startswith("#")]
    found = {}
    for block, end in zip(tops, [*(block.start for block in tops[1:]), len(lines)], strict=False):
        above = [(other.level, lines[other.start : other.end]) for other in block.headings]
        silent = [index - block.start for index in range(block.start, end) if index + 1 in ignored]
        found[digest(repr((has_title, above, silent)), "\n".join(lines[block.start : end]))] = (
            block.start,
            end,
        )
    return found


def _plainly_spaced(document: Document) -> Document:
    """A no-break space or a tab between words is a space. At the margin, a tab has meaning."""
    if not any(map("".join(document.lines).__contains__, "\xa0\u202f\t")):
        return document
    return document._replace(lines=tuple(_ODD_SPACE.sub(" ", line) for line in document.lines))


def _meant(rules: Sequence[Rule[Any]], passage: Passage) -> list[AnyClaim]:
    meant = []
    for by in rules:
        for claim in by.claims(passage):
            stance = passage.stance(claim.column)
            is_to_be_copied = by.in_examples or passage.mode in ("shell", "code")
            if stance is Stance.CLAIMS or (stance is Stance.ILLUSTRATES and is_to_be_copied):
                meant.append(claim)
            elif stance is Stance.DISFAVOURS and by.kind == "path" and by.in_audit:
                meant.append(claim._replace(hedged=True))
    return meant


def _unreadable(file: MemoryFile, error: UnreadableError) -> list[Fault]:
    """A conflict may be what broke the file, and a secret in it is still a secret."""
    try:
        data = file.read()
    except UnreadableError:
        data = b""
    faults = list(_faults(split_lines(source_text(data)))) if len(data) <= FILE_LIMIT else []
    if not any(fault.kind == "conflict" for fault in faults):
        faults.append(Fault(error.line, "unreadable", f"the file {error.cause}", "unreadable"))
    return faults


def _faults(lines: Sequence[str]) -> Iterator[Fault]:
    for number, what in secret_lines(lines):
        advice = "remove it, and revoke it if it was ever pushed"
        yield Fault(number, "secret", f"the line holds {what}; {advice}", _digest(lines[number - 1]))
    opened, fenced, heading, lead = None, False, "", ""
    for index, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and line.strip():
            heading, lead = (line, "") if line.startswith("#") else (heading, line[:300])
        # A guide to resolving conflicts shows their markers in a snippet.
        opens = line.startswith("<<<<<<<") and line[7:8] in ("", " ")
        if opens and not (fenced and "conflict" in f"{heading} {lead}".lower()):
            opened = index
        elif line.startswith(">>>>>>>") and opened is not None:
            message = "a merge left conflict markers here; keep the side that is true"
            yield Fault(opened + 1, "conflict", message, _digest("\n".join(lines[opened:index])))
            opened = None


def _digest(text: str) -> str:
    return digest(text.strip())[:16]
