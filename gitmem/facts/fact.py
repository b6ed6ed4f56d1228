"""One thing that a file says."""

from enum import IntEnum, auto
from typing import NamedTuple


class FactKind(IntEnum):
    FILE = auto()
    FOLDER = auto()
    HEADING = auto()
    # What a language declares.
    DEFINITION = auto()  # a function, type or module
    NAMESPACE = auto()  # a dotted package name
    MEMBER = auto()  # a constant, field, enum case or top-level variable
    LOCAL = auto()  # a variable inside a function
    OPTION = auto()  # a parameter, a named argument or the key of a literal mapping
    KEY = auto()  # of a config file
    SET = auto()  # an array, an enum, a table's keys
    # What a library's conventions make of a name. See `code/conventions.py`.
    FLAG = auto()
    SUBCOMMAND = auto()
    ENV = auto()
    PREFIX = auto()  # of all the variables that a settings library reads
    SETTING = auto()  # a field that a library fills from the environment
    ROUTE = auto()
    BOUND = auto()  # the number that a check or a schema holds it to
    LABEL = auto()  # a string by which the code names a tool, an event or the like
    # Any other place where the name stands, outside comments.
    USE = auto()
    STRING = auto()  # the name is the whole string
    MENTION = auto()  # it is inside a longer one
    # What manifests declare.
    TASK = auto()
    PACKAGE = auto()


class Fact(NamedTuple):
    """A rule may use `owner` or `members` of the facts in its own matches to pass a note to its excuses."""

    kind: FactKind
    name: str
    path: str
    line: int = 0  # 0 where the file as a whole is meant
    end_line: int = 0
    owner: str = ""  # its class, table or runner; for a use, what qualifies it
    value: str | None = None  # a literal, a version range or a task's body
    #: A function's parameters, a type's bases, a set's items or a folder's children.
    members: tuple[str, ...] = ()
    text: str = ""  # a definition's first line, or the whole string that a name stands in
