"""The rules on code that a line describes. They only raise suspects."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.base.decoding import source_text
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Subject, Verdict
from gitmem.check.rules.places import WrittenPath, resolve
from gitmem.check.rules.tasks import GUESSED, Command, task_matches, written_commands
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import (
    is_code,
    is_production,
    is_test,
    within,
)
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting, word_parts
from gitmem.text.styles import Marking

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


_LINES = re.compile(r"(?::|#L)(\d{1,6})(?:-L?(\d{1,6}))?")
#: A reader still finds what moved by this many lines, or less.
_SLACK = 20
_NAMES_READ = 5
_SHORTEST, _LONGEST = 20, 120
_NEIGHBOURS = 6
_COMMENTS_AND_IMPORTS = ("//", "#", "*", "import ", "from ", "use ")
#: A capital in mid-sentence, where the next word has none: the words of a title or a bold label are no names.
_NAME = re.compile(r"(?:(?<=[a-z,+&] )|(?<=[(/]))[A-Z][A-Za-z0-9]{2,20}(?![\w-]|\.\w| [A-Z][a-z]|\*\*)")
#: One stray word proves nothing. A product that was built in stood in at least this many places.
_PLACES = 3
#: Words that code and prose share without meaning the same thing.
PLAIN = frozenset(
    "the and for with from this that not all any new use get set run has are was can each only also when"
    " then else true false none null self class async await const public private static final return"
    " import export default string str int bool void type func def function value name data list file"
    " files path error option optional npm pnpm yarn bun npx cli".split()
)
#: How far from the name its sentence is read.
_REACH = 200
_HUNK_LINES = 8
_CHARACTERS_READ = 4000
#: A name in backticks, a capitalised word in mid-sentence, a code name, or a time of day.
_TERM = re.compile(
    r"`([\w.-]{5,60})(?:\(\))?`|(?<=[a-z,(|] )([A-Z][a-z]{2,20}\b|[A-Z]{3,}\b)"
    r"|\b([a-z]+_\w+|[a-z]+[A-Z]\w+|\d\d?:\d\d)\b(?!\.\w)"
)
#: A word that moved into the first lines of the body is not lost.
_BODY_LINES = 6


class DescribedRule(Rule[Subject]):
    level, in_audit, in_skills = "suspect", False, False


class Citation(NamedTuple):
    file: str
    first: int
    last: int
    names: tuple[str, ...]


class CitationRule(DescribedRule[Citation]):
    """A `file:line` citation points at the name beside it."""

    id, kind, subject, in_skills = "citation", "path", Citation, True
    example = (
        "`verify_token` (`auth.py:12`)",
        "The name moves over 20 lines away, or the file gets shorter than that.",
    )

    def claims(self, passage: "Passage") -> Iterator[Claim[Citation]]:
        from gitmem.text.names import written_names
        from gitmem.text.paths import written_paths

        for path in written_paths(passage):
            if cited := _LINES.match(passage.text, path.span.end):
                written = written_names(passage)[:_NAMES_READ]
                names = tuple(name.span.text for name in written if name.is_distinctive)
                citation = Citation(path.name, int(cited[1]), int(cited[2] or cited[1]), names)
                span = (path.span.column, path.span.text + cited[0])
                yield self.claim(passage, span, citation, triggers.edited(path.name.rpartition("/")[2]))

    def matches(self, subject: Citation, place: Place, facts: Facts) -> Iterator[Match]:
        for path in filter(facts.covers, resolve(WrittenPath(subject.file), place, facts.now.paths)[1][:1]):
            code = facts.source(path)
            for fact in (fact for name in subject.names for fact in code.quoting(name)):
                if subject.first - _SLACK <= fact.line <= subject.last + _SLACK:
                    yield Match(fact, 0, subject.first - 1 <= fact.line <= subject.last + 1)
            if code.data.count(b"\n") + 1 >= subject.first:
                yield Match(Fact(Sort.FILE, subject.file, path, subject.first), 1)

    def describe(self, loss: Loss[Citation]) -> Verdict:
        if loss.was.sort is Sort.FILE:
            return loss.said("gone", name=str(loss.subject.first))
        if found := next(loss.now.source(loss.path).quoting(loss.was.name), None):
            return loss.said("moved", str(found.line), name=found.name, evidence=(found,))
        return loss.said("changed", name=loss.was.name)

    def homes(self, subject: Citation, place: Place, now: Facts) -> list[str]:
        holds = any(match.distance == 0 for match in self.matches(subject, place, now))
        return [] if holds else resolve(WrittenPath(subject.file), place, now.paths)[1][:1]


class CopiedLine(NamedTuple):
    text: str
    neighbours: tuple[str, ...]  # other lines of its snippet


def only_reformatted(loss: Loss[CopiedLine]) -> bool:
    return _tokens(loss.token) in _tokens(source_text(loss.now.source(loss.path).data))


class SnippetRule(DescribedRule[CopiedLine]):
    """A line of a snippet that was copied from the code is still in it."""

    id, kind, subject = "snippet", "symbol", CopiedLine
    example = "A fence that was copied from a file.", "The file rewrites one of those lines."
    drops = (only_reformatted,)

    def claims(self, passage: "Passage") -> Iterator[Claim[CopiedLine]]:
        if passage.mode == "code" and (text := _telling(passage.text)):
            lines = _telling_lines(passage.snippet)
            start = max(lines.index(text) - _NEIGHBOURS // 2, 0) if text in lines else 0
            neighbours = tuple(line for line in lines[start : start + _NEIGHBOURS + 1] if line != text)
            span = (passage.text.index(text), text)
            yield self.claim(passage, span, CopiedLine(text, neighbours), triggers.lost(text))

    def sought(self, subject: CopiedLine) -> list[str]:
        return [subject.text]

    def matches(self, subject: CopiedLine, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in facts.quoting(subject.text, tests=False):
            if is_production(fact.path, place.scope):
                # One line in common may be chance, or a pattern that the snippet only teaches,
                # so the file must also have two thirds of the lines around it.
                shared = sum(line.encode() in facts.source(fact.path).data for line in subject.neighbours)
                yield Match(fact, 0, shared * 3 >= len(subject.neighbours) * 2)


def _telling(line: str) -> str:
    """The line without its comment. Empty if it is too short or too common to tell where it came from."""
    text = re.sub(r"\s+(//|#) .*", "", line).strip()
    is_common = text.startswith(_COMMENTS_AND_IMPORTS) or not re.search("[A-Za-z]{3}", text)
    return text if _SHORTEST <= len(text) <= _LONGEST and not is_common else ""


@lru_cache(maxsize=1)
def _telling_lines(snippet: str) -> list[str]:
    return list(filter(None, map(_telling, snippet.split("\n"))))


def _tokens(text: str) -> str:
    return re.sub(r"""[\s,;"'`]""", "", text)


