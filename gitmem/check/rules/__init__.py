"""The rules, in families. A family's module is imported only when a claim needs one of its rules."""

import importlib
from functools import cache
from typing import Any

from gitmem.check.claims import Rule

#: Each module with the ids of its rules. Where two rules find the same token broken, the earlier one reports it.
MODULES = {
    "path": ("path",),
    "links": ("anchor", "skill"),
    "commands": ("command", "package-manager"),
    "service": ("service",),
    "env": ("env",),
    "dependency": ("dependency",),
    "symbol": ("symbol",),
    "owned_names": ("member", "export", "namespace", "location"),
    "calls": ("parameter", "call"),
    "programs": ("flag", "subcommand"),
    "route": ("route",),
    "versions": ("version", "project-version"),
    "values": ("value", "labelled-value"),
    "literal": ("literal",),
    "sets": ("list", "count"),
    "described": ("citation", "snippet", "product"),
    "summaries": ("task-body", "signature"),
}
RULES = tuple(name for names in MODULES.values() for name in names)
#: All that `disable` takes: the rules, the suspects that need no witness in the code, and a rule of 0.2.
IDS = (*RULES, "missing", "twin", "watch", "contradiction", "file-content")


@cache
def rule(name: str) -> Rule[Any]:
    [module] = (module for module, names in MODULES.items() if name in names)
    found: Rule[Any] = next(
        each() for each in importlib.import_module(f"{__name__}.{module}").RULES if each.id == name
    )
    return found
