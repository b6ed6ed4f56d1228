"""What differs between two snapshots."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from gitmem.base.decoding import path_text, source_text
from gitmem.base.patterns import lazy
from gitmem.repo.git import MissingObjectError, fit_one_run, literal, runs_of
from gitmem.repo.patches import Patch, Row, parse_patches
from gitmem.repo.snapshots import READ_LIMIT, SUBMODULE, Index, Snapshot, Tree, WorkTree

# Only exact renames: they are found from ids alone, and the rest are sought when a successor is needed.
RAW = ("--raw", "-z", "--no-abbrev", "-M100%")
PATCH = ("-p", "-U0", "--full-index", "--no-ext-diff", "--no-textconv", "--no-color", "-M100%")
#: Makes git treat as binary, and so not diff, what is too large to be source.
SKIP_LARGE = ("-c", f"core.bigFileThreshold={READ_LIMIT}")
_RENAME_LIMIT = 3000
_PATHSPEC_LIMIT = 200
#: Under SHA-1 and SHA-256.
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)
_REMOVED = lazy(rb"\n-(.*)")
_SECTION = lazy(rb"^index ([0-9a-f]+)\.\.", re.MULTILINE)


class FileChange(NamedTuple):
    old: str  # empty for an added file
    new: str  # empty for a deleted one
    old_id: str
    new_id: str

    @property
    def edited(self) -> bool:
        """Whether content that was there before may be gone."""
        return bool(self.old) and self.old_id != self.new_id


class Hunk(NamedTuple):
    removed: tuple[str, ...]
    added: tuple[str, ...]


class Change:
    def __init__(
        self, before: Tree, after: Snapshot, files: list[FileChange] | None = None, paths: Sequence[str] = ()
    ) -> None:
        """With `paths`, it may leave out what is not at or below one of them."""
        self.before, self.after, self.repo = before, after, before.repo
        self.files = self._list(paths if fit_one_run(paths) else ()) if files is None else files
        self._hunks: dict[str, list[Hunk]] = {}

    @cached_property
    def gone(self) -> set[str]:
        """Paths that were deleted or moved away."""
        return {file.old for file in self.files if file.old and file.old != file.new}

    @cached_property
    def added(self) -> set[str]:
        return {file.new for file in self.files if file.new and file.old != file.new}

    @cached_property
    def touched(self) -> set[str]:
        """Both names of each file, and the folders above them. The root is the empty string."""
        found: set[str] = set()
        for path in (path for file in self.files for path in (file.old, file.new) if path):
            while path not in found:
                found.add(path)
                path = path.rpartition("/")[0]
        return found

    @cached_property
    def renames(self) -> dict[str, str]:
        """Git's guess at where each gone file went."""
        files = self.files
        if any(not file.new for file in files) and any(not file.old for file in files):
            with suppress(MissingObjectError):  # Without the blobs, only exact renames are known.
                files = [*files, *self._raw("-M", f"-l{_RENAME_LIMIT}")]
        return {file.old: file.new for file in files if file.old and file.new and file.old != file.new}

    def edits(self, wanted: Callable[[str], bool]) -> tuple[dict[str, bytes], bytes]:
        """The lines that each wanted file lost, joined, and git's patch with some lines around each edit."""
        files = self._edited(wanted)
        if not files:
            return {}, b""
        try:
            patch = self.repo.git.run(*self._patch_command(files))
        except MissingObjectError:  # Whole files say more than is needed, never less.
            return {file.old: self.before.read(file.old) or b"" for file in files}, b""
        return self.lines_lost(removed_by_blob(patch), files), patch

    def start_edits(self, wanted: Callable[[str], bool]) -> None:
        """Has git make the patch meanwhile, for a call of `edits` that is to come."""
        if files := self._edited(wanted):
            self.repo.git.start_ahead(*self._patch_command(files))

    def _edited(self, wanted: Callable[[str], bool]) -> list[FileChange]:
        return [file for file in self.files if file.edited and wanted(file.old)]

    def _patch_command(self, files: list[FileChange]) -> list[str]:
        paths = [file.old for file in files]
        paths = paths if len(paths) <= _PATHSPEC_LIMIT and fit_one_run(paths) else []
        return [*SKIP_LARGE, *self.command(*PATCH, "-U4", paths=paths)]

    def lines_lost(self, removed: dict[str, bytes | None], files: Collection[FileChange]) -> dict[str, bytes]:
        """What each of these files lost, given what `removed_by_blob` made of git's patch."""
        lost = ((file, removed.get(file.old_id, b"")) for file in files)
        found = {file.old: self._compared(file) if lines is None else lines for file, lines in lost}
        return {path: lines for path, lines in found.items() if lines}

    def _compared(self, file: FileChange) -> bytes:
        """For a file that git calls binary, for its size, an attribute or one NUL byte."""
        old = self.before.read(file.old) or b""
        if len(old) > READ_LIMIT:
            return b""
        kept = set(((self.after.read(file.new) if file.new else None) or b"").split(b"\n"))
        return b"\n".join(line for line in old.split(b"\n") if line not in kept)

    def hunks(self, path: str) -> list[Hunk]:
        """The edits to one file, named as it was before, through a rename too."""
        if path not in self._hunks:
            paths = [path, self.renames.get(path, path)] if path in self.gone else [path]
            self._hunks[path] = [
                Hunk(
                    tuple(row.text for row in rows if row.sign == "-"),
                    tuple(row.text for row in rows if row.sign == "+"),
                )
                for patch in self._parsed(paths, READ_LIMIT, "--text")
                for rows in patch.hunks
            ]
        return self._hunks[path]

    def patches(self, files: Sequence[FileChange], context: int, most_rows: int) -> Iterator[Patch]:
        """These files' edits, cut past `most_rows`. A file that is binary, or only respaced, has none."""
        tracked = [file for file in files if (file.old or file.new_id) and not self._is_large_on_disk(file)]
        for run in runs_of(tracked, lambda file: file.old + file.new):
            paths = sorted({path for file in run for path in (file.old, file.new) if path})
            yield from self._parsed(paths, most_rows, f"-U{context}", "--ignore-all-space")
        for path in (file.new for file in files if not file.old and not file.new_id):  # untracked
            data = self.after.read(path)
            if data and b"\0" not in data and len(data) <= READ_LIMIT:
                lines = source_text(data).splitlines()[:most_rows]
                yield Patch("", path, [[Row("+", text, 1, number) for number, text in enumerate(lines, 1)]])

    def _parsed(self, paths: Sequence[str], most_rows: int, *options: str) -> Iterator[Patch]:
        command = self.command(*PATCH, "-M", "--src-prefix=a/", "--dst-prefix=b/", *options, paths=paths)
        out, is_cut = self.repo.git.partly(*SKIP_LARGE, "-c", "core.quotePath=true", *command)
        if is_cut:
            self.repo.gaps.add("")
        return parse_patches(out, most_rows)

    def _is_large_on_disk(self, file: FileChange) -> bool:
        """Whether git would read and hash all of it, only to call it binary."""
        with suppress(OSError):
            is_on_disk = bool(file.new) and isinstance(self.after, WorkTree)
            return is_on_disk and (self.repo.root / file.new).lstat().st_size > READ_LIMIT
        return False

    def command(self, *options: str, paths: Sequence[str] = ()) -> list[str]:
        """The arguments that make git compare the two snapshots."""
        if isinstance(self.after, Tree):
            command = ["diff-tree", "-r", *options, self.before.id, self.after.id]
        else:
            # To find edits inside a submodule, git would run there under the submodule's own config.
            source = "--ignore-submodules=dirty" if isinstance(self.after, WorkTree) else "--cached"
            command = ["diff-index", source, *options, self.before.id]
        return [*command, "--", *literal(paths)]

    def _list(self, paths: Sequence[str]) -> list[FileChange]:
        if type(self.after) is Index:  # Its listing is always needed, and can be read while git compares.
            self.repo.git.start_ahead(*self.command(*RAW, paths=paths))
            _ = self.after.files
        files = self._raw(paths=paths)
        if isinstance(self.after, WorkTree):
            return self._with_untracked(files, self.after)
        if isinstance(self.after, Index) and any(file.new_id in _EMPTY_BLOBS for file in files):
            # `git add -N` lists a file as empty in the index, yet the commit leaves it out.
            listed, files = files, self._raw("--ita-invisible-in-index", paths=paths)
            for path in {file.new for file in listed} - {file.new for file in files}:
                self.after.files.pop(path, None)
        return files

    def _raw(self, *options: str, paths: Sequence[str] = ()) -> list[FileChange]:
        return files_by_commit(b"\0" + self.repo.git.run(*self.command(*RAW, *options, paths=paths)))[0]

    def _with_untracked(self, files: list[FileChange], work_tree: WorkTree) -> list[FileChange]:
        deleted = {file.old_id: file for file in files if not file.new}
        for path in work_tree.untracked:
            source = deleted.pop(work_tree.content_id(path), None) if deleted else None
            if source:  # moved with plain `mv`
                files[files.index(source)] = FileChange(source.old, path, source.old_id, source.old_id)
            else:
                files.append(FileChange("", path, "", ""))
        return files


