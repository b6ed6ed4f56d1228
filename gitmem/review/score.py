"""Turns signals into the chance that a line is false. `benchmarks/score_fit.py` fits the weights to real commits."""

import json
import math
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal

from gitmem.check.findings import Finding
from gitmem.text.lines import Line

#: `edit` weighs a line against one edit, `today` against the code as it is, and `rule` against what a rule found.
#: A line's odds against a whole change are the sum of its odds against each edit.
Model = Literal["edit", "today", "rule"]
#: The least chance of a suspect, of a line that is worth an interruption, and of one that is offered at all.
SUSPECT, SURE, WORTH_READING, WORTH_READING_TODAY = 0.5, 0.16, 0.004, 0.12
#: An audit meets old lines that people have let stand, and its suspects are right less often than they score.
SUSPECT_IN_AUDIT = 0.75
#: Few of the memories that the weights were fitted to are shorter than this.
_FITTED_LINES = 50
_SECTION_REACH = 6


@cache
def weights(model: Model) -> Mapping[str, float]:
    with open(os.path.join(os.path.dirname(__file__), "weights.json"), encoding="utf-8") as file:
        found: Mapping[str, float] = json.load(file)[model]
    return found


def odds(model: Model, signals: Mapping[str, float]) -> float:
    table = weights(model)
    return math.exp(
        min(table["base"] + math.fsum(table.get(name, 0) * value for name, value in signals.items()), 50)
    )


def chance(model: Model, odds: float) -> float:
    """Shared words never make a line certain to be false, however many they are, so a model may have a ceiling."""
    table = weights(model)
    odds *= table.get("scale", 1)
    return table.get("ceiling", 1) * odds / (1 + odds)


def leniency(lines: int) -> float:
    """What a threshold is multiplied by. A short memory meets few changes by chance, and costs little to read."""
    return min(max(lines / _FITTED_LINES, 0.1), 1) ** 2


def rule_signals(found: Finding, line: Line, rot: "Rot", *, in_audit: bool) -> dict[str, float]:
    named = (f"rule {found.rule}", f"cause {found.cause}", *(f"excuse {each}" for each in found.reasons))
    return {**dict.fromkeys((*named, *line.traits), 1), "in audit": in_audit, **rot.signals(line)}


class Rot:
    """How much the check has found around a line. Where one line was let go, others were too."""

    def __init__(self, lines: Sequence[Line], findings: Sequence[Finding]) -> None:
        self.sizes = Counter(line.path for line in lines)
        self._stale: dict[str, set[int]] = {}
        for found in findings:
            if found.level == "stale":
                self._stale.setdefault(found.file, set()).add(found.line)

    def signals(self, line: Line) -> dict[str, float]:
        stale = self._stale.get(line.path, set())
        near = sum(line.number + step in stale for step in range(-_SECTION_REACH, _SECTION_REACH + 1))
        return {
            "stale in file": math.log1p(100 * len(stale) / (self.sizes[line.path] + 50)),
            "stale nearby": math.log1p(near),
        }
