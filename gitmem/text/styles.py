"""The ways in which memory writes a path or a name."""

from enum import IntEnum, auto


class Style(IntEnum):
    """Of a path."""

    PLAIN = auto()
    LINK = auto()  # it starts from its file's folder
    IMPORT = auto()  # `@docs/style.md`, likewise
    DRAWN = auto()  # a node of a tree
    MODULE = auto()  # `shop.auth`


class Marking(IntEnum):
    """Of a name."""

    CODE = auto()  # in backticks
    CALL = auto()  # with brackets too
    PROSE = auto()  # known for a name by its shape alone
    SNIPPET = auto()  # in a fence
    DECLARED = auto()  # defined by a snippet, which may be a copy of the repository's definition
