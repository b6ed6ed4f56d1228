"""Picks the little of a diff that a reader needs."""

from collections.abc import Callable, Mapping, Sequence, Set

from gitmem.base.printable import shortened
from gitmem.check.findings import Evidence
from gitmem.memory.untrusted import inert
from gitmem.repo.patches import Row
from gitmem.text.lines import Line
from gitmem.text.terms import is_pair, spelled

_ROWS_PER_SIDE, _WIDTH, _WORDS = 3, 140, 3


def excerpt_of(
    path: str, rows: Sequence[Row], likeness: Callable[[Row], float], quote: Callable[[Row], str]
) -> Evidence:
    """Of the removed rows and of the added ones, those most like the line, with the best unchanged one."""
    rows = [row for row in rows if row.text.strip()]
    if not rows:
        return Evidence(path, None)
    texts = {row: inert(f"|{quote(row)}")[1:].expandtabs(4) for row in rows}
    best = sorted(texts, key=lambda row: -likeness(row))
    chosen = {row for sign in "-+" for row in [row for row in best if row.sign == sign][:_ROWS_PER_SIDE]}
    chosen.update([row for row in best if row.sign == " " and likeness(row)][:1])
    shown = [row for row in texts if row in chosen]
    indent = min((len(texts[row]) - len(texts[row].lstrip()) for row in shown), default=0)
    start = _start([texts[row][indent:] for row in shown if row.sign != " "])
    lines = (row.sign + _window(texts[row][indent:], start * (row.sign != " ")) for row in shown)
    first = next((row for row in shown if row.sign != " "), rows[0])
    return Evidence(path, max(first.new, 1), "\n".join(lines))


def _start(changed: list[str]) -> int:
    """Two long rows may differ only past the width that is shown."""
    columns = zip(*changed, strict=False)
    same = next(
        (at for at, column in enumerate(columns) if len(set(column)) > 1), min(map(len, changed), default=0)
    )
    same *= len(changed) > 1
    return same - _WIDTH // 3 if same > _WIDTH * 2 // 3 else 0


def _window(text: str, start: int) -> str:
    return "…" * bool(start) + text[start : start + _WIDTH].rstrip() + "…" * (len(text) > start + _WIDTH)


def rare_words(line: Line, shared: Set[str], rarity: Mapping[str, float]) -> str:
    """The rarest of the shared terms, as the line spells them."""
    found = sorted((t for t in line.terms & shared if not is_pair(t)), key=lambda t: (-rarity[t], t))
    words = list(dict.fromkeys(spelled(term, line.text) for term in found))[:_WORDS]
    return ", ".join(f"`{shortened(word, 40)}`" for word in words)
