"""The kinds of claim. Each is a module that fits `Kind`, and is imported only when a claim needs it."""

import importlib
from functools import cache
from typing import cast

from gitmem.check.claims import Kind

#: Where two kinds find the same token broken, the earlier one reports it.
KINDS = ("path", "command", "env", "dependency", "symbol", "version", "value")


@cache
def kind(name: str) -> Kind:
    return cast(Kind, importlib.import_module(f"{__name__}.{name}"))
