"""The files of a commit, of the index or of the work tree, behind one interface."""

import os
import posixpath
import re
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache, cached_property
from itertools import accumulate, filterfalse
from typing import Any, TypeVar, cast

from gitmem.base.decoding import path_bytes, path_text, source_text
from gitmem.repo.grep import Grep, Haystack
from gitmem.repo.links import text_link_target
from gitmem.repo.repository import Repo
from gitmem.repo.stamps import file_mark

LINK, SUBMODULE, PLAIN = "120000", "160000", "100644"
READ_LIMIT = 2 * 1024 * 1024
_LINK_HOPS = 8
_NAMED_UNTRACKED = 400
_ATTRIBUTES = ("filter", "ident", "working-tree-encoding")
_INDEX = ("ls-files", "--stage", "-v", "-z")
_STATUS = (
    *("status", "--porcelain=v1", "-z", "--no-renames", "--untracked-files=all"),
    *("--ignored=matching", "--ignore-submodules=all"),
)

T = TypeVar("T")


class Snapshot(ABC):
    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        #: Files that a scan had to pass over, as this clone lacks them. Empty names stand for unknown ones.
        self.unread: set[str] = set()
        self._derived: dict[Hashable, Any] = {}

    @abstractmethod
    def _list(self) -> dict[str, str]:
        """Each path with git's line for it, which starts with its mode."""

    @abstractmethod
    def _blob_id(self, path: str) -> str: ...

    @property
    @abstractmethod
    def _haystacks(self) -> list[Haystack]:
        """Together they hold all of the snapshot."""

    @cached_property
    def files(self) -> dict[str, str]:
        return self._list()

    @cached_property
    def folders(self) -> set[str]:
        found: set[str] = set()
        for folder in {path.rpartition("/")[0] for path in self.files}:
            while folder and folder not in found:
                found.add(folder)
                folder = folder.rpartition("/")[0]
        return found

    @cached_property
    def links(self) -> list[str]:
        # Of the modes, only a link's and a submodule's sort this high, and comparing is quicker than `startswith`.
        return [path for path, facts in self.files.items() if facts >= LINK and facts.startswith(LINK)]

    def mode(self, path: str) -> str:
        return self.files.get(path, "")[:6]

    def read(self, path: str) -> bytes | None:
        """The file, cut one byte past READ_LIMIT. For a link, its target's name. None if it is not there."""
        if self.mode(path) in ("", SUBMODULE):
            return None
        data = self.repo.blobs.read(self._blob_id(path), READ_LIMIT)
        if data is None:
            self.repo.gaps.add(path)
        return data

    def text(self, path: str) -> str:
        """The file as text, for code and manifests. Empty if it is not there."""
        return source_text(self.read(path) or b"")

    def stored(self, path: str) -> bytes | None:
        """The file as git stores it, which differs from the disk's under a filter such as LFS."""
        return self.read(path)

    def content_id(self, path: str) -> str:
        return self._blob_id(path)

    def follow(self, path: str) -> str | None:
        """The real name of a path that may pass through links. None if it leads out of the repository."""
        for _ in range(_LINK_HOPS):
            parts = posixpath.normpath(path).split("/")
            if parts[0] in ("..", ""):
                return None
            prefixes = ("/".join(parts[:end]) for end in range(1, len(parts) + 1))
            link = next((prefix for prefix in prefixes if self.mode(prefix) == LINK), None)
            if link is None:
                return "" if parts == ["."] else "/".join(parts)
            target = path_text(self.read(link) or b"..")
            if os.path.splitdrive(target)[0].lower() not in ("", self.repo.root.drive.lower()):
                return None
            if os.path.isabs(target):
                target = "/".join(os.path.relpath(target, self.repo.root / link / "..").split(os.sep))
            path = posixpath.join(posixpath.dirname(link), target, *parts[link.count("/") + 1 :])
        return None

    def grep(
        self,
        names: Collection[str],
        *,
        exclude: Sequence[str] = (),
        is_text: Callable[[str], bool] = lambda _: False,
    ) -> dict[str, list[str]]:
        """For each name, the files where it stands as a whole word. One scan serves them all.

        `is_text` picks the files to scan even though git calls them binary.
        """
        return Grep(self.repo, exclude, is_text, self.unread).find(self._haystacks, names)

    def forget_derived(self) -> None:
        """What was derived may refer back to this snapshot, which would then wait for the garbage collector."""
        self._derived.clear()

    def derive(self, make: Callable[..., T], *args: Hashable) -> T:
        """`make(snapshot, *args)`, worked out once for this snapshot."""
        key = (make, args)
        if key not in self._derived:
            self._derived[key] = make(self, *args)
        return cast(T, self._derived[key])


