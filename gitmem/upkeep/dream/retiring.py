"""Archives entries whose subject is gone, and those of branches that have landed."""

import re
import shlex
from collections.abc import Mapping, Sequence
from functools import cache

from gitmem.check.claims import AnyClaim
from gitmem.check.findings import Finding
from gitmem.check.reading import read_claims
from gitmem.memory import marked
from gitmem.memory.entries import Entry, read_entry
from gitmem.memory.files import MemoryFile
from gitmem.repo.branches import branch_tips, has_landed
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree
from gitmem.repo.trunk import Trunk, find_trunk
from gitmem.upkeep.drafts.links import Moves
from gitmem.upkeep.drafts.outcome import Chore, Draft, quote
from gitmem.upkeep.dream.archiving import archive_entry
from gitmem.upkeep.dream.shrinking import CATEGORY as REFERENCE

#: These are merged again and again, and live on.
LASTING_BRANCHES = re.compile(
    r"(?:main|master|trunk|dev|develop(?:ment)?|next|staging|prod(?:uction)?|release.*)"
)
#: Kinds whose claim fails because a thing is gone, not because it has another value.
THINGS = frozenset({"path", "symbol", "command", "dependency", "env"})
_REFERS_BACK = re.compile(r"(?i)(?:it|its|they|their)\b")


class _History:
    """Git's answers, each asked for once however many entries need it."""

    def __init__(self, repo: Repo, default: Trunk) -> None:
        self.default, self.current = default, repo.branch()
        self.tips = cache(lambda name: branch_tips(repo, name))
        self.has_landed = cache(lambda tip, target: has_landed(repo, tip, target))
        self.contains = cache(repo.contains)


def retire(draft: Draft, files: Sequence[MemoryFile], findings: Mapping[str, Sequence[Finding]]) -> Moves:
    """`findings` holds the stale ones, by file. Returns where links should now lead."""
    default = find_trunk(draft.workspace.repo, draft.workspace.config.trunk)
    if default is None:
        return {}
    history, moves = _History(draft.workspace.repo, default), {}
    entries = [file for file in files if file.role == "entry" and draft.may_edit(file)]
    claims = read_claims(draft.workspace, [file for file in entries if file.path in findings])
    for file in entries:
        entry, stale = read_entry(draft.workspace, file), findings.get(file.path, ())
        if entry.branch and _branch_is_over(draft, entry, entry.branch, history):
            moves[file.path, ""] = path = archive_entry(draft, file)
            draft.summary.append(f"{file.path}: archived, as {entry.branch} has landed")
            _offer_lessons(draft, entry, path)
        elif stale and _is_all_gone(entry, stale, claims[file.path], history):
            moves[file.path, ""] = archive_entry(draft, file)
            gone = ", ".join(dict.fromkeys(finding.token or "" for finding in stale))
            draft.summary.append(f"{file.path}: archived, as {default.branch} no longer has {gone}")
    return moves


def _branch_is_over(draft: Draft, entry: Entry, name: str, history: _History) -> bool:
    repo, default = draft.workspace.repo, history.default
    if name in (default.branch, history.current) or LASTING_BRANCHES.fullmatch(name):
        return False

    def carries(tip: str) -> bool:
        return not entry.file.personal and Tree(repo, tip).read(entry.file.path) is not None

    def landed(tip: str, target: str) -> bool:
        # After a fast-forward, the only sign that the branch had work of its own is the entry in it.
        return history.has_landed(tip, target) or (carries(tip) and history.contains(target, tip))

    if tips := history.tips(name):
        return all(any(landed(tip, target) for target in default.tips) for tip in tips)
    if any(map(carries, default.tips)):
        return True
    ask = f"its branch, {name}, is not in this clone, and may not have landed; if it is over, forget it"
    draft.work_order.append(
        Chore(entry.file.path, ask, [quote(entry.text)], [f"gitmem forget {shlex.quote(entry.id)}"])
    )
    return False


def _offer_lessons(draft: Draft, entry: Entry, archived: str) -> None:
    if lesson := marked.unowned_text(entry.text.split("\n")).strip():
        local = " --local" if entry.file.personal else ""
        text = shlex.quote(lesson) if quote(lesson) == lesson else "'THE LESSON'"
        ask = f"{entry.branch} has landed; if this lesson outlives the branch, keep it"
        draft.work_order.append(Chore(archived, ask, [quote(lesson)], [f"gitmem remember{local} -- {text}"]))


def _is_all_gone(
    entry: Entry, stale: Sequence[Finding], claims: Sequence[AnyClaim], history: _History
) -> bool:
    gone = [
        finding
        for finding in stale
        if finding.kind in THINGS
        and finding.replacement is None
        and finding.cause == "gone"
        and finding.commit
        and any(history.contains(tip, finding.commit) for tip in history.default.tips)
    ]
    places = {(finding.line, finding.token) for finding in gone}
    # What a dream has just moved out of MEMORY.md must not be the next dream's work.
    if (
        entry.always
        or entry.category == REFERENCE
        or len(gone) < len(stale)
        or any((c.line, c.token) not in places for c in claims)
    ):
        return False
    # A sentence that names none of them may be a lesson that still holds.
    sentences = re.split(r"(?<=[.!?;])\s+|\n\s*(?:\n|[-*+] )", re.sub(r"(?m)^#+ .*", "", entry.text).strip())
    return all(_REFERS_BACK.match(one) or any(f.token in one for f in gone if f.token) for one in sentences)
