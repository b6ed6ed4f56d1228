"""The texts that `init` writes. Their prompts are comments, so they make no claims."""

from gitmem.memory.config import FORMAT
from gitmem.memory.document import UnreadableError
from gitmem.memory.files import MemoryFile

CONFIG = f"format = {FORMAT}\n"
MEMORY = """\
# Project memory

<!-- Loaded in every session, so keep it short: gotchas, decisions and commands that code does not show. -->
"""
NOTES = """\
# Notes

<!-- Jot rough notes below. `gitmem notes` files each one as an entry. -->
"""
BRIEF = """\
# Brief

<!-- Yours to write: what the project is, who it is for, and what it must and must not do.
It outranks all other memory, and gitmem never edits it. -->
"""
PRODUCT = """\
# Product

<!-- The problem that this solves, and how it should behave for its users. -->
"""
CONTEXT = """\
# Context

<!-- What is being worked on now, and what comes next. `gitmem update` adds the recent changes. -->
"""
ARCHITECTURE = """\
# Architecture

<!-- The design decisions, and their reasons, that reading the code would not reveal. -->
"""
TECH = """\
# Tech

<!-- Constraints and set-up steps that the manifests do not show. -->
"""
INSTRUCTIONS = """\
# Project instructions

<!-- Add what an agent would otherwise get wrong here: gotchas, conventions and their reasons. -->
"""
BANK = {"brief": BRIEF, "product": PRODUCT, "context": CONTEXT, "architecture": ARCHITECTURE, "tech": TECH}
PERSONA = {
    "SOUL.md": "# Soul\n\n<!-- The assistant's character: its tone, its values and its limits. -->\n",
    "AGENT.md": "# Agent\n\n<!-- How the assistant should work, and when it should ask first. -->\n",
    "USER.md": "# User\n\n<!-- Who you are: your role, your preferences and your time zone. -->\n",
    "MEMORY.md": "# Memory\n\n<!-- The few facts that matter in every project. The rest go in entries. -->\n",
}
GLOBAL_CATEGORIES = "People Knowledge Decisions Customers Personal Reference Technical Work".split()

_TEXTS = frozenset(
    tuple(text.split()) for text in (MEMORY, NOTES, INSTRUCTIONS, *BANK.values(), *PERSONA.values())
)


def is_untouched(file: MemoryFile) -> bool:
    """Whether the file holds only what `init` put there, and so says nothing yet."""
    try:
        body = file.document.body
    except UnreadableError:
        return False
    return len(body) < 1000 and tuple(body.split()) in _TEXTS
