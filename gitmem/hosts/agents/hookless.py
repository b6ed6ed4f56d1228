"""Agents whose hooks cannot give the model text. They get instructions to ask for it."""

from gitmem.hosts.agents.agent import Agent
from gitmem.hosts.wiring.pointer import RULE, Pointer
from gitmem.hosts.wiring.prompts import skills

CLINE = Agent(
    "cline",
    signs=(".clinerules", ".cline"),
    pieces=(*skills(), Pointer("cline", (".clinerules", f".clinerules/{RULE}"))),
)
VJSP = Agent("vjsp", signs=(".vjsp",), pieces=(Pointer("vjsp", (f".vjsp/rules/{RULE}",)),))
_KODA_FILES = ("KODACODE.md", ".kodacode/KODACODE.md", "KODA.md")
KODACODE = Agent(
    "kodacode", signs=(".kodacode", *_KODA_FILES), pieces=(Pointer("kodacode", (*_KODA_FILES, "AGENTS.md")),)
)
OTHER = Agent("other", signs=(), pieces=(Pointer("other", ("AGENTS.md",)),))
