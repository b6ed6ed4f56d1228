"""Archives entries whose subject is gone, and those of branches that have landed."""

import re
import shlex
from collections.abc import Sequence

from gitmem.check.claims import Claim
from gitmem.check.findings import Finding
from gitmem.check.reading import read_claims
from gitmem.memory import marked
from gitmem.memory.entries import Entry, read_entry
from gitmem.memory.files import MemoryFile
from gitmem.repo.branches import Branch, branch_named, default_branch, has_landed
from gitmem.repo.snapshots import Tree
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


def retire(draft: Draft, files: Sequence[MemoryFile], findings: Sequence[Finding]) -> Moves:
    """Returns where links should now lead."""
    default = default_branch(draft.workspace.repo)
    if default is None:
        return {}
    moves = {}
    for file in files:
        if file.role != "entry" or not draft.may_edit(file):
            continue
        entry = read_entry(draft.workspace, file)
        stale = [finding for finding in findings if finding.file == file.path and finding.level == "stale"]
        if entry.branch and _branch_is_over(draft, entry, entry.branch, default):
            moves[file.path, ""] = path = archive_entry(draft, file)
            draft.summary.append(f"{file.path}: archived, as {entry.branch} has landed")
            _offer_lessons(draft, entry, path)
        elif stale and _is_all_gone(
            draft, entry, stale, read_claims(draft.workspace, [file])[file.path], default
        ):
            moves[file.path, ""] = archive_entry(draft, file)
            gone = ", ".join(dict.fromkeys(finding.token or "" for finding in stale))
            draft.summary.append(f"{file.path}: archived, as {default.name} no longer has {gone}")
    return moves


def _branch_is_over(draft: Draft, entry: Entry, name: str, default: Branch) -> bool:
    repo = draft.workspace.repo
    if name in (default.name, repo.branch()) or LASTING_BRANCHES.fullmatch(name):
        return False

    def carries(tip: str) -> bool:
        return not entry.file.personal and Tree(repo, tip).read(entry.file.path) is not None

    def landed(tip: str, target: str) -> bool:
        # After a fast-forward, the only sign that the branch had work of its own is the entry in it.
        return has_landed(repo, tip, target) or (carries(tip) and repo.contains(target, tip))

    if tips := branch_named(repo, name).tips:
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
    draft: Draft, entry: Entry, stale: Sequence[Finding], claims: Sequence[Claim], default: Branch
) -> bool:
    repo = draft.workspace.repo
    gone = [
        finding
        for finding in stale
        if finding.kind in THINGS
        and finding.replacement is None
        and not re.search(r"\b(moved|renamed)\b", finding.message)
        and finding.commit
        and any(repo.contains(tip, finding.commit) for tip in default.tips)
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
