"""Turns "yesterday" into a date where it dates an event, and nowhere else. It reads English."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from gitmem.memory.document import Document
from gitmem.memory.marked import owned_lines
from gitmem.text.blocks import blocks
from gitmem.text.dates import find_date

NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "ten": 10}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS_AGO = {
    "the day before yesterday": 2,
    "earlier today": 0,
    "last night": 1,
    "tomorrow": -1,
    **{f"yesterday {part}": 1 for part in ("morning", "afternoon", "evening")},
    **{f"this {part}": 0 for part in ("morning", "afternoon", "evening")},
    "yesterday": 1,
    "today": 0,
}
RELATIVE = re.compile(
    rf"(?i)(?<![\w/.#-])(?:{'|'.join(DAYS_AGO)}|(?:\d{{1,3}}|{'|'.join(NUMBERS)}) (?:day|week)s? ago"
    rf"|last (?:week|month|{'|'.join(WEEKDAYS)}))(?![\w'’/(-]|\.\w)"
)
#: Past forms that are seldom adjectives.
EVENT_VERBS = (
    "added|agreed|approved|began|broke|built|bumped|called|changed|chose|confirmed|crashed|decided|deleted"
    "|deployed|disabled|discovered|discussed|dropped|enabled|failed|finished|fixed|found|happened|joined|landed"
    "|launched|learned|left|merged|met|migrated|moved|noticed|patched|published|ran|refactored|released|removed"
    "|renamed|replaced|reported|resolved|restarted|reverted|rewrote|rolled|rotated|said|saw|sent|shipped|signed"
    "|spoke|started|stopped|switched|talked|told|updated|upgraded|went|wrote"
)
#: A clause with one of these describes, instructs, supposes or tells of no one in particular.
NO_EVENT = re.compile(
    r"(?i)\b(?:is|are|am|be|has|have|do|does|don't|can|may|must|should|would|could|if|when|whether|unless|that"
    r"|which|who|where|every|each|any|all|only|always|never|e\.g|example|like|such|ones|those"
    r"|you|someone|(?:the|a) (?:user|caller|visitor)"
    r"|(?:show|list|display|mean|return|include|exclude|count|contain|appear|filter|select|use|get|go|hold"
    r"|default|cover|read|say|print|render|match|keep|skip|find|fetch|check|send|give|need|sort|group)s?)\b"
)
_BOUND_BEFORE = re.compile(
    r"(?i)(?:\b(?:the|a|an|of|for|from|since|until|till|than|to|as|by|before|after|in|on|over|during|about"
    r"|around|and|or|vs|was|were|not|early|late|later|earlier)|[=<>])\s*$"
)
_FREE_AFTER = re.compile(
    r"(?i)\s*(?:$|(?:at|after|because|with|to|and|but|by|in|on|so|for|due|via|during|about)\b)"
)
_CLAUSE_END = re.compile(r"[.!?;:,](?=\s|$)|[()|]|\s[-–—]+\s")
_QUOTED = re.compile(
    r"`[^`]*`|\"[^\"]*\"|“[^”]*”|(?<!\w)['‘][^'’]*['’](?!\w)|<!--.*?-->|\[[^\[\]]*\]\([^()]*\)"
)
_HAPPENED = re.compile(
    rf"(?i)(?:(?:we|i|he|she|they) (?:\w+ly |just |also )?(?:\w+ed|had|did|{EVENT_VERBS})\b"
    rf"|(?:\S+ ){{1,5}}(?:was|were|got) |(?:\S+ ){{0,3}}?(?:\S*[^s\s] )?(?<!s )(?:{EVENT_VERBS})\b)"
)
_PLANNED = re.compile(r"(?i)(?:we|i)(?: will|['’]ll) ")
_LONGEST_LINE = 2000


def events(document: Document) -> Iterator[tuple[int, list[re.Match[str]]]]:
    """Each line's index, with the relative dates in it that date an event."""
    if not any(map(RELATIVE.search, document.lines)):
        return
    owned = owned_lines(document.lines)
    for block in blocks(document):
        # A date nearby is a better clue to the day than the commit is, and a quotation is someone's words.
        near = [block.text, *(above.text for above in (*block.headings, *block.parents))]
        if block.kind != "text" or block.start in owned or any(map(find_date, near)):
            continue
        lines = document.lines[block.start : block.end]
        text = " ".join(lines)
        if len(text) > _LONGEST_LINE or text.lstrip().startswith(">"):
            continue
        text = _QUOTED.sub(lambda quoted: "x" * len(quoted[0]), text)
        offset = 0
        for index, line in enumerate(lines, block.start):
            found = [
                match
                for match in RELATIVE.finditer(line)
                if text.startswith(match[0], offset + match.start())
                and _dates_an_event(text[: offset + match.start()], match[0], text[offset + match.end() :])
            ]
            if found:
                yield index, found
            offset += len(line) + 1


def dated(line: str, matches: list[re.Match[str]], written: date) -> str:
    for match in reversed(matches):
        words = _absolute(match[0].lower(), written)
        if line[match.end() :].lstrip("*").startswith(":") or line[: match.start()].endswith("("):
            words = words.removeprefix("on ")
        line = (
            line[: match.start()]
            + (words.capitalize() if match[0][0].isupper() else words)
            + line[match.end() :]
        )
    return line


def _dates_an_event(before: str, words: str, after: str) -> bool:
    sentence = re.split(r"[.!?;]\s", before)[-1]
    lead = _bare(_CLAUSE_END.split(before)[-1])
    tells = _PLANNED if words.lower() == "tomorrow" else _HAPPENED
    if not _bare(sentence):  # "Yesterday we moved the queue."
        rest = _bare(_CLAUSE_END.split(after.lstrip("*,: "))[0])
        opens = after.lstrip("*")[:1] in (",", ":") or re.match(r"(?i)(we|i|the|he|she|they|our)\b", rest)
        return bool(opens and tells.match(rest)) and not NO_EVENT.search(rest)
    rest = _CLAUSE_END.split(after)[0]
    if words[0].isupper() or _BOUND_BEFORE.search(lead) or not _FREE_AFTER.match(rest):
        return False
    return bool(tells.match(f"{lead} ")) and not NO_EVENT.search(f"{_bare(sentence)} {rest}")


def _bare(clause: str) -> str:
    return " ".join(re.sub(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[[xX]\])?|\*", "", clause).split())


def _absolute(words: str, written: date) -> str:
    first, _, rest = words.partition(" ")
    if words in DAYS_AGO:
        return f"on {written - timedelta(DAYS_AGO[words])}"
    if rest in WEEKDAYS:
        return f"on {written - timedelta((written.weekday() - WEEKDAYS.index(rest)) % 7 or 7)}"
    if rest == "week":
        return f"in the week of {written - timedelta(written.weekday() + 7)}"
    if rest == "month":
        return f"in {written - timedelta(written.day):%Y-%m}"
    number = NUMBERS.get(first) or int(first)
    return (
        f"on {written - timedelta(number)}"
        if "day" in rest
        else f"around {written - timedelta(weeks=number)}"
    )
