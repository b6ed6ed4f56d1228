"""How much a line asks of an agent."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

from gitmem.text.sections import Section, Unit
from gitmem.text.stance import cue, folded

_SHOUTED = r"\b(?:MUST|NEVER|ALWAYS|ONLY|DO NOT|DON['’]T|IMPORTANT|CRITICAL|WARNING)\b|⚠"
_NO_PROSE = r"`[^`\n]*`|<!--.*?-->"
#: A rule that ends in a colon brings the list or the fence below it, up to this length.
_LEAD_IN_CHARACTERS = 500


class Force(IntEnum):
    ORDER = 0  # it opens with the command, or shouts it
    RULE = 1
    ADVICE = 2


def force_of(text: str) -> Force | None:
    """Returns None for text that neither orders nor warns."""
    prose = re.sub(_NO_PROSE, "", text[:2000])
    if re.search(_SHOUTED, prose):
        return Force.ORDER
    prose = folded(prose)
    if cue("rule").search(prose):
        return Force.ORDER if cue("order").search(prose) else Force.RULE
    return Force.ADVICE if cue("advice").search(prose) else None


def rules(lines: Sequence[str], section: Section) -> Iterator[tuple[int, int, Force]]:
    """Yields the first index, the index after it and the force of each of the section's orders and warnings."""
    end, units = 0, section.units
    for number, unit in enumerate(units):
        text = "" if unit.is_code or unit.start < end else " ".join(lines[unit.start : unit.stop])
        if text and (force := force_of(text)) is not None:
            is_lead_in = text.rstrip("*_ ").endswith((":", "："))
            end = _end_of_what_follows(lines, units, number) if is_lead_in else unit.stop
            yield unit.start, end, force


def _end_of_what_follows(lines: Sequence[str], units: Sequence[Unit], number: int) -> int:
    """Returns the index after the next block, if that is short, and else after the lead-in itself."""
    end = alone = units[number].stop
    for place in range(number + 1, len(units)):
        unit, before = units[place], units[place - 1]
        if place > number + 1 and unit.start != before.stop and not (unit.is_code and before.is_code):
            break
        end = min(unit.stop + unit.is_code, len(lines))  # with the line that closes a fence
        if sum(map(len, lines[alone : unit.stop])) > _LEAD_IN_CHARACTERS:
            return alone
    return end
