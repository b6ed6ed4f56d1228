"""Turns verdicts into findings, and a run's findings into the list that is reported."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gitmem.check.claims import AnyClaim, Fault, Verdict
from gitmem.check.findings import Evidence, Finding
from gitmem.check.reading import Reading
from gitmem.check.rules import RULES, rule
from gitmem.memory.config import Config

if TYPE_CHECKING:
    from gitmem.facts.view import Facts
    from gitmem.repo.snapshots import Snapshot

_SEVERITY = {"error": 0, "stale": 1, "suspect": 2}
_EVIDENCE_SHOWN = 5


def finding(claim: AnyClaim, verdict: Verdict, reading: Reading, commit: str | None = None) -> Finding:
    from gitmem.check.safe_fixes import reads_right

    line, new = reading.lines[claim.line - 1], verdict.replacement
    places = dict.fromkeys(Evidence(fact.path, fact.line or None) for fact in verdict.evidence)
    return Finding(
        claim.place.file,
        claim.line,
        claim.token,
        verdict.kind or rule(claim.rule).kind,
        verdict.level,
        verdict.message,
        new if new and reads_right(line, claim, new) else None,
        commit,
        line,
        claim.column,
        verdict.hunk,
        reading.file.personal,
        rule=claim.rule,
        evidence=tuple(places)[:_EVIDENCE_SHOWN],
    )


def error(fault: Fault, reading: Reading) -> Finding:
    path, personal = reading.file.path, reading.file.personal
    return Finding(
        path, fault.line, None, fault.kind, "error", fault.message, personal=personal, rule=fault.kind
    )


def is_vouched_for(claim: AnyClaim, reading: Reading, now: "Facts") -> bool:
    """Whether a fallback rule must yield, as another rule proves a claim about the same text."""
    from gitmem.check.judge import is_proved

    if not rule(claim.rule).is_fallback:
        return False
    end = claim.column + len(claim.token)
    return any(
        is_proved(other, now)
        for other in reading.claims_on(claim.line)
        if other.column < end and claim.column < other.column + len(other.token)
        if rule(other.rule).in_audit and not rule(other.rule).is_fallback
    )


def deduplicated(
    findings: Iterable[Finding], readings: Mapping[str, Reading], config: Config, now: "Snapshot"
) -> list[Finding]:
    """One finding for each name in a line, in the order of the files."""
    from gitmem.check.quoting import gated

    kept: dict[tuple[str, int], list[Finding]] = {}
    for found in sorted(
        (f for f in findings if f.level == "error" or f.rule not in config.disable), key=_precedence
    ):
        beside = kept.setdefault((found.file, found.line), [])
        if (
            found.level == "suspect"
            and _is_only_a_hint(found)
            and any(other.rule in RULES for other in beside)
        ):
            continue
        for index, other in enumerate(beside):
            if _overlap(found, other):
                break
            if (found.token, found.replacement) == (other.token, other.replacement) and found.token:
                beside[index] = replace(other, repeats=(*other.repeats, found.column))
                break
            if found.message == other.message and not found.replacement:  # a link's text, and its target
                break
        else:
            beside.append(found)
    ordered = sorted(
        (found for line in kept.values() for found in line), key=lambda f: (f.file, f.line, f.column)
    )
    return [_with_editor(gated(found, now), readings, config) for found in ordered]


def _is_only_a_hint(found: Finding) -> bool:
    """It adds nothing to another finding on its line."""
    return found.rule in RULES and (rule(found.rule).is_fallback or not rule(found.rule).in_audit)


def _precedence(found: Finding) -> tuple[int, int, int, int]:
    rank = RULES.index(found.rule) if found.rule in RULES else len(RULES)
    return _SEVERITY[found.level], rank, -len(found.token or ""), found.column


def _overlap(one: Finding, other: Finding) -> bool:
    if not one.token or not other.token:
        return one.kind == other.kind
    columns: Sequence[int] = (other.column, *other.repeats)
    return any(one.column < at + len(other.token) and at < one.column + len(one.token) for at in columns)


def _with_editor(found: Finding, readings: Mapping[str, Reading], config: Config) -> Finding:
    """The brief is fixed by its author. A generated file is fixed at its source, which has the same line."""
    reading = readings[found.file]
    if reading.file.is_brief or reading.is_link:
        return replace(found, editable=False)
    if (
        not found.text
        or not (found.level == "stale" or found.fixable)
        or not reading.file.is_generated(config)
    ):
        return found
    from gitmem.check.generated import source_of

    source = source_of(reading.file, found.text, config) or "its source"
    message = f"{found.message}; this file is generated, so fix {source} and generate it again"
    return replace(found, message=message, editable=False)
