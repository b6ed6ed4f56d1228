"""A successor may be certain, and still make nonsense of its line. Such a line is left to its author."""

import posixpath
import re

from gitmem.base.patterns import lazy
from gitmem.check.claims import AnyClaim
from gitmem.check.findings import Finding
from gitmem.facts.files import ending
from gitmem.text.terms import parts, tokens

_REACH = 200
_WORD_END = r"(?![\w-]|\.\w)"
#: A line that says what goes wrong with the old name may not be true of the new one.
_BLAMES = lazy(
    r"(?i)\b(breaks?|broken|fails?|failing|crash(es)?|wrong|incorrect|invalid|rejected|ignored|stale|outdated"
    r"|(does|do|will|is|are|can|wo) ?n[o']t (work|run|load|be|found|picked|read|recogni[sz]ed)\w*)\b"
)
#: What works a value out in other terms, as in "3600 (one hour)" and "3, so a call is tried three times".
_RESTATES = lazy(
    r"(?i)[^\d.;]{0,15}\([^()`]*\d|[^.|]{0,15}(\b(so|which|i\.e|meaning|that is)\b|,$)"
    r"|[^.|]*\b(an?|one|two|three|four|five|six|ten|half|once|twice) (second|minute|hour|day|week|time)s?\b"
)
#: What holds of one release or one choice alone: its date or code name, what follows from it, or what it is.
_DESCRIBES = lazy(
    r"[`*]*(?:, (?:so|which|the|an?)\b|,? (?:because|until)\b)"
    r"|[`* LTS]*\((?:LTS\W+)?(?:\W?[A-Z][a-z]+\W?\)|[^()]*\b20\d\d\b)"
)
#: A rule to keep a version is broken by the upgrade, and not outdated by it.
_HOLDS_BACK = lazy(
    r"(?i)\b(?:(?:stay|remain)s? (?:on|at)|sticks? (?:to|with)|(?:not|n't|never) (?:upgrade|bump)d?)\b"
)
#: The other end of a range may have moved too, unless it is 0 or 1.
_RANGE_OPENS = lazy(r"(?:\d\d|[2-9])[a-z`*]{0,4} ?(?:[-–—~]|\.\.=?|to|through|and) ?[`*]*$")
_RANGE_GOES_ON = lazy(r"[a-z`*]{0,4} ?(?:[-–—~]|\.\.=?|to|through) ?[`*]*\d")
_NEGATIONS = {"no", "not", "never", "without", "skip", "omit", "disable"}
_NEGATING = ("in", "un", "non", "dis", "de")
_OPPOSITES = [
    set(pair.split("/"))
    for pair in "enable/disable enabled/disabled allow/deny allowed/denied include/exclude min/max show/hide "
    "visible/hidden open/closed start/stop first/last before/after on/off".split()
]


def reads_right(line: str, claim: AnyClaim, new: str) -> bool:
    end = claim.column + len(claim.token)
    before, after = line[: claim.column][-_REACH:], line[end:][:_REACH]
    if _also_names(before, after, claim, new) or blames(line, claim):
        return False
    if claim.rule == "version" and _HOLDS_BACK.search(f"{before} {after}"):
        return False
    if (claim.label or claim.rule == "literal") and _DESCRIBES.match(after):
        return False
    is_in_range = _RANGE_OPENS.search(before) or _RANGE_GOES_ON.match(after)
    if is_in_range and claim.token[0].isdigit() and claim.rule != "version":
        return False
    if claim.label and claim.rule != "version":
        return not _RESTATES.match(after)
    if _means_otherwise(claim.token, new, f"{before} {after}"):
        return False
    if new.endswith("/") and not claim.token.endswith("/"):  # A folder has no line 12, and cannot be run.
        return not (after.startswith((":", "#")) or (before.endswith(" ") and before.count("`") % 2))
    return True


def _means_otherwise(old: str, new: str, rest: str) -> bool:
    """Whether the new name is the old one's opposite, or differs in just what the rest of the line says of it."""
    was, now = (
        {part for token in tokens(name.replace(".", " ")) for part in parts(token)} for name in (old, new)
    )
    lost, gained = was - now, now - was
    if "/" not in old and (
        len((lost | gained) & _NEGATIONS) % 2
        or any(
            f"{prefix}{one}" == other
            for a in lost
            for b in gained
            for one, other in ((a, b), (b, a))
            for prefix in _NEGATING
        )
        or any(len(pair & lost) == len(pair & gained) == 1 for pair in _OPPOSITES)
    ):
        return True
    if old.startswith("_") != new.startswith("_") and re.search(
        r"(?i)\b(public|private|internal|export)", rest
    ):
        return True
    names_a_language = re.search(r"(?i)\b(javascript|typescript|json|ya?ml|toml|commonjs|esm)\b", rest)
    return ending(old) != ending(new) and bool(names_a_language)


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
    folder = posixpath.dirname(token)
    if folder != posixpath.dirname(found.replacement or "") and f"`{folder}/`" in rest:
        return True  # The line goes on naming the folder that the file left.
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
