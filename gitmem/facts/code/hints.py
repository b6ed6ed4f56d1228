"""Tests of one place by its line alone. Where one fails, the file need not be parsed."""

from gitmem.base.decoding import source_text
from gitmem.base.patterns import lazy
from gitmem.facts.code.conventions import CONVENTIONS
from gitmem.facts.fact import FactKind
from gitmem.facts.words import Sighting

_QUOTES = ("'", '"')
_FIELD_OPENERS = ("", "pub", "let", "var", "public")
#: Before a name that is imported, called or assigned from, or stands in a comment.
_PLAIN_USE = lazy(
    r"^\s*((import|from|return|await|if|assert)\b|//|#[ #]|\* )|^(?!.*\b(def|fun)\b).*(\.|= |\bnew |\bawait )$"
)
#: Before one that is an argument, an operand or a member of something else.
_PASSED_ON = lazy(r"^(?!.*\b(enum|case|let|const|var)\b[^=]*$)(.*(->|=> |[(!<|\[]|, |\(&|: &?)|\s+.*::)$")
_IMPORT = lazy(r"\s*(import|from|use|using)\b")
#: After a name that is given a value or a type.
_GIVEN = lazy(r"""["']?\s*(:(?!:)|=(?![=>]))""")


def may_declare(name: str, seen: Sighting) -> bool:
    """False if the line only uses the name, and in no way that a convention describes."""
    is_quoted = seen.before.endswith(_QUOTES) or seen.before.count('"') % 2 == 1
    if not _is_only_used(seen, is_quoted):
        return True
    rows = (
        row
        for row in CONVENTIONS
        if (row.before or row.after) and (is_quoted or FactKind.USE in row.written_as)
    )
    return any(row.fits_line(name, seen.lead, seen.after) for row in rows)


def _is_only_used(seen: Sighting, is_quoted: bool) -> bool:
    if _PLAIN_USE.search(seen.before):
        return True
    return not _GIVEN.match(seen.after) and bool(is_quoted or _PASSED_ON.search(seen.before))


def may_open_type(seen: Sighting) -> bool:
    """False if the line imports the name, or reaches through it to a member."""
    return not (_IMPORT.match(seen.before) or seen.after.startswith(("::", ".")))


def may_be_variable(seen: Sighting) -> bool:
    """Its line fits a way to read or set a variable of the environment."""
    name = source_text(seen.text[seen.place.start : seen.place.stop])
    rows = (row for row in CONVENTIONS if row.kind is FactKind.ENV)
    return any(row.fits_line(name, seen.lead, seen.after) for row in rows)


def may_be_setting(seen: Sighting) -> bool:
    """It is in a file of pydantic settings, or follows `SetDefault` or `set_default`."""
    return b"BaseSettings" in seen.text or "efault" in seen.before


def may_declare_flag(seen: Sighting) -> bool:
    """It is a whole string, a field or a parameter, or has its dashes and is not merely passed on."""
    opener = seen.before.strip()
    if seen.text.startswith(b"--", seen.place.start):
        return may_declare("--", seen) or not opener or seen.after.startswith((")", "|", "=", ":"))
    is_field = (opener in _FIELD_OPENERS or opener.endswith(" var")) and seen.after.startswith((":", " "))
    is_parameter = opener.endswith(("(", ",")) and seen.after.startswith(":") and b"typer" in seen.text
    return (
        is_field
        or is_parameter
        or opener.endswith("option :")
        or (seen.before.endswith(_QUOTES) and seen.after.startswith((*_QUOTES, ",")))
    )


def may_declare_subcommand(seen: Sighting) -> bool:
    """It is the first word of a string, the name of a function or the case of an enum."""
    is_case = (
        not seen.before.strip()
        and seen.text[seen.place.start : seen.place.start + 1].isupper()
        and b"Subcommand" in seen.text
    )
    opens_string = seen.before.endswith(_QUOTES) and seen.after[:1] in "\"' "
    return is_case or seen.before.endswith("def ") or opens_string
