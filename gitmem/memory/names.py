"""Which paths are memory, and of what sort."""

import re
from typing import Literal

#: instructions: AGENTS.md and its like, and what they import. skill: skills, commands and sub-agents.
#: index: the global store's README. Skills, notes, the archive and the index are never loaded.
Role = Literal["instructions", "bank", "rule", "skill", "entry", "notes", "archive", "index"]

TEAM_STORE = ".gitmem"
ARCHIVE, BANK, NOTES = ".archive", "bank", "notes.md"
KODA_ENTRIES = ".kodacode/memories/"
PERSONA_FILES = ("SOUL.md", "AGENT.md", "USER.md", "MEMORY.md")
INSTRUCTION_STEMS = ("MEMORY", "AGENTS", "AGENT", "CLAUDE", "GEMINI", "CONTEXT", "KODACODE", "KODA")
CLINE_BANK = "memory-bank"
BANK_FOLDERS = (".kilocode/rules/memory-bank/", ".vjsp/rules/memory-bank/", f"{CLINE_BANK}/")
RULE_FOLDERS = tuple(
    ".kilocode/rules/ .kilo/rules/ .vjsp/rules/ .claude/rules/ .cursor/rules/ .clinerules/ .kiro/steering/"
    " .github/instructions/".split()
)
RULE_FILES = (".cursorrules", ".clinerules", ".windsurfrules", ".github/copilot-instructions.md")
TOOL_FOLDERS = tuple(
    ".claude .agents .codex .cursor .gemini .github .kilo .kilocode .kiro .opencode .cline .windsurf .kodacode"
    " .vjsp".split()
)
SKILL_FOLDERS = ("skills", "commands", "agents")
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
#: A quick first sieve for the paths of a large repository.
CANDIDATE_ENDINGS = (*MARKDOWN, ".MD", ".Md", ".mD", ".MDC", "rules", "Rules", "RULES")


def classify(path: str) -> tuple[Role, str] | None:
    """A repository path's role, and the folder that it speaks of. None if it is not memory."""
    *folders, name = path.split("/")
    lower = path.lower()
    if path.startswith(f"{TEAM_STORE}/"):
        role = role_in_store(path.removeprefix(f"{TEAM_STORE}/"))
        return (role, "") if role else None
    if not FOREIGN_FOLDERS.isdisjoint(folders):
        return None
    if lower.endswith(MARKDOWN):
        if lower.startswith(KODA_ENTRIES):
            return "entry", ""
        for depth, folder in enumerate(folders[:-1]):
            if folder in TOOL_FOLDERS and folders[depth + 1] in SKILL_FOLDERS:
                return "skill", "/".join(folders[:depth])
        for known, sort in ((BANK_FOLDERS, "bank"), (RULE_FOLDERS, "rule")):
            for folder in known:
                if (at := f"/{lower}".find(f"/{folder}")) >= 0:
                    return "bank" if sort == "bank" else "rule", path[:at].rstrip("/")
    for rule in RULE_FILES:
        if f"/{lower}".endswith(f"/{rule}"):
            return "rule", path[: -len(rule)].rstrip("/").removesuffix(CLINE_BANK).rstrip("/")
    # `.claude/CLAUDE.md` speaks of the folder that holds `.claude`.
    scope = folders[:-1] if folders and folders[-1] in TOOL_FOLDERS else folders
    # Below the root, `docs/agents.md` is a manual.
    if name.lower() in _INSTRUCTION_NAMES and (not folders or name.partition(".")[0].isupper()):
        return "instructions", "/".join(scope)
    return None


def role_in_store(path: str) -> Role | None:
    """The role of a path inside any of the three stores."""
    *folders, name = path.split("/")
    if not name.lower().endswith(".md"):
        return None
    if folders[:1] == [ARCHIVE]:
        return "archive"
    if any(part.startswith(".") for part in (*folders, name)):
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
    return path.lower().endswith(".local.md")
