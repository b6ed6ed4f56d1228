"""The contradictions that memory has, or that a change makes, as findings.

Two branches can each add a sentence, and git then merges them without a conflict.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice
from zlib import crc32

from gitmem.base.printable import shortened
from gitmem.check.findings import Evidence, Finding
from gitmem.check.reading import lines_of
from gitmem.memory.document import FILE_LIMIT, UnreadableError, split_lines
from gitmem.memory.files import MemoryFile
from gitmem.memory.memo import Memo, digest
from gitmem.memory.names import CANDIDATE_ENDINGS
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.text.contradictions import MOST_RIVALS, SPOKEN_ROLES, Rival, Said, disagreements, rivals
from gitmem.text.sentences import Sentence, paragraphs, sentences
from gitmem.text.stance import is_record
from gitmem.text.terms import letters, squashed

RULE = "contradiction"
_FEW = 50
_QUOTE_LENGTH = 100


def contradictions(
    workspace: Workspace, files: Sequence[MemoryFile], changes: Sequence[Change] = ()
) -> Iterator[Finding]:
    """A suspect on the later sentence of each pair. With `changes`, one for each parent: the pairs they make."""
    files = [file for file in files if file.role in SPOKEN_ROLES and not is_record(file)]
    earlier = [_Earlier(change, files) for change in changes]
    new = list(islice(earlier[0].lacks(files), _FEW + 1)) if earlier else []
    for group in rivals(_like(new, files) if earlier and len(new) <= _FEW else _disputed(workspace, files)):
        if any(all(before.has(file, one) for file, one in group) for before in earlier):
            continue
        readable = set(workspace.readable(file for file, _ in group))
        for pair in disagreements((file, file.document, one) for file, one in group if file in readable):
            if not earlier:
                yield _finding(*sorted(pair, key=lambda said: _age(workspace, said), reverse=True))
            elif not any(all(before.has(said.file, said.sentence) for said in pair) for before in earlier):
                older, later = sorted(
                    pair, key=lambda s: (s.file.is_private, not earlier[0].has(s.file, s.sentence))
                )
                yield _finding(later, older)


class _Earlier:
    """What memory said before one change."""

    def __init__(self, change: Change, files: Sequence[MemoryFile]) -> None:
        self._change, self._paths = change, {file.path for file in files}
        self._changed = {file.new for file in change.files}

    def has(self, file: MemoryFile, sentence: Sentence) -> bool:
        if file.path not in self._changed:
            return True
        word = _telling_word(sentence)
        said = sentences(each for each in self._replaced if word in squashed(each[1]))
        return any((one.subject, one.value) == (sentence.subject, sentence.value) for one in said)

    def lacks(self, files: Iterable[MemoryFile]) -> Iterator[Sentence]:
        """The sentences of the paragraphs that the change wrote."""
        old = {text for _, text in self._replaced}
        written = (
            each for file in files if file.path in self._changed for each in paragraphs(lines_of(file))
        )
        return sentences(each for each in written if each[1] not in old)

    @cached_property
    def _replaced(self) -> list[tuple[int, str]]:
        """The paragraphs of each file that may have been memory, and was changed."""
        paths = (
            f.old for f in self._change.files if f.old in self._paths or f.old.endswith(CANDIDATE_ENDINGS)
        )
        return [each for path in paths for each in paragraphs(split_lines(self._change.before.text(path)))]


def _like(new: Sequence[Sentence], files: Sequence[MemoryFile]) -> Iterator[Rival]:
    """Those on the subjects of a few new ones. Only a paragraph that has one's longest word is read."""
    subjects, words = {sentence.subject for sentence in new}, set(map(_telling_word, new))
    telling = re.compile("|".join(map(re.escape, sorted(words))))
    for file in files if new else ():
        likely = (each for each in paragraphs(lines_of(file)) if telling.search(squashed(each[1])))
        yield from ((file, sentence) for sentence in sentences(likely) if sentence.subject in subjects)


def _telling_word(sentence: Sentence) -> str:
    return max(map(letters, re.findall(r"\w+", sentence.subject)), key=len, default="")


def _disputed(workspace: Workspace, files: Sequence[MemoryFile]) -> Iterator[Rival]:
    """Those on any subject that has several values. Each file's subjects are kept between runs."""
    memo = Memo("values", workspace.home, spare=100)
    values: dict[str, set[str]] = defaultdict(set)
    holders: dict[str, list[MemoryFile]] = defaultdict(list)
    for file in files:
        with suppress(UnreadableError):
            for mark in memo.get(digest(file.read()), partial(_marks, file)).split():
                subject, _, value = mark.partition(":")
                values[subject].add(value)
                holders[subject].append(file)
    memo.save()
    disputed = {mark for mark in values if len(values[mark]) > 1 and len(holders[mark]) <= MOST_RIVALS}
    paths = {file.path for mark in disputed for file in holders[mark]}
    for file in (file for file in files if file.path in paths):
        yield from ((file, each) for each in sentences(paragraphs(lines_of(file))) if _mark(each) in disputed)


def _marks(file: MemoryFile) -> str:
    if len(file.read()) > FILE_LIMIT:  # The check reports it as unreadable.
        return ""
    return " ".join(
        f"{_mark(sentence)}:{sentence.value}" for sentence in sentences(paragraphs(lines_of(file)))
    )


def _mark(sentence: Sentence) -> str:
    return f"{crc32(sentence.subject.encode('utf-8', 'replace')):x}"


def _age(workspace: Workspace, said: Said) -> tuple[bool, bool, float, str, int]:
    """Greater for the later line. The brief counts as the earliest, and a personal line as the latest."""
    from gitmem.repo.blame import blame

    blamed = [] if said.file.personal else blame(workspace.repo, said.file.path)
    origin = blamed[said.sentence.line - 1][1] if said.sentence.line <= len(blamed) else None
    written = origin.authored.timestamp() if origin else float("inf")
    return said.file.is_private, not said.file.is_brief, written, said.file.path, said.sentence.line


def _finding(later: Said, earlier: Said) -> Finding:
    file, sentence = later.file, later.sentence
    line, token = file.document.lines[sentence.line - 1], sentence.token_against(earlier.sentence)
    place = f"{earlier.file.path}:{earlier.sentence.line}"
    message = f"this contradicts {place}, which says “{shortened(earlier.sentence.text, _QUOTE_LENGTH)}”"
    found = re.search(rf"(?<![\w.]){re.escape(token)}(?!\.?\d)", line) or re.search(r"\w+", line)
    return Finding(
        file.path,
        sentence.line,
        found[0] if found else token,
        "value",
        "suspect",
        message,
        text=line,
        column=found.start() if found else 0,
        personal=file.is_private,
        rule=RULE,
        evidence=(Evidence(earlier.file.path, earlier.sentence.line),),
    )
