"""What one change does to the memory of its later snapshot."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from gitmem.check.claims import AnyClaim, Verdict
from gitmem.check.judge import judge
from gitmem.check.reading import FileClaims, lines_of, read, wanted
from gitmem.check.rules import rule
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.view import Facts
from gitmem.memory.config import Config
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import CANDIDATE_ENDINGS
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Snapshot

if TYPE_CHECKING:
    from gitmem.check.findings import Finding


class Comparison:
    def __init__(
        self, workspace: Workspace, change: Change, readings: Sequence[FileClaims], config: Config
    ) -> None:
        self.workspace, self.change, self.config = workspace, change, config
        self.readings = {reading.file.path: reading for reading in readings}
        self.diff = Diff(change, change.after.derive(Facts))
        self.edited = [self.readings[file.new] for file in change.files if file.new in self.readings]

    @property
    def is_clear(self) -> bool:
        """True only if there can be no finding: every error and doubt needs an edit to memory, or to what it watches."""
        watching = (reading for reading in self.readings.values() if reading.watches)
        return not (
            self.edited or self._verdicts or any(each.watches_touched(self.change) for each in watching)
        )

    @cached_property
    def _verdicts(self) -> list[tuple[AnyClaim, Verdict]]:
        claims = [
            claim for reading in self.readings.values() for claim in reading.claims(self.diff.change_keys)
        ]
        claims += [claim for reading in self.edited for claim in reading.claims({triggers.OWN_FILE})]
        return list(judge(wanted(claims, self.config), self.diff))

    def broken(self, other_parents: Sequence[Snapshot] = ()) -> Iterator[tuple[AnyClaim, "Finding"]]:
        from gitmem.check.collecting import finding, is_proved_by_other_rule
        from gitmem.check.mentions import dated

        before, after = [self.change.before, *other_parents], self.change.after
        for claim, verdict in self._verdicts:
            reading = self.readings[claim.place.file]
            is_new = claim.line in self.new_lines.get(claim.place.file, ())
            # Whoever wrote the line in this change had the change before them.
            if is_new and verdict.level == "suspect" and rule(claim.rule).is_hint:
                continue
            found = dated(claim, verdict, reading, before, after, self.config) if is_new else verdict
            if found and not is_proved_by_other_rule(claim, reading, self.diff.now):
                yield claim, finding(claim, found, reading)

    def errors(self) -> Iterator["Finding"]:
        """Only those that the change put there."""
        from gitmem.check.collecting import error

        faulty = [reading for reading in self.edited if reading.faults]
        if faulty:
            earlier = read(self.workspace, self.earlier_memory)
            old_name = {file.new: file.old for file in self.change.files}
            old_name |= {new: old for old, new in self.change.renames.items()}
            for reading in faulty:
                same = [each for each in earlier if each.file.path == old_name[reading.file.path]]
                known = {fault.digest for each in same for fault in each.faults}
                yield from (error(fault, reading) for fault in reading.faults if fault.digest not in known)

    @cached_property
    def new_lines(self) -> dict[str, set[int]]:
        """For each edited file, the numbers of the lines that no memory file had before."""
        old = (
            {line.strip() for file in self.earlier_memory for line in lines_of(file)}
            if self.edited
            else set()
        )
        return {
            reading.file.path: {
                number for number, line in enumerate(reading.lines, 1) if line.strip() not in old
            }
            for reading in self.edited
        }

    @cached_property
    def new_claims(self) -> list[AnyClaim]:
        lines = (
            (self.readings[path], line) for path, lines in self.new_lines.items() for line in sorted(lines)
        )
        return wanted((claim for reading, line in lines for claim in reading.claims_on(line)), self.config)

    @cached_property
    def earlier_memory(self) -> list[MemoryFile]:
        """The earlier form of each file that may have been memory, and was changed."""
        paths = [
            file.old
            for file in self.change.files
            if file.old in self.readings or file.old.endswith(CANDIDATE_ENDINGS)
        ]
        roles = {path: reading.file.role for path, reading in self.readings.items()}
        return [
            MemoryFile(path, roles.get(path, "archive"), self.change.before)
            for path in paths
            if path in self.change.before.files
        ]
