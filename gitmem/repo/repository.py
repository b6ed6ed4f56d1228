"""A repository: where it is, and what its refs say."""

import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from gitmem.base.decoding import path_bytes, path_text
from gitmem.base.errors import GitmemError, OutsideError
from gitmem.repo.git import Blobs, Git, GitError, MissingObjectError, complaint, failure, literal

_NO_WORK_TREE = ("not a git repository", "must be run in a work tree", "cannot use bare repository")
#: Git dies of such a path, which no rule of this repository ignores.
_OUT_OF_REACH = ("beyond a symbolic link", "is in submodule", "is outside repository")
_PLACES = {"GIT_WORK_TREE": "--show-toplevel", "GIT_DIR": "--git-dir", "GIT_COMMON_DIR": "--git-common-dir"}


class NotARepositoryError(GitmemError):
    pass


class Repo:
    """One worktree as it stood when opened. A long-lived caller opens it anew for each request."""

    def __init__(
        self,
        root: Path,
        git_dir: Path,
        common_dir: Path,
        head: str | None,
        shallow: bool,
        hash_name: str,
        git: Git,
    ) -> None:
        self.root, self.git_dir, self.common_dir = root, git_dir, common_dir
        self.head = head  # None on an unborn branch
        self.shallow, self.hash_name, self.git = shallow, hash_name, git
        #: Files that an answer needed and that this clone lacks. An empty name stands for unknown ones.
        self.gaps: set[str] = set()

    @classmethod
    def open(cls, folder: Path, *, online: bool = False) -> "Repo":
        """`online` lets git reach a remote: for a fetch, or for the blobs that a partial clone lacks."""
        scout = Git(str(_starting_point(folder)))
        status, out, err = scout.attempt(
            *("rev-parse", "--path-format=absolute", *_PLACES.values()),
            *("--is-shallow-repository", "--show-object-format", "--verify", "--quiet", "HEAD"),
        )
        if any(words in err for words in _NO_WORK_TREE):
            raise NotARepositoryError(f"{folder} is not in a git work tree; go to one, or run `git init`")
        if "dubious ownership" in err:
            raise GitmemError(f"{complaint(err)}; if you trust it, add it to git's safe.directory")
        if status not in (0, 1):
            raise GitmemError(f"git cannot open this repository: {complaint(err)}")
        if out.startswith(b"--path-format"):  # rev-parse echoes an option that it does not know.
            raise GitmemError("this git is too old; install git 2.31 or newer")
        lines = path_text(out).split("\n")[:-1]
        head = None if status else lines.pop()
        *places, shallow, hash_name = lines
        if len(places) != len(_PLACES):  # A folder's name holds a line break.
            places = [scout.text("rev-parse", "--path-format=absolute", one) for one in _PLACES.values()]
        # Git runs from the root, where a relative value of these variables would lead elsewhere.
        told = {name: place for name, place in zip(_PLACES, places, strict=True) if name in os.environ}
        root, git_dir, common_dir = map(Path, places)
        git = Git(str(root), online=online, env=told)
        # A branch whose ref is damaged names no commit either, but must not pass for a new one.
        if not head and git.attempt("symbolic-ref", "--quiet", "HEAD")[0]:
            raise GitError("git cannot read the branch that HEAD names; `git fsck` says more")
        return cls(root, git_dir, common_dir, head, shallow == "true", hash_name, git)

    @cached_property
    def blobs(self) -> Blobs:
        return Blobs(self.git)

    @cached_property
    def links_as_text(self) -> frozenset[str]:
        """The index's links, if this clone checks them out as text files."""
        if self.git.maybe("config", "--type=bool", "core.symlinks") != "false":
            return frozenset()
        records = path_text(self.git.run("ls-files", "--stage", "-z")).split("\0")
        return frozenset(record.partition("\t")[2] for record in records if record.startswith("120000"))

    @cached_property
    def ignores_case(self) -> bool:
        """Whether the file system does, as git found when it made this clone."""
        return self.git.maybe("config", "--type=bool", "core.ignorecase") == "true"

    @cached_property
    def git_version(self) -> tuple[int, ...]:
        return tuple(map(int, self.git.text("version").split()[2].split(".")[:2]))

    def object_id(self, data: bytes, kind: str = "blob") -> str:
        import hashlib

        return hashlib.new(self.hash_name, b"%s %d\0%s" % (kind.encode(), len(data), data)).hexdigest()

    def shallow_ends(self) -> list[str]:
        """The commits whose parents a shallow clone hides. Each seems to add every file."""
        with suppress(FileNotFoundError):
            return sorted(path_text((self.common_dir / "shallow").read_bytes()).split())
        return []

    def grafts(self) -> list[str]:
        """All that gives commits other parents than their own: a shallow clone's ends, grafts and replacements."""
        found = [*self.shallow_ends(), *self._replacements]
        with suppress(OSError):
            found.append(
                path_text(
                    Path(os.environ.get("GIT_GRAFT_FILE") or self.common_dir / "info/grafts").read_bytes()
                )
            )
        return found

    def history_stamp(self) -> bytes:
        """Differs once the grafts do, or a fetch has brought a partial clone what it lacked."""
        packs = sorted(path.name for path in self.common_dir.glob("objects/pack/*.promisor"))
        return path_bytes(" ".join([*self.grafts(), *packs]))

    @cached_property
    def _replacements(self) -> list[str]:
        """What `git replace` has swapped, if git heeds that here."""
        found = self.git.text("replace", "--list", "--format=medium").splitlines()
        is_off = "GIT_NO_REPLACE_OBJECTS" in os.environ or (
            found and self.git.maybe("config", "--type=bool", "core.useReplaceRefs") == "false"
        )
        return [] if is_off else found

    @contextmanager
    def noting_gaps(self, path: str = "") -> Iterator[None]:
        """Ends the block early where this clone lacks an object, and records that in `gaps`."""
        try:
            yield
        except MissingObjectError:
            self.gaps.add(path)

    def ask_about(self, commits: Sequence[str], *command: str) -> str | None:
        """Git's answer. None if it says no, or if one of the commits is not in this clone."""
        try:
            return self.git.maybe(*command)
        except GitError:
            if all(map(self.find_commit, commits)):
                raise
            return None

    def branch(self) -> str | None:
        """None when HEAD is detached."""
        ref = self.git.maybe("symbolic-ref", "--quiet", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    def push_target(self) -> str:
        """The ref that follows where this branch is pushed to. Empty if it has none, where git dies of `@{push}`."""
        branch = self.branch()
        return self.git.text("for-each-ref", "--format=%(push)", f"refs/heads/{branch}") if branch else ""

    def find_commit(self, ref: str) -> str | None:
        """None if `ref` names none."""
        return self.git.maybe("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")

    def commit(self, ref: str) -> str:
        try:
            found = self.find_commit(ref)
        except GitError as error:  # Git dies of some names, as of `@{upstream}` where there is none.
            raise GitError(f"no commit is named {ref!r} here: {error}") from None
        if not found:
            raise GitmemError(f"no commit is named {ref!r} here; check the spelling, or fetch it")
        return found

    def recorded_parents(self, commit: str) -> list[str]:
        """The parents that the commit itself names, even those that a shallow clone hides."""
        header = path_text(self.git.run("cat-file", "commit", commit)).partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def merge_base(self, one: str, other: str) -> str | None:
        return self.ask_about([one, other], "merge-base", one, other)

    def contains(self, tip: str, commit: str) -> bool:
        """Whether the commit is `tip`, or one of its ancestors."""
        return self.ask_about([tip, commit], "merge-base", "--is-ancestor", commit, tip) is not None

    def merging(self) -> list[str]:
        """The commits being merged into HEAD."""
        merge_head = self.git_dir / "MERGE_HEAD"
        if merge_head.is_file():
            return path_text(merge_head.read_bytes()).split()
        # A clean merge runs its hook before it writes MERGE_HEAD, but it exports these.
        return [name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_")]

    def ignores(self, path: str) -> bool:
        """Whether git would leave this untracked path out of commits, by any of the user's rules."""
        status, _, err = self.git.attempt("check-ignore", "--quiet", "--", f"./{path}")
        if status not in (0, 1) and not any(words in err for words in _OUT_OF_REACH):
            raise failure(err)
        return status == 0

    def tracks(self, path: str) -> bool:
        return bool(self.git.run("ls-files", "--", *literal([path])))

    def worktree_roots(self) -> list[Path]:
        rows = self.git.text("worktree", "list", "--porcelain").split("\n")
        return [Path(row.removeprefix("worktree ")) for row in rows if row.startswith("worktree ")]

    def relative(self, path: Path) -> str:
        """An absolute path as git spells it. The root is the empty string."""
        for candidate in self._readings(path):
            if Path(candidate).is_relative_to(self.root):
                name = "/".join(Path(candidate).relative_to(self.root).parts)
                # macOS may spell an accent as two characters, and git there composes them.
                return unicodedata.normalize("NFC", name) if sys.platform == "darwin" else name
        raise OutsideError(f"{path} is outside the repository; name a path under {self.root}")

    def _readings(self, path: Path) -> Iterator[str]:
        yield os.path.normpath(path)
        yield (real := os.path.realpath(path))
        root = os.path.join(self.root, "")
        if f"{real}{os.sep}".lower().startswith(root.lower()) and self.ignores_case:
            yield root + real[len(root) :]


def _starting_point(folder: Path) -> Path:
    # Hooks in a linked worktree get GIT_DIR alone, and git then takes the current folder for the root.
    if "GIT_DIR" in os.environ and "GIT_WORK_TREE" not in os.environ:
        return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)
    return folder
