"""Findings that a reader would take for one."""

from collections.abc import Iterable

from gitmem.check.findings import Finding

_LATER = {"suspect": 1, "review": 2}


def grouped(findings: Iterable[Finding]) -> list[list[Finding]]:
    """People see a line once, however many files repeat it. What blocks comes first."""
    groups: dict[object, list[Finding]] = {}
    for found in findings:
        line = " ".join(found.text.lstrip(" -*+").split()) or (found.file, found.line)
        # In two packages, one line may speak of two files, which its evidence tells apart.
        key = (line, found.token, found.level, found.replacement, found.cause, found.evidence[:1])
        groups.setdefault(key, []).append(found)
    return sorted(groups.values(), key=lambda group: _LATER.get(group[0].level, 0))


def by_commit(groups: Iterable[list[Finding]]) -> list[tuple[Finding, list[list[Finding]]]]:
    """The groups that one commit broke read as one job. Each job comes with one of its findings, for its title."""
    jobs: dict[str | None, list[list[Finding]]] = {}
    for group in groups:
        jobs.setdefault(group[0].commit, []).append(group)
    return [(job[0][0], job) for job in jobs.values()]
