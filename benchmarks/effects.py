"""`gitmem check --staged --format json`, plus the findings that it would give without each excuse that fired.

`replay.py --effects` runs it in place of gitmem.
"""

import json
from functools import wraps
from pathlib import Path

from gitmem.check import judge, modes
from gitmem.check.claims import Excuse, Loss
from gitmem.check.rules import RULES, rule
from gitmem.check.staged import Staged
from gitmem.memory.workspace import Workspace

LISTS = ("drops", "lowers", "lowers_unless_renamed", "softens")
fired: set[str] = set()
switched_off = ""


def switchable(excuse: Excuse) -> Excuse:
    @wraps(excuse)
    def ask(loss: Loss) -> object:
        found = judge.name_of(excuse) != switched_off and excuse(loss)
        fired.update([judge.name_of(excuse)] if found else ())
        return found

    return ask


def findings() -> list[dict[str, object]]:
    report = modes.report_of(Staged(Workspace(Path.cwd(), lambda _: None)))
    fields = ("file", "line", "token", "level", "rule", "replacement", "message", "reasons")
    return [{name: getattr(found, name) for name in fields} for found in report.findings]


holders = [(judge, "DROPS"), (judge, "LOWERS"), *((rule(name), each) for name in RULES for each in LISTS)]
names = {judge.name_of(excuse) for holder in holders for excuse in getattr(*holder)}
for holder in holders:
    setattr(*holder, tuple(map(switchable, getattr(*holder))))
usual, without = findings(), {}
for switched_off in sorted(fired):
    without[switched_off] = findings()
print(json.dumps({"findings": usual, "without": {name: without.get(name) for name in names}}))
