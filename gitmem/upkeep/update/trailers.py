"""Takes decisions from commit trailers such as `Memory: …`, once each."""

import re
from collections.abc import Iterator

from gitmem.base.errors import GitmemError
from gitmem.memory.entries import entries, parse_date
from gitmem.memory.memo import digest
from gitmem.memory.names import TEAM_STORE
from gitmem.memory.remembering import checked_text
from gitmem.repo.commits import messages, paths_ever_under
from gitmem.upkeep.drafts.filing import file_entry, text_mark
from gitmem.upkeep.drafts.outcome import Draft

#: Each trailer, with the category of its entries.
TRAILERS = {"memory": "decisions", "decision": "decisions", "gotcha": "gotchas", "convention": "conventions"}
#: "Memory: 120 MB" is no decision.
_MEASUREMENT = re.compile(r"(?i)^\W*\d[\d.,]* ?(?:[kmg]i?b|%|bytes)")
_TRAILER = re.compile(r"([A-Za-z][\w-]*): +(.+(?:\n[ \t]+.+)*)")


def take_decisions(draft: Draft, head: str) -> None:
    workspace = draft.workspace
    pattern = f"--grep=^ *({'|'.join(TRAILERS)}): |^This reverts commit"
    commits = messages(workspace.repo, "--regexp-ignore-case", "--extended-regexp", pattern, head)
    reverted: set[str] = set()
    found = []
    for commit in commits:
        if commit.id not in reverted:
            reverted.update(re.findall(r"This reverts commit ([0-9a-f]{40,64})", commit.message))
            found += [(commit, *trailer) for trailer in _trailers(commit.message)]
    if not found:
        return
    # An entry's name ends in a mark of its text, so one that was since forgotten is known by name alone.
    taken = [*paths_ever_under(workspace.repo, head, TEAM_STORE), *(file.path for file in workspace.files)]
    marks = {f"-{path.rpartition('-')[2]}" for path in taken}
    marks |= {text_mark(entry.text) for entry in entries(workspace) if not entry.file.personal}
    for commit, category, text in reversed(found):
        if text_mark(text) in marks or (key := digest(text)[:10]) in draft.declined:
            continue
        marks.add(text_mark(text))
        try:
            path = file_entry(
                draft, draft.store, category, checked_text(text), created=parse_date(commit.day)
            )
        except GitmemError as error:
            workspace.notify(f"a trailer of commit {commit.id[:7]}: {error}")
        else:
            draft.causes[commit, text] = key
            draft.summary.append(f"{path}: taken from a trailer of commit {commit.id[:7]}")


def _trailers(message: str) -> Iterator[tuple[str, str]]:
    """A squash leaves its commits' trailers in the middle of its message, and may indent them."""
    for paragraph in re.split(r"\n\s*\n", message.replace("\r\n", "\n"))[1:]:
        indent = paragraph[: len(paragraph) - len(paragraph.lstrip(" "))]
        block = "\n".join(line.removeprefix(indent) for line in paragraph.split("\n"))
        if not _TRAILER.match(block):
            continue
        # People wrap a long trailer without indenting what follows.
        for part in re.split(r"\n(?=[A-Za-z][\w-]*: |(?:Fixes|Closes|Resolves) #|\(cherry picked)", block):
            key, _, value = part.partition(": ")
            text = " ".join(value.split())
            if key.lower() in TRAILERS and text and not _MEASUREMENT.search(text):
                yield TRAILERS[key.lower()], text
