"""A line that names a path or a command which is not there, with no witness that it ever was."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from gitmem.check.claims import AnyClaim, Verdict
from gitmem.check.collecting import finding
from gitmem.check.findings import Finding
from gitmem.check.reading import Reading
from gitmem.check.rules import rule
from gitmem.facts.view import Facts
from gitmem.text.stance import tells_to_create

#: A name that the reader is meant to replace, as in `src/my_feature.py`.
_STAND_IN = re.compile(
    r"(?i:(^|[/_.-])(foo|bar|baz|my|your|new|some|specific|example|sample|name|path|feature|file|x|nnn+)(?![a-z]))"
    r"|(^|/)(My|New|Your|Foo|Some)[A-Z]|[/_.-]v?[XYN][/_.-]"
)


def missing(claims: Iterable[AnyClaim], readings: Mapping[str, Reading], now: Facts) -> Iterator[Finding]:
    for claim in claims:
        if claim.place.in_skill or claim.hedged or _STAND_IN.search(str(claim.subject[0])):
            continue
        if message := rule(claim.rule).absence(claim, now):
            reading = readings[claim.place.file]
            lead = reading.lines[claim.line - 1][max(claim.column - 60, 0) : claim.column].lower()
            if rule(claim.rule).kind != "path" or not tells_to_create(lead):
                yield replace(finding(claim, Verdict(message, level="suspect"), reading), rule="missing")
