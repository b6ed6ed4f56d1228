"""What one change does to the memory of its later snapshot."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from gitmem.check.claims import Claim
from gitmem.check.engine import error, finding, judge, not_ignored
from gitmem.check.findings import Finding
from gitmem.check.loss import Loss, edited_trigger
from gitmem.check.reading import Reading, lines_of, read
from gitmem.memory.config import Config
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import CANDIDATE_ENDINGS
from gitmem.memory.workspace import Workspace
from gitmem.repo.changes import Change


class Comparison:
    def __init__(
        self, workspace: Workspace, change: Change, readings: Sequence[Reading], config: Config
    ) -> None:
        self.workspace, self.change, self.config = workspace, change, config
        self.readings = {reading.file.path: reading for reading in readings}
        self.loss = Loss(change)
        self.edited = [self.readings[file.new] for file in change.files if file.new in self.readings]

    def triggered(self, triggers: set[str]) -> list[Claim]:
        claims = [claim for reading in self.readings.values() for claim in reading.claims(triggers)]
        return not_ignored(claims, self.config)

    @cached_property
    def in_doubt(self) -> list[Claim]:
        claims = self.triggered(self.loss.triggers)
        # A link to a heading of its own file is in doubt when that file is edited.
        own = [claim for reading in self.edited for claim in reading.claims({edited_trigger("*")})]
        return claims + not_ignored(own, self.config)

    def breaches(self) -> Iterator[tuple[Claim, Finding]]:
        for claim, breach in judge(self.in_doubt, self.loss, self.change.after):
            if breach:
                yield claim, finding(claim, breach, self.readings[claim.file])

    def errors(self) -> Iterator[Finding]:
        """Only those that the change put there."""
        faulty = [reading for reading in self.edited if reading.faults]
        if faulty:
            earlier = read(self.workspace, self._earlier_memory)
            old_name = {file.new: file.old for file in self.change.files}
            old_name |= {new: old for old, new in self.change.renames.items()}
            for reading in faulty:
                same = [each for each in earlier if each.file.path == old_name[reading.file.path]]
                known = {fault.digest for each in same for fault in each.faults}
                yield from (error(fault, reading) for fault in reading.faults if fault.digest not in known)

    @cached_property
    def new_claims(self) -> list[Claim]:
        """Those on lines that no memory file had before."""
        if not self.edited:
            return []
        old = {line.strip() for file in self._earlier_memory for line in lines_of(file)}
        claims = [
            c for each in self.edited for c in each.claims() if each.lines[c.line - 1].strip() not in old
        ]
        return not_ignored(claims, self.config)

    def suspects(self) -> Iterator[Finding]:
        from gitmem.check.suspects import described, lists

        yield from described.suspects(self)
        yield from lists.suspects(self)
        if self.new_claims:
            from gitmem.check.suspects.missing import missing

            for claim in self.new_claims:
                reading = self.readings[claim.file]
                if breach := missing(claim, reading.lines[claim.line - 1], self.change.after):
                    yield finding(claim, breach, reading)
        if watching := [reading for reading in self.readings.values() if reading.watches]:
            from gitmem.check.watches import watch_findings

            yield from watch_findings(watching, self.change.after, self.change)

    @cached_property
    def _earlier_memory(self) -> list[MemoryFile]:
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
