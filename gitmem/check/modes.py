"""The three ways to run the check. `only` holds paths of memory files, or of folders above them."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from gitmem.base.errors import GitmemError
from gitmem.base.printable import count
from gitmem.check.collecting import deduplicated, finding, is_proved_by_other_rule
from gitmem.check.comparison import Comparison
from gitmem.check.findings import Finding, Report
from gitmem.check.reading import FileClaims, read, urgency, wanted
from gitmem.check.rules import IDS
from gitmem.check.staged import Staged, memory_of, readings_of
from gitmem.memory.config import Config
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Snapshot, Tree

#: An audit speaks after the one time. If memory cannot be read in the other, it first glances at what was.
_EARLY_SECONDS, _READING_SECONDS = 2.0, 1.5


def report_of(staged: Staged) -> Report:
    comparisons = staged.comparisons
    parents = [one.change.before for one in comparisons]
    each = [[*(found for _, found in one.broken(parents)), *_beside_rules(one)] for one in comparisons]
    findings = each[0] if len(each) == 1 else list(_made_by_merge(comparisons, each))
    findings += _contradictions(comparisons)
    return _report(staged.workspace, Report("staged", findings), staged.readings, staged.config, staged.index)


def check_change(workspace: Workspace, change: Change) -> Report:
    """What any one change breaks, such as the files that an agent's session has edited."""
    config, readings = memory_of(workspace, change.after, ())
    one = Comparison(workspace, change, readings, config)
    findings = [*(found for _, found in one.broken()), *_beside_rules(one), *_contradictions([one])]
    return _report(workspace, Report("staged", findings), readings, config, change.after)


def check_range(workspace: Workspace, base: str, head: str = "HEAD", only: Sequence[str] = ()) -> Report:
    """What the commits from `base` to `head` broke."""
    repo = workspace.repo
    if not repo.head:
        raise GitmemError("this branch has no commit yet; use --staged to check the first one")
    tip, target = repo.commit(head), repo.commit(base)
    start = target if target in repo.recorded_parents(tip) else repo.merge_base(target, tip)
    if start is None:
        advice = "fetch more history with `git fetch --deepen=100`" if repo.shallow else "choose another base"
        raise GitmemError(f"{base} and {head} have no commit in common here; {advice}")
    after = Tree(repo, tip)
    config, readings = memory_of(workspace, after, only)
    comparison = Comparison(workspace, Change(Tree(repo, start), after), readings, config)
    findings = [
        *_broken_in_range(comparison, start, tip),
        *_beside_rules(comparison),
        *_contradictions([comparison]),
    ]
    return _report(workspace, Report("range", findings, base=start), readings, config, after)


def check_jump(workspace: Workspace, start: str, seconds: float) -> Report:
    """What is stale here because HEAD came from `start`, judged as one diff. Only new lines need its commits."""
    from gitmem.check.history_walk import KnownDistances, Search, Witnessed
    from gitmem.check.mentions import dated
    from gitmem.check.rules import rule
    from gitmem.repo.history import range_steps

    deadline = time.monotonic() + seconds
    repo, config, now = workspace.repo, workspace.config, workspace.work_tree
    files = [file for file in workspace.files if file.store != "global"]
    readings = readings_of(workspace, now, files, (), deadline)
    jump = Comparison(workspace, Change(Tree(repo, start), now), readings, config)
    search, findings = Search(jump.diff.now, known := KnownDistances(now)), list[Finding]()

    def collect(outcome: Witnessed, commit: str | None) -> None:
        for claim, verdict in outcome.broken:
            reading, change = jump.readings[claim.place.file], outcome.diff.change
            said = dated(claim, verdict, reading, [change.before], change.after, config)
            if said and not is_proved_by_other_rule(claim, reading, search.now):
                findings.append(finding(claim, said, reading, commit))

    # So large a diff fires most claims, and to see that one still holds is cheaper than to parse both sides.
    fired = wanted((claim for each in readings for claim in each.claims(jump.diff.change_keys)), config)
    asked = (
        claim for claim in dict.fromkeys([*fired, *jump.new_claims]) if rule(claim.rule).level == "stale"
    )
    cut_short = any(time.monotonic() > deadline for _ in search.add(asked)) or len(readings) < len(files)
    known.save()
    new = set(jump.new_claims)
    old = {number for number, each in search.open.items() if not new.issuperset(each.claims)}
    collect(search.consider(jump.diff, old.__contains__), None)
    for number in search.open.keys() & old:
        search.close(number)
    steps = range_steps(repo, start, repo.head) if repo.head and search.open and not cut_short else []
    for step, outcome in search.along(steps):
        collect(outcome, step[0])
        if cut_short := step != steps[-1] and time.monotonic() > deadline:
            break
    if not cut_short:
        collect(search.consider(jump.diff), None)  # A line that was only reworded, on a jump back.
    return _report(workspace, Report("audit", findings, cut_short=cut_short), readings, config, now)