class Tree(Snapshot):
    """A commit's files. With no commit, nothing: what stands before the first one."""

    def __init__(self, repo: Repo, commit: str | None) -> None:
        super().__init__(repo)
        self.commit = commit
        self.id = commit or repo.object_id(b"", "tree")
        #: The ids of some of its files, which spare git the way down its trees.
        self.known_blobs: dict[str, str] = {}

    def _list(self) -> dict[str, str]:
        return _listing(self.repo.git.run("ls-tree", "-r", "-z", "--full-tree", self.id))

    def _blob_id(self, path: str) -> str:
        return self.files[path].split()[2]

    @property
    def _haystacks(self) -> list[Haystack]:
        return [Haystack([self.id], f"{self.id}:")]

    def read(self, path: str) -> bytes | None:
        if "files" in self.__dict__ or "\n" in path:
            return super().read(path)
        # History is asked for a few files of many commits, so spare the listing.
        return self.repo.blobs.read(self.known_blobs.get(path) or f"{self.id}:{path}", READ_LIMIT)


class Index(Snapshot):
    """What is about to be committed."""

    # `git commit -a` hands its hooks a temporary index, so never open .git/index by name.
    def _list(self) -> dict[str, str]:
        return _listing(self.repo.git.run("ls-files", "--stage", "-z"))

    def _blob_id(self, path: str) -> str:
        return self.files[path].split()[1]

    @property
    def _haystacks(self) -> list[Haystack]:
        return [Haystack(["--cached"])]


