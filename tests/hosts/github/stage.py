"""A local stand-in for a repository on GitHub, and for the runner that checks it out."""

import json
import os
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from gitmem.hosts.github.action import main
from tests.scratch import ScratchRepo

PROJECT = {
    "src/auth.py": "def verify():\n    return True\n",
    "src/app.py": "print('up')\n",
    "AGENTS.md": "# Notes\n\nTokens are checked in `src/auth.py`.\n",
}
MOVE = {"src/auth.py": None, "src/tokens.py": PROJECT["src/auth.py"]}


@dataclass
class Event:
    name: str
    sha: str
    payload: dict


@dataclass
class Run:
    code: int
    log: str
    summary: str
    outputs: dict

    @property
    def findings(self):
        report = json.loads(Path(self.outputs["report"]).read_text())
        return [(finding["level"], finding["token"]) for finding in report["findings"]]


def branch(origin, *commits, name="topic"):
    """Makes the commits on a new branch, and returns to main."""
    origin.git("checkout", "-q", "-B", name, "main")
    tip = [origin.commit(files) for files in commits][-1]
    origin.git("checkout", "-q", "main")
    return tip


def pull_request(origin, name="topic"):
    """Makes the test merge, as GitHub does."""
    base, tip = origin.git("rev-parse", "main", name).split()
    origin.git("checkout", "-q", "--detach", "main")
    origin.git("merge", "-q", "--no-ff", "-m", "Merge", name)
    origin.git("update-ref", "refs/pull/7/merge", "HEAD")
    origin.git("checkout", "-q", "main")
    commits = int(origin.git("rev-list", "--count", f"main..{name}"))
    facts = {"number": 7, "commits": commits, "base": {"sha": base}, "head": {"sha": tip}}
    return Event("pull_request", origin.git("rev-parse", "refs/pull/7/merge"), {"pull_request": facts})


def push(before, after, ref="main", **more):
    facts = {"before": before, "ref": f"refs/heads/{ref}", "repository": {"default_branch": "main"}}
    return Event("push", after, facts | more)


def checkout(origin, commit, depth=1):
    """What actions/checkout leaves."""
    clone = ScratchRepo.init(Path(tempfile.mkdtemp(dir=origin.root.parent), "work"))
    clone.git("remote", "add", "origin", origin.root.as_uri())
    clone.git("fetch", "-q", "--no-tags", *([f"--depth={depth}"] if depth else []), "origin", commit)
    clone.git("checkout", "-q", "--detach", commit)
    return clone


def commits_in(clone):
    objects = clone.git("cat-file", "--batch-all-objects", "--batch-check")
    return set(re.findall(r"(\w+) commit", objects))


def run_action(clone, event, server="https://github.invalid", api="unused:", spawned=False, **inputs):
    temp = Path(tempfile.mkdtemp(dir=clone.root.parent))
    (temp / "event").write_text(json.dumps(event.payload))
    (temp / "output").touch()
    env = {
        "GITHUB_EVENT_NAME": event.name,
        "GITHUB_EVENT_PATH": str(temp / "event"),
        "GITHUB_OUTPUT": str(temp / "output"),
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
        "GITHUB_SHA": event.sha,
        "GITHUB_REPOSITORY": "team/project",
        "GITHUB_SERVER_URL": server,
        "GITHUB_API_URL": api,
        "RUNNER_TEMP": str(temp),
        "no_proxy": "*",
        **{f"INPUT_{name.upper()}": value for name, value in inputs.items()},
    }
    if spawned:
        done = clone.spawn(sys.executable, "-I", "-m", "gitmem.hosts.github", env=env)
    else:
        with mock.patch.dict(os.environ, env):
            done = clone.call(main)
    assert not done.err, done.err
    outputs = dict(line.split("=", 1) for line in (temp / "output").read_text().splitlines())
    return Run(done.code, done.out, (temp / "summary").read_text("utf-8"), outputs)


def run_on(origin, event, **options):
    return run_action(checkout(origin, event.sha), event, **options)
