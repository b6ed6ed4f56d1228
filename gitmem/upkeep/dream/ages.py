"""When a line of memory was written."""

from datetime import UTC, datetime, time, timedelta

from gitmem.memory.entries import parse_date
from gitmem.memory.files import MemoryFile
from gitmem.repo.blame import Origin, blame
from gitmem.upkeep.drafts.outcome import Draft
from gitmem.upkeep.statements import Statement

#: Entries written closer together than this came from one sitting, and neither corrects the other.
_ONE_SITTING = timedelta(minutes=10)


class Ages:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._blamed: dict[str, list[tuple[str, Origin | None]]] = {}
        self._by_text: dict[str, dict[str, set[Origin | None]]] = {}

    def written(self, file: MemoryFile, index: int) -> datetime | None:
        """In its author's time zone. `index` counts the lines that the file has on disk."""
        if file.personal:
            # No commit dates a personal entry, but its own stamp does, until the file is edited.
            stamp = self._stamp(file)
            saved = self._draft.workspace.locate(file.path).stat().st_mtime
            return (
                stamp.astimezone()
                if stamp and abs(saved - stamp.timestamp()) < _ONE_SITTING.seconds
                else None
            )
        lines = self._blame(file)
        origin = lines[index][1] if len(lines) == len(self._draft.document(file).lines) else None
        return origin.authored if origin else None

    def first_day(self, file: MemoryFile, text: str) -> datetime | None:
        """The day of the text's oldest committed line."""
        lines = set(filter(str.strip, text.split("\n")))
        origins = () if file.personal else (one for line in lines for one in self._origins(file, line))
        days = [origin.authored.date() for origin in origins if origin]
        return datetime.combine(min(days), time(), UTC) if days else None

    def is_newer(self, one: Statement, other: Statement) -> bool:
        """Only where that can be shown."""
        ours, theirs = self._origin(one), self._origin(other)
        if ours and theirs and ours.commit != theirs.commit:
            if ours.authored == theirs.authored:
                return self._draft.workspace.repo.contains(ours.commit, theirs.commit)
            return ours.authored > theirs.authored
        later = ours.authored if ours and not theirs else self._stamp(one.file)
        earlier = theirs.authored if theirs and not ours else self._stamp(other.file)
        return later is not None and earlier is not None and later - earlier > _ONE_SITTING

    def _origin(self, statement: Statement) -> Origin | None:
        if statement.file.personal:
            return None
        line = self._draft.document(statement.file).lines[statement.lines.start]
        origins = self._origins(statement.file, line)
        return next(iter(origins)) if len(origins) == 1 else None

    def _origins(self, file: MemoryFile, line: str) -> set[Origin | None]:
        """Of each line of the file that has this text."""
        if file.path not in self._by_text:
            self._by_text[file.path] = {}
            for text, origin in self._blame(file):
                self._by_text[file.path].setdefault(text, set()).add(origin)
        return self._by_text[file.path].get(line, set())

    def _stamp(self, file: MemoryFile) -> datetime | None:
        """An entry's `created`. A bare day says when it was filed, not when it was written."""
        typed = self._draft.document(file).meta.get("created") if file.role == "entry" else None
        stamp = parse_date(typed) if isinstance(typed, str) else None
        return stamp if stamp and stamp.time() != time() else None

    def _blame(self, file: MemoryFile) -> list[tuple[str, Origin | None]]:
        if file.path not in self._blamed:
            self._blamed[file.path] = blame(self._draft.workspace.repo, file.path)
        return self._blamed[file.path]
