"""Turns one file of code or config into facts. Nothing is parsed before a fact is asked for."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import islice, pairwise, takewhile
from typing import TYPE_CHECKING

from gitmem.base.patterns import lazy
from gitmem.facts.code.blocks import Blocks
from gitmem.facts.code.set_hints import SetHints
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import CONFIGS, GRAMMARS, LEXERS, ending, is_code, is_config
from gitmem.facts.words import Sighting, sightings, words
from gitmem.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from gitmem.facts.code.outline import Outline

#: A file above its size here was written by a program: data, or a bundle.
_CONFIG_LIMIT, _CODE_LIMIT = 100_000, 1_000_000
#: So was one above this size whose lines are this long on average.
_BUNDLE_SIZE, _BUNDLE_LINE = 20_000, 500
#: A name that one file has more often than this is surely in use there.
_SIGHTINGS_PER_FILE = 200
_KEPT_BYTES = 8_000_000
#: The members of a set have at most this many lines of comments and attributes between them.
_SET_LINES = 25
_QUALIFIER = lazy(r"(\w+)(?:\.|::|->)$")
_QUALIFIER_REACH = 100
#: A string with more words than this, besides the text that was sought, is a sentence.
_EXTRA_WORDS = 2

#: The start of a line that ends inside a string: its quote, and the string so far.
_OPEN_STRING = lazy(r"""(?:[^"'`]|"[^"]*"|'[^']*'|`[^`]*`)*+(["'`])(.*)""")
#: YAML and properties files hold prose without quotation marks.
_SENTENCE = lazy(r"(?: [a-z]{2,20},?){5}\b")
#: A line of a type's body that embeds another type, as in Go, or mixes one in, as in Ruby, PHP and Elixir.
_EMBEDS = lazy(rb"\s+(\*?(\w+\.)?[A-Z]\w*(\[.*\])?|(include|extend|use) [A-Z\\][\w:.\\, ]*;?)\s*(//.*)?")
#: Before the number in `delay > 30`, and in `delay: int().max(30)` or `delay = Field(le=30)`.
_BOUNDED = lazy(
    r"""(\w+) [<>]=? $|^\W*(\w+)\W*[:=].*\b(?:max|min|[lg]te?|[lg]e|maximum|minimum)(?:\(|=|: )$"""
)
#: A variable or a flag, as it stands before its default. Only a flag's other spelling and type come between.
_MAY_HAVE_DEFAULT = lazy(r"""(?<=["'{])[\w-]{3,}(?=["':])|(?<=\.)[A-Z_]{3,}""")
_NAMES_BEFORE_DEFAULT = 4
_IMPORTS = rb"(?im)(^\s*(import|from|use|using|#include)\b|require).{0,200}"
#: A line that is a comment in any language that has such a line. `#[derive]` and `#define` are none.
_COMMENT_LINE = lazy(r"\s*(//|#[ #]|-- |\* |/\*\*? (?!.*\*/))")
_LEADS_COMMENT = lazy(r"#(?![\[{]|include|define)|(?<!:)//|-- |^\s*(?:[;%]|REM\b)")

#: A test of one place by its line, which spares a parse where it fails. A change of its result counts as a loss.
Where = Callable[[Sighting], Hashable]


class Source:
    def __init__(self, path: str, data: bytes) -> None:
        too_large = len(data) > (_CONFIG_LIMIT if is_config(path) else _CODE_LIMIT)
        is_read = (is_code(path) or is_config(path)) and not too_large and not _is_minified(data)
        self.path = path
        # A parser would take a NUL byte for the end of the file.
        self.data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\0", b" ") if is_read else b""

    @cached_property
    def declarations(self) -> list[Fact]:
        return self._outline.declarations() if self.data else []

    @cached_property
    def sets(self) -> list[Fact]:
        return [fact for fact in self.declarations if fact.kind is FactKind.SET]

    @cached_property
    def set_hints(self) -> SetHints:
        return SetHints(self.data)

    def sets_with(self, items: Iterable[str]) -> list[Fact]:
        """Its sets, if two of these items stand close enough to be members of one."""
        lines = sorted((seen.line, item) for item in items for seen in self.places(item))
        is_likely = any(
            one != other and below - above <= _SET_LINES for (above, one), (below, other) in pairwise(lines)
        )
        return self.sets if is_likely else []

    def named(self, name: str, where: Where | None = None) -> Iterator[Fact]:
        """What the name, or any other text, is at each of its places outside comments."""
        return self._facts_at(name, filter(where, self.places(name)))

    def _facts_at(self, name: str, places: Iterable[Sighting]) -> Iterator[Fact]:
        from gitmem.facts.code.conventions import by_convention

        for seen in places:
            if fact := self._fact_at(name, seen):
                yield fact
                yield from by_convention(fact, seen.lead, seen.after, self.data)

    def places(self, name: str) -> Iterator[Sighting]:
        """Where it stands, but for lines that are plainly comments."""
        found = (seen for seen in sightings(name, self.data) if not _COMMENT_LINE.match(seen.before))
        return islice(found, _SIGHTINGS_PER_FILE)

    def quoting(self, text: str, unsure: list["Source"] | None = None) -> Iterator[Fact]:
        """Each place of the text outside comments, judged by its line. A mention is inside a sentence.

        With `unsure`, it leaves out the places that need a parse, and adds itself to that list instead.
        """
        for seen in self.places(text):
            needs_parse = self._may_be_in_block(seen)
            if needs_parse and unsure is not None:
                if self not in unsure[-1:]:
                    unsure.append(self)
                continue
            spot = self._outline.at(seen.place) if needs_parse else None
            if spot and spot.in_comment:
                continue
            string = _string_around(text, seen) or (spot.string if spot else None)
            if not string and is_config(self.path) and _SENTENCE.search(seen.before + text + seen.after):
                string = seen.before + text + seen.after
            whole = string or seen.before + text + seen.after
            line = seen.line
            yield Fact(_quoted_kind(text, string), text, self.path, line, line, text=whole)

    def valued(self, value: str, where: Where) -> Iterator[Fact]:
        """The settings that are given the value."""
        for seen in filter(where, self.places(value)):
            yield from self._given(value, seen)

    def _given(self, value: str, seen: Sighting) -> Iterator[Fact]:
        yield from (fact for fact in self._outline.at(seen.place).declarations if fact.value == value)
        # `port || 8080`
        if fallback := re.search(r"(\w+)\W*(?:\|\||\?\?|\bor) $", seen.before):
            yield Fact(FactKind.USE, fallback[1], self.path, seen.line, value=value)
        if bounded := _BOUNDED.search(seen.before):
            line = seen.before + value + seen.after
            yield Fact(FactKind.BOUND, bounded[1] or bounded[2], self.path, seen.line, value=value, text=line)
        for name in dict.fromkeys(_MAY_HAVE_DEFAULT.findall(seen.before)[-_NAMES_BEFORE_DEFAULT:]):
            beside = self._facts_at(name, sightings(name, self.data, seen))
            yield from (fact for fact in beside if (fact.line, fact.value) == (seen.line, value))

    def sets_for_itself(self, variable: str) -> bool:
        """Whether it is a shell script that assigns the variable, and neither exports nor inherits it."""
        if ending(self.path) not in ("sh", "bash", "zsh"):
            return False
        places = list(self.places(variable))
        is_assigned = any(
            seen.after.startswith("=") and seen.before.strip() in ("", "local") for seen in places
        )
        return is_assigned and not any(
            "export" in seen.before or seen.after.startswith((":-", ":=", ":?")) for seen in places
        )

    def overrides(self, method: Fact) -> bool:
        """Whether the method takes the place of a base class's, which is left when it goes."""
        lines = self.data.split(b"\n", method.end_line)[max(method.line - 2, 0) : method.end_line]
        calls_base = rf"\b(super(\([^()]*\))?\.|base\.|parent::){re.escape(method.name)}\b|^\s+super\s*$"
        is_marked = "override " in method.text or bool(lines and lines[0].strip().lower() == b"@override")
        return is_marked or any(re.search(calls_base.encode(), line) for line in lines[1:])

    def head_of(self, definition: Fact) -> set[str]:
        """The words of a type's first line, of the annotations above it, and of what its body embeds or mixes in."""
        lines = self.data.split(b"\n", definition.end_line)
        above = reversed(lines[: definition.line - 1])
        embedded = filter(_EMBEDS.fullmatch, lines[definition.line : definition.end_line])
        marks = takewhile(lambda line: line.lstrip().startswith((b"@", b"#[", b"[")), above)
        return set(words(b" ".join([*marks, *embedded, definition.text.encode()])))

    def imports_all_of(self, path: str) -> bool:
        """Whether it has `export * from`, `import *` or `use ::*` of that file."""
        stem = re.escape(path.rpartition("/")[2].partition(".")[0])
        return bool(re.search(rf"\* from \S*\b{stem}\b|\b{stem}( import |::)\*".encode(), self.data))

    def imports(self, word: str) -> bool:
        return bool(re.search(_IMPORTS + re.escape(word.encode()), self.data))

    def _may_be_in_block(self, seen: Sighting) -> bool:
        """Whether it may be in a comment, or in a string that opens on an earlier line."""
        return bool(_LEADS_COMMENT.search(seen.before)) or self._blocks.may_hold(seen.place.start)

    @cached_property
    def _blocks(self) -> Blocks:
        return Blocks(self.path, self.data)

    def _fact_at(self, name: str, seen: Sighting) -> Fact | None:
        spot, line = self._outline.at(seen.place), seen.line
        if spot.in_comment:
            return None
        for fact in reversed(spot.declarations):
            is_here = (fact.name, fact.line) == (name, line) and fact.kind is not FactKind.SET
            # Only a key can be declared by a string.
            if is_here and (spot.string is None or fact.kind in (FactKind.KEY, FactKind.OPTION)):
                return fact
        if spot.string is not None:
            kind = FactKind.STRING if spot.string == name else FactKind.MENTION
            return Fact(kind, name, self.path, line, line, text=spot.string)
        qualifier = _QUALIFIER.search(seen.before[-_QUALIFIER_REACH:])
        return Fact(FactKind.USE, name, self.path, line, line, qualifier[1] if qualifier else "")

    @cached_property
    def _outline(self) -> "Outline":
        kind = ending(self.path)
        if kind in GRAMMARS:
            from gitmem.facts.code.parsed import Parsed

            return Parsed(self.path, self.data, GRAMMARS[kind].grammar, self._blocks)
        from gitmem.facts.code.config import FORMATS, ParsedConfig
        from gitmem.facts.code.lexed import Lexed, LexedConfig

        if kind in LEXERS:
            return Lexed(self.path, self.data, LEXERS[kind])
        reader = ParsedConfig if CONFIGS[kind] in FORMATS else LexedConfig
        return reader(self.path, self.data, CONFIGS[kind])


def _is_minified(data: bytes) -> bool:
    return len(data) > _BUNDLE_SIZE and len(data) > _BUNDLE_LINE * data.count(b"\n")


def quoted_in(sources: Iterable[Source], text: str) -> Iterator[Fact]:
    """Each place of the text in these files. Those that need a parse come last."""
    unsure: list[Source] = []
    for code in sources:
        yield from code.quoting(text, unsure)
    for code in unsure:
        yield from code.quoting(text)


def _string_around(text: str, seen: Sighting) -> str | None:
    """The string that the text stands in, if it opens on the same line."""
    opened = _OPEN_STRING.fullmatch(seen.before)
    return opened[2] + text + seen.after.partition(opened[1])[0] if opened else None


def _quoted_kind(text: str, string: str | None) -> FactKind:
    if not string:
        return FactKind.USE
    pieces = string.split()
    lists_classes = "-" in text and sum("-" in each for each in pieces) * 3 > len(pieces) and string.islower()
    return (
        FactKind.MENTION
        if len(pieces) > len(text.split()) + _EXTRA_WORDS and not lists_classes
        else FactKind.STRING
    )


def source(snapshot: Snapshot, path: str) -> Source:
    """Empty for a file that is not there, or is neither code nor config."""
    return snapshot.derive(_Sources).get(snapshot, path)


def facts_of(snapshot: Snapshot, path: str) -> list[Fact]:
    """What a file declares: its definitions, members, locals, options, keys and sets."""
    return source(snapshot, path).declarations


class _Sources:
    """A snapshot's files that were asked for last. An audit may ask for more than memory should hold."""

    def __init__(self, _: Snapshot) -> None:
        self._kept: dict[str, Source] = {}
        self._size = 0

    def get(self, snapshot: Snapshot, path: str) -> Source:
        if not (found := self._kept.pop(path, None)):
            found = Source(path, (snapshot.read(path) if is_code(path) or is_config(path) else None) or b"")
            self._size += len(found.data)
            while self._size > _KEPT_BYTES and self._kept:
                self._size -= len(self._kept.pop(next(iter(self._kept))).data)
        self._kept[path] = found
        return found
