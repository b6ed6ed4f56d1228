"""Suspects that no one change proves: a name that is nowhere, and a list or a citation that fell behind."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from gitmem.check.claims import AnyClaim, Verdict
from gitmem.check.collecting import finding
from gitmem.check.findings import Finding
from gitmem.check.history_walk import Search
from gitmem.check.judge import judge, prefetch
from gitmem.check.mentions import written_after_loss
from gitmem.check.reading import FileClaims
from gitmem.check.rules import rule
from gitmem.facts.diff import Diff
from gitmem.facts.files import within
from gitmem.facts.view import Facts
from gitmem.repo.changes import Change, FileChange
from gitmem.repo.history import Step, removals
from gitmem.repo.snapshots import Tree
from gitmem.text.names import is_stand_in
from gitmem.text.stance import tells_to_create

_DRIFTING = ("list", "count", "citation")


def missing(
    claims: Iterable[AnyClaim], readings: Mapping[str, FileClaims], now: Facts, reason: str = ""
) -> Iterator[Finding]:
    """Yields the claims that name what is not there. For a path that once was, it tells where that went."""
    claims = [c for c in claims if not (c.place.in_skill or c.hedged or is_stand_in(str(c.subject[0])))]
    prefetch((claim for claim in claims if claim.rule in ("symbol", "member", "location")), now)
    absent: dict[AnyClaim, Verdict] = {}
    for claim in claims:
        lead = readings[claim.place.file].lines[claim.line - 1][max(claim.column - 60, 0) : claim.column]
        verdict = rule(claim.rule).absence(claim, now)
        if verdict and not (claim.rule == "path" and tells_to_create(lead)):
            absent[claim] = verdict.lowered(reason) if reason else verdict
    paths = [claim for claim in absent if claim.rule == "path"]
    places = {posixpath.join(base, claim.subject.tail) for claim in paths for base in (claim.place.scope, "")}
    lost = dict(lost_earlier(paths, readings, now, removals(now.snapshot.repo, places)))
    for claim, verdict in absent.items():
        yield lost.get(claim) or finding(claim, verdict, readings[claim.place.file])


def lost_earlier(
    claims: Iterable[AnyClaim], readings: Mapping[str, FileClaims], now: Facts, steps: Sequence[Step]
) -> Iterator[tuple[AnyClaim, Finding]]:
    """Yields the claims that these commits, which are older than their lines, would have made stale."""
    search, names = Search(now), (c for c in claims if not c.label and not rule(c.rule).is_fallback)
    list(search.add(names if steps else ()))
    for step, outcome in search.along(steps):
        for claim, verdict in (each for each in outcome.broken if each[1].level == "stale"):
            if suspect := written_after_loss(claim, verdict):
                yield claim, finding(claim, suspect, readings[claim.place.file], step[0])


def drifted(
    claims: Iterable[AnyClaim], readings: Mapping[str, FileClaims], now: Facts
) -> Iterator[Finding | None]:
    """Judges lists, counts and citations against the commit that wrote each. It yields None as it works."""
    from gitmem.repo.blame import blame

    repo, claims = now.snapshot.repo, [claim for claim in claims if claim.rule in _DRIFTING]
    prefetch(claims, now)
    blame_once = cache(blame)
    by_commit: dict[str, dict[AnyClaim, set[str]]] = defaultdict(dict)
    for claim in claims:
        if homes := set(rule(claim.rule).homes(claim.subject, claim.place, now)):
            blamed = blame_once(repo, claim.place.file, across_files=False)
            if origin := next((origin for _, origin in blamed[claim.line - 1 : claim.line]), None):
                by_commit[origin.commit][claim] = homes
        yield None
    for commit, homes_of in by_commit.items():
        homes = set().union(*homes_of.values())
        whole = Change(Tree(repo, commit), now.snapshot, paths=sorted(homes))
        files = [file for file in whole.files if _bears_on(file, homes)]
        for claim, verdict in judge(homes_of, Diff(Change(whole.before, whole.after, files), now)):
            if verdict.evidence[0].path in homes_of[claim]:
                yield finding(claim, verdict.lowered("since-written"), readings[claim.place.file])
        yield None


def _bears_on(file: FileChange, homes: set[str]) -> bool:
    """Whether it is one of these files, or came to or left one of these folders."""
    if file.old == file.new:
        return file.old in homes
    return any(within(home, path) for home in homes for path in (file.old, file.new))
