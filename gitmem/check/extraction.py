"""Reads one memory file into its claims and its errors."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gitmem.check.claims import Claim
from gitmem.check.kinds import KINDS, kind
from gitmem.check.reading import Fault
from gitmem.check.text.passages import Passage, passages
from gitmem.check.text.silence import ignored_lines, without_comments
from gitmem.check.text.stance import Stance
from gitmem.memory.document import FILE_LIMIT, Document, UnreadableError, split_lines
from gitmem.memory.entries import watched
from gitmem.memory.files import MemoryFile
from gitmem.memory.secrets import secret_in, secret_lines

#: Skills are often shared between projects, so their stack and their snippets are not this one's.
_NOT_IN_SKILLS = ("dependency", "version", "value", "snippet", "word")
_ODD_SPACE = re.compile(r"(?<=\S)[\xa0\u202f]|(?<=\w)\t")
_DIARIES = re.compile(r"(?i)(change-?log|history|journal|sessions?|roadmap|todo|backlog)\.md$")


def extract(file: MemoryFile) -> tuple[list[Claim], list[Fault], dict[str, str]]:
    """The file's claims, its errors, and what it watches."""
    try:
        document = file.document
    except UnreadableError as error:
        return [], _unreadable(file, error), {}
    ignored = ignored_lines(document)
    faults = [fault for fault in _faults(document.lines) if fault.line not in ignored]
    # An entry named sessions.md is about sessions.
    is_diary = file.role != "entry" and _DIARIES.fullmatch(file.name)
    if file.role in ("archive", "index") or is_diary:
        return [], faults, {}
    kinds = [kind(name) for name in KINDS if file.role != "skill" or name not in _NOT_IN_SKILLS]
    ignored.update(fault.line for fault in faults)
    claims = [
        claim
        for passage in passages(without_comments(_plainly_spaced(document)))
        if passage.line not in ignored
        for each in kinds
        for claim in each.claims(passage)
        if _is_meant(claim, passage) and not (file.role == "skill" and claim.form in _NOT_IN_SKILLS)
    ]
    watches = watched(file) if file.role == "entry" else {}
    return (
        list(dict.fromkeys(claims)),
        faults,
        {key: mark for key, mark in watches.items() if not secret_in(key)},
    )


def _plainly_spaced(document: Document) -> Document:
    """A no-break space or a tab between words is a space. At the margin, a tab has meaning."""
    return replace(document, lines=tuple(_ODD_SPACE.sub(" ", line) for line in document.lines))


def _is_meant(claim: Claim, passage: Passage) -> bool:
    stance = passage.stance(claim.column)
    if stance is Stance.ILLUSTRATES:
        return passage.mode in ("shell", "code") or claim.kind == "command"
    return stance is Stance.CLAIMS


def _unreadable(file: MemoryFile, error: UnreadableError) -> list[Fault]:
    """A conflict may be what broke the file, and a secret in it is still a secret."""
    try:
        data = file.read()
    except UnreadableError:
        data = b""
    faults = (
        list(_faults(split_lines(data.decode("utf-8-sig", "replace")))) if len(data) <= FILE_LIMIT else []
    )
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
    return hashlib.sha256(text.strip().encode("utf-8", "replace")).hexdigest()[:16]
