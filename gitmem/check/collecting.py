"""Turns verdicts into findings, and a run's findings into the list that is reported."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gitmem.check.claims import AnyClaim, Fault, Verdict
from gitmem.check.findings import Evidence, Finding
from gitmem.check.reading import FileClaims
from gitmem.check.rules import RULES, rule
from gitmem.memory.config import Config

if TYPE_CHECKING:
    from gitmem.facts.view import Facts
    from gitmem.repo.snapshots import Snapshot

_SEVERITY = {"error": 0, "stale": 1, "suspect": 2}
_EVIDENCE_SHOWN = 5


def finding(claim: AnyClaim, verdict: Verdict, reading: FileClaims, commit: str | None = None) -> Finding:
    from gitmem.check.safe_fixes import reads_right
    from gitmem.check.wording import message

    line, new = reading.lines[claim.line - 1], verdict.replacement
    reasons = tuple(reason for reason, _ in verdict.reasons)
    places = dict.fromkeys(Evidence(fact.path, fact.line or None) for fact in verdict.evidence)
    return Finding(
        claim.place.file,
        claim.line,
        claim.token,
        verdict.kind or rule(claim.rule).kind,
        verdict.level,
        message(claim.rule, claim.token, verdict),
        new if new and reads_right(line, claim, new) else None,
        commit,
        line,
        claim.column,
        personal=reading.file.personal,
        rule="missing" if verdict.cause == "missing" or "written-after-loss" in reasons else claim.rule,
        cause=verdict.cause,
        reasons=reasons,
        evidence=tuple(places)[:_EVIDENCE_SHOWN],
    )


def error(fault: Fault, reading: FileClaims) -> Finding:
    path, personal = reading.file.path, reading.file.personal
    return Finding(
        path, fault.line, None, fault.kind, "error", fault.message, personal=personal, rule=fault.kind
    )


def is_proved_by_other_rule(claim: AnyClaim, reading: FileClaims, now: "Facts") -> bool:
    """Whether a fallback rule must yield, as another rule proves a claim about the same text."""
    from gitmem.check.judge import is_proved

    if not rule(claim.rule).is_fallback:
        return False
    end = claim.column + len(claim.token)
    return any(
        is_proved(other, now)
        for other in reading.claims_on(claim.line)
        if other.column < end and claim.column < other.column + len(other.token)
        if not rule(other.rule).is_hint
    )


def deduplicated(
    findings: Iterable[Finding], readings: Mapping[str, FileClaims], config: Config, now: "Snapshot"
) -> list[Finding]:
    """One finding for each name in a line, in the order of the files."""
    from gitmem.check.generated import with_its_source
    from gitmem.check.quoting import gated

    kept: dict[tuple[str, int], list[Finding]] = {}
    for found in sorted(
        (f for f in findings if f.level == "error" or f.rule not in config.disable), key=_precedence
    ):
        beside = kept.setdefault((found.file, found.line), [])
        is_hint = found.level == "suspect" and found.rule in RULES and rule(found.rule).is_hint
        if is_hint and any(other.rule in RULES for other in beside):
            continue
        for index, other in enumerate(beside):
            if _overlap(found, other):
                break
            if (found.token, found.replacement) == (other.token, other.replacement) and found.token:
                beside[index] = replace(other, repeats=(*other.repeats, found.column))
                break
            is_same_path = found.rule == other.rule == "path" and found.evidence == other.evidence
            if is_same_path and not found.replacement:  # a link's text, and its target
                break
        else:
            beside.append(found)
    lines = ([gated(found, now) for found in line] for line in kept.values())
    whole = (found for line in lines for found in _without_half_fixes(line))
    placed = (each for found in whole for each in with_its_source(found, readings, config))
    # Several files may be generated from one source.
    once = {(found.file, found.line, found.column, found.kind): found for found in placed}
    return sorted(once.values(), key=lambda found: (found.file, found.line, found.column))


def _without_half_fixes(line: Sequence[Finding]) -> Iterator[Finding]:
    """A fix that left the old value elsewhere on its line would end the report, and not the falsehood."""
    from gitmem.check.safe_fixes import still_says

    rest = line[0].text
    for found in (found for found in line if found.replacement):
        for column in (found.column, *found.repeats):
            rest = rest[:column] + "\0" * len(found.token or "") + rest[column + len(found.token or "") :]
    for found in line:
        is_half = found.replacement and still_says(found, rest)
        yield replace(found, replacement=None) if is_half else found


def _precedence(found: Finding) -> tuple[int, int, int, int]:
    rank = RULES.index(found.rule) if found.rule in RULES else len(RULES)
    return _SEVERITY[found.level], rank, -len(found.token or ""), found.column


def _overlap(one: Finding, other: Finding) -> bool:
    if not one.token or not other.token:
        return one.kind == other.kind
    columns: Sequence[int] = (other.column, *other.repeats)
    return any(one.column < at + len(other.token) and at < one.column + len(one.token) for at in columns)
