"""Prints docs/rules.md with its table made from the rules themselves."""

import re
from pathlib import Path

from gitmem.check.rules import RULES, rule

PAGE = Path(__file__).parents[1] / "docs/rules.md"
HEAD = "| Rule (kind) | Holds while | A line, and what breaks it |\n|---|---|---|\n"


def row(name: str) -> str:
    by = rule(name)
    mark = "†" if by.level == "suspect" else ""
    kind = f" (`{by.kind}`)" if by.kind != name else ""
    return f"| `{name}`{mark}{kind} | {by.__doc__} | {'<br>'.join(by.example)} |\n"


table = HEAD + "".join(map(row, RULES))
print(
    re.sub(r"(?m)^\| Rule \(kind\) .*\n(\|.*\n)+", lambda _: table, PAGE.read_text("utf-8"), count=1), end=""
)
