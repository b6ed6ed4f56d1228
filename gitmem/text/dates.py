"""The one reader of dates in memory's text."""

import re
from datetime import datetime

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH, _YEAR = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?", r"(?:19|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
#: A day or a month, in any letter case.
DATE = (
    rf"(?i:(?<![\d.])(?:{_YEAR}(?: ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?日?|[-/][01]\d\b| ?年 ?\d\d? ?月)"
    rf"|\d\d?[-/.]\d\d?[-/.]{_YEAR}|\b(?:{_DAY} {_MONTH},?|{_MONTH}(?: {_DAY},?)?) {_YEAR})(?!\d))"
)


def find_date(text: str) -> re.Match[str] | None:
    return re.search(DATE, text) if "20" in text or "19" in text else None


def day_number(text: str) -> int:
    """Returns the text's first date as YYYYMMDD, for sorting, or 0. A month has the day 00."""
    if not (found := find_date(text)):
        return 0
    numbers = list(map(int, re.findall(r"\d+", found[0])))
    year = max(numbers)
    rest = numbers[1:] if numbers[0] == year else numbers[-2::-1]
    if name := re.search(_MONTH, found[0].lower()):
        rest.insert(0, _MONTHS.index(name[0][:3]) + 1)
    month, day = sorted(rest) if rest[0] > 12 and rest[1:] else [*rest, 0][:2]
    return year * 10_000 + month * 100 + day


def date_in(text: str) -> datetime | None:
    """Returns the text's first date, if that is a day and has one reading."""
    from gitmem.memory.entries import parse_date

    return parse_date(found[0]) if (found := find_date(text)) else None
