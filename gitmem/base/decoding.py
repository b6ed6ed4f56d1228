"""The three ways to turn bytes into text. Hot paths import this, so it imports nothing."""


def path_text(data: bytes) -> str:
    """For names, and whatever else must turn back into the same bytes."""
    return data.decode("utf-8", "surrogateescape")


def path_bytes(text: str) -> bytes:
    """The reverse of `path_text`."""
    return text.encode("utf-8", "surrogateescape")


def source_text(data: bytes) -> str:
    """For code and messages, which are only read. A byte that is not UTF-8 becomes U+FFFD."""
    return data.decode("utf-8", "replace").removeprefix("\ufeff")


def memory_text(data: bytes) -> str:
    """For memory and settings, which may be written back. Raises UnicodeDecodeError unless they are UTF-8."""
    return data.decode("utf-8").removeprefix("\ufeff")
