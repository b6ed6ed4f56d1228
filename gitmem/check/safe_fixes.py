"""A successor may be certain, and still make nonsense of its line. Such a line is left to its author."""

import re

from gitmem.check.claims import AnyClaim
from gitmem.check.findings import Finding

_REACH = 200
_WORD_END = r"(?![\w-]|\.\w)"
#: A line that says what goes wrong with the old name may not be true of the new one.
_BLAMES = re.compile(
    r"(?i)\b(breaks?|broken|fails?|failing|crash(es)?|wrong|incorrect|invalid|rejected|ignored|stale|outdated"
    r"|(does|do|will|is|are|can|wo) ?n[o']t (work|run|load|be|found|picked|read|recogni[sz]ed)\w*)\b"
)


def reads_right(line: str, claim: AnyClaim, new: str) -> bool:
    end = claim.column + len(claim.token)
    before, after = line[: claim.column][-_REACH:], line[end:][:_REACH]
    if _also_names(before, after, claim, new) or blames(line, claim):
        return False
    if claim.label and claim.rule != "version":  # "1024 (1 KB)"
        return not re.match(r"[^\d.;]{0,15}\([~=≈ ]*\d", after)
    if new.endswith("/") and not claim.token.endswith("/"):  # A folder has no line 12, and cannot be run.
        return not (after.startswith((":", "#")) or (before.endswith(" ") and before.count("`") % 2))
    return True


def blames(line: str, claim: AnyClaim) -> bool:
    """Whether the token's sentence says that something goes wrong."""
    before, after = line[: claim.column][-_REACH:], line[claim.column + len(claim.token) :][:_REACH]
    sentence = re.split(r"[.;] ", before)[-1] + " " + re.split(r"[.;] ", after)[0]
    return bool(_BLAMES.search(re.sub(r"(?<=\s)`[^`]*`", "", sentence)))


def still_says(found: Finding, rest: str) -> bool:
    """Whether the rest of a fixed line has the old value, as "Go 1.23.0" does in `-go=1.23.0` or `golang:1.23`."""
    token, rest = (
        found.token or "",
        re.sub(r"\[[^\]]*\]\((mdc:)?\0", "", rest),
    )  # A link's text follows its target.
    if number := re.fullmatch(r"v?(\d+(?:\.\d+)?)[\d.]*", token):
        if (
            found.kind == "version" and token.isdigit()
        ):  # Not in "Pest 4, Livewire 4" or "Node 20 takes 20 s".
            own = re.escape("".join(re.findall(r"(\w+)\W*v?$", found.text[: found.column])) or "\0")
            rest = re.sub(rf"\d+ ?[a-z%]|\b(?!{own})[A-Z][\w.]*\W{{1,3}}v?\d+", "", rest)
        spellings = rf"(?<![\d.]){re.escape(number[1])}|(?<=[a-z]){number[1].replace('.', '')}"  # `py311`
        return bool(re.search(rf"({spellings})(?!\d)", rest))
    if token.isalpha() and token.islower():  # Outside backticks it is a word: "run `make lint` to lint".
        rest = " ".join(rest.split("`")[1::2])
    start = r"(?<![\w.-])" if "." in token else r"(?<![\w/-])"
    return bool(
        re.search(rf"{start}{re.escape(token.rstrip('/'))}{'/' * token.endswith('/') or _WORD_END}", rest)
    )


def _also_names(before: str, after: str, claim: AnyClaim, new: str) -> bool:
    """As in "copy `.env.example` to `.env`", or "3.10, 3.11 and 3.12". "Pest 4, Filament 5" does not."""
    # A link's text is no second mention.
    rest = re.sub(r"\[[^\]]*\]\($", "", before) + "\0" + re.sub(r"^`?\]\([^)]*\)", "", after)
    for match in re.finditer(rf"(?<![\w./-])v?{re.escape(new.removeprefix('./'))}(?![\w/-]|\.\w)", rest):
        word = "".join(re.findall(r"([A-Z][\w.]*)\W{1,3}$", rest[: match.start()]))
        if not claim.label or word in ("", claim.label):
            return True
    return False
