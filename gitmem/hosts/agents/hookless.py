"""Agents whose hooks cannot give the model text. They get instructions to ask for it."""

from gitmem.hosts.agents.agent import Agent
from gitmem.hosts.wiring.pointer import RULE, Pointer
from gitmem.hosts.wiring.prompts import skills

_CLINE_RULE = Pointer("cline", (".clinerules", f".clinerules/{RULE}"))
_VJSP_RULE = Pointer("vjsp", (f".vjsp/rules/{RULE}",))
CLINE = Agent(
    "cline",
    own_paths=(".clinerules", ".cline"),
    pieces=(*skills(), _CLINE_RULE),
    personal=(_CLINE_RULE,),
)
VJSP = Agent("vjsp", own_paths=(".vjsp",), pieces=(_VJSP_RULE,), personal=(_VJSP_RULE,))
_KODA_FILES = ("KODACODE.md", ".kodacode/KODACODE.md", "KODA.md")
KODACODE = Agent(
    "kodacode",
    own_paths=(".kodacode", *_KODA_FILES),
    pieces=(Pointer("kodacode", (*_KODA_FILES, "AGENTS.md")),),
)
OTHER = Agent("other", own_paths=(), pieces=(Pointer("other", ("AGENTS.md",)),))
