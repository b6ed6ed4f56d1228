"""`gitmem install action`: the workflow that runs the Action."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from gitmem.base.decoding import source_text
from gitmem.base.errors import GitmemError
from gitmem.hosts.protocol import DEFAULTS, Hook, NotPrivateError, Options, Target
from gitmem.hosts.wiring.pieces import STAMP, WholeFile
from gitmem.hosts.wiring.site import Site
from gitmem.hosts.wiring.source import Source, find_source, parse_address
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT
from gitmem.memory.workspace import Workspace
from gitmem.repo.trunk import find_trunk

_FOLDER = ".github/workflows"
#: The second is for a repository that has a workflow of its own under the first name.
_PATHS = (f"{_FOLDER}/memory.yml", f"{_FOLDER}/gitmem.yml")
_USES_GITMEM = re.compile(rb"(?m)^[^#\n]*\buses:\s*[\"']?[\w.-]+/gitmem@")
_TEMPLATE = """\
# {stamp}
name: Memory
on:
  pull_request:
  merge_group:
  push:
    branches: [{trunk}]
permissions: {{}}
jobs:
  memory:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # only for the comment
    steps:
      - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
        with:
          persist-credentials: false
      - uses: {action}
        with:
          comment: true
"""


class Workflow:
    def detect(self, workspace: Workspace) -> bool:
        if not workspace.in_repo:
            return False
        on_github = (workspace.repo.root / _FOLDER).is_dir() or _origin_host(workspace) == "github.com"
        return on_github and not self.active(workspace)

    def install(self, workspace: Workspace, options: Options = DEFAULTS) -> list[str]:
        if options.private:
            raise NotPrivateError("GitHub runs only a committed workflow")
        site, present = Site.of_repository(workspace), next(_workflows(workspace), None)
        if present and (options.source is None or present not in _PATHS):
            return [f"workflow: already in {present}"]
        action = _action(workspace, find_source(options.source))
        found = find_trunk(workspace.repo, workspace.config.trunk)
        trunk = found.branch if found else workspace.config.trunk or workspace.branch() or "main"
        text = _TEMPLATE.format(stamp=STAMP, trunk=json.dumps(trunk, ensure_ascii=False), action=action)
        free = (path for path in _PATHS if not (workspace.repo.root / path).exists())
        return site.add([WholeFile("workflow", present or next(free, _PATHS[-1]), text)])

    def uninstall(self, workspace: Workspace, others: Sequence[Target] = ()) -> list[str]:
        if not workspace.in_repo:
            return []
        return Site.of_repository(workspace).remove([WholeFile("workflow", path, "") for path in _PATHS])

    def active(self, workspace: Workspace) -> list[Hook]:
        return [Hook("workflow", name) for name in _workflows(workspace)] if workspace.in_repo else []


def _workflows(workspace: Workspace) -> Iterator[str]:
    """Those that run the Action, whoever wrote them."""
    for path in sorted((workspace.repo.root / _FOLDER).glob("*.y*ml")):
        with suppress(GitmemError, OSError):
            data = disk.read(disk.in_work_tree(workspace.repo, path), FILE_LIMIT) or b""
            if _USES_GITMEM.search(data) or WholeFile("", "", "").is_in(source_text(data)):
                yield f"{_FOLDER}/{path.name}"


def _action(workspace: Workspace, source: Source) -> str:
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


TARGET: Target = Workflow()