def _broken_in_range(comparison: Comparison, start: str, tip: str) -> Iterable[Finding]:
    """The range's own commits witness its new lines, and tell which commit broke the others."""
    from gitmem.check.history_walk import Search
    from gitmem.check.mentions import RECENT, dated
    from gitmem.check.missing import lost_earlier
    from gitmem.repo.history import ancestry, range_steps

    repo, now, readings = comparison.change.repo, comparison.diff.now, comparison.readings
    broken = {claim: replace(found, commit=tip) for claim, found in comparison.broken()}
    search = Search(now)
    list(search.add(dict.fromkeys([*broken, *comparison.new_claims])))
    for (commit, _), outcome in search.along(range_steps(repo, start, tip)):
        for claim, verdict in outcome.broken:
            reading, overall = readings[claim.place.file], broken.pop(claim, None)
            if not overall and (verdict.level != "stale" or is_proved_by_other_rule(claim, reading, now)):
                continue
            before = [comparison.change.before, *(Tree(repo, each) for each in repo.recorded_parents(commit))]
            if said := dated(claim, verdict, reading, before, outcome.diff.change.after, comparison.config):
                broken[claim] = own = finding(claim, said, reading, commit)
                # A commit that moved a file knows where it went. Otherwise the whole range knows more.
                if overall and not own.fixable and own.reasons == overall.reasons:
                    broken[claim] = replace(overall, commit=commit)
    # A rebase puts the trunk's changes before the branch's lines.
    if unseen := [claim for each in search.open.values() for claim in each.claims if claim not in broken]:
        broken.update(lost_earlier(unseen, readings, now, ancestry(repo, start)[0][:RECENT]))
    return broken.values()


def audit(
    workspace: Workspace,
    only: Sequence[str] = (),
    *,
    seconds: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    early: Callable[[Report], None] | None = None,
) -> Report:
    """What is false in the work tree's memory, by the witness of history, within `seconds` if given.

    `early` gets what a long audit has found so far, starting with the instruction files at the root.
    """
    from gitmem.check.audit import Audit

    started = time.monotonic()
    deadline = None if seconds is None else started + seconds
    tree, files = workspace.work_tree, [file for file in workspace.files if file.store != "global"]
    if early and not only:
        read(workspace, (file for file in files if not urgency(file)))
        if len(some := read(workspace, files, started + _READING_SECONDS)) < len(files):
            glance = list(Audit(tree, some, workspace.config, time.monotonic() + _EARLY_SECONDS).glance())
            early(_report(workspace, Report("audit", glance), some, workspace.config, tree))
    readings = readings_of(workspace, tree, files, only, deadline)
    run, findings, told = Audit(tree, readings, workspace.config, deadline), list[Finding](), 0

    def show(done: int, total: int) -> None:
        nonlocal told
        if early and findings[told:] and time.monotonic() > started + _EARLY_SECONDS:
            early(_report(workspace, Report("audit", findings[told:]), readings, workspace.config, tree))
            told = len(findings)
        if progress:
            progress(done, total)

    findings.extend(run.run(show))
    findings = _with_subjects(workspace, findings)
    run.cut_short |= not only and sum(not each.is_link for each in readings) < len(files)
    if not run.cut_short and "contradiction" not in workspace.config.disable:
        from gitmem.check.contradictions import contradictions

        chosen = {reading.file.path for reading in readings}
        findings += [found for found in contradictions(workspace, files) if found.file in chosen]
    report = Report(
        "audit", findings, checked=run.checked, cut_short=run.cut_short, shallow=workspace.repo.shallow
    )
    return _report(workspace, report, readings, workspace.config, workspace.work_tree)


