"""Memory's lines as an agent gets them: marked where they are false, and unable to pose as our own."""

import re
from collections.abc import Sequence

from gitmem.check.findings import Finding
from gitmem.memory.secrets import key_end, secret_in, secret_lines
from gitmem.printable import printable, shortened

OPEN, CLOSE = "<gitmem-notes>", "</gitmem-notes>"
#: Our delimiters and labels, and what a CI runner would take for a command, each with its harmless form.
ESCAPES = (
    (re.compile(r"(?i)<(?=[\s/]{0,9}gitmem-notes)"), "&lt;"),
    (re.compile(r"(?m)^([^\S\n]*)(?=::|==>)"), r"\1\\"),
    (re.compile(r"##\["), r"##\\["),
)
_MESSAGE_LIMIT = 240
#: More lines than any key has. With no bound, many keys that never close would take quadratic time.
_KEY_LINES = 500


def inert(text: str) -> str:
    text = printable(text)
    if "<" in text or "::" in text or "==>" in text or "##[" in text:
        for pattern, harmless in ESCAPES:
            text = pattern.sub(harmless, text)
    return text


def one_line(text: str, limit: int) -> str:
    if what := secret_in(text):
        return _withheld(what)
    return inert(shortened(text, limit))


def mark(finding: Finding) -> str:
    return f"[{finding.level.upper()}: {one_line(finding.message, _MESSAGE_LIMIT)}]"


def marked(lines: Sequence[str], findings: Sequence[Finding]) -> list[str]:
    """A file's lines, one for one. A line with a secret is withheld."""
    shown = inert("\n".join(lines)).split("\n")
    for number, note in dict.fromkeys((f.line, mark(f)) for f in findings if f.kind != "secret"):
        shown[min(number, len(shown)) - 1] += f"  {note}"
    for number, what in secret_lines(lines):
        shown[number - 1] = _withheld(what)
        if "PRIVATE KEY" in lines[number - 1] and "-----END" not in lines[number - 1]:
            # A PGP key and an encrypted one have a blank line inside, which is not their end.
            end = key_end(lines, number, _KEY_LINES) or number
            for index in range(number, len(lines)):
                if index >= end and not shown[index].strip():
                    break
                shown[index] = ""
    return shown


def _withheld(what: str) -> str:
    return f"[ERROR: this line holds {what}, so it is withheld]"
