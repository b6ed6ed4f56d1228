"""Text from a repository, made safe and pleasant to print."""

import re

_CONTROLS = [*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0)]
_DIRECTION_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPES = {
    **{code: f"\\x{code:02x}" for code in _CONTROLS},
    **{code: f"\\u{code:04x}" for code in _DIRECTION_OVERRIDES},
    # Bytes of a file name that are not UTF-8 reach Python as these surrogates.
    **{0xDC00 + byte: f"\\x{byte:02x}" for byte in range(0x80, 0x100)},
}


def printable(text: str) -> str:
    """Spell out whatever a terminal would act on. Newlines and tabs stay."""
    text = text.replace("\r\n", "\n")
    return text if text.replace("\n", "").isprintable() else text.translate(_ESCAPES)


def runner_safe(text: str) -> str:
    """Breaks up what a CI runner would obey: `##[` anywhere, and `::` at the start of a line."""
    if "##" not in text and "::" not in text:
        return text
    return re.sub(r"(?m)^[^\S\n]*(?=::)|##(?:vso)?(?=\[)", r"\g<0>\\", text)


def runner_safe_json(text: str) -> str:
    """The same for JSON, whose values stay as they are. None of its lines can start with `::`."""
    return re.sub(r"#(?=#(?:vso)?\[)", r"\\u0023", text)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
