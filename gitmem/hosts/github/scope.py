"""Which commits an event asks us to judge. Finding out fetches them."""

from dataclasses import dataclass

from gitmem.base.errors import GitmemError
from gitmem.hosts.github.job import Job
from gitmem.repo import remote
from gitmem.repo.repository import Repo


@dataclass(frozen=True)
class Range:
    base: str  # the earlier snapshot: a parent of `head`, or a merge base
    head: str
    commits: int = 1  # how many the event says lie between


def find_range(job: Job, repo: Repo) -> Range | None:
    """None where there is no change to judge, which calls for the audit."""
    if job.base:
        return _between(repo, job.base, "HEAD")
    if job.told("pull_request"):
        return _pull_request(job, repo)
    if job.event_name == "merge_group":
        return _between(repo, _required(job, "merge_group.base_sha"), _required(job, "merge_group.head_sha"))
    if job.event_name == "push":
        return _push(job, repo)
    if job.event_name.startswith("pull_request"):
        raise GitmemError("the event names no pull request")
    return None


def _pull_request(job: Job, repo: Repo) -> Range | None:
    tip, commits = _required(job, "pull_request.head.sha"), job.told("pull_request.commits") or 1
    # GITHUB_SHA is the test merge, whatever was checked out. Under pull_request_target it is the base.
    if job.event_name != "pull_request_target" and job.sha != tip:
        try:
            parents = repo.recorded_parents(remote.obtain(repo, job.sha))
        except GitmemError:
            parents = []  # GitHub drops a test merge once it has made a newer one.
        if len(parents) == 2:
            # Not the event's base.sha, which may be older than the commit that was merged into.
            return Range(remote.obtain(repo, parents[0]), job.sha, commits)
    return _between(repo, _required(job, "pull_request.base.sha"), tip, commits)


def _push(job: Job, repo: Repo) -> Range | None:
    if job.told("deleted"):
        return _between(repo, "HEAD", "HEAD")
    before, commits = _required(job, "before"), len(job.told("commits") or ())
    is_new = not before.strip("0")
    if is_new or job.told("forced"):
        trunk = job.trunk(repo)
        if job.told("ref") != f"refs/heads/{trunk}":
            # After a rebase, the old tip would blame the trunk's commits on this branch.
            return _between(repo, f"origin/{trunk}", job.sha, commits)
    return None if is_new else _between(repo, before, job.sha, commits)


def _between(repo: Repo, earlier: str, later: str, commits: int = 1) -> Range | None:
    """None if the two have no commit in common, as for an orphan branch or a rewritten history."""
    base, head = remote.obtain(repo, earlier), remote.obtain(repo, later)
    if base in repo.recorded_parents(head):
        return Range(base, head, commits)
    remote.connect(repo, base, head, commits)
    fork = repo.merge_base(base, head)
    return Range(fork, head, commits) if fork else None


def _required(job: Job, path: str) -> str:
    if not job.told(path):
        raise GitmemError(f"the event has no {path}")
    return str(job.told(path))
