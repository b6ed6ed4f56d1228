"""What one branch has changed of its own, uncommitted edits included."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename, dirname

from gitmem.memory.names import is_local_form
from gitmem.repo.changes import Change, FileChange
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import READ_LIMIT, Snapshot, Tree, WorkTree


@dataclass(frozen=True, eq=False)
class Side:
    """This worktree, another one, or the trunk."""

    repo: Repo  # ours, through which every side's commits are read
    head: str
    branch: str | None  # None when HEAD is detached
    tree: WorkTree | None = None  # None for the trunk, which has only commits

    @property
    def folder(self) -> str | None:
        return self.tree.repo.root.as_posix() if self.tree else None

    @cached_property
    def committed(self) -> Tree:
        return Tree(self.repo, self.head)

    @cached_property
    def uncommitted(self) -> dict[str, str]:
        """With git's two letters for each. A repository inside this one is none of its work."""
        listed = self.tree.uncommitted if self.tree else {}
        return {path: code for path, code in listed.items() if not path.endswith("/")}

    def read(self, path: str) -> bytes:
        """A file as it is now. Listing a whole worktree would take far longer."""
        if not (self.tree and path in self.uncommitted):
            return self.committed.read(path) or b""
        file = self.tree.repo.root / path
        if file.is_symlink() or not file.is_file():
            return b""
        with file.open("rb") as opened:
            return opened.read(READ_LIMIT + 1)


class Work:
    def __init__(self, side: Side, base: str) -> None:
        self.side, self.base = side, base
        self.before = Tree(side.repo, base)

    @property
    def after(self) -> Snapshot:
        side = self.side
        return side.tree if side.tree and side.uncommitted else side.committed

    def prefetch(self) -> None:
        """Runs the git processes that `changed` needs. Several branches may do so at once."""
        _ = self._committed, self.side.uncommitted

    @cached_property
    def _committed(self) -> dict[str, str]:
        is_empty = self.base == self.side.head
        return {} if is_empty else _names(Change(self.before, self.side.committed), lambda _: True)

    @cached_property
    def changed(self) -> dict[str, str]:
        """Each file's name before, or a new file's name, with its name now. That is empty for a deleted one."""
        side, committed = self.side, self._committed
        if side.tree and any("D" in code for code in side.uncommitted.values()):
            # A file may have moved, which only a comparison with the whole work tree can show.
            return _names(Change(Tree(side.tree.repo, self.base), side.tree), self._is_real)
        known = set(committed.values())
        return committed | {path: path for path in side.uncommitted if path not in known}

    def versions(self, path: str) -> tuple[bytes, bytes]:
        """A changed file before and after. Each is empty where there is none."""
        new = self.changed[path]
        return self.before.read(path) or b"", self.side.read(new) if new else b""

    def new_lines(self, path: str) -> Iterator[tuple[int, bytes]]:
        """The lines that a changed file did not have before, each with its number."""
        before, after = self.versions(path)
        had = set(map(bytes.strip, before.split(b"\n")))
        lines = enumerate(after.split(b"\n"), 1)
        return ((number, line) for number, line in lines if line.strip() not in had)

    def _is_real(self, file: FileChange) -> bool:
        """Git lists a file that was only touched, and a repository inside this one."""
        if file.new.endswith("/"):
            return False
        is_unhashed = file.old == file.new and not file.new_id.strip("0") and bool(file.old_id)
        return not is_unhashed or self.after.stored(file.new) != self.before.read(file.old)


def _names(change: Change, is_real: Callable[[FileChange], bool]) -> dict[str, str]:
    found = {file.old or file.new: file.new for file in change.files if is_real(file)}
    renames = change.renames if not all(found.values()) else {}
    arrived = set(renames.values()) - change.gone
    return {old: renames.get(old, new) for old, new in found.items() if old not in arrived}


def stranded(mover: Work, adder: Work) -> Iterator[tuple[str, str, str]]:
    """Each such file of `adder`, with the folder's old name and its new one."""
    moves = _folder_moves(mover)
    for old, path in adder.changed.items() if moves else ():
        folder = dirname(path)
        while folder and folder not in moves:
            folder = dirname(folder)
        if not folder or old in mover.changed or is_local_form(path):
            continue
        if path not in adder.before.files and folder not in mover.after.folders:
            yield path, folder, moves[folder].most_common(1)[0][0]


def _folder_moves(work: Work) -> dict[str, Counter[str]]:
    """For each folder that lost files to others, how many went to each."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for old, new in ((dirname(old), dirname(new)) for old, new in work.changed.items() if new):
        source, target = old, new
        while source and source != target:
            found[source][target] += 1
            if basename(source) != basename(target):
                break
            source, target = dirname(source), dirname(target)
    return found
