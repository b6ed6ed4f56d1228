"""Two sentences of memory with one subject and one scope that disagree in a number or a negation.

Two branches can each add one, and git then merges them without a conflict.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations, islice
from zlib import crc32

from gitmem.base.printable import shortened
from gitmem.check.findings import Evidence, Finding
from gitmem.check.reading import lines_of
from gitmem.memory.document import UnreadableError, split_lines
from gitmem.memory.files import MemoryFile
from gitmem.memory.markdown import Block, blocks
from gitmem.memory.memo import Memo, digest
from gitmem.memory.names import CANDIDATE_ENDINGS
from gitmem.memory.secrets import secret_in
from gitmem.memory.topics import PLAIN_HEADINGS, reach_of, subject_of_file
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.text.sentences import Sentence, paragraphs, sentences
from gitmem.text.terms import stem

RULE = "contradiction"
_SPOKEN_ROLES = ("entry", "bank", "instructions", "rule")
#: A sentence with fewer words in its subject leans on its file's name, and on the sentences before it.
_SELF_CONTAINED = 4
#: More sentences than this on one subject are a series, such as a log or a template that is filled in.
_MOST_RIVALS = 12
_FEW = 50
_QUOTE_LENGTH = 100


@dataclass(frozen=True)
class _Said:
    file: MemoryFile
    sentence: Sentence
    scope: tuple[object, ...]  # where it holds
    topic: frozenset[str]  # the headings and the like that narrow it
    group: int  # the list that it is in, or -1


def contradictions(
    workspace: Workspace, files: Sequence[MemoryFile], changes: Sequence[Change] = ()
) -> Iterator[Finding]:
    """A suspect on the later sentence of each pair. With `changes`, one for each parent: the pairs they make."""
    files = [file for file in files if file.role in _SPOKEN_ROLES]
    earlier = [_Earlier(change, files) for change in changes]
    for rivals in _rivals(workspace, files, earlier[0] if earlier else None):
        if earlier and any(all(before.has(file, one) for file, one in rivals) for before in earlier):
            continue
        placed = [said for file, sentence in rivals if (said := _placed(file, sentence))]
        for pair in _disagreements(placed):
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
        said = sentences(each for each in self._replaced if word in each[1].lower())
        return any((one.subject, one.stance) == (sentence.subject, sentence.stance) for one in said)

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


def _rivals(
    workspace: Workspace, files: Sequence[MemoryFile], earlier: _Earlier | None
) -> Iterator[list[tuple[MemoryFile, Sentence]]]:
    """The sentences of each subject on which memory takes more than one stance. No markdown is parsed yet."""
    new = list(islice(earlier.lacks(files), _FEW + 1)) if earlier else []
    found: dict[str, list[tuple[MemoryFile, Sentence]]] = defaultdict(list)
    for file, sentence in _like(new, files) if earlier and len(new) <= _FEW else _disputed(workspace, files):
        found[sentence.subject].append((file, sentence))
    for group in found.values():
        if len(group) <= _MOST_RIVALS and len({sentence.stance for _, sentence in group}) > 1:
            yield group


def _like(new: Sequence[Sentence], files: Sequence[MemoryFile]) -> Iterator[tuple[MemoryFile, Sentence]]:
    """Those on the subjects of a few new ones. Only a paragraph that has one's longest word is read."""
    subjects, words = {sentence.subject for sentence in new}, set(map(_telling_word, new))
    telling = re.compile("|".join(map(re.escape, sorted(words))))
    for file in files if new else ():
        likely = (each for each in paragraphs(lines_of(file)) if telling.search(each[1].lower()))
        yield from ((file, sentence) for sentence in sentences(likely) if sentence.subject in subjects)


def _telling_word(sentence: Sentence) -> str:
    return max(re.findall(r"\w+", sentence.subject), key=len, default="")


