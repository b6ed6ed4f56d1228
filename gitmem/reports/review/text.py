"""For people at a terminal: the check's findings, then each line to read with its evidence."""

import posixpath
import shlex
from collections.abc import Iterator

from gitmem import reports
from gitmem.base.printable import count
from gitmem.memory.untrusted import inert
from gitmem.reports.review import wording
from gitmem.review.doubts import Doubt, Review


def render(review: Review) -> str:
    parts = [reports.render(review.report, "text")]
    parts += [_joined(doubt_lines(doubt)) for doubt in review.doubts]
    parts.append(_joined(_advice(review)))
    return "\n\n".join(filter(None, parts))


def doubt_lines(doubt: Doubt) -> Iterator[str]:
    line, *repeats = doubt.lines
    yield f"{wording.place(line)}: review: {doubt.why}"
    text = line.text.expandtabs(4).rstrip()
    yield f"{line.number:5} │ {text[: wording.LINE_WIDTH]}{'…' * (len(text) > wording.LINE_WIDTH)}"
    if repeats:
        yield f"      also in {', '.join(map(wording.place, repeats))}"
    for excerpt in doubt.excerpts:
        if excerpt.diff:
            yield f"      {wording.source(excerpt)}"
            yield from (f"      │ {row}" for row in excerpt.diff.split("\n"))
    yield from (f"      {commit}" for commit in wording.commit_lines(doubt))


def _advice(review: Review) -> Iterator[str]:
    if skipped := wording.skipped(review):
        yield skipped
    if review.doubts:
        first = review.doubts[0].line
        typed = first.path if first.path.startswith("/") else _from(review.report.here, first.path)
        command = shlex.join(["gitmem", "verify", f"{typed}:{first.number}"])
        yield f"{count(len(review.doubts), 'line')} to read. None is proved false; correct any that is."
        yield f"For one that is still true, say so, as in `{command}`."
    elif review.files:
        yield "No other line to review." if review.report.findings else "No line to review."
    elif review.report.mode != "audit":  # The audit has said so itself.
        yield "There is no memory here to review. `gitmem init` starts some."


def _from(folder: str, path: str) -> str:
    relative = posixpath.relpath(f"/{path}", f"/{folder}")
    return f"./{relative}" if relative.startswith("-") else relative


def _joined(lines: Iterator[str]) -> str:
    # A file's name may hold a line break, and so could start a line that a CI runner obeys.
    return inert("\n".join(line.replace("\n", "\\n") for line in lines))
