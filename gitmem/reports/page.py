"""One self-contained page: every line of the team's memory with its state, as a coverage report has it.

People share it, so it holds no personal memory, no untracked file and no secret. It has no script and loads nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files

from gitmem.base.printable import count, printable
from gitmem.check.findings import Finding
from gitmem.check.quoting import is_untracked
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile
from gitmem.memory.untrusted import excerpt, one_line, secret_line_numbers
from gitmem.repo.snapshots import Snapshot
from gitmem.reports.advice import commit_lines, place, skipped_notice
from gitmem.reports.published import shared
from gitmem.review.result import Review

#: The worst first, each with its label and its meaning.
STATES = {
    "error": ("error", "It holds a secret or conflict markers, or cannot be read."),
    "stale": ("stale", "It held once, and is false now."),
    "suspect": ("suspect", "It is probably false."),
    "review": ("to review", "Its code changed, and only a reader can tell."),
    "checked": ("checked", "What it names is in the code, or someone verified it."),
    "unguarded": ("unguarded", "It makes no claim that was checked."),
}
_SCOPES = {
    "staged": "the staged change",
    "range": "the commits since",
    "audit": "the work tree and its history",
}
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_MESSAGE_LIMIT = 500


@dataclass(frozen=True)
class _Row:
    number: int
    text: str
    state: str  # empty for a line that says nothing, such as a blank one
    notes: Sequence[str]  # as HTML


def render_review(review: Review) -> str:
    teams = [file for file in review.memory if not file.is_private and file.role != "archive"]
    shown = [
        file
        for file in teams
        if not (isinstance(file.source, Snapshot) and is_untracked(file.source, file.path))
    ]
    marks = _Marks(review)
    shown.sort(key=lambda file: (file.path not in marks.files, file.path.count("/")))
    rows = [marks.rows(file) for file in shown]
    tallies = [Counter(row.state for row in each if row.state) for each in rows]
    title = _text(f"The memory of {review.project}")
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    parts = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>\n{style}</style>",
        *_header(review, title, sum(tallies, Counter()), len(shown), len(teams) - len(shown)),
        "<main>",
        *(
            part
            for each in enumerate(zip(shown, rows, tallies, strict=True))
            for part in _file(each[0], *each[1])
        ),
        "</main>\n</html>",
    ]
    return "\n".join(parts)


class _Marks:
    def __init__(self, review: Review) -> None:
        self._notes: dict[tuple[str, int], list[tuple[str, str]]] = defaultdict(list)
        for finding in shared(review):
            self._notes[finding.file, finding.line].append((finding.level, _finding(finding)))
        self.files = {path for path, _ in self._notes}
        self._checked = review.checked_lines()
        self._said = {(line.path, line.number) for line in review.lines if "heading" not in line.traits}

    def rows(self, file: MemoryFile) -> list[_Row]:
        try:
            lines = file.document.lines
        except UnreadableError as error:  # No line of it is shown, since none was searched for secrets.
            return [_Row(error.line, f"(the file {error.cause})", "error", ())]
        secret, rows = secret_line_numbers(lines), []
        for number, text in enumerate(lines, 1):
            at = (file.path, number)
            notes = self._notes.get(at, [])
            states = [state for state, _ in notes] + ["error"] * (number in secret)
            plain = "" if at not in self._said else "checked" if at in self._checked else "unguarded"
            state = next((state for state in STATES if state in states), plain)
            shown = "(withheld, as it holds a secret)" if number in secret else text
            rows.append(_Row(number, shown, state, [note for _, note in notes]))
        return rows


def _header(
    review: Review, title: str, tally: Counter[str], file_count: int, untracked: int
) -> Iterator[str]:
    scope = _SCOPES[review.mode] + (f" {review.base[:10]}" if review.base else "")
    left_out = f"It leaves out {count(untracked, 'file')} that git does not track. " if untracked else ""
    size = f"{count(tally.total(), 'line')} in {count(file_count, 'file')}"
    yield f"<header><h1>{title}</h1>\n<p>{size}, read by gitmem against {scope}. {left_out}"
    yield f"{skipped_notice(review.skipped)}</p>"
    yield f'{_bar(tally)}\n<dl class="legend">'
    for state, (label, meaning) in STATES.items():
        if state != "error" or tally[state]:
            yield f'<div class="{state}"><dt><b>{tally[state]:,}</b> {label}</dt><dd>{meaning}</dd></div>'
    yield "</dl></header>"


def _file(index: int, file: MemoryFile, rows: Sequence[_Row], tally: Counter[str]) -> Iterator[str]:
    marked = [f"{tally[state]:,} {STATES[state][0]}" for state in [*STATES][:4] if tally[state]]
    counts = ", ".join(marked) or f"{tally['checked']:,} of {tally.total():,} checked"
    yield f'<details class="file" id="f{index}"{" open" * (bool(marked) or index == 0)}>'
    yield f"<summary><h2>{_text(file.path)}</h2><span>{counts}</span>{_bar(tally)}</summary>"
    for row in rows:
        label = STATES[row.state][0] if row.state else ""
        cells = f"<i>{row.number}</i><em>{label}</em><code>{_text(row.text)}</code>"
        if row.notes:
            opening = f'<details class="line {row.state}" id="f{index}-{row.number}">'
            yield f"{opening}<summary>{cells}</summary><aside>{''.join(row.notes)}</aside></details>"
        else:
            yield f'<div class="line {row.state}">{cells}</div>'
    yield "</details>"


def _bar(tally: Counter[str]) -> str:
    parts = (f'<span class="{state}" style="flex:{tally[state]}"></span>' for state in STATES if tally[state])
    return f'<div class="bar" aria-hidden="true">{"".join(parts)}</div>'


def _finding(finding: Finding) -> str:
    since = f" (commit {finding.commit[:10]})" if finding.commit and not finding.commits else ""
    note = f"<p>{_text(one_line(finding.message, _MESSAGE_LIMIT))}{since}</p>"
    if finding.mended:
        note += _diff(f"-{finding.text}\n+{finding.mended}")
    note += "".join(
        f"<h3>{_text(place(each))}</h3>{_diff(each.diff)}" for each in finding.evidence if each.diff
    )
    commits = "".join(f"<li>{_text(commit)}</li>" for commit in commit_lines(finding))
    return note + (f"<ul>{commits}</ul>" if commits else "")


def _diff(text: str) -> str:
    tags = {"-": "del", "+": "ins"}
    rows = [(tags.get(row[:1], "span"), row) for row in excerpt(text, 4000).split("\n") if row]
    return f"<pre>{''.join(f'<{tag}>{_text(row)}</{tag}>' for tag, row in rows)}</pre>" if rows else ""


def _text(text: str) -> str:
    return escape(printable(text))
