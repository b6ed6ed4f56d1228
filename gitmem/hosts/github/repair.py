"""Keeps one pull request that holds the trunk's safe fixes and `update`'s edits."""

import re
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.base.formats import at
from gitmem.check.findings import Report
from gitmem.hosts.github.api import RefusedError
from gitmem.hosts.github.job import Job
from gitmem.hosts.github.summary import BODY_LIMIT, repair_text
from gitmem.memory.config import Notify
from gitmem.memory.workspace import Workspace
from gitmem.repo import remote
from gitmem.repo.changes import PATCH, Change
from gitmem.repo.git import GitError
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree
from gitmem.reports.published import shared
from gitmem.review.result import Review
from gitmem.review.reviewing import ReviewRequest, review_work_tree
from gitmem.upkeep.drafts.outcome import fix_key
from gitmem.upkeep.update.updating import update

BRANCH, _TITLE = "gitmem/repair", "Bring agents' memory up to date"
#: The address is that of GitHub's own bot. The name tells our commit from anyone else's.
_NAME, _EMAIL = "gitmem", "41898282+github-actions[bot]@users.noreply.github.com"
#: A pull request's text starts with the keys of its edits, unless we closed it ourselves.
_KEYS = re.compile(r"<!-- gitmem:repair ([\w ]*) -->")
_MOST_KEYS = 2000


class Repair:
    """What the trunk needs now, whichever commit this job checked out."""

    def __init__(self, job: Job, repo: Repo, notify: Notify) -> None:
        self._job, self._repo, self._notify, self._trunk = job, repo, notify, job.trunk(repo)
        self._pulls = f"/repos/{job.repository}/pulls"
        self.patch = ""
        self.to_read: Review | None = None
        self.pull: Any = None  # the open one

    def run(self) -> None:
        """Raises where GitHub refuses. `patch` is then still set."""
        pulls, refusal = [], None
        try:
            pulls = self._our_pulls()
        except GitmemError as error:
            refusal = error
        self.pull = next((pull for pull in pulls if pull["state"] == "open"), None)
        closed = (pull for pull in pulls if pull["state"] == "closed" and not pull.get("merged_at"))
        marks = filter(None, (_KEYS.match(pull.get("body") or "") for pull in closed))
        commit, body = self._prepare({key for mark in marks for key in mark[1].split()})
        if refusal:
            raise refusal
        old = remote.remote_id(self._repo, f"refs/heads/{BRANCH}")
        is_merged = any(pull.get("merged_at") and at(pull, ["head", "sha"]) == old for pull in pulls)
        if old and not is_merged and remote.committer(self._repo, remote.obtain(self._repo, old)) != _NAME:
            if commit or self.pull:
                raise GitmemError(
                    f"someone has committed to {BRANCH}, so it is left alone; merge it, or delete it"
                )
        elif commit:
            self._offer(old, commit, body)
        elif self.pull:
            self._write({"state": "closed", "body": f"Nothing is left to repair on `{self._trunk}`."})
            self.pull = None
            self._push(old, None)

    def _our_pulls(self) -> list[Any]:
        owner = self._job.repository.partition("/")[0]
        pulls = self._job.api.pages(self._pulls, head=f"{owner}:{BRANCH}", state="all")
        return [pull for pull in pulls if at(pull, ["head", "ref"]) == BRANCH]

    def _prepare(self, declined: Container[str]) -> tuple[str | None, str]:
        """The commit, if there is anything to repair, and the pull request's text."""
        remote.unshallow(self._repo)
        tip = remote.remote_id(self._repo, f"refs/heads/{self._trunk}") or self._trunk
        with remote.checked_out(self._repo, remote.obtain(self._repo, tip)) as root:
            workspace = Workspace(root, self._notify, online=True)
            review = review_work_tree(workspace, ReviewRequest())
            outcome = update(workspace, apply=True, declined=declined, on_trunk=True)
            workspace.repo.blobs.close()
            keys = dict.fromkeys(outcome.causes.values())
            left = [f for f in shared(review) if not (fix_key(f) in keys or fix_key(f) in declined)]
            self.to_read = replace(review, findings=left)
            # The block of recent commits has no cause, so alone it opens nothing.
            edits = [
                edit for edit in outcome.edits if outcome.causes and not workspace.repo.ignores(edit.path)
            ]
            if not edits:
                return None, ""
            paths = [workspace.repo.relative(workspace.locate(edit.path)) for edit in edits]
            commit = remote.commit(workspace.repo, paths, _TITLE, _NAME, _EMAIL)
        self.patch = source_text(self._repo.git.run(*self._change(commit).command(*PATCH, "-U3")))
        mark = f"<!-- gitmem:repair {' '.join(list(keys)[:_MOST_KEYS])} -->\n"
        return commit, mark + repair_text(self._job, self._trunk, outcome, left, BODY_LIMIT - len(mark))

    def _offer(self, old: str | None, commit: str, body: str) -> None:
        # A push dismisses approvals, so the branch stays where it is while its edits are the same.
        if not (old and self.pull and self._change(old).files == self._change(commit).files):
            self._push(old, commit)
        if not self.pull:
            fields = {"title": _TITLE, "head": BRANCH, "base": self._trunk, "body": body}
            self.pull = self._job.api.call("POST", self._pulls, fields)
            return
        earlier = (self.pull.get("body") or "").replace("\r\n", "\n")
        for ticked in re.findall(r"(?mi)^- \[x\] (.+)", earlier):
            body = body.replace(f"- [ ] {ticked}", f"- [x] {ticked}")
        if body != earlier:
            self._write({"body": body})

    def _change(self, commit: str) -> Change:
        return Change(Tree(self._repo, self._repo.recorded_parents(commit)[0]), Tree(self._repo, commit))

    def _write(self, fields: dict[str, str]) -> None:
        self._job.api.call("PATCH", f"{self._pulls}/{self.pull['number']}", fields)

    def _push(self, old: str | None, new: str | None) -> None:
        try:
            remote.push(self._repo, BRANCH, old, new)
        except GitError as error:
            raise GitmemError(f"cannot push {BRANCH} ({error}); give the job `contents: write`") from None


