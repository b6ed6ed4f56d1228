"""Fingerprints of watched content, blind to formatting, comments and line endings.

Users commit these, so nothing in this folder may change what scheme 1 gives. That is why it has a
tokenizer of its own, and uses no parser, nor any table of Unicode, whose next version could read a
file differently. A change needs a new scheme.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence

from gitmem.check.fingerprints.definitions import definition
from gitmem.check.fingerprints.layout import without_layout
from gitmem.check.fingerprints.tokens import tokenize

SCHEME = "1"


def fingerprint(path: str, data: bytes, symbol: str = "") -> str | None:
    """None if the file does not define the symbol."""
    if b"\0" in data:  # It is not text, so every byte counts.
        return None if symbol else _digest([data.hex()])
    name = path.rpartition("/")[2].lower()
    ending = "dockerfile" if name.startswith("dockerfile") else name.rpartition(".")[2]
    tokens = list(tokenize(data.decode("utf-8-sig", "surrogateescape"), ending))
    if symbol and not (tokens := definition(tokens, re.split(r"\.|::|#", symbol), ending)):
        return None
    return _digest(without_layout(tokens, ending))


def of_folder(members: Mapping[str, str | None]) -> str:
    """From the fingerprint of each file, by its path inside the folder."""
    return _digest([part for name in sorted(members) for part in (name, members[name] or "")])


def _digest(parts: Sequence[str]) -> str:
    data = "\0".join(parts).encode("utf-8", "surrogateescape")
    return f"{SCHEME}:{hashlib.sha256(data).hexdigest()[:12]}"