def _disputed(workspace: Workspace, files: Sequence[MemoryFile]) -> Iterator[tuple[MemoryFile, Sentence]]:
    """Those on any subject that has several stances. Each file's subjects are kept between runs."""
    memo = Memo("stances", workspace.home, spare=100)
    stances: dict[str, set[str]] = defaultdict(set)
    holders: dict[str, list[MemoryFile]] = defaultdict(list)
    for file in files:
        with suppress(UnreadableError):
            for mark in memo.get(digest(file.read()), partial(_marks, file)).split():
                subject, _, stance = mark.partition(":")
                stances[subject].add(stance)
                holders[subject].append(file)
    memo.save()
    disputed = {mark for mark in stances if len(stances[mark]) > 1 and len(holders[mark]) <= _MOST_RIVALS}
    paths = {file.path for mark in disputed for file in holders[mark]}
    for file in (file for file in files if file.path in paths):
        yield from ((file, each) for each in sentences(paragraphs(lines_of(file))) if _mark(each) in disputed)


def _marks(file: MemoryFile) -> str:
    return " ".join(
        f"{_mark(sentence)}:{sentence.stance}" for sentence in sentences(paragraphs(lines_of(file)))
    )


def _mark(sentence: Sentence) -> str:
    return f"{crc32(sentence.subject.encode('utf-8', 'replace')):x}"


def _disagreements(placed: Sequence[_Said]) -> Iterator[tuple[_Said, _Said]]:
    # Three in one list are its members, such as the versions that are supported.
    members = Counter((said.file.path, said.group) for said in placed if said.group >= 0)
    placed = [said for said in placed if members[said.file.path, said.group] < 3]
    for one, other in combinations(placed, 2):
        same_topic = one.topic <= other.topic or other.topic <= one.topic
        if one.file.path == other.file.path:  # There, a heading that only one has was put in for a reason.
            same_topic = one.topic == other.topic and one.sentence.line != other.sentence.line
        if one.scope == other.scope and same_topic and one.sentence.disagrees_with(other.sentence):
            yield one, other


def _placed(file: MemoryFile, sentence: Sentence) -> _Said | None:
    """None if it claims nothing: it is in a snippet or a table, is silenced, or tells history."""
    from gitmem.text.silence import ignored_lines
    from gitmem.text.stance import Stance, of_heading

    try:
        document = file.document
    except UnreadableError:
        return None
    block = next((each for each in document.derive(blocks) if each.start < sentence.line <= each.end), None)
    if not block or block.kind != "text" or sentence.line in document.derive(ignored_lines):
        return None
    above = [*block.headings, *block.parents]
    if secret_in(block.text) or any(of_heading(each.text) is not Stance.CLAIMS for each in above):
        return None
    leans = len(set(sentence.subject.split())) < _SELF_CONTAINED
    topic = _topic(sentence, _labels(file, sentence, above, leans=leans))
    scope = (reach_of(file, document), subject_of_file(file), topic if leans else None)
    return _Said(file, sentence, scope, topic, block.group)


def _labels(file: MemoryFile, sentence: Sentence, above: Sequence[Block], *, leans: bool) -> Iterator[str]:
    """What stands above a sentence, and may narrow it."""
    is_entry, name = file.role == "entry", file.name.rpartition(".")[0]
    # A title names its file and nothing more, unless that is an entry.
    yield from (block.text for block in above if is_entry or block.level != 1 or block.start > 3)
    if is_entry:
        yield file.path.split("/")[-2]  # its category
    if leans:
        yield sentence.before
    if leans and is_entry and not name[:4].isdigit():  # A person chose the name: web.md, worker.md.
        yield name


def _topic(sentence: Sentence, labels: Iterable[str]) -> frozenset[str]:
    """A plain label such as "Notes" narrows nothing, and neither does one that the sentence repeats."""
    said = sentence.subject.split()
    plain = (re.findall(r"\w+", label.lower()) for label in labels)
    names = (" ".join(words) for words in plain if words and stem(words[0]) not in said)
    return frozenset(name for name in names if not PLAIN_HEADINGS.fullmatch(name))


def _age(workspace: Workspace, said: _Said) -> tuple[bool, bool, float, str, int]:
    """Greater for the later line. The brief counts as the earliest, and a personal line as the latest."""
    from gitmem.repo.blame import blame

    blamed = [] if said.file.personal else blame(workspace.repo, said.file.path)
    origin = blamed[said.sentence.line - 1][1] if said.sentence.line <= len(blamed) else None
    written = origin.authored.timestamp() if origin else float("inf")
    return said.file.is_private, not said.file.is_brief, written, said.file.path, said.sentence.line


def _finding(later: _Said, earlier: _Said) -> Finding:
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
