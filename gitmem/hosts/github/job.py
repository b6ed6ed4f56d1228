"""What the runner tells a step: the Action's inputs, the event, and where results go."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gitmem.base.errors import GitmemError


@dataclass(frozen=True)
class Job:
    base: str
    fail_on: str | None  # None leaves it to the team's config
    comment: bool
    sarif_file: Path | None
    folder: Path
    token: str = field(repr=False)
    event_name: str
    event: Mapping[str, Any]
    sha: str
    repository: str
    server: str
    api: str

    @classmethod
    def from_environment(cls) -> "Job":
        folder = Path(_input("working-directory")).absolute()
        if not folder.is_dir():
            raise GitmemError(f"{folder} is not a folder; set `working-directory` to the checkout's path")
        return cls(
            base=_input("base"),
            fail_on=_choice("fail-on", "stale", "suspect", "never") or None,
            comment=_choice("comment", "true", "false") == "true",
            sarif_file=Path(_input("sarif-file")) if _input("sarif-file") else None,
            folder=folder,
            token=_input("token"),
            event_name=runner("GITHUB_EVENT_NAME"),
            event=json.loads(Path(runner("GITHUB_EVENT_PATH")).read_bytes()),
            sha=runner("GITHUB_SHA"),
            repository=runner("GITHUB_REPOSITORY"),
            server=runner("GITHUB_SERVER_URL"),
            api=runner("GITHUB_API_URL"),
        )

    def told(self, path: str) -> Any:
        """A field of the event, such as `pull_request.head.sha`, or None."""
        value: Any = self.event
        for key in path.split("."):
            value = value.get(key) if isinstance(value, Mapping) else None
        return value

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
