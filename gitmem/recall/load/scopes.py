"""Which memory is loaded at all, and for which paths."""

from gitmem.memory.entries import Entry
from gitmem.memory.files import MemoryFile
from gitmem.memory.marked import pointer_lines
from gitmem.memory.templates import is_untouched

LOADED_ROLES = ("instructions", "rule", "bank", "topic")
#: Where Claude Code, Cursor, Copilot and Kiro say which files a rule is for.
GLOB_KEYS = ("paths", "globs", "applyto", "filematchpattern")
#: Front matter that keeps a rule until someone asks for it.
ON_REQUEST = {
    "alwaysapply": ("false",),
    "inclusion": ("manual", "auto"),
    "trigger": ("manual", "model_decision"),
    "type": ("manual", "agent_requested"),
}
#: The endings of rules that wait for a request unless their front matter says when they apply.
_WAITING = (".mdc", ".instructions.md")
#: And front matter that loads it whatever its globs say.
ALWAYS = {"alwaysapply": "true", "trigger": "always_on"}
_EVERY_FILE = frozenset({"*", "**", "**/*"})


def says_something(file: MemoryFile) -> bool:
    lines = file.document.lines
    return bool(file.document.body) and len(pointer_lines(lines)) < len(lines) and not is_untouched(file)


def is_general(file: MemoryFile) -> bool:
    """Whether it speaks of the whole repository, and not of a folder or of certain files."""
    return file.role != "topic" and not file.scope and not any(conditions(file))


def conditions(file: MemoryFile) -> tuple[list[str], bool]:
    """The globs that a rule is for, and whether it waits to be asked for."""
    meta = {key: str(value).lower() for key, value in file.document.meta.items()}
    globs = [glob for key in GLOB_KEYS for glob in file.document.listed(key)]
    if file.role == "topic":
        return globs, False
    if file.role != "rule" or ALWAYS.items() & meta.items() or _EVERY_FILE.intersection(globs):
        return [], False
    # OpenHands lists the words of a prompt that call for the rule under `triggers`.
    waits = "triggers" in meta or any(meta.get(key) in values for key, values in ON_REQUEST.items())
    return globs, (waits or file.path.endswith(_WAITING)) and not globs


def globs_of(entry: Entry) -> list[str]:
    """The files that an entry says it is for, or watches."""
    return [*entry.paths, *(watched.partition("#")[0] for watched in entry.watch)]
