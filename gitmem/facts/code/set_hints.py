"""Tells from a text's punctuation which sets it may hold. Where it holds none that is sought, nothing is parsed."""

from collections.abc import Collection
from functools import cached_property

from gitmem.base.patterns import lazy
from gitmem.facts.words import words

#: A word that opens its line or ends an item, as no word inside a sentence does. A file's ending may follow it.
_MEMBER = lazy(rb"""(?m)^\W*+(\w++)|\b(\w++)(?=\.\w{1,6}["',\r\n]| *+[^\w .])""")
#: A list of words with no punctuation, as Ruby writes one.
_WORD_LIST = lazy(rb"%[wi][\[({]([^\])}]*)")
#: What a member may have inside it, and its key leaves out.
_INSIDE_MEMBER = b"_-. :/@+*$<>"
#: A name that is being declared, or given a value.
_NAME = lazy(
    r"""(?<![\w.-])([\w-]++)["'\]]? *+(?:[:=({<?\r\n]|(?:struct|interface|extends|implements|do)\b|\[)"""
)


class SetHints:
    def __init__(self, text: bytes) -> None:
        self._text = text

    def has(self, keys: Collection[str], least: int) -> bool:
        """Whether so many of these keys stand where a member could. A key is in lower case, with no punctuation."""
        if sum(key in self._letters for key in keys) < least:  # This is far cheaper than finding the members.
            return False
        return sum(key in self._members for key in keys) >= least

    def names_with(self, words: Collection[str]) -> list[str]:
        """Returns what may be the name of a set, and has one of these words."""
        present = [word for word in words if word in self._letters]
        return (
            [name for name in self._names if any(word in name.lower() for word in present)] if present else []
        )

    @cached_property
    def _letters(self) -> str:
        return self._text.lower().translate(None, _INSIDE_MEMBER).decode("ascii", "ignore")

    @cached_property
    def _members(self) -> set[str]:
        text = self._text.lower().translate(None, b"_-")
        found = (first or last for first, last in _MEMBER.findall(text))
        return set(words(b" ".join([*found, *_WORD_LIST.findall(text), self._letters.encode()])))

    @cached_property
    def _names(self) -> set[str]:
        return set(_NAME.findall(self._text.decode("ascii", "ignore")))
