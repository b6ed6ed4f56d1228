"""Names and the words in them, spelled so that code and prose can be compared."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.base.decoding import source_text
from gitmem.base.patterns import lazy

_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
_WORD_BYTES = frozenset(range(256)).difference(_NOT_ALPHANUMERIC).union(b"_")
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
_LOWER_WORDS = _ONLY_WORDS.lower()
#: Lines above this length are minified.
_LINE_LIMIT = 1000
_SHORT_NAME = 6
_SIGNATURE_LIMIT = 4000
_BRACKETS = lazy(rb"[^(\n]{0,100}\(((?:[^()]|\([^()]*\))*+)")


def words(text: bytes) -> list[str]:
    """Every run of letters, digits and underscores, in lower case."""
    return text.translate(_LOWER_WORDS).decode("ascii").split()


def words_as_spelled(text: bytes) -> list[bytes]:
    return text.translate(_ONLY_WORDS).split()


def without_minified(text: bytes) -> bytes:
    """Where long lines make up much of the text, each is cut where `sightings` stops reading it."""
    if len(text) < _LINE_LIMIT * max(text.count(b"\n") // 4, 10):
        return text
    return b"\n".join(line[: 2 * _LINE_LIMIT] for line in text.split(b"\n"))


def word_parts(text: str) -> set[str]:
    """In lower case, with code names taken apart: `maxHTTPRetries` has max, http and retries."""
    return {part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)}


def squashed(name: str) -> str:
    """Only the letters and digits, in lower case, so that GoodJob equals good_job."""
    return name.lower().encode("ascii", "ignore").translate(None, _NOT_ALPHANUMERIC).decode()


def same_but_for(old: str, new: str, before: str, after: str) -> bool:
    """Whether two texts differ only in that one has the old name where the other has the new, however spelled."""
    names = sorted(filter(None, map(squashed, (old, new))), key=len, reverse=True)
    either = re.compile("|".join(names))
    return bool(names) and either.sub("\0", squashed(before)) == either.sub("\0", squashed(after))


def composed(name: str) -> str:
    """The name in Unicode's NFC form, since macOS may store an accent as a character of its own."""
    if name.isascii():
        return name
    import unicodedata

    return unicodedata.normalize("NFC", name)


def positions(name: bytes, text: bytes, part: range | None = None) -> Iterator[range]:
    """Where the name stands in the text, or in a part of it, but not as a piece of a longer word."""
    start, stop = (part.start, part.stop) if part else (0, len(text))
    if not part and len(name) < _SHORT_NAME < stop // 1000 and name.isalnum():  # It is inside many words.
        yield from (range(*found.span()) for found in re.finditer(rb"%s\b(?<!\w%s)" % (name, name), text))
        return
    at = text.find(name, start, stop) if name else -1
    while at >= 0:
        end = at + len(name)
        starts = at == 0 or text[at - 1] not in _WORD_BYTES or name[0] not in _WORD_BYTES
        ends = end == len(text) or text[end] not in _WORD_BYTES or name[-1] not in _WORD_BYTES
        if starts and ends:
            yield range(at, end)
        at = text.find(name, end, stop)


class Sighting(NamedTuple):
    """One place of a name in a text."""

    place: range
    before: str  # its line, up to the name
    after: str  # and from there on
    text: bytes
    line: int

    def defines_with(self, parameter: str) -> bool:
        """Whether it may define a function that has this word in its brackets, on any of their lines."""
        end = self.place.stop + _SIGNATURE_LIMIT
        match = _BRACKETS.match(self.text, self.place.stop, end)
        if not match or self.before.endswith((".", "= ")):
            return False
        # Brackets that nest too deeply to be matched may go on as far as any signature does.
        inside = match[1] if self.text.startswith(b")", match.end()) else self.text[match.start(1) : end]
        return any(positions(parameter.encode(), inside))

    @property
    def parent(self) -> str:
        """The nearest line above that is indented less and has a word, such as that of its class."""
        indent = len(self.before) - len(self.before.lstrip())
        above = reversed(self.text[: self.place.start].split(b"\n")[:-1]) if indent else ()
        return source_text(
            next((line for line in above if re.match(rb"\s{0,%d}\w" % (indent - 1), line)), b"")
        )

    @property
    def lead(self) -> str:
        """What is before it, with the line above if the name opens its own, as in a call that wraps."""
        if self.before.strip(" \t\"'`") not in ("", "def", "async def"):
            return self.before
        end = max(self.place.start - len(self.before.encode()) - 1, 0)
        above = self.text[max(end - 200, 0) : end].rpartition(b"\n")[2]
        return source_text(above).rstrip() + self.before.lstrip()


def sightings(name: str, text: bytes, beside: Sighting | None = None) -> Iterator[Sighting]:
    """Where the name stands, but not in a minified line, nor as a piece of `a-b-c` or of `1.2.3`.

    With `beside`, only on the line of that sighting, and before it.
    """
    line, counted, part = 1, 0, None
    if beside:
        line, counted = beside.line, text.rfind(b"\n", 0, beside.place.start) + 1
        part = range(counted, beside.place.start)
    for place in positions(name.encode("utf-8", "replace"), text, part):
        start = text.rfind(b"\n", max(place.start - _LINE_LIMIT, 0), place.start) + 1
        if not start and place.start > _LINE_LIMIT:
            continue
        line, counted = line + text.count(b"\n", counted, place.start), place.start
        before = source_text(text[start : place.start])
        after = source_text(text[place.stop : place.stop + _LINE_LIMIT].partition(b"\n")[0])
        if "-" in name and (
            re.match(r"-\w", after) or (name[0] != "-" and re.fullmatch(r"\w-", before[-2:]))
        ):
            continue
        if after[:1] == "." and after[1:2].isdigit() and name[-1].isdigit():
            continue
        if not (before[-1:] == "." and before[-2:-1].isdigit() and name[0].isdigit()):
            yield Sighting(place, before, after.rstrip("\r"), text, line)


def camel_case(parts: list[str]) -> str:
    return parts[0] + "".join(map(str.title, parts[1:]))


def kebab_case(name: str) -> str:
    """`dry-run`, from `dryRun` or `dry_run`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", name).lower()