class Product(NamedTuple):
    name: str


def inside_longer_name(loss: Loss[Product]) -> bool:
    word = loss.token.lower()
    in_path = any(word in path.lower() for path in loss.now.paths.files if not is_test(path))
    return in_path or any(word.encode() in loss.now.source(fact.path).data.lower() for fact in loss.facts)


class ProductRule(DescribedRule[Product]):
    """A product that prose names with a capital has a trace in the code."""

    id, kind, subject, is_fallback = "product", "symbol", Product, True
    example = "We pay through Acme and Zeta.", "The code named Acme in three places or more, and now in none."
    drops = (inside_longer_name,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Product]]:
        if passage.mode not in ("prose", "drawing") or passage.is_heading:
            return
        for match in _NAME.finditer(passage.bare):
            name = match[0]
            yield self.claim(passage, (match.start(), name), Product(name), triggers.lost(name))

    def sought(self, subject: Product) -> list[str]:
        return list(dict.fromkeys([subject.name, subject.name.lower(), subject.name.upper()]))

    def matches(self, subject: Product, place: Place, facts: Facts) -> Iterator[Match]:
        for fact in (fact for each in self.sought(subject) for fact in facts.quoting(each, tests=False)):
            if is_production(fact.path, place.scope):
                yield Match(fact, 0, fact.sort is not Sort.MENTION and within(place.scope, fact.path))

    def describe(self, loss: Loss[Product]) -> Verdict | None:
        return loss.said("gone") if len(loss.facts) >= _PLACES else None


class Described(NamedTuple):
    file: str
    folders: tuple[str, ...]
    terms: tuple[str, ...]


