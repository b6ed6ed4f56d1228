"""The rules on a line that sums up a task or a definition in its own words. They only raise suspects."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.base.decoding import source_text
from gitmem.check.claims import Claim, Loss, Match, Place, Verdict
from gitmem.check.rules.described import DescribedRule
from gitmem.check.rules.tasks import GUESSED, TaskCall, task_matches, written_commands
from gitmem.facts import triggers
from gitmem.facts.fact import FactKind
from gitmem.facts.files import is_test
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting, word_parts
from gitmem.text.styles import Marking

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: Words that code and prose share without meaning the same thing.
_PLAIN = frozenset(
    "the and for with from this that not all any new use get set run has are was can each only also when"
    " then else true false none null self class async await const public private static final return"
    " import export default string str int bool void type func def function value name data list file"
    " files path error option optional npm pnpm yarn bun npx cli".split()
)
#: How far from the name its sentence is read.
_REACH = 200
_CHARACTERS_READ = 4000
#: A word that moved into the first lines of the body is not lost.
_BODY_LINES = 6


class DescribedTask(NamedTuple):
    name: str
    runner: str
    cd: str
    package: str
    words: tuple[str, ...]


class TaskBodyRule(DescribedRule[DescribedTask]):
    """A task runs the steps that the line says it does."""

    id, kind, subject, in_examples = "task-body", "command", DescribedTask, True
    example = "`just check` runs lint and test.", "The recipe drops `test`."

    def claims(self, passage: "Passage") -> Iterator[Claim[DescribedTask]]:
        for span, command in written_commands(passage):
            rest = _sentence_around(passage.text, span.column, span.end)[1]
            remark = rest.partition("#")[2] or rest.partition("(")[2] or rest.partition("`")[2]
            words = sorted(_telling_words(remark) - _telling_words(span.text) - {command.runner})
            if words and command.runner != "bin":
                task = DescribedTask(command.name, command.runner, command.cd, command.package, tuple(words))
                yield self.claim(passage, span, task, *map(triggers.manifest_lost, words))

    def matches(self, subject: DescribedTask, place: Place, facts: Facts) -> Iterator[Match]:
        command = TaskCall(subject.name, subject.runner, subject.cd, subject.package)
        for match in task_matches(command, place, facts):
            if match.proves and match.distance < GUESSED:
                had = _telling_words(match.fact.value or "").intersection(subject.words)
                yield Match(match.fact._replace(members=tuple(had)), len(subject.words) - len(had))

    def describe(self, loss: Loss[DescribedTask]) -> Verdict | None:
        return _lost_word(
            loss, set(loss.was.members).difference(loss.left[0].fact.members) if loss.left else ()
        )


class DescribedName(NamedTuple):
    name: str
    words: tuple[str, ...]


class SignatureRule(DescribedRule[DescribedName]):
    """The first line of a definition has the words that the line uses of it."""

    id, kind, subject = "signature", "symbol", DescribedName
    example = "`OrderRow` is a frozen record.", "Its first line drops `Frozen`."

    def claims(self, passage: "Passage") -> Iterator[Claim[DescribedName]]:
        from gitmem.text.names import written_names

        for name in written_names(passage):
            if name.marking not in (Marking.CODE, Marking.CALL):
                continue
            span = name.span
            sentence = " ".join(_sentence_around(passage.text, span.column, span.end))
            if words := sorted(_telling_words(sentence) - _telling_words(span.text)):
                described = DescribedName(span.text, tuple(words))
                yield self.claim(passage, span, described, triggers.lost(span.text))

    def matches(self, subject: DescribedName, place: Place, facts: Facts) -> Iterator[Match]:
        def words_on_its_line(seen: Sighting) -> frozenset[str]:
            return frozenset(_telling_words(f"{seen.before} {seen.after}").intersection(subject.words))

        for fact in facts.named(subject.name, words_on_its_line, tests=False):
            if fact.kind is FactKind.DEFINITION and not is_test(fact.path):
                had = _telling_words(fact.text).intersection(subject.words)
                yield Match(fact._replace(members=tuple(had)), len(subject.words) - len(had), bool(had))

    def describe(self, loss: Loss[DescribedName]) -> Verdict | None:
        code = loss.now.source(loss.path)
        for new in (fact for fact in code.named(loss.token) if fact.kind is FactKind.DEFINITION):
            start = source_text(code.data).split("\n")[new.line - 1 :][:_BODY_LINES]
            return _lost_word(loss, set(loss.was.members) - _telling_words(" ".join([new.text, *start])))
        return None


def _sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of a name's sentence: the part before it, and the part after it."""
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    return before.rpartition(". ")[2], after.partition(". ")[0]


def _telling_words(text: str) -> set[str]:
    return {word for word in word_parts(text[:_CHARACTERS_READ]) if len(word) > 2} - _PLAIN


def _lost_word(loss: Loss[Any], lost: Iterable[str]) -> Verdict | None:
    """Returns a verdict on the first of these words that an edit removed."""
    removed = "".join(line for hunk in loss.diff.change.hunks(loss.path) for line in hunk.removed).lower()
    return next((loss.said("changed", name=word) for word in sorted(lost) if word in removed), None)


RULES = TaskBodyRule, SignatureRule
