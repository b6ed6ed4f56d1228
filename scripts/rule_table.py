"""Prints docs/rules.md with its table made from the rules themselves."""

import re
from pathlib import Path

from gitmem.check.rules import RULES, rule

PAGE = Path(__file__).parents[1] / "docs/rules.md"
HEAD = "| Rule | Kind | Holds while | A line | What breaks it |\n|---|---|---|---|---|\n"


def row(name: str) -> str:
    by = rule(name)
    mark = " †" if by.level == "suspect" else ""
    return f"| `{name}`{mark} | `{by.kind}` | {' | '.join([by.__doc__ or '', *by.example])} |\n"


table = HEAD + "".join(map(row, RULES))
print(
    re.sub(r"(?m)^\| Rule \| Kind .*\n(\|.*\n)+", lambda _: table, PAGE.read_text("utf-8"), count=1), end=""
)
