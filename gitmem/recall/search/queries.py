"""What the commands and the MCP server ask of the index."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gitmem.base.errors import GitmemError
from gitmem.check.findings import Finding
from gitmem.memory.entries import entry_id, read_entry
from gitmem.memory.remembering import Remembered
from gitmem.memory.workspace import Workspace
from gitmem.recall.search import index, ranking
from gitmem.recall.search.ranking import Hit
from gitmem.recall.search.spelling import phrases
from gitmem.recall.verdicts import CUT_SHORT, Verdicts, verdicts

if TYPE_CHECKING:
    from gitmem.recall.search.embeddings import Model

LIMIT = 10
_QUERY_LENGTH = 4000
_NEAREST = 3
#: A passage is near a fact if it has this share of the fact's words, and at least two.
_NEAR_SHARE = 0.5
_SHOWN_LENGTH = 160


def search(workspace: Workspace, query: str, *, limit: int = LIMIT, archive: bool = False) -> list[Hit]:
    """The best passages of every store and memory file, as they are on disk now."""
    if not query.strip():
        raise GitmemError("there is nothing to search for; give a word, a name or a question")
    query = query[:_QUERY_LENGTH]
    model = _model(workspace)

    def ask(db: sqlite3.Connection) -> list[Hit]:
        scores = ranking.by_words(db, phrases(query))
        if model:
            from gitmem.recall.search import embeddings

            embeddings.fill(db, model, workspace.notify)
            scores = ranking.fused(scores, embeddings.by_meaning(db, model, query))
        return ranking.best(db, scores, limit)

    return _with_branches(workspace, index.consult(workspace, ask, archive=archive))


def _with_branches(workspace: Workspace, hits: list[Hit]) -> list[Hit]:
    """What holds on another branch is worth finding, but must not pass for true here."""
    found = {hit.file for hit in hits}
    files = workspace.readable(f for f in workspace.files if f.role == "entry" and f.path in found)
    branches = {file.path: branch for file in files if (branch := read_entry(workspace, file).branch)}
    here = workspace.branch() if branches else None
    others = {path: branch for path, branch in branches.items() if branch != here}
    return [replace(hit, other_branch=others.get(hit.file)) for hit in hits]


def marked(workspace: Workspace, hits: Sequence[Hit]) -> list[tuple[Hit, list[Finding]]]:
    """Returns each hit with the findings on its lines."""
    known = verdicts(workspace) if hits else Verdicts()
    if known.cut_short:
        workspace.notify(CUT_SHORT)
    entries = {file.path for file in workspace.files if file.role == "entry"}

    def is_about(finding: Finding, hit: Hit) -> bool:
        # A watch stands in the front matter, and speaks of the whole entry.
        is_watch = hit.file in entries and finding.level == "suspect"
        return is_watch or hit.line <= finding.line <= hit.line + hit.text.count("\n")

    return [(hit, [found for found in known.within(hit.file) if is_about(found, hit)]) for hit in hits]


def nearest(workspace: Workspace, fact: str, *, apart_from: Collection[str] = ()) -> list[Hit]:
    """The few passages outside these files that share much of a fact's wording. It never loads a model."""
    wanted = phrases(fact[:_QUERY_LENGTH])

    def ask(db: sqlite3.Connection) -> list[Hit]:
        shared: Counter[int] = Counter()
        for phrase in wanted:
            shared.update(
                id_ for [id_] in db.execute("SELECT rowid FROM passage_words(?)", (f"text: {phrase}",))
            )
        enough = max(2, _NEAR_SHARE * len(wanted))
        scores = {id_: score for id_, score in ranking.by_words(db, wanted).items() if shared[id_] >= enough}
        return ranking.best(db, scores, len(scores))

    return [hit for hit in index.consult(workspace, ask) if hit.file not in apart_from][:_NEAREST]


def rebuild_index(workspace: Workspace) -> None:
    """Builds the index afresh, so that the next search is quick."""
    index.discard(workspace)
    search(workspace, "memory", limit=0)


def _model(workspace: Workspace) -> "Model | None":
    if workspace.config.search != "best":
        return None
    try:
        from gitmem.recall.search.embeddings import open_model

        return open_model(workspace.config.search_model, workspace.notify)
    except ImportError:
        cause = (
            '`search = "best"` needs the `semantic` extra; in gitmem\'s source, `pip install ".[semantic]"`'
        )
    except GitmemError as error:
        cause = str(error)
    workspace.notify(f"searching by keywords alone, as {cause}")
    return None


def near_notice(workspace: Workspace, text: str, kept: Remembered) -> list[str]:
    """Lines for stderr; none if nothing is near."""
    entries = {file.path: entry_id(workspace, file) for file in workspace.files if file.role == "entry"}
    try:
        hits = nearest(workspace, text, apart_from=[path for path, id_ in entries.items() if id_ == kept.id])
    except GitmemError as error:  # The fact is kept, so the command has not failed.
        return [f"could not look for facts near it: {error}"]
    lines = [
        f"near {entries.get(hit.file) or f'{hit.file}:{hit.line}'}: "
        + " ".join(hit.text.split())[:_SHOWN_LENGTH]
        for hit in hits
    ]
    if any(hit.file in entries for hit in hits):
        lines.append("if the new fact supersedes one of these entries, repeat the command with --replaces ID")
    elif hits:
        lines.append("if the new fact supersedes one of these lines, edit it there")
    return lines
