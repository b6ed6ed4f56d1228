"""What narrows a statement of memory, so that only those on one topic are compared."""

from gitmem.base.patterns import lazy
from gitmem.memory.banks import PARTS
from gitmem.memory.document import Document
from gitmem.memory.files import MemoryFile
from gitmem.memory.names import bank_part

#: An entry in one of these is named by its file, even with one word.
NAMED_CATEGORIES = frozenset({"people", "customers", "companies", "clients", "contacts"})
#: Headings that do not narrow what stands under them, as "Staging" or "Done" does.
PLAIN_HEADINGS = lazy(
    r"(?:(?:general|key|important|project|other|team) )?(?:notes?|facts?|gotchas?|conventions?|decisions?"
    r"|rules?|memory|memories|learnings?|lessons?|tips?|general|misc|settings?|config(?:uration)?"
    r"|constraints?|preferences?|knowledge|technical|reminders?)"
)


def subject_of_file(file: MemoryFile) -> tuple[str, ...]:
    """`People/ana.md` and `People/ben.md` may say the same of two people, and so may a bank's extra files."""
    if file.role == "bank":
        return () if bank_part(file.path) in PARTS else (file.path,)
    stem = file.name.rpartition(".")[0]
    named = not NAMED_CATEGORIES.isdisjoint(file.path.lower().split("/")[1:-1])
    return (stem,) if named and not stem[:4].isdigit() else ()


def reach_of(file: MemoryFile, document: Document) -> tuple[str, ...]:
    """Where and when it is loaded. Empty for what is loaded everywhere."""
    keys = ("paths", "globs", "applyto", "branch")
    limits = [f"{key}:{value}" for key in keys for value in sorted(document.listed(key))]
    return (*limits, f"scope:{file.scope}") if file.scope else tuple(limits)