class FileContentRule(DescribedRule[Described]):
    """A file has a name or a figure that the line gives for it."""

    id, kind, subject = "file-content", "path", Described
    example = "`cache.yml` keeps sessions in Redis.", "The file loses the word."

    def claims(self, passage: "Passage") -> Iterator[Claim[Described]]:
        from gitmem.text.paths import written_paths

        for path in written_paths(passage):
            rest = " ".join(sentence_around(passage.text, path.span.column, path.span.end))
            terms = tuple(term for term in map("".join, _TERM.findall(rest)) if term.lower() not in PLAIN)
            if terms and not path.name.endswith("/") and triggers.has_lines_that_count(path.name):
                trigger = triggers.edited(path.name.rpartition("/")[2])
                yield self.claim(passage, path.span, Described(path.name, passage.folders, terms), trigger)

    def matches(self, subject: Described, place: Place, facts: Facts) -> Iterator[Match]:
        paths = resolve(WrittenPath(subject.file, folders=subject.folders), place, facts.now.paths)[1]
        if len(paths) == 1 and facts.covers(path := paths[0]):
            text = facts.source(path).data.lower()
            had = tuple(term for term in subject.terms if term.lower().encode() in text)
            yield Match(Fact(Sort.FILE, subject.file, path, members=had), len(subject.terms) - len(had))

    def describe(self, loss: Loss[Described]) -> Verdict | None:
        lost = set(loss.was.members).difference(*(match.fact.members for match in loss.left))
        return _lost_word(loss, [term for term in lost if _is_telling(term, loss.path, loss.diff)])


def _is_telling(term: str, path: str, diff: Diff) -> bool:
    """In code, a capitalised word may only have been part of a message, unless the file imported it."""
    is_plain_word = term.isalpha() and (term.istitle() or term.isupper())
    return not (is_plain_word and is_code(path)) or diff.lost.source(path).imports(term)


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
            rest = sentence_around(passage.text, span.column, span.end)[1]
            remark = rest.partition("#")[2] or rest.partition("(")[2] or rest.partition("`")[2]
            words = sorted(pieces(remark) - pieces(span.text) - {command.runner})
            if words and command.runner != "bin":
                task = DescribedTask(command.name, command.runner, command.cd, command.package, tuple(words))
                yield self.claim(passage, span, task, *map(triggers.manifest_lost, words))

    def matches(self, subject: DescribedTask, place: Place, facts: Facts) -> Iterator[Match]:
        command = Command(subject.name, subject.runner, subject.cd, subject.package)
        for match in task_matches(command, place, facts):
            if match.proves and match.distance < GUESSED:
                had = pieces(match.fact.value or "").intersection(subject.words)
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
            sentence = " ".join(sentence_around(passage.text, span.column, span.end))
            if words := sorted(pieces(sentence) - pieces(span.text)):
                described = DescribedName(span.text, tuple(words))
                yield self.claim(passage, span, described, triggers.lost(span.text))

    def matches(self, subject: DescribedName, place: Place, facts: Facts) -> Iterator[Match]:
        def words_on_its_line(seen: Sighting) -> frozenset[str]:
            return frozenset(pieces(f"{seen.before} {seen.after}").intersection(subject.words))

        for fact in facts.named(subject.name, words_on_its_line, tests=False):
            if fact.sort is Sort.DEFINITION and not is_test(fact.path):
                had = pieces(fact.text).intersection(subject.words)
                yield Match(fact._replace(members=tuple(had)), len(subject.words) - len(had), bool(had))

    def describe(self, loss: Loss[DescribedName]) -> Verdict | None:
        code = loss.now.source(loss.path)
        for new in (fact for fact in code.named(loss.token) if fact.sort is Sort.DEFINITION):
            start = source_text(code.data).split("\n")[new.line - 1 :][:_BODY_LINES]
            return _lost_word(loss, set(loss.was.members) - pieces(" ".join([new.text, *start])))
        return None


def sentence_around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of a name's sentence: the part before it, and the part after it."""
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    return before.rpartition(". ")[2], after.partition(". ")[0]


def pieces(text: str) -> set[str]:
    return {word for word in word_parts(text[:_CHARACTERS_READ]) if len(word) > 2} - PLAIN


def _lost_word(loss: Loss[Any], lost: Iterable[str]) -> Verdict | None:
    """Returns a verdict on the first of these words that an edit removed."""
    for word in sorted(lost):
        for hunk in loss.diff.change.hunks(loss.path):
            if word.lower() in "".join(hunk.removed).lower():
                shown = hunk._replace(removed=hunk.removed[:_HUNK_LINES], added=hunk.added[:_HUNK_LINES])
                return loss.said(
                    "changed", name=word, evidence=(loss.was._replace(line=hunk.line),), hunk=str(shown)
                )
    return None


RULES = CitationRule, SnippetRule, ProductRule, FileContentRule, TaskBodyRule, SignatureRule
