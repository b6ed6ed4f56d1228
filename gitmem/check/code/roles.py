"""What one occurrence of a name is."""

from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    DEFINED = auto()  # a function, type or module is given this name
    MEMBER = auto()  # a constant, field, enum case or top-level variable is
    KEY = auto()  # of a config file
    USED = auto()  # any other identifier
    QUOTED = auto()  # a string that is the name and nothing else
    MENTIONED = auto()  # inside a longer string
    COMMENT = auto()


@dataclass(frozen=True)
class Use:
    path: str
    name: str
    role: Role
    before: str  # its line, up to the name
    after: str  # and from there on
    parameters: str | None = None  # of the function that it defines
