"""What the runner tells a step: the Action's inputs, the event, and where results go."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gitmem.base.errors import GitmemError
from gitmem.base.formats import at
from gitmem.hosts.github.api import Api
from gitmem.memory.discovery import team_config
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Tree
from gitmem.repo.trunk import trunk_branch


@dataclass(frozen=True)
class Job:
    base: str
    fail_on: str | None  # None leaves it to the team's config
    comment: bool
    repair: bool
    sarif_file: Path | None
    folder: Path
    event_name: str
    event: Mapping[str, Any]
    sha: str
    repository: str
    server: str
    api: Api
    run: int  # later runs have greater numbers, and a run that is started again keeps its own

    @classmethod
    def from_environment(cls) -> "Job":
        folder = Path(_input("working-directory")).absolute()
        if not folder.is_dir():
            raise GitmemError(f"{folder} is not a folder; set `working-directory` to the checkout's path")
        return cls(
            base=_input("base"),
            fail_on=_choice("fail-on", "stale", "suspect", "never") or None,
            comment=_choice("comment", "true", "false") == "true",
            repair=_choice("repair", "true", "false") == "true",
            sarif_file=Path(_input("sarif-file")) if _input("sarif-file") else None,
            folder=folder,
            event_name=runner("GITHUB_EVENT_NAME"),
            event=json.loads(Path(runner("GITHUB_EVENT_PATH")).read_bytes()),
            sha=runner("GITHUB_SHA"),
            repository=runner("GITHUB_REPOSITORY"),
            server=runner("GITHUB_SERVER_URL"),
            api=Api(runner("GITHUB_API_URL"), _input("token")),
            run=int(os.environ.get("GITHUB_RUN_ID") or 0),
        )

    def told(self, path: str) -> Any:
        """A field of the event, such as `pull_request.head.sha`, or None."""
        return at(self.event, path.split("."))

    def trunk(self, repo: Repo) -> str:
        configured = team_config(Tree(repo, repo.head), lambda _: None).trunk
        # A schedule's event may lack the repository, but it always runs on the default branch.
        scheduled = os.environ.get("GITHUB_REF_NAME") if self.event_name == "schedule" else ""
        return trunk_branch(repo, configured, self.told("repository.default_branch") or scheduled or "")

    def link(self, commit: str, file: str, line: int = 0) -> str:
        # Without `plain`, GitHub renders markdown, and has no lines to point at.
        anchor = f"?plain=1#L{line}" if line else ""
        return (
            f"{self.server}/{self.repository}/blob/{commit}/{quote(file, errors='surrogateescape')}{anchor}"
        )


def runner(name: str) -> str:
    if not os.environ.get(name):
        raise GitmemError(f"{name} is not set; outside GitHub Actions, run `gitmem check --base REF`")
    return os.environ[name]


def append(name: str, text: str) -> None:
    """Adds to the runner's file that this variable names."""
    with open(runner(name), "a", encoding="utf-8", newline="\n") as file:
        file.write(f"{text}\n")


def _input(name: str) -> str:
    return os.environ.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _choice(name: str, *choices: str) -> str:
    value = _input(name).lower()
    if value and value not in choices:
        raise GitmemError(f"`{name}` cannot be {_input(name)!r}; set it to one of {', '.join(choices)}")
    return value
