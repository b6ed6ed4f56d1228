"""Which category a note belongs in."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from gitmem.memory.config import Config
from gitmem.memory.names import BANK
from gitmem.memory.stores import Store

Keywords = Mapping[str, Sequence[str]]

PROJECT_KEYWORDS: Keywords = {
    "decisions": ("decided", "decision", "we chose", "agreed"),
    "gotchas": ("gotcha", "beware", "careful", "watch out", "workaround", "flaky", "pitfall"),
    "conventions": ("convention", "naming", "style", "prefer"),
}
PERSONAL_KEYWORDS: Keywords = {
    "Decisions": PROJECT_KEYWORDS["decisions"],
    "People": ("met with", "1:1", "colleague", "manager", "reports to"),
    "Customers": ("customer", "client", "contract", "renewal"),
    "Technical": ("api", "bug", "database", "deploy", "server"),
    "Work": ("meeting", "project", "deadline", "sprint", "roadmap"),
    "Personal": ("birthday", "family", "holiday", "vacation", "doctor"),
    "Reference": ("bookmark", "cheat sheet", "documentation"),
    "Knowledge": ("learned", "til"),
}
OTHER_NAMES = {"person": "people", "company": "customer", "companie": "customer", "tech": "technical"}
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)|^[#*\s]*\[([\w /-]+)\](?![(\[])|^[#*\s]*(\w[\w /-]{0,30}?)\**:")


class Categories:
    def __init__(self, store: Store, config: Config) -> None:
        self._usual = PERSONAL_KEYWORDS if store.name == "global" else PROJECT_KEYWORDS
        self._configured = config.categories
        folders: list[str] = []
        with suppress(OSError):
            folders = sorted(item.name for item in os.scandir(store.root) if item.is_dir())
        names = [
            *self._usual,
            *(name for name in folders if name[0] != "." and name != BANK),
            *config.categories,
        ]
        self._names = {_singular(name): name for name in names}

    def named(self, words: str) -> str | None:
        """The category of that name, in the singular or the plural."""
        return self._names.get(_singular(words))

    def of(self, text: str) -> str | None:
        """By a tag, else by the config's keywords, else by the usual ones."""
        tags = (self.named(match[match.lastindex or 0]) for match in _TAG.finditer(text))
        return next(filter(None, tags), None) or _best(self._configured, text) or _best(self._usual, text)


def mentions(text: str, phrase: str, flags: int = re.IGNORECASE) -> bool:
    # Only ASCII letters bound a word, since Chinese and Japanese put no spaces round one.
    return (
        bool(phrase)
        and phrase.lower() in text.lower()
        and bool(re.search(rf"(?<![A-Za-z0-9]){re.escape(phrase)}s?(?![A-Za-z0-9])", text, flags))
    )


def _best(keywords: Keywords, text: str) -> str | None:
    scores = {name: sum(mentions(text, word) for word in words) for name, words in keywords.items()}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def _singular(name: str) -> str:
    word = name.strip(" *_:").lower().removesuffix("s")
    return OTHER_NAMES.get(word, word)
