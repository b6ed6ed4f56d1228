"""A change boiled down to a set of short strings, so that most claims are cleared without being judged.

A claim lists the triggers that could break it. One trigger is one or more change keys, joined by spaces,
and it fires when the change has them all. This file needs only the standard library.
"""

import re
from collections.abc import Iterable, Mapping, Set

from gitmem.facts.ecosystems import ecosystem_of
from gitmem.facts.files import is_code, is_config
from gitmem.facts.words import composed, squashed, words
from gitmem.repo.changes import Change

#: A manifest may include a file with one of these endings, under any name.
_INCLUDED_ENDINGS = (".txt", ".in", ".inc")
#: A library that is given a prefix by one of these reads each of its settings from a variable.
PREFIX_SETTERS = tuple(
    "SetEnvPrefix env_prefix envPrefix ENV_PREFIX with_prefix prefixed auto_envvar_prefix".split()
)
#: The trigger of a claim about its own memory file, which fires when that file is edited.
OWN_FILE = "own:"
#: Some file was added, moved or deleted.
FILES_CHANGED = "files:"


def lost(text: str) -> str:
    """Lines of code or config with this text's two longest words were removed or rewritten."""
    return " ".join(sorted(dict.fromkeys(words(text.encode("utf-8", "replace"))), key=len, reverse=True)[:2])


def near(text: str) -> str:
    """The text's longest word stands in or beside an edit."""
    return "near:" + max(words(text.replace("_", " ").encode("utf-8", "replace")), key=len, default="")


def gone(name: str) -> str:
    """A file with this name, stem, `.ending` or folder was deleted or moved."""
    return f"gone:{_folded(name)}"


def edited(name: str) -> str:
    """A file of this name was edited. `*` and an ecosystem stands for any of its manifests."""
    return f"edited:{_folded(name)}"


def manifest_lost(name: str) -> str:
    """A manifest lost a line with this package name or version, however it is punctuated."""
    return f"manifest:{name if name[:1].isdigit() else squashed(name)}"


def prefix_lost(prefix: str) -> str:
    """A line that gave this prefix to a settings library went."""
    return f"prefix_{prefix.rstrip('_').lower()}"


def fires(triggers: Iterable[str], change_keys: Set[str]) -> bool:
    return any(
        trigger in change_keys or all(map(change_keys.__contains__, trigger.split(" ")))
        for trigger in triggers
    )


def has_lines_that_count(path: str) -> bool:
    return is_code(path) or is_config(path) or is_read_as_manifest(path)


def is_read_as_manifest(path: str) -> bool:
    return path.endswith(_INCLUDED_ENDINGS) or ecosystem_of(path) is not None


def change_keys_of(change: Change, lines: Mapping[str, bytes], patch: bytes = b"") -> set[str]:
    """`lines` holds what each file lost, and `patch` the edits with the lines around them."""
    found = {f"near:{word}" for word in set(words(patch.replace(b"_", b" ")))}
    for path, text in lines.items():
        found.update(words(text))
        if is_read_as_manifest(path):
            found.update(map(manifest_lost, _manifest_names(text)))
    if not found.isdisjoint(map(str.lower, PREFIX_SETTERS)):
        strings = (string for text in lines.values() for string in re.findall(rb"""["'](\w+)["']""", text))
        found.update(prefix_lost(string.decode()) for string in strings)
    for part in {part for path in change.gone for part in path.split("/")}:
        stem, _, ending = part.rpartition(".")
        found.update((gone(part), gone(stem), gone(f".{ending}")))
    if change.added or change.gone:
        found.add(FILES_CHANGED)
    for file in change.files:
        if file.edited:
            found.add(edited(file.old.rpartition("/")[2]))
        if file.old and (ecosystem := ecosystem_of(file.old)):
            found.add(edited(f"*{ecosystem}"))
    return found


def _folded(name: str) -> str:
    return composed(name).lower().replace(" ", "_")


def _manifest_names(lines: bytes) -> set[str]:
    text = lines.decode("ascii", "ignore")
    names = set(re.findall(r"[A-Za-z0-9]+", text))
    for name in set(re.findall(r"[A-Za-z][\w.-]*", text)):
        pieces = re.split(r"[_.-]", name)
        names.update((name, "".join(pieces[:2]), "".join(pieces[-2:])))
    for version in set(re.findall(r"\d+(?:[._]\d+){0,3}", text)):
        parts = re.split(r"[._]", version)
        names.update(".".join(parts[:end]) for end in range(1, len(parts) + 1))
        names.update(parts[1:2] if parts[0] == "1" else ())  # Java 8 is spelled 1.8
    return names
