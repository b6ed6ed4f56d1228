"""action.yml and the workflows, under the tools that know GitHub's rules."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.hosts.github.stage import MOVE, Event, branch, checkout, pull_request
from tests.scratch import ScratchRepo

ROOT = Path(__file__).parents[3]
WORKFLOWS = sorted(map(str, ROOT.glob(".github/workflows/*.yml")))
SETUP_PYTHON = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][0]["uses"]

WORKFLOW = """
on: [pull_request, workflow_dispatch]
jobs:
  memory:
    runs-on: ubuntu-latest
    steps:
      - run: cp -R "$CHECKOUT" project && echo "$PATH $LD_LIBRARY_PATH" >before
      - id: gitmem
        uses: team/gitmem@v1
        with: {working-directory: project, sarif-file: memory.sarif, python-path: "%s", %s}
      - if: always()
        run: |
          echo "$PATH $LD_LIBRARY_PATH" | cmp - before
          test -s memory.sarif
          test -s "${{ steps.gitmem.outputs.report }}"
          test -s "${{ steps.gitmem.outputs.work-order }}"
          echo "seen: ${{ steps.gitmem.outputs.stale }} stale, pull [${{ steps.gitmem.outputs.pull-request }}]"
"""
STAND_IN = """
name: setup-python
description: Gives the Python that runs the tests.
inputs: {python-version: {description: a}, update-environment: {description: b}}
outputs: {python-path: {description: c, value: "%s"}}
runs: {using: composite, steps: [{run: echo setting up Python, shell: bash}]}
"""
#: As setup-python's builds do in a container, it starts only if it is told where its library is.
MOVED_PYTHON = f"""#!/bin/sh
[ "${{LD_LIBRARY_PATH%%:*}}" = "${{0%/bin/python}}/lib" ] || exit 127
exec "{sys.executable}" "$@"
"""


def installed(name):
    path = ROOT / ".tools" / name
    if not path.exists():
        pytest.skip(f".tools/{name} is missing; scripts/tools installs it with micromamba")
    return str(path)


def passes(*command):
    result = ScratchRepo(ROOT).spawn(*command)
    assert result.code == 0, result.out + result.err


def test_the_action_fits_githubs_schema():
    passes("check-jsonschema", "--builtin-schema", "vendor.github-actions", "action.yml")


def test_zizmor_finds_nothing():
    passes("zizmor", "--offline", "--strict-collection", "action.yml", *WORKFLOWS)


def test_actionlint_passes_our_workflows_and_the_manuals(tmp_path):
    pasted = re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/action.md").read_text())[1]
    (tmp_path / "pasted.yml").write_text(pasted)

    passes(installed("ci/bin/actionlint"), *WORKFLOWS, str(tmp_path / "pasted.yml"))


@pytest.mark.parametrize("options", [(), ("--repair",)])
def test_the_workflows_that_install_writes_pass_both_linters(origin, options):
    origin.gitmem("install", "action", "--from", f"https://github.com/team/gitmem@{'a' * 40}")
    assert origin.gitmem("install", "action", *options).code == 0
    written = origin.root / ".github/workflows/memory.yml"

    jobs = yaml.safe_load(written.read_text())["jobs"].values()
    rights = [(job["permissions"]["contents"], job["steps"][1]["with"].get("repair")) for job in jobs]
    assert rights == ([("read", True), ("write", True)] if options else [("read", None)])
    passes("zizmor", "--offline", "--strict-collection", str(written))
    passes(installed("ci/bin/actionlint"), str(written))


@pytest.mark.parametrize("repairs", [False, True], ids=["a pull request", "a repair"])
def test_act_runs_the_action(origin, hub, tmp_path, repairs):
    act, wheels = installed("ci/bin/act"), installed("wheels")
    branch(origin, MOVE)
    event = pull_request(origin)
    if repairs:
        origin.git("merge", "-q", "topic")
        bare = origin.clone(tmp_path / "bare.git", "--bare")
        hub.origin, event = (
            bare,
            Event("workflow_dispatch", origin.head(), {"repository": {"default_branch": "main"}}),
        )
    clone = checkout(hub.origin, event.sha)
    python, inputs = (sys.executable, "repair: true, fail-on: never") if repairs else ("", "comment: false")
    action = tmp_path / "action"
    shutil.copytree(ROOT / "gitmem", action / "gitmem", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("action.yml", "pyproject.toml", "requirements-dev.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, action)
    moved = tmp_path / "python/bin/python"
    job = {"event.json": json.dumps(event.payload), "job.yml": WORKFLOW % (python, inputs)}
    ScratchRepo(tmp_path).write({**job, "setup/action.yml": STAND_IN % moved, moved: MOVED_PYTHON})
    moved.chmod(0o755)

    # Without the local API, act has no use for the network, so it gets none where the system can take it away.
    can_isolate = not repairs and shutil.which("unshare") and clone.spawn("unshare", "-rn", "true").code == 0
    result = clone.spawn(
        *(["unshare", "-rn"] if can_isolate else []),
        *(act, event.name, "-e", tmp_path / "event.json", "-W", tmp_path / "job.yml"),
        *("-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--no-cache-server"),
        *("--action-offline-mode", "--github-instance", "github.invalid", "-s", "GITHUB_TOKEN=sesame"),
        *("--local-repository", f"team/gitmem@v1={action}"),
        *("--local-repository", f"{SETUP_PYTHON}={tmp_path / 'setup'}"),
        *("--env", f"CHECKOUT={clone.root}", "--env", "PIP_NO_INDEX=1", "--env", f"PIP_FIND_LINKS={wheels}"),
        *(
            "--env",
            f"GITHUB_API_URL={hub.url}",
            "--env",
            "GITHUB_REPOSITORY=team/project",
            "--env",
            "no_proxy=*",
        ),
        env={"ACT_DISABLE_VERSION_CHECK": "1"},
    )

    log = result.out + result.err
    assert f"seen: 1 stale, pull [{'100' * repairs}]" in log, log
    assert result.code == (not repairs)
    assert ("setting up Python" in log) == (not python)
    assert "::error file=AGENTS.md,line=3" in log and "## gitmem: " in log
    if repairs:
        assert "src/tokens.py" in bare.git("show", "gitmem/repair:AGENTS.md")
