"""Reads from a commit's message what it took back, and why."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.memory.untrusted import excerpt
from gitmem.repo.commits import Commit

_SUBJECT = r"(?i)(?:\[[^\]]*\] *|\w+(?:\([^)]*\))?!?: *)?(?:partial(?:ly)? )?(?:revert(?:s|ed|ing)?|back(?:ed)? ?out)\b"
#: What git and forges write by themselves, which gives no reason.
_BOILERPLATE = (
    r"(?i)this (?:partially )?(?:reverts|reapplies) commit\s+\w+(?:,\s+reversing\s+changes\s+made\s+to\s+\w+)?[.,]?"
    r"|^\W*reverts [\w./-]*#\d+\.?|^\* revert \".*|^[\w-]+-(?:by|id|on):.*|^#.*|^-{3,}$|^.{0,3}generated with \[.*"
)
_CAUSE = r"(?i)\b(?:because|since|due to|until|so|as it|caus\w+|br(?:eak|oke)\w*|fail\w*|regress\w*|crash\w*|incorrect\w*)\b"
#: A sentence that only says what was taken back or put back.
_ONLY_WHAT = r"(?i)\W*(?:this )?(?:revert|restor|reset|undo|bring)"
_SUBJECT_BYTES, _REASON_BYTES = 200, 500


@dataclass(frozen=True)
class Revert:
    commit: str
    day: str
    subject: str  # this and the reason are capped, inert and without secrets
    reason: str  # empty if the message gives none
    undoes: str  # the id of the commit that it takes back, whole or in part, if the message has it

    @property
    def gives_reason(self) -> bool:
        said = re.sub(r'"[^"]*"', "", f"{self.subject}\n{self.reason}")  # Quotes hold the reverted subject.
        sentences = re.split(r"(?<=[.!]) ", said.partition("\n")[2])
        tells_more = any(len(one.split()) > 2 and not re.match(_ONLY_WHAT, one) for one in sentences)
        return tells_more or bool(re.search(_CAUSE, said))

    @property
    def first_subject(self) -> str:
        """That of the change itself, inside every "Revert" and "Reapply"."""
        return re.split(r'(?i)\b(?:revert|reapply) "', self.subject)[-1].partition('"')[0]

    @property
    def brings_back(self) -> bool:
        """Whether it takes back a revert, so that the first change stands again."""
        openings = re.findall(r'(?i)\b(revert|reapply) "', self.subject)
        return bool(openings) and [word.lower() for word in openings].count("revert") % 2 == 0


def revert_in(commit: Commit) -> Revert | None:
    subject, _, body = commit.message.partition("\n")
    named = re.search(r"(?m)^This reverts commit\s+([0-9a-f]{7,64})", body)
    # A squash lists its commits' messages, and a revert among them took back only the branch's own work.
    if not (re.match(_SUBJECT, subject) or (named and not re.search(r"(?m)^\* ", body))):
        return None
    safe = excerpt(body, 10 * _REASON_BYTES)
    reason = " ".join(re.sub(_BOILERPLATE, "", safe, flags=re.MULTILINE).split())
    undoes = named[1] if named else ""
    return Revert(
        commit.id, commit.day, excerpt(subject, _SUBJECT_BYTES), excerpt(reason, _REASON_BYTES), undoes
    )


def standing(reverts: Sequence[Revert]) -> list[Revert]:
    """Of these, the oldest first, those whose change has not been brought back since."""
    undone = tuple(revert.undoes for revert in reverts if revert.undoes)
    kept: list[Revert] = []
    for revert in reverts:
        if revert.brings_back:  # A squashed one has no id in its message, so its subject must tell.
            kept = [earlier for earlier in kept if earlier.first_subject != revert.first_subject]
        elif not revert.commit.startswith(undone):
            kept.append(revert)
    return kept
