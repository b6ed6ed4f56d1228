"""The places in a markdown file that a link can point to."""

import re

from gitmem.base.patterns import lazy
from gitmem.facts.words import composed
from gitmem.repo.snapshots import Snapshot

_TITLE = lazy(r"(?m)^ {0,3}#{1,6}[ \t]+(.*)|^(.+)\n {0,3}(?:=+|-+)\s*$")
#: An HTML attribute, or the `{#id}` of MkDocs and its like.
_CHOSEN_ID = lazy(r"""\b(?:id|name)\s*=\s*["']?([^"'\s>]+)|\{(?:/\*|:)?\s*#([^\s}]+)""")
_NOT_SHOWN = lazy(r"\]\([^)]*\)|</?\w[^<>]*>|\{[^{}]*#[^{}]*\}")


def anchors(snapshot: Snapshot, path: str) -> set[str]:
    text = snapshot.text(path)
    titles = ["".join(title)[:300] for title in _TITLE.findall(text)]
    ids = ["".join(chosen) for chosen in _CHOSEN_ID.findall(text)]
    return set(map(slug, [*titles, *(_NOT_SHOWN.sub("", title) for title in titles), *ids]))


def slug(title: str) -> str:
    """Letters and digits alone, since each renderer has its own way with the rest."""
    return re.sub(r"[\W_]", "", composed(title).lower())
