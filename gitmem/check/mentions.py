"""A line blocks only if its author overlooked it, so this file asks when memory first had a mention."""

import re
from collections.abc import Sequence

from gitmem.check.claims import AnyClaim, Verdict
from gitmem.check.reading import FileClaims, lines_of
from gitmem.check.rules import rule
from gitmem.check.safe_fixes import blames
from gitmem.memory.config import Config
from gitmem.memory.discovery import discover
from gitmem.repo.snapshots import Snapshot, Tree

#: A loss within this many commits is recent.
RECENT = 200


def dated(
    claim: AnyClaim,
    verdict: Verdict,
    reading: FileClaims,
    before: Sequence[Snapshot],
    after: Snapshot,
    config: Config,
) -> Verdict | None:
    """Returns the verdict, given what memory said before and after the change that broke the claim."""
    line = reading.lines[claim.line - 1]
    is_committed = isinstance(after, Tree) and after.commit
    if reading.is_link or (reading.file.personal and not is_committed):
        return verdict
    if earlier := next(filter(None, (_lines_saying(claim, line, each, config) for each in before)), []):
        is_aware = line not in earlier and _tells_of_loss(claim, verdict, line, earlier)
        return verdict.lowered("written-with-loss") if is_aware else verdict
    if not is_committed and claim.place.file in after.repo.gaps:
        return verdict  # This clone lacks what the file said before, which is no sign that the line is new.
    if not is_committed or _lines_saying(claim, line, after, config):
        return verdict.lowered("written-with-loss") if verdict.level == "stale" else None
    if verdict.level != "stale" or rule(claim.rule).is_fallback:
        return None
    if isinstance(after, Tree) and not reading.file.personal and _was_written_meanwhile(claim, line, after):
        return verdict
    return written_after_loss(claim, verdict)


def written_after_loss(claim: AnyClaim, verdict: Verdict) -> Verdict | None:
    """Returns a suspect that keeps its fix. A value, a product or a skill's word is more likely meant as written."""
    may_be_meant = verdict.cause == "gone" and (claim.place.in_skill or claim.rule == "dependency")
    return None if claim.label or may_be_meant else verdict.softened("written-after-loss")


def all_memory(tree: Snapshot, include: tuple[str, ...]) -> str:
    from gitmem.text.stance import is_record

    files = discover(tree, Config(include=include), lambda _: None)
    text = "\n".join(
        line for file in files if file.role != "archive" and not is_record(file) for line in lines_of(file)
    )
    return re.sub(r"-D(\w+)", r"\g<0> \1", text)  # `-DNAME=1` says NAME too.


def _lines_saying(claim: AnyClaim, line: str, snapshot: Snapshot, config: Config) -> list[str]:
    """Returns the lines that have the mention: in its own file, or else in any, since a line may move."""
    words = set(re.findall(r"[^\W\d]{4,}", line))

    def saying(text: str) -> list[str]:
        lines = text.removeprefix("\ufeff").splitlines() if claim.token in text else []
        found = (
            each for each in lines if each == line or (claim.token in each and _count(claim.token, each))
        )
        # A value such as 20 stands in many lines, so its label, or another word of its line, must be there too.
        return [each for each in found if claim.label in each or any(word in each for word in words)]

    return saying(snapshot.text(claim.place.file)) or saying(snapshot.derive(all_memory, config.include))


def _count(token: str, line: str) -> int:
    """A number may touch letters, as in `python3.11` and `30s`, and a route its host. A name stands alone."""
    if token.lstrip("v")[:1].isdigit():
        return len(re.findall(rf"(?<![0-9.]){re.escape(token)}(?![0-9])", line))
    start = "" if token.startswith("/") else "(?:(?<=-D)|(?<![A-Za-z0-9_]))"
    return len(re.findall(rf"{start}{re.escape(token)}(?![A-Za-z0-9_])", line))


def _tells_of_loss(claim: AnyClaim, verdict: Verdict, line: str, earlier: Sequence[str]) -> bool:
    """Whether an edit made the line say that the old name fails, or set the new name beside it.

    An edit that replaced one of two old names only left the other behind.
    """
    if blames(line, claim) and not any(
        blames(each, claim._replace(column=each.find(claim.token))) for each in earlier
    ):
        return True
    new = verdict.replacement or ""
    is_half_fixed = _count(claim.token, line) < max(_count(claim.token, each) for each in earlier)
    gained_successor = new and _count(new, line) and not any(_count(new, each) for each in earlier)
    return bool(gained_successor) and not is_half_fixed


def _was_written_meanwhile(claim: AnyClaim, line: str, after: Tree) -> bool:
    """Whether the mention comes from a branch that did not have the breaking commit."""
    from gitmem.repo.history import first_to_write

    start = line.rfind(claim.label, 0, claim.column) if claim.label else claim.column
    needle = line[start : claim.column + len(claim.token)] if start >= 0 else line.strip()
    written = first_to_write(after.repo, needle, claim.place.file, since=after.commit or "")
    return bool(written and not after.repo.contains(written, after.commit or ""))