def is_due(job: Job, repo: Repo) -> bool:
    is_trunks = job.event_name == "push" and job.told("ref") == f"refs/heads/{job.trunk(repo)}"
    return job.repair and (is_trunks or job.event_name in ("schedule", "workflow_dispatch"))


def follows_merge(job: Job, repo: Repo, report: Report) -> bool:
    """Whether a bot's change to the trunk only outdates versions that the repair will fix."""
    target = job.told("pull_request.base.ref") or job.told("merge_group.base_ref") or job.told("ref")
    if not job.repair or (target and target.removeprefix("refs/heads/") != job.trunk(repo)):
        return False
    findings = report.findings
    if report.mode != "range" or not all(found.kind == "version" and found.fixable for found in findings):
        return False
    api, home = job.api, f"/repos/{job.repository}"
    if job.told("pull_request"):
        authors = [job.told("pull_request.user")]
    elif queued := re.search(r"/pr-(\d+)-\w+$", job.told("merge_group.head_ref") or ""):
        authors = [api.call("GET", f"{home}/pulls/{queued[1]}")["user"]]
    elif job.event_name == "push":
        # One push can land several pull requests, and whoever merged them is not their author.
        authors = [
            author for commit in {found.commit for found in findings} for author in _authors(job, commit)
        ]
    else:
        return False
    return all(at(author, ["type"]) == "Bot" for author in authors)


def _authors(job: Job, commit: str | None) -> list[Any]:
    """Those of the pull requests that landed the commit. If there is none, its own."""
    path, merged = f"/repos/{job.repository}/commits/{commit}", []
    with suppress(RefusedError):
        merged = [pull["user"] for pull in job.api.call("GET", f"{path}/pulls") if pull.get("merged_at")]
    return merged or [job.api.call("GET", path)["author"]]
