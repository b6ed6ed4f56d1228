"""Which paths are memory, and of what sort."""

import re
from typing import Literal

from gitmem.base.patterns import lazy
from gitmem.memory.agents import listed

#: instructions: AGENTS.md and its like, and what they import. skill: skills, commands and sub-agents.
#: topic: a prompt, or a note that its agent opens on demand; it loads only for the paths that it speaks of.
#: index: the global store's README. Skills, notes, the archive and the index are never loaded.
Role = Literal["instructions", "bank", "rule", "topic", "skill", "entry", "notes", "archive", "index"]

TEAM_STORE = ".gitmem"
ARCHIVE, BANK, NOTES = ".archive", "bank", "notes.md"
#: Where `verify` keeps its records. Every version of gitmem passes over a store's hidden folders.
VERIFIED = ".verified"
KODA_ENTRIES = ".kodacode/memories/"
PERSONA_FILES = ("SOUL.md", "AGENT.md", "USER.md", "MEMORY.md")
INSTRUCTION_STEMS = listed("names")
CLINE_BANK = "memory-bank"
#: The longest first, since one ends in another.
BANK_FOLDERS = tuple(sorted(listed("banks"), key=len, reverse=True))
TOOL_FOLDERS = frozenset(listed("home"))
SKILL_FOLDERS = ("skills", "commands", "agents")
#: Written for people, even where an index of memory links to them.
ORDINARY_DOCS = frozenset({"readme.md", "changelog.md", "contributing.md", "license.md", "security.md"})
#: Other people's code comes with other people's instructions.
FOREIGN_FOLDERS = frozenset({"node_modules", "vendor", "third_party", "site-packages", ".venv"})
MARKDOWN = (".md", ".mdc", ".markdown")
#: What Cline calls each file of a bank.
CLINE_NAMES = {
    "brief": "projectbrief.md",
    "product": "productContext.md",
    "context": "activeContext.md",
    "architecture": "systemPatterns.md",
    "tech": "techContext.md",
}
BANK_ALIASES = {name.lower().removesuffix(".md"): part for part, name in CLINE_NAMES.items()}

_INSTRUCTION_NAMES = frozenset(
    f"{stem.lower()}{form}.md" for stem in INSTRUCTION_STEMS for form in ("", ".local", ".override")
)
_RULE_FILES = tuple(name for name in listed("rules") if not name.endswith("/"))
_RULE_FILE_NAMES = frozenset(rule.rpartition("/")[2] for rule in _RULE_FILES)
#: Where a path is in folders of several roles, the first of these is its own.
_FOLDERS: dict[Role, tuple[str, ...]] = {
    "skill": (*listed("skills"), *(f"{tool}/{inner}/" for tool in TOOL_FOLDERS for inner in SKILL_FOLDERS)),
    "bank": BANK_FOLDERS,
    "rule": tuple(name for name in listed("rules") if name.endswith("/")),
    "topic": listed("topics"),
}
#: The first folder of each of those.
MEMORY_FOLDERS = frozenset(start.partition("/")[0] for starts in _FOLDERS.values() for start in starts)
#: A quick first sieve for the paths of a large repository.
CANDIDATE_ENDINGS = (*MARKDOWN, ".MD", ".Md", ".mD", ".MDC", "Rules", "RULES", "rules", *_RULE_FILE_NAMES)
_LOCAL_FORM = lazy(
    rf"\.local\.(?:\w+\.)?(?:md|mdc|markdown)$|(?:^|/)(?:{'|'.join(map(re.escape, listed('personal')))})"
)
_PERSONAL = r"(?:^|[/._-])(?:local|personal|private|override)[/.]"


def classify(path: str) -> tuple[Role, str] | None:
    """A repository path's role, and the folder that it speaks of. None if it is not memory."""
    if path.startswith(f"{TEAM_STORE}/"):
        role = role_in_store(path.removeprefix(f"{TEAM_STORE}/"))
        return (role, "") if role else None
    *folders, name = path.split("/")
    lower = path.lower()
    if not FOREIGN_FOLDERS.isdisjoint(folders):
        return None
    if lower.endswith(MARKDOWN):
        if lower.startswith(KODA_ENTRIES):
            return "entry", ""
        if found := _in_memory_folder(folders, lower.split("/")):
            return found
    for rule in _RULE_FILES if name.lower() in _RULE_FILE_NAMES else ():
        if f"/{lower}" == rule or f"/{lower}".endswith(f"/{rule}"):
            return "rule", path[: -len(rule)].rstrip("/").removesuffix(CLINE_BANK).rstrip("/")
    # Below the root, `docs/agents.md` is a manual.
    if name.lower() in _INSTRUCTION_NAMES and (not folders or name.partition(".")[0].isupper()):
        return "instructions", scope_of(path)
    return None


def scope_of(path: str) -> str:
    """An instruction file's folder. `.claude/CLAUDE.md` speaks of the one that holds `.claude`."""
    folders = path.split("/")[:-1]
    return "/".join(folders[:-1] if folders and folders[-1] in TOOL_FOLDERS else folders)


def _in_memory_folder(folders: list[str], parts: list[str]) -> tuple[Role, str] | None:
    if MEMORY_FOLDERS.isdisjoint(parts):
        return None
    found = [
        (role, depth)
        for role, starts in _FOLDERS.items()
        for depth in range(len(folders))
        if "/".join(parts[depth:]).startswith(starts)
    ]
    return (found[0][0], "/".join(folders[: found[0][1]])) if found else None


def role_in_store(path: str) -> Role | None:
    """The role of a path inside any of the three stores."""
    *folders, name = path.split("/")
    if not name.lower().endswith(".md"):
        return None
    if folders[:1] == [ARCHIVE]:
        return "archive"
    if "/." in f"/{path}":
        return None
    if folders:
        return "bank" if folders[0].lower() == BANK else "entry"
    top: dict[str, Role] = {NOTES: "notes", "readme.md": "index"}
    return top.get(name.lower(), "instructions")


def bank_part(path: str) -> str:
    """A bank file's name in gitmem's terms: `activeContext.md` is `context`."""
    stem = re.sub(r"[-_ ]", "", path.rpartition("/")[2].rpartition(".")[0].lower())
    return BANK_ALIASES.get(stem, stem)


def is_local_form(path: str) -> bool:
    """Whether the path says that this memory is one person's, even where git tracks it."""
    return bool(_LOCAL_FORM.search(path.lower()))


def sounds_personal(path: str, scope: str) -> bool:
    """Whether a memory file is named as people name what they keep to themselves, as `rules/personal/` is."""
    inner = path.removeprefix(scope).lower()
    return is_local_form(path) or (
        not path.startswith(f"{TEAM_STORE}/") and bool(re.search(_PERSONAL, inner))
    )
