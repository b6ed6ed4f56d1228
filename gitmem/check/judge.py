"""The one judge of every mode and rule.

A claim is broken if a changed file had a fact that proved it, and nothing as near proves or excuses it now.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from gitmem.check.claims import AnyClaim, Excuse, Loss, Match, Verdict, Witness
from gitmem.check.rules import rule
from gitmem.facts.diff import Diff
from gitmem.facts.files import is_code, is_shelved, is_test
from gitmem.facts.view import Facts
from gitmem.repo.snapshots import SUBMODULE

#: The distance of a claim that has no match at all.
NO_MATCH = 1_000_000
_MANY_FILES, _WIDESPREAD, _FIRST_MATCHES = 3, 12, 10
#: How many lines above a name its heading or lead-in is sought.
_LEAD_IN_REACH = 8


def judge(claims: Iterable[AnyClaim], diff: Diff) -> Iterator[tuple[AnyClaim, Verdict]]:
    """The claims that the change broke, each with what to say."""
    claims = list(claims)
    asked = {question_of(claim): claim for claim in claims}
    # To find one use of a name that many files lost is cheaper than to parse them all for its definition.
    widely_lost = [key for key, claim in asked.items() if _is_widely_lost(claim, diff)]
    doubted = {key: claim for key in widely_lost if not _plainly_holds(claim := asked.pop(key), diff.kept)}
    witnesses = {key: was for key, claim in asked.items() if (was := witness(claim, diff))}
    prefetch([*doubted.values(), *map(asked.__getitem__, witnesses)], diff.now)
    for key, claim in doubted.items():
        if not _plainly_holds(claim, diff.now) and (was := witness(claim, diff)):
            witnesses[key] = was
    for claim in claims:
        if (was := witnesses.get(question_of(claim))) and (found := verdict(claim, was, diff)):
            yield claim, found


def question_of(claim: AnyClaim) -> tuple[Any, ...]:
    """The same for all claims that must get the same answer."""
    file, scope, in_skill = claim.place
    return claim.rule, claim.subject, file if rule(claim.rule).starts_from_own_file else "", scope, in_skill


def witness(claim: AnyClaim, diff: Diff, nearer_than: int = NO_MATCH) -> Witness | None:
    """What proved the claim before the change, unless the changed files still do."""
    proofs = [match for match in _matches(claim, diff.lost) if match.proves and match.distance < nearer_than]
    if len(set(proofs)) < rule(claim.rule).least_proofs or not applies(claim, diff.now):
        return None
    distance = min(match.distance for match in proofs)
    # In history, an excuse that this commit kept may have gone with a later one.
    excuses_count = diff.kept.snapshot is diff.now.snapshot
    for match in _matches(claim, diff.kept):
        if match.distance <= distance and (match.proves or excuses_count):
            return None
    return Witness(
        list(dict.fromkeys(match.fact for match in proofs if match.distance == distance)), distance
    )


def verdict(claim: AnyClaim, was: Witness, diff: Diff) -> Verdict | None:
    """Returns None if the claim still holds, or an excuse drops the finding."""
    by, left = rule(claim.rule), []
    for match in _matches(claim, diff.now):
        if match.distance <= was.distance:
            return None
        left.append(match)
    loss = Loss(by, claim, was, left, diff)
    if any(excuse(loss) for excuse in (*by.drops, *DROPS)) or loss.verdict is None:
        return None
    found = loss.verdict._replace(level=by.level)
    for excuse in (excuse for excuse in by.softens if excuse(loss)):
        found = found.softened(name_of(excuse))
    for excuse in (*by.lowers, *(() if found.cause == "renamed" else by.lowers_unless_renamed), *LOWERS):
        if detail := excuse(loss):
            found = found.lowered(name_of(excuse), detail if isinstance(detail, str) else "")
    return found


def name_of(excuse: Excuse) -> str:
    return excuse.__name__.replace("_", "-")


def nearest_now(claim: AnyClaim, now: Facts) -> Match | None:
    """Its nearest match. Only the loss of a nearer one can have broken it."""
    nearest = None
    for match in _matches(claim, now):
        if match.distance == 0:
            return match
        nearest = match if nearest is None or match.distance < nearest.distance else nearest
    return nearest


def is_widespread(claim: AnyClaim, now: Facts) -> bool:
    """Whether so many files have its name, tests aside, that no loss of it is worth a search of history."""
    by = rule(claim.rule)
    having = now.files_with(claim.subject[0]) if by.holds_if_widespread else ()
    return len(having) > _WIDESPREAD and not is_test(having[_WIDESPREAD])  # Tests come last.


def applies(claim: AnyClaim, now: Facts) -> bool:
    return rule(claim.rule).applies(claim.subject, claim.place, now)


def is_proved(claim: AnyClaim, now: Facts) -> bool:
    return applies(claim, now) and any(match.proves for match in _matches(claim, now))


def prefetch(claims: Iterable[AnyClaim], now: Facts) -> None:
    now.prefetch(text for claim in claims for text in rule(claim.rule).grep_terms(claim.subject))


def _is_widely_lost(claim: AnyClaim, diff: Diff) -> bool:
    by = rule(claim.rule)
    terms = by.grep_terms(claim.subject) if by.holds_by_any_use and len(diff.lines) > _MANY_FILES else ()
    return any(len(diff.files_losing(term)) > _MANY_FILES for term in terms)


def _plainly_holds(claim: AnyClaim, facts: Facts) -> bool:
    """A rule gives first the matches that need no parse, so a few tell."""
    return any(not match.distance for match in islice(_matches(claim, facts), _FIRST_MATCHES))


def _matches(claim: AnyClaim, facts: Facts) -> Iterable[Match]:
    return rule(claim.rule).matches(claim.subject, claim.place, facts)


def memory_makes_file(loss: Loss[Any]) -> bool:
    """A command in the same memory file downloads, copies or writes the file that had the thing."""
    if loss.path in loss.now.paths.files or loss.successor:
        return False
    folder, _, name = loss.path.rpartition("/")
    # A skill may copy a whole folder in. Elsewhere, that the folder is written to says too little.
    targets = [loss.path, *([f"{folder}/"] if folder and loss.place.in_skill else [])]
    target = rf"(?<![\w/])(\./)?({'|'.join(map(re.escape, targets))})(?=$|[`;)]| [&|#])"
    copies = r"\w >|\b(curl|wget) .* -[oO]|\b(cp|tee|touch|rsync|git checkout|git restore)( .*)?"
    writes = rf"({copies}) {target}|\btouch( .*)? {re.escape(loss.path)} |\b(wget|curl -\w*O) .*/{re.escape(name)}\b"
    lines = loss.now.snapshot.text(loss.place.file).replace("\\\n", " ").splitlines()
    return any(re.search(writes, line) for line in lines if name in line or targets[-1] in line)


def called_deprecated(loss: Loss[Any]) -> bool:
    return loss.claim.hedged


def memory_is_shelved(loss: Loss[Any]) -> bool:
    return is_shelved(loss.place.file)


def shows_a_style(loss: Loss[Any]) -> bool:
    """Under "Functions are snake_case:", a name shows how to spell one, whether or not the code has it."""
    from gitmem.text.stance import teaches_a_style

    above = loss.now.snapshot.text(loss.place.file).split("\n")[: loss.claim.line - 1][-_LEAD_IN_REACH:]
    lead_in = next(
        (line for line in reversed(above) if line.startswith("#") or line.rstrip("*\r").endswith(":")), ""
    )
    is_name = loss.rule.kind == "symbol" or (
        loss.rule.kind == "path" and "/" not in loss.token.removeprefix("./")
    )
    return is_name and teaches_a_style(f"{lead_in} {loss.line}")


def partial_clone(loss: Loss[Any]) -> bool:
    unread = loss.now.snapshot.unread
    return any(loss.rule.grep_terms(loss.subject)) and any(not path or is_code(path) for path in unread)


def new_submodule(loss: Loss[Any]) -> str:
    """Code that leaves as a submodule arrives may have moved into it."""
    added = loss.diff.change.added if any(loss.rule.grep_terms(loss.subject)) and not loss.successor else ()
    return min((path for path in added if loss.now.snapshot.mode(path) == SUBMODULE), default="")


#: The excuses of every rule.
DROPS: Sequence[Excuse] = (memory_makes_file,)
LOWERS: Sequence[Excuse] = (called_deprecated, memory_is_shelved, shows_a_style, partial_clone, new_submodule)
