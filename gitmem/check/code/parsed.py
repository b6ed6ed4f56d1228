"""Roles in the languages that tree-sitter parses. Its grammars name their nodes alike, so one rule serves."""

import importlib
import re
from functools import cache, lru_cache

from tree_sitter import Language, Node, Parser, Tree

from gitmem.check.code.roles import Role

#: Types of node whose name is a function, a type or a module.
_DEFINES = re.compile(
    r"(\w+_)?(function|method|class|interface|struct|enum|trait|type|type_alias|typealias|module|mod|macro"
    r"|protocol|object|record|namespace|union|delegate|function_signature)"
    r"_(definition|declaration|item|spec|specifier|signature)"
    r"|method|singleton_method|class|module|internal_module|method_elem|type_alias|alias_declaration"
    r"|preproc_function_def|function_declarator|package_(header|declaration)"
)
#: Types of node whose name is a constant, a field, an enum case or a variable.
_DECLARES = re.compile(
    r"(const|static|var|field|property|public_field|enum_member|protocol_property)"
    r"_(definition|declaration|item|spec|signature|element)"
    r"|variable_(declarator|declaration)|init_declarator|assignment|class_parameter|preproc_def"
    r"|enum_(variant|constant|entry|case|assignment|body)|enumerator"
)
_FUNCTION = re.compile(r"function|method|lambda|closure|func_literal|constructor")
_STRING = re.compile(r"string|heredoc|template_literal|symbol")
#: Nodes that only wrap a name: `Account::Entry`, `Server::start`, `$limit`.
_WRAPPERS = frozenset(
    "scope_resolution qualified_identifier scoped_identifier qualified_name namespace_name pattern"
    " variable_name pointer_declarator array_declarator".split()
)
_PROSE = frozenset({"jsx_text", "text"})
_NAME_FIELDS = ("name", "declarator", "left")


@cache
def _parser(grammar: str) -> Parser:
    package, _, function = grammar.partition(".")
    return Parser(Language(getattr(importlib.import_module(f"tree_sitter_{package}"), function)()))


@lru_cache(maxsize=8)
def _tree(grammar: str, data: bytes) -> Tree:
    return _parser(grammar).parse(data)


def role_in_tree(grammar: str, data: bytes, place: range) -> tuple[Role, str | None]:
    """The role of the name at `place`, and its parameters if it defines a function."""
    node = _tree(grammar, data).root_node.descendant_for_byte_range(place.start, place.stop)
    if node is None:
        return Role.USED, None
    chain = _ancestry(node, 4)
    if any("comment" in above.type for above in chain):
        return Role.COMMENT, None
    if node.type in _PROSE:
        return Role.MENTIONED, None
    if _STRING.search(node.type) or "content" in node.type or node.type.endswith("str_text"):
        return _role_in_string(chain, data, place), None
    while node.parent and node.parent.type in _WRAPPERS and node.parent.end_byte <= node.end_byte + 8:
        node = node.parent
    owner = node.parent
    if owner is None or not _is_name_of(node, owner):
        return Role.USED, None
    if _DEFINES.fullmatch(owner.type):
        forward = owner.type.endswith("_specifier") and not owner.child_by_field_name("body")
        return (Role.USED, None) if forward else (Role.DEFINED, _parameters(owner))
    if _DECLARES.fullmatch(owner.type) and not _is_local(owner):
        value = owner.child_by_field_name("value")
        if value and value.type in ("arrow_function", "function_expression"):
            return Role.DEFINED, _parameters(value)
        required = value and (value.text or b"").startswith((b"require(", b"await import("))
        return Role.USED if required else Role.MEMBER, None
    return Role.USED, None


def _ancestry(node: Node, depth: int) -> list[Node]:
    chain = [node]
    while len(chain) < depth and chain[-1].parent:
        chain.append(chain[-1].parent)
    return chain


def _role_in_string(chain: list[Node], data: bytes, place: range) -> Role:
    if [node.type for node in chain[1:3]] == ["string", "expression_statement"]:
        return Role.COMMENT  # a docstring
    opening, closing = data[place.start - 1 : place.start], data[place.stop : place.stop + 1]
    whole = (opening == closing and opening in b"\"'`") or "symbol" in chain[0].type
    alone = chain[0].end_byte - chain[0].start_byte <= len(place) + 4
    return Role.QUOTED if whole and alone else Role.MENTIONED


def _is_name_of(node: Node, owner: Node) -> bool:
    named = [child for field in _NAME_FIELDS for child in owner.children_by_field_name(field)]
    if named:
        # Swift gives a function's return type the field `name` too.
        return node in (named[:1] if "function" in owner.type else named)
    return owner.type == "enum_body" or node == next(
        (c for c in owner.named_children if c.type != "modifiers"), None
    )


def _is_local(node: Node) -> bool:
    """Whether a variable lives inside a function, where memory has no business with it."""
    for above in _ancestry(node, 50)[1:]:
        if _FUNCTION.search(above.type):
            return True
        if _DEFINES.fullmatch(above.type):
            break
    return False


def _parameters(function: Node) -> str | None:
    if not _FUNCTION.search(function.type):
        return None
    lists = [child for child in function.children if "parameter" in child.type]
    return " ".join((child.text or b"").decode("utf-8", "replace") for child in lists)