def files_by_commit(out: bytes) -> list[list[FileChange]]:
    """Reads `diff-tree --stdin --always --raw -z`, in which each commit's id stands before its records."""
    changes: list[list[FileChange]] = []
    fields = iter(path_text(out).split("\0")[:-1])
    for field in fields:
        if field.startswith(":"):
            changes[-1].append(_raw_record(field, fields))
        else:
            changes.append([])
    return changes


def _raw_record(field: str, fields: Iterator[str]) -> FileChange:
    old_mode, _, old_id, new_id, status = field[1:].split()
    path = next(fields)
    if old_mode == SUBMODULE:  # Its id is a commit of another repository, with no lines to read.
        old_id = new_id = ""
    if status[0] == "R":
        return FileChange(path, next(fields), old_id, new_id)
    return FileChange("" if status == "A" else path, "" if status == "D" else path, old_id, new_id)


def sections_by_blob(patch: bytes) -> Iterator[tuple[str, bytes, bytes]]:
    """Each file's old blob id, header and hunks. By id, since the names in a patch may be quoted."""
    starts = [0, *(found.start() for found in re.finditer(rb"\ndiff --git ", patch)), len(patch)]
    for start, end in pairwise(starts):
        header, _, body = patch[start:end].partition(b"\n@@")
        if match := _SECTION.search(header):
            yield path_text(match[1]), header, body


def removed_by_blob(patch: bytes) -> dict[str, bytes | None]:
    """None where git would show no lines."""
    by_id: dict[str, bytes | None] = {}
    for blob, header, body in sections_by_blob(patch):
        lines = _REMOVED.findall(body)
        earlier = by_id.get(blob, b"")
        hidden = earlier is None or b"\nBinary files " in header
        by_id[blob] = None if hidden else b"\n".join([earlier, *lines] if earlier else lines)
    return by_id
