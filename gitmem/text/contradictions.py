"""The one finder of contradictions: sentences with one subject and one scope that differ in a value."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from gitmem.memory.document import Document
from gitmem.memory.files import MemoryFile
from gitmem.memory.secrets import secret_in
from gitmem.memory.topics import PLAIN_HEADINGS, reach_of, subject_of_file
from gitmem.text.blocks import Block, blocks
from gitmem.text.sentences import Sentence
from gitmem.text.terms import stem, tokens

#: The roles of the files whose sentences are compared.
SPOKEN_ROLES = ("entry", "bank", "instructions", "rule")
#: More sentences than this on one subject are a series, such as a log or a template that is filled in.
MOST_RIVALS = 12
#: A sentence with fewer words in its subject leans on its file's name, and on the sentences before it.
_SELF_CONTAINED = 4

Rival = tuple[MemoryFile, Sentence]


class Said(NamedTuple):
    """A sentence in its place."""

    file: MemoryFile
    sentence: Sentence
    scope: tuple[object, ...]  # where it holds
    topic: frozenset[str]  # the headings and the like that narrow it
    group: int  # the list that it is in, or -1


def rivals(found: Iterable[Rival]) -> Iterator[list[Rival]]:
    """Yields the sentences of each subject that has more than one value. No markdown is parsed yet."""
    by_subject: dict[str, list[Rival]] = defaultdict(list)
    for file, sentence in found:
        by_subject[sentence.subject].append((file, sentence))
    for group in by_subject.values():
        is_series = len(group) > MOST_RIVALS and not group[0][1].in_passing
        if not is_series and len({sentence.value for _, sentence in group}) > 1:
            yield group


def disagreements(group: Iterable[tuple[MemoryFile, Document, Sentence]]) -> Iterator[tuple[Said, Said]]:
    """Yields the pairs of rivals that cannot both be true."""
    placed = [said for each in group if (said := _placed(*each))]
    # Three in one list are its members, such as the versions that are supported.
    members = Counter((said.file.path, said.group) for said in placed if said.group >= 0)
    placed = [said for said in placed if members[said.file.path, said.group] < 3]
    for one, other in combinations(placed, 2):
        same_topic = one.topic <= other.topic or other.topic <= one.topic
        if one.file.path == other.file.path:  # There, a heading that only one has was put in for a reason.
            same_topic = one.topic == other.topic and one.sentence.line != other.sentence.line
        if one.scope == other.scope and same_topic and one.sentence.disagrees_with(other.sentence):
            yield one, other


def narrowing(labels: Iterable[str]) -> list[str]:
    """Returns the words of each heading or lead-in, but for plain ones such as "Notes"."""
    names = (" ".join(tokens(label.lower())) for label in labels)
    return [name for name in names if not PLAIN_HEADINGS.fullmatch(name)]


def _placed(file: MemoryFile, document: Document, sentence: Sentence) -> Said | None:
    """Returns None if it claims nothing: it is in a snippet or a table, is silenced, or tells history."""
    from gitmem.text.silence import ignored_lines
    from gitmem.text.stance import Stance, of_heading

    block = next((each for each in blocks(document) if each.start < sentence.line <= each.end), None)
    if not block or block.kind != "text" or sentence.line in document.derive(ignored_lines):
        return None
    above = [*block.headings, *block.parents]
    if secret_in(block.text) or any(of_heading(each.text) is not Stance.CLAIMS for each in above):
        return None
    reach, said = (reach_of(file, document), subject_of_file(file)), sentence.subject.split()
    if sentence.in_passing:  # Whatever the heading, a project has one version of Node.
        return Said(file, sentence, reach, frozenset(), block.group)
    leans = len(set(said)) < _SELF_CONTAINED
    labels = narrowing(_labels(file, sentence, above, leans=leans))
    # A label that the sentence repeats narrows nothing.
    topic = frozenset(name for name in labels if name and stem(name.split()[0]) not in said)
    return Said(file, sentence, (*reach, topic if leans else None), topic, block.group)


def _labels(file: MemoryFile, sentence: Sentence, above: Sequence[Block], *, leans: bool) -> Iterator[str]:
    """Yields what stands above a sentence, and may narrow it."""
    is_entry, name = file.role == "entry", file.name.rpartition(".")[0]
    # A title names its file and nothing more, unless that is an entry.
    yield from (block.text for block in above if is_entry or block.level != 1 or block.start > 3)
    if is_entry:
        yield file.path.split("/")[-2]  # its category
    if leans:
        yield sentence.before
    if leans and is_entry and not name[:4].isdigit():  # A person chose the name: web.md, worker.md.
        yield name
