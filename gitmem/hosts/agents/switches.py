"""The setting by which an agent runs none of its hooks."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gitmem.base.errors import GitmemError
from gitmem.memory import disk
from gitmem.memory.agent_settings import value_of
from gitmem.memory.document import FILE_LIMIT
from gitmem.repo.repository import Repo


def turned_off(repo: Repo, project: Sequence[str], user: Path, key: str, *, off: bool) -> str:
    """Why no hook runs, if none does. The first of the project's files that has the key decides, else the user's."""
    for name in (*project, user.as_posix()):
        with suppress(GitmemError, OSError):
            path = disk.in_work_tree(repo, repo.root / name) if name in project else user
            if isinstance(value := value_of(disk.read(path, FILE_LIMIT), name, key), bool):
                return f"`{key}` is {json.dumps(off)} in {name}; remove it" if value == off else ""
    return ""
