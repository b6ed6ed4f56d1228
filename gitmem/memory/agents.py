"""Where each agent keeps its memory in a repository. A new agent is one row."""

from typing import NamedTuple


class Setting(NamedTuple):
    """A key in an agent's config that names more instruction files."""

    files: str
    key: str  # dots lead into tables
    in_any_folder: bool  # it lists file names, and not paths or globs from the root


class Places(NamedTuple):
    """Each field lists names, with spaces between. A folder ends in `/`, and `/name` counts at the root alone."""

    home: str = ""  # its own folders, which hold `skills/`, `commands/` and `agents/`
    names: str = ""  # of instruction files, without `.md`
    banks: str = ""
    rules: str = ""
    topics: str = ""  # prompts, and notes that the agent opens when it needs them; `rules-` starts a name
    skills: str = ""
    personal: str = ""  # the folders among those that it keeps for one user alone
    settings: tuple[Setting, ...] = ()


PLACES = {
    "any": Places(
        ".agents .agent",
        "MEMORY AGENTS AGENT CONTEXT",
        rules=".agents/rules/ .agent/rules/",
        skills=".agents/workflows/ .agent/workflows/",
    ),
    "amazonq": Places(".amazonq", banks=".amazonq/rules/memory-bank/", rules=".amazonq/rules/"),
    "augment": Places(".augment", rules=".augment/rules/ .augment/guidelines.md .augment-guidelines"),
    "claude": Places(
        ".claude",
        "CLAUDE",
        rules=".claude/rules/",
        topics=".claude/agent-memory/ .claude/agent-memory-local/",
        personal=".claude/agent-memory-local/",
    ),
    "cline": Places(".cline", banks="memory-bank/", rules=".cline/rules/ .clinerules/ .clinerules"),
    "codex": Places(
        ".codex", settings=(Setting(".codex/config.toml", "project_doc_fallback_filenames", True),)
    ),
    "continue": Places(".continue", rules=".continue/rules/", topics=".continue/prompts/"),
    "copilot": Places(
        ".github", rules=".github/instructions/ .github/copilot-instructions.md", topics=".github/prompts/"
    ),
    "crush": Places(
        names="CRUSH", settings=(Setting("crush.json .crush.json", "options.context_paths", False),)
    ),
    "cursor": Places(".cursor", rules=".cursor/rules/ .cursorrules"),
    "gemini": Places(
        ".gemini",
        "GEMINI",
        settings=(
            Setting(".gemini/settings.json", "context.fileName", True),
            Setting(".gemini/settings.json", "contextFileName", True),
        ),
    ),
    "goose": Places(rules=".goosehints"),
    "junie": Places(".junie", rules=".junie/guidelines.md"),
    "kilo": Places(
        ".kilo .kilocode .vjsp",
        banks=".kilocode/rules/memory-bank/ .vjsp/rules/memory-bank/",
        rules=".kilo/rules/ .kilo/rules-code/ .kilocode/rules/ .kilocode/rules-code/ .kilocoderules .vjsp/rules/",
        topics=".kilo/rules- .kilocode/rules-",
        skills=".kilo/agent/ .kilo/command/ .kilocode/workflows/",
        settings=(Setting("kilo.json kilo.jsonc .kilo/kilo.json .kilo/kilo.jsonc", "instructions", False),),
    ),
    "kiro": Places(".kiro", rules=".kiro/steering/"),
    "kodacode": Places(".kodacode", "KODACODE KODA"),
    "opencode": Places(
        ".opencode",
        skills=".opencode/agent/ .opencode/command/ .opencode/skill/",
        settings=(
            Setting(
                "opencode.json opencode.jsonc .opencode/opencode.json .opencode/opencode.jsonc",
                "instructions",
                False,
            ),
        ),
    ),
    "openhands": Places(".openhands", rules=".openhands/microagents/"),
    "qwen": Places(".qwen", "QWEN", settings=(Setting(".qwen/settings.json", "context.fileName", True),)),
    "roo": Places(".roo", rules=".roo/rules/ .roo/rules-code/ .roorules", topics=".roo/rules-"),
    "serena": Places(".serena", topics=".serena/memories/"),
    "spec-kit": Places(".specify", topics=".specify/memory/"),
    "trae": Places(".trae", rules=".trae/rules/"),
    "warp": Places(names="WARP"),
    "windsurf": Places(
        ".windsurf .devin",
        rules=".windsurf/rules/ .devin/rules/ .windsurfrules",
        skills=".windsurf/workflows/",
    ),
    "zed": Places(rules="/.rules"),
}
#: An agent's configs in a project, the one that wins first; then the user's own, and the variable that moves
#: the folder of that one.
CONFIGS = {
    "claude": (
        ".claude/settings.local.json .claude/settings.json",
        "~/.claude/settings.json",
        "CLAUDE_CONFIG_DIR",
    ),
    "codex": (".codex/config.toml", "~/.codex/config.toml", "CODEX_HOME"),
    "gemini": (".gemini/settings.json", "~/.gemini/settings.json", ""),
}


def listed(field: str) -> tuple[str, ...]:
    """One field of every agent."""
    return tuple(name for places in PLACES.values() for name in getattr(places, field).split())
