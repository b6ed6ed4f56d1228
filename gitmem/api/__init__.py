"""The public Python face. Each method imports its own job, so that a commit's check loads no search."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gitmem.api.failures import explained
from gitmem.base.errors import GitmemError
from gitmem.memory.workspace import Workspace

if TYPE_CHECKING:
    from gitmem.api.checking import Early, Progress, Report
    from gitmem.api.entries import Entries, Forgotten, Remembered
    from gitmem.api.loading import Loaded
    from gitmem.api.reviewing import Review
    from gitmem.api.searching import Results
    from gitmem.api.verifying import Verified

#: One name, or several.
Names = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Memory:
    """What `gitmem.open` returns. It holds nothing open, and each call reads the repository as it is then."""

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        session: str | None = None,
        notify: Callable[[str], object] | None = None,
        auto_memory: bool = False,
        online: bool = False,
    ) -> None:
        if not os.path.isdir(path):
            raise GitmemError(f"{os.fspath(path)} is not a folder; check the path")
        with explained():
            self.folder = Path(path).resolve()
        self._session, self._notify, self._auto_memory, self._online = session, notify, auto_memory, online

    def __repr__(self) -> str:
        return f"gitmem.open({str(self.folder)!r})"

    def check(
        self,
        files: Names = (),
        *,
        staged: bool = False,
        base: str | None = None,
        head: str = "HEAD",
        fail_on: str | None = None,
        fix: bool = False,
        progress: Progress | None = None,
        early: Early | None = None,
    ) -> Report:
        """Find stale memory. With neither `staged` nor `base`, audit the work tree against history."""
        from gitmem.api import checking

        with self._workspace(auto_memory=not staged and base is None) as workspace:
            scope = checking.Scope(_relative(workspace, files), staged, base, head)
            return checking.check(workspace, scope, fail_on, fix=fix, progress=progress, early=early)

    def fix(
        self, files: Names = (), *, staged: bool = False, base: str | None = None, fail_on: str | None = None
    ) -> Report:
        """Check, then rewrite the names that have exactly one successor. Stages nothing."""
        return self.check(files, staged=staged, base=base, fail_on=fail_on, fix=True)

    def review(
        self,
        files: Names = (),
        *,
        staged: bool = False,
        base: str | None = None,
        head: str = "HEAD",
        limit: int | None = None,
        sure: bool = False,
        all: bool = False,
        checked: Report | None = None,
        progress: Progress | None = None,
    ) -> Review:
        """The check's findings, then the lines most worth reading against the change.

        With `all`, every statement that is not verified, with the code that bears on it.
        `checked` is the check of the same range or work tree, if the caller has run it.
        `progress` is as in `check`.
        """
        from gitmem.api import checking, reviewing

        _at_least(0, limit=limit)
        with self._workspace() as workspace:
            scope = checking.Scope(_relative(workspace, files), staged, base, head)
            return reviewing.review(workspace, scope, limit, checked, progress, sure=sure, whole=all)

    def verify(self, names: Names) -> Verified:
        """Record that entries, whole memory files or single lines, as FILE:LINE, are still true."""
        from gitmem.api import verifying

        with self._workspace() as workspace:
            return verifying.verify(workspace, _names(names))

    def load(
        self, paths: Names = (), *, task: str = "", budget: int | None = None, all: bool = False
    ) -> Loaded:
        """What an agent should know now, or what bears on these paths."""
        _at_least(0, budget=budget)
        if all and budget is not None:
            raise GitmemError("--all has no budget, so give it or --budget")
        with self._workspace() as workspace:
            if workspace.in_repo:
                workspace.work_tree.start_listing()  # Git works while the rest is imported.
            from gitmem.api import loading

            request = loading.LoadRequest(_relative(workspace, paths), task, budget, all)
            return loading.load(workspace, self._session, request)

    def search(self, query: str, *, limit: int | None = None, archive: bool = False) -> Results:
        """Passages from all of memory, best first."""
        from gitmem.api import searching

        _at_least(1, limit=limit)
        with self._workspace(auto_memory=True) as workspace:
            return searching.search(workspace, query, limit or searching.LIMIT, archive=archive)

    def remember(
        self,
        text: str,
        *,
        category: str | None = None,
        path: Names = (),
        paths: Names = (),
        watch: Names = (),
        replaces: str | None = None,
        into: str | None = None,
        always: bool = False,
        branch: bool = False,
        local: bool = False,
        global_: bool = False,
    ) -> Remembered:
        """Keep a fact. `path` is the option's name and `paths` the entry's; either takes globs."""
        from gitmem.api import entries

        if sum(map(bool, (branch, local, global_))) > 1:
            raise GitmemError("Choose one of --branch, --local and --global.")
        options = entries.EntryOptions(
            category, [*_names(path), *_names(paths)], _names(watch), replaces, always, branch
        )
        with self._workspace() as workspace:
            store: entries.StoreName | None = "global" if global_ else "local" if local else None
            if into is not None:
                return entries.append(workspace, into, text, store, options)
            return entries.remember(workspace, text, store or "team", options)

    def entries(self) -> Entries:
        """The entries of every store, oldest first."""
        from gitmem.api import entries

        with self._workspace() as workspace:
            return entries.listed(workspace)

    def forget(self, id: str) -> Forgotten:
        """Remove an entry. Any unambiguous part of its id names it."""
        from gitmem.api import entries

        with self._workspace() as workspace:
            return entries.forget(workspace, id)

    @contextmanager
    def _workspace(self, *, auto_memory: bool = False) -> Iterator[Workspace]:
        with explained():
            workspace = Workspace(
                self.folder, self._notice, online=self._online, auto_memory=auto_memory and self._auto_memory
            )
            try:
                yield workspace
            finally:
                if workspace.in_repo:
                    workspace.repo.blobs.close()

    def _notice(self, text: str) -> None:
        if self._notify:
            self._notify(text)


def _names(given: Names) -> list[str]:
    return [os.fspath(name) for name in ([given] if isinstance(given, str | os.PathLike) else given)]


def _relative(workspace: Workspace, given: Names) -> list[str]:
    """From the repository's root, except auto memory, which goes by its whole path."""
    names = _names(given)
    files = workspace.files if names and workspace.auto_memory else ()
    outside = {Path(file.path): file.path for file in files if file.is_auto_memory}
    return [outside.get(Path(name)) or workspace.relative(name) for name in names]


def _at_least(least: int, **options: int | None) -> None:
    for name, value in options.items():
        if value is not None and not (isinstance(value, int) and value >= least):
            raise GitmemError(f"{name} is {value!r}; give a whole number, {least} or more")
