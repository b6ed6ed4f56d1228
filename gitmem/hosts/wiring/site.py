"""A repository or a home folder, whose files take pieces. Nothing is written until all of them fit."""

import codecs
import os
import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from gitmem.base import places
from gitmem.base.decoding import memory_text
from gitmem.base.errors import GitmemError, OutsideError
from gitmem.hosts.wiring import hiding
from gitmem.hosts.wiring.originals import committed_original, without
from gitmem.hosts.wiring.pieces import LeftAloneError, Piece, WholeFile
from gitmem.memory import disk
from gitmem.memory.document import FILE_LIMIT
from gitmem.memory.edits import why_not_editable
from gitmem.memory.workspace import Workspace
from gitmem.repo.repository import Repo

#: What happened to which kind of piece, and in which files.
_Told = dict[tuple[str, str], list[str]]


@dataclass(frozen=True)
class Site:
    root: Path
    #: Holds a file's earlier text where taking our pieces out would not give it back, as with an empty `{}`.
    originals: Path
    workspace: Workspace | None = None  # None in the home folder, whose owner may link where they like

    @classmethod
    def of_repository(cls, workspace: Workspace) -> "Site":
        return cls(workspace.repo.root, workspace.repo.git_dir / "gitmem-originals", workspace)

    @classmethod
    def of_user(cls) -> "Site":
        return cls(Path.home().resolve(), Path(places.state_folder(), "originals"))

    def has(self, piece: Piece) -> bool:
        return any(self._holding(piece))

    def shown(self, piece: Piece) -> str:
        return self._name(next(self._holding(piece)))

    def add(self, pieces: Sequence[Piece], *, private: bool = False) -> list[str]:
        """`private` keeps the files out of `git status`, or raises NotPrivateError."""
        told: _Told = {}
        texts: dict[Path, str | None] = {}
        placed: dict[Path, list[Piece]] = {}
        for piece in pieces:
            path = self._target(piece)
            with self._naming(path):
                before = texts[path] if path in texts else _read(path)
                try:
                    self._refuse_generated(path, piece)
                    texts[path] = piece.added(before)
                except LeftAloneError as reason:
                    verb = f"left out, as {reason}"
                else:
                    placed.setdefault(path, []).append(piece)
                    verb = "already in" if texts[path] == _read(path) else "added to"
            told.setdefault((piece.what, verb), []).append(self._name(path))
        if self.workspace:
            self._set_visibility(self.workspace.repo, texts, private)
        for path, text in texts.items():
            self._keep_original(path, text or "", placed[path])
            _write(path, text)
        if self.workspace and not private:
            shared = [name for name in map(self._name, texts) if not hiding.is_personal(name)]
            if ignored := list(filter(self.workspace.repo.ignores, shared)):
                told["ignored by git", "the team gets none of this, unless you `git add -f` it"] = ignored
        return _lines(told)

    def remove(self, pieces: Sequence[Piece], needed: Iterable[Piece] = ()) -> list[str]:
        """What other agents still need stays."""
        held = [(piece, path) for piece in pieces for path in self._holding(piece, self._cannot_read)]
        if not held:
            return []
        shared = {(piece.what, path) for piece in needed if not piece.events for path in self._holding(piece)}
        told: _Told = {}
        texts: dict[Path, str | None] = {}
        taken: dict[Path, list[Piece]] = {}
        for piece, path in held:
            if (piece.what, path) in shared:
                continue
            text, verb = texts[path] if path in texts else _read(path), "removed from"
            with self._naming(path):
                try:
                    texts[path] = text and piece.removed(text)
                    taken.setdefault(path, []).append(piece)
                except LeftAloneError as reason:
                    verb = f"kept, as {reason}"
            told.setdefault((piece.what, verb), []).append(self._name(path))
        for path, text in texts.items():
            original = self._original(path, text)
            earlier = _read(original) if original.is_file() else self._committed(path, taken[path])
            if self.workspace:
                hiding.release(self.workspace.repo, self._name(path))
            disk.sweep_folder(path.parent, seconds=0)
            _write(path, text if earlier is None else earlier)
            self._delete(original)
            if not path.exists():
                self._delete(path)
        return _lines(told)

    def _set_visibility(self, repo: Repo, texts: Mapping[Path, str | None], private: bool) -> None:
        if private:
            hiding.hide(repo, [self._name(path) for path, text in texts.items() if text != _read(path)])
        for path in () if private else texts:  # An earlier install may have been private.
            hiding.reveal(repo, self._name(path))

    def _committed(self, path: Path, pieces: Sequence[Piece]) -> str | None:
        # A file that is ours as a whole had no earlier text.
        if not self.workspace or isinstance(pieces[0], WholeFile):
            return None
        return committed_original(self.workspace.repo, self._name(path), _read(path) or "", pieces)

    def _locate(self, name: str) -> Path:
        path = self.root / name
        return (
            disk.in_work_tree(self.workspace.repo, path) if self.workspace else Path(os.path.realpath(path))
        )

    def _target(self, piece: Piece) -> Path:
        existing = (name for name in piece.paths if (self.root / name).is_file())
        return next(self._holding(piece), None) or self._locate(next(existing, piece.paths[-1]))

    def _holding(
        self, piece: Piece, on_error: Callable[[Path, Exception], None] = lambda path, error: None
    ) -> Iterator[Path]:
        paths = []
        for name in piece.paths:
            with suppress(OutsideError):  # Nothing was ever written through a link that leads outside.
                paths.append(self._locate(name))
        for path in dict.fromkeys(paths):
            try:
                if piece.is_in(_read(path) or ""):
                    yield path
            except (ValueError, RecursionError, OSError) as error:
                on_error(path, error)

    def _cannot_read(self, path: Path, error: Exception) -> None:
        if self.workspace:
            self.workspace.notify(f"{self._name(path)} was left as it is, since it cannot be read: {error}")

    @contextmanager
    def _naming(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (ValueError, RecursionError) as error:
            cause = str(error.__cause__ or error).replace("<string>:", "line ")
            raise GitmemError(f"{self._name(path)} cannot be read: {cause}; fix it and retry") from None
        except GitmemError as error:
            raise GitmemError(f"{self._name(path)}: {error}") from None

    def _refuse_generated(self, path: Path, piece: Piece) -> None:
        if self.workspace and piece.what == "instructions":
            for file in self.workspace.files:
                if file.path == self._name(path) and (reason := why_not_editable(self.workspace, file)):
                    raise LeftAloneError(reason)

    def _keep_original(self, path: Path, text: str, pieces: Sequence[Piece]) -> None:
        before = _read(path)
        if any(piece.is_in(before or "") for piece in pieces):
            return
        rest = without(text, pieces)
        with suppress(GitmemError, OSError):
            if before is None or rest == before:
                self._delete(self._original(path, rest))
            else:
                disk.write(self._original(path, rest), before.encode())

    def _original(self, path: Path, rest: str | None) -> Path:
        return self.originals / sha256(f"{self._name(path)!a} {rest!a}".encode()).hexdigest()[:24]

    def _delete(self, path: Path) -> None:
        """And the folders that it leaves empty."""
        path.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in path.parents:
                if folder == self.root:
                    break
                folder.rmdir()

    def _name(self, path: Path) -> str:
        if not path.is_relative_to(self.root):
            return path.as_posix()
        return ("" if self.workspace else "~/") + path.relative_to(self.root).as_posix()


def _read(path: Path) -> str | None:
    data = disk.read(path, FILE_LIMIT)
    if data and len(data) > FILE_LIMIT:
        raise ValueError("it is over 2 MB")
    try:
        return None if data is None else memory_text(data)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8") from None


def _write(path: Path, text: str | None) -> None:
    if text is None:
        path.unlink(missing_ok=True)
    elif text != _read(path):
        bom = codecs.BOM_UTF8 if disk.read(path, 2) == codecs.BOM_UTF8 else b""
        disk.write(path, bom + text.encode())


def _lines(told: _Told) -> list[str]:
    lines = []
    for (what, verb), listed in told.items():
        names = list(dict.fromkeys(listed))
        folder = "" if any(map(os.path.isabs, names)) else posixpath.commonpath(names)
        where = ", ".join(names)
        if len(names) > 1 and folder:
            where = f"{folder}/: {', '.join(name.removeprefix(f'{folder}/') for name in names)}"
        lines.append(f"{what}: {verb} ({where})" if "," in verb else f"{what}: {verb} {where}")
    return lines
