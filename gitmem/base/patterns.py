"""Regular expressions that are compiled when first used. Most runs need few, and each takes long to compile."""

import re
from typing import Any, AnyStr, cast


class _Lazy:
    def __init__(self, pattern: Any, flags: int) -> None:
        self._arguments = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = self.__dict__[name] = getattr(re.compile(*self._arguments), name)
        return found


def lazy(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`. Call the result's own methods, since the functions of `re` will not take it."""
    return cast(re.Pattern[AnyStr], _Lazy(pattern, flags))
