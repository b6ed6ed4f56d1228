"""Orders passages by their own words, by their section's, and by meaning."""

import os
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

#: A passage is often too short to name its subject, so its section's score counts for as much as its own.
_SECTION_SHARE = 0.5
_CONTEXT_WEIGHT = 0.5
_MEANING_SHARE = 0.5
#: Each further passage of a section counts for less, so that one long section cannot fill the list.
_REPEAT = 0.7


@dataclass(frozen=True)
class Hit:
    file: str
    line: int
    text: str
    heading: str
    score: float  # from 0 to 1, comparable only within one search
    other_branch: str | None = None  # the branch that this entry is kept for, unless it is the current one

    @property
    def title(self) -> str:
        aside = f"(only for the branch {self.other_branch})" if self.other_branch else ""
        return " ".join(filter(None, [f"{self.file}:{self.line}:", self.heading, aside]))


def by_words(db: sqlite3.Connection, phrases: Sequence[str]) -> dict[int, float]:
    if not phrases:
        return {}
    query = (" OR ".join(phrases),)
    own = f"SELECT rowid, -bm25(passage_words, 1, {_CONTEXT_WEIGHT}) FROM passage_words(?)"
    passages = _scaled(dict(db.execute(own, query)))
    sections = _scaled(dict(db.execute("SELECT rowid, -bm25(section_words) FROM section_words(?)", query)))
    return {
        id_: (1 - _SECTION_SHARE) * passages[id_] + _SECTION_SHARE * sections.get(section, 0)
        for id_, section in db.execute("SELECT id, section FROM passages")
        if id_ in passages
    }


def fused(words: Mapping[int, float], meaning: Mapping[int, float]) -> dict[int, float]:
    """Scores, not ranks: a rank forgets how far ahead the best match was."""
    return {
        id_: (1 - _MEANING_SHARE) * words.get(id_, 0) + _MEANING_SHARE * meaning.get(id_, 0)
        for id_ in words.keys() | meaning.keys()
    }


def best(db: sqlite3.Connection, scores: Mapping[int, float], limit: int) -> list[Hit]:
    # Ties go by place, since ids depend on the order in which the cache met the files.
    rows = sorted(
        (-round(scores[id_], 6), path, id_, section)
        for id_, path, section in db.execute("SELECT id, path, section FROM passages")
        if id_ in scores
    )
    shown: Counter[int] = Counter()
    ranked = []
    for score, path, id_, section in rows:
        ranked.append((score * _REPEAT ** shown[section], path, id_))
        shown[section] += 1
    hits = []
    for score, path, id_ in sorted(ranked)[:limit]:
        line, text, heading = db.execute(
            "SELECT line, text, heading FROM passages WHERE id = ?", (id_,)
        ).fetchone()
        hits.append(Hit(os.fsdecode(path), line, text, heading, round(-score, 4)))
    return hits


def _scaled(scores: dict[int, float]) -> dict[int, float]:
    top = max(scores.values(), default=0) or 1
    return {id_: score / top for id_, score in scores.items()}