class WorkTree(Index):
    """The files on disk that git tracks or would track. A sparse checkout's absent files count too."""

    _is_started = False

    def start_listing(self) -> None:
        """Has git look at the disk and list the index meanwhile, for a use of `files` that is to come."""
        if not self._is_started:
            self._is_started = True
            for command, answer in ((_STATUS, "_status"), (_INDEX, "_indexed")):
                if answer not in self.__dict__:
                    self.repo.git.start_ahead(*command)

    @cached_property
    def _status(self) -> dict[str, str]:
        out = self.repo.git.run(*_STATUS)
        return {record[3:]: record[:2] for record in path_text(out).split("\0") if record}

    @cached_property
    def untracked(self) -> list[str]:
        return [path for path, code in self._status.items() if code == "??"]

    @cached_property
    def uncommitted(self) -> dict[str, str]:
        """Each path that differs from HEAD, with git's two letters for how."""
        return {path: code for path, code in self._status.items() if code != "!!"}

    @cached_property
    def ignored(self) -> list[str]:
        """Git-ignored files, and whole ignored folders with a final slash."""
        return [path for path, code in self._status.items() if code == "!!"]

    @cached_property
    def _indexed(self) -> tuple[dict[str, str], dict[str, str]]:
        """The index's listing, and git's letter for each file that it does not look for on disk."""
        tagged = b"\0" + self.repo.git.run(*_INDEX)
        out = tagged.replace(b"\0H ", b"\0")
        if len(tagged) - len(out) == 2 * (out.count(b"\0") - 1):  # All have the ordinary letter.
            return _listing(out[1:]), {}
        flagged = {
            path_text(path): tag.decode() for tag, path in re.findall(rb"\0([a-zS]) [^\t]*\t([^\0]*)", out)
        }
        return _listing(re.sub(rb"\0[a-zA-Z] ", b"\0", out)[1:]), flagged

    @cached_property
    def unwatched(self) -> dict[str, str]:
        """The files on disk whose edits `git status` does not show, each with a mark that an edit changes.

        They are those marked assume-unchanged or skip-worktree.
        """
        paths = (path for path in self._indexed[1] if path not in self.absent)
        return {path: file_mark(os.path.join(self.repo.root, path)) for path in paths}

    def _list(self) -> dict[str, str]:
        self.start_listing()
        files = self._indexed[0]
        for path, code in self._status.items():
            on_disk = self.repo.root / path
            if code == "!!" or code[1] == " ":
                continue
            if path.endswith("/"):  # Git lists a repository inside this one as its folder.
                files[path[:-1]] = f"{SUBMODULE} -"
            elif on_disk.is_symlink() or on_disk.is_file():
                was_link = files.get(path, "").startswith(LINK)
                is_link = on_disk.is_symlink() or (was_link and text_link_target(self.repo, path))
                files[path] = f"{LINK if is_link else PLAIN} -"
            else:
                files.pop(path, None)
        return files

    @cached_property
    def absent(self) -> set[str]:
        """The files that a sparse checkout leaves off the disk."""
        if not (self.repo.git_dir / "info/sparse-checkout").exists():
            return set()
        skipped = (path for path, tag in self._indexed[1].items() if tag in "Ss")
        return {path for path in skipped if not os.path.lexists(os.path.join(self.repo.root, path))}

    @cached_property
    def _haystacks(self) -> list[Haystack]:
        # `--untracked` alone would pass over tracked files that match an ignore rule.
        many = len(self.untracked) > _NAMED_UNTRACKED
        untracked = Haystack(["--untracked"], paths=None if many else self.untracked)
        return [Haystack(), untracked, Haystack(["--cached"], paths=self._absent_roots())]

    def _absent_roots(self) -> list[str]:
        """The absent files, by their highest absent folder."""
        on_disk = cache(lambda path: os.path.lexists(os.path.join(self.repo.root, path)))
        chains = (accumulate(path.split("/"), "{}/{}".format) for path in self.absent)
        return sorted({next(filterfalse(on_disk, chain), "") for chain in chains} - {""})

    def read(self, path: str) -> bytes | None:
        on_disk = f"{self.repo.root}/{path}"
        if (mode := self.mode(path)) in ("", SUBMODULE):
            return None
        try:
            facts = os.lstat(on_disk)
            if stat.S_ISLNK(facts.st_mode):
                return os.fsencode(os.readlink(on_disk))
            if mode == LINK and (target := text_link_target(self.repo, path)):
                return os.fsencode(target)
            with open(on_disk, "rb", buffering=0) as file:  # A buffer would add half to the time.
                return file.readall() if facts.st_size <= READ_LIMIT else file.read(READ_LIMIT + 1)
        except FileNotFoundError:
            return super().read(path)
        except OSError:
            return None

    def stored(self, path: str) -> bytes | None:
        if path in self._filtered:
            return self._cleaned(path)
        is_staged = not self.files.get(path, "-").endswith("-")
        return super().read(path) if is_staged else self.read(path)

    @cached_property
    def _filtered(self) -> set[str]:
        """The files with unstaged content that git would convert, other than in their line endings."""
        names = "".join(f"{path}\0" for path in self.uncommitted if self.files.get(path) == f"{PLAIN} -")
        command = ("check-attr", "-z", "--stdin", *_ATTRIBUTES)
        fields = path_text(self.repo.git.run(*command, stdin=path_bytes(names))).split("\0") if names else []
        values = zip(fields[::3], fields[2::3], strict=False)
        return {path for path, value in values if value not in ("unspecified", "unset")}

    def _cleaned(self, path: str) -> bytes:
        """What `git add` would store, as it turns an LFS file into a pointer."""
        from tempfile import TemporaryDirectory

        with TemporaryDirectory(prefix="gitmem-") as objects:  # The repository may be read-only.
            elsewhere = {"GIT_OBJECT_DIRECTORY": objects}
            blob = path_text(self.repo.git.run("hash-object", "-w", "--", path, env=elsewhere)).strip()
            return self.repo.git.run("cat-file", "blob", blob, env=elsewhere)[: READ_LIMIT + 1]

    def content_id(self, path: str) -> str:
        return self.repo.object_id(self.read(path) or b"")


def _listing(out: bytes) -> dict[str, str]:
    text = path_text(out)
    fields = text.replace("\t", "\0").split("\0")
    if len(fields) == 2 * text.count("\0") + 1:  # No name holds a tab.
        return dict(zip(fields[1::2], fields[::2], strict=False))
    records = (record.partition("\t") for record in text.split("\0")[:-1])
    return {path: facts for facts, _, path in records}