def _beside_rules(one: Comparison) -> Iterator[Finding]:
    """Yields the errors that a change made, and the suspects that need no witness in the code."""
    if one.edited:
        from gitmem.check.missing import missing
        from gitmem.check.twins import twins

        yield from (*one.errors(), *missing(one.new_claims, one.readings, one.diff.now), *twins(one))
    if watching := [reading for reading in one.readings.values() if reading.watches]:
        from gitmem.check.watches import watch_findings

        yield from watch_findings(watching, one.change.after, one.change)


def _contradictions(comparisons: Sequence[Comparison]) -> list[Finding]:
    """Those that a change makes, given its comparison with each parent. One that edits no memory makes none."""
    if not any(one.edited for one in comparisons) or "contradiction" in comparisons[0].config.disable:
        return []
    from gitmem.check.contradictions import contradictions
    from gitmem.memory.discovery import discover

    first = comparisons[0]
    # All of memory, since the other line may be in a file that the check was not asked about.
    files = discover(first.change.after, first.config, first.workspace.notify)
    found = contradictions(first.workspace, files, [one.change for one in comparisons])
    return [each for each in found if each.file in first.readings]


def _with_subjects(workspace: Workspace, findings: list[Finding]) -> list[Finding]:
    from gitmem.memory.secrets import secret_in
    from gitmem.repo.commits import messages

    ids = {found.commit for found in findings if found.commit}
    known = {commit.id: commit.subject for commit in messages(workspace.repo, ids=ids)}
    shown = {commit: subject for commit, subject in known.items() if not secret_in(subject)}
    return [replace(found, commit_subject=shown.get(found.commit or "", "")) for found in findings]


def _made_by_merge(comparisons: Sequence[Comparison], each: Sequence[Sequence[Finding]]) -> Iterator[Finding]:
    """Leaves out what a parent had broken already: it has the line, and the merge took nothing from it."""
    seen = [{(found.file, found.line, found.token, found.level) for found in findings} for findings in each]
    for found in (found for findings in each for found in findings):
        key = (found.file, found.line, found.token, found.level)
        others = [one for one, keys in zip(comparisons, seen, strict=True) if key not in keys]
        new_to_others = all(found.line in one.new_lines.get(found.file, ()) for one in others)
        if not others or (found.level == "stale" and new_to_others):
            yield found


def _report(
    workspace: Workspace, report: Report, readings: Sequence[FileClaims], config: Config, now: Snapshot
) -> Report:
    if gaps := workspace.repo.gaps:
        what = "part of its history" if "" in gaps else f"content of {count(len(gaps), 'file')}"
        workspace.notify(f"this clone lacks {what}, so the check may have missed something")
    for name in config.disable:
        if name not in IDS:
            from difflib import get_close_matches

            [nearest] = get_close_matches(name.lower(), IDS, n=1, cutoff=0)
            workspace.notify(f"`disable` in the config names no rule `{name}`; the nearest is `{nearest}`")
    findings = deduplicated(
        report.findings, {reading.file.path: reading for reading in readings}, config, now
    )
    return replace(
        report, findings=findings, fail_on=config.fail_on, files=sum(not each.is_link for each in readings)
    )
