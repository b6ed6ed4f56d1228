"""`gitmem install action`: the workflow that runs the Action."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError, OutsideError
from gitmem.hosts.protocol import Hook, InstallOptions, NotPrivateError, Target
from gitmem.hosts.wiring.pieces import STAMP, WholeFile
from gitmem.hosts.wiring.site import Site
from gitmem.hosts.wiring.source import InstallSource, find_source, parse_address
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT
from gitmem.memory.workspace import Workspace
from gitmem.repo.trunk import trunk_branch

_FOLDER = ".github/workflows"
#: The second is for a repository that has a workflow of its own under the first name.
_PATHS = (f"{_FOLDER}/memory.yml", f"{_FOLDER}/gitmem.yml")
_USES_GITMEM = re.compile(r"(?m)^[^#\n]*\buses:\s*[\"']?[\w.-]+/gitmem@")
_TEMPLATE = """\
# {stamp}
name: Memory
on:
  pull_request:
  merge_group:
  push:
    branches: [{trunk}]
{events}permissions: {{}}
concurrency: memory-${{{{ github.event.pull_request.number || github.run_id }}}}
jobs:
  memory:
{condition}    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # only for the comment
{steps}          comment: true
"""
_STEPS = """\
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: {action}
        with:
"""
_REPAIR_EVENTS = '  schedule:\n    - cron: "17 4 * * 1"\n  workflow_dispatch:\n'
_BEFORE_MERGE = "    if: github.event_name == 'pull_request' || github.event_name == 'merge_group'\n"
_REPAIR_JOB = """\
          repair: true # here it only lets a bot's update of a version pass
  repair:
    if: github.event_name != 'pull_request' && github.event_name != 'merge_group'
    runs-on: ubuntu-latest
    concurrency: memory-repair
    permissions:
      contents: write # for the branch gitmem/repair
      pull-requests: write
{steps}          repair: true
          fail-on: ${{{{ github.event_name != 'push' && 'never' || '' }}}}
"""
_REPAIR_SETTING = "To do: under Settings > Actions > General, allow Actions to create pull requests."


class ActionWorkflow:
    def detect(self, workspace: Workspace) -> bool:
        on_github = (workspace.repo.root / _FOLDER).is_dir() or _origin_host(workspace) == "github.com"
        return on_github and not self.active(workspace)

    def install(self, workspace: Workspace, options: InstallOptions) -> list[str]:
        if options.private:
            raise NotPrivateError("GitHub runs only a committed workflow")
        site, present = Site.of_repository(workspace), next(_workflows(workspace), None)
        ours = _read(workspace, present) if present in _PATHS and present else ""
        if present and not ours and options.repair:
            raise GitmemError(
                f"{present} runs the Action already; give it `repair: true` there, or delete it and retry"
            )
        if present and not (ours and (options.source or options.repair)):
            return [f"workflow: already in {present}"]
        # What an earlier install chose stays, unless this one says otherwise.
        used = None if options.source else re.findall(r"uses: (\S+)", ours)[1:]
        steps = _STEPS.format(action=used[0] if used else _action(workspace, find_source(options.source)))
        repairs = options.repair or "repair: true" in ours
        text = _TEMPLATE.format(
            stamp=STAMP,
            trunk=json.dumps(trunk_branch(workspace.repo, workspace.config.trunk), ensure_ascii=False),
            events=_REPAIR_EVENTS if repairs else "",
            condition=_BEFORE_MERGE if repairs else "",
            steps=steps,
        )
        text += _REPAIR_JOB.format(steps=steps) if repairs else ""
        free = (path for path in _PATHS if not (workspace.repo.root / path).exists())
        lines = site.add([WholeFile("workflow", present or next(free, _PATHS[-1]), text)])
        return [*lines, _REPAIR_SETTING] if options.repair else lines

    def uninstall(self, workspace: Workspace, others: Sequence[Target]) -> list[str]:
        return Site.of_repository(workspace).remove([WholeFile("workflow", path, "") for path in _PATHS])

    def active(self, workspace: Workspace) -> list[Hook]:
        return [Hook("workflow", name) for name in _workflows(workspace)]


def _workflows(workspace: Workspace) -> Iterator[str]:
    """Those that run the Action, whoever wrote them."""
    for path in sorted((workspace.repo.root / _FOLDER).glob("*.y*ml")):
        text = _read(workspace, name := f"{_FOLDER}/{path.name}")
        if _USES_GITMEM.search(text) or WholeFile("", "", "").is_in(text):
            yield name


def _read(workspace: Workspace, name: str) -> str:
    with suppress(OutsideError, OSError):
        return source_text(
            disk.read(disk.in_work_tree(workspace.repo, workspace.repo.root / name), FILE_LIMIT) or b""
        )
    return ""


def _action(workspace: Workspace, source: InstallSource) -> str:
    # GitHub Enterprise serves actions from its own address.
    is_served = source.host and source.host in ("github.com", _origin_host(workspace))
    if not is_served or not re.fullmatch(r"[\w.-]+/[\w.-]+", source.path):
        raise GitmemError(
            f"a workflow takes actions only from GitHub, and {source.url} is not there; "
            "name a copy that is, as in `--from https://github.com/OWNER/gitmem@REF`"
        )
    return f"{source.path}@{source.ref}"


def _origin_host(workspace: Workspace) -> str:
    with suppress(ValueError):
        return parse_address(workspace.repo.git.maybe("config", "remote.origin.url") or "")[1]
    return ""


TARGET: Target = ActionWorkflow()
