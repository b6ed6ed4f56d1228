"""Outlines the languages that tree-sitter parses, each by its file in `queries/`.

All queries use these captures:

- `@comment`, `@string`.
- `@function`, `@type` and `@namespace`, each with a `@name`, and an `@owner` if it stands outside its type.
- `@extension` with a `@name`: a block that adds members to a type.
- `@closure`: a function with no name, whose variables are local.
- `@variable` and `@option`, each with a `@name`. An option is a parameter, a named argument or a key.
- `@list`: a node whose children are the items of a set.

A function's parameters are its child whose type has "parameter" in it, and a value is in a field such as
`value` or `right`. Where a grammar has neither, the query marks them with `@parameters` and `@value`.
A `function_body` that follows a function's node, as in Dart, is part of that function. Mark it `@closure`.
"""

import importlib
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.machinery import ExtensionFileLoader, PathFinder
from types import ModuleType
from typing import NamedTuple

from tree_sitter import Language, Node, Query, QueryCursor, Tree

from gitmem.base.decoding import source_text
from gitmem.base.patterns import lazy
from gitmem.facts.code.blocks import Blocks
from gitmem.facts.code.folding import Folding
from gitmem.facts.code.outline import Spot, literal_value, unquoted
from gitmem.facts.code.trees import Trees
from gitmem.facts.fact import Fact, FactKind

_CAPTURES = tuple("comment string function type namespace extension closure variable option list".split())
_PARTS = ("name", "owner", "parameters", "value")
_KINDS = {
    "function": FactKind.DEFINITION,
    "type": FactKind.DEFINITION,
    "namespace": FactKind.NAMESPACE,
    "variable": FactKind.MEMBER,
    "option": FactKind.OPTION,
}
_VALUE_FIELDS = ("value", "right", "default_value")
_FUNCTION_VALUES = ("arrow_function", "function_expression", "lambda", "func_literal")
_IMPORTS = ("require(", "await import(")
#: A longer value is no literal that a line would state.
_VALUE_LIMIT = 400
_SET_LIMIT = 200
#: In a list's item: its first string, or else the last part of its first name.
_ITEM = lazy(r"""[^"']*["']([^"'\n]{1,80})["']|\W*(?:\w+(?:\.|::))*(\w+)""")
_trees = Trees()


class _Capture(NamedTuple):
    role: str
    node: Node
    name: Node | None
    owner: Node | None
    parameters: Node | None
    value: Node | None


class Parsed:
    def __init__(self, path: str, data: bytes, grammar: str, blocks: Blocks) -> None:
        self._path, self._data, self._grammar, self._blocks = path, data, grammar, blocks

    def at(self, place: range) -> Spot:
        captures = self._captures(self._tree_around(place.start), place)
        around = [each for each in captures if _covers(each.node, place.start)]
        if any(each.role == "comment" for each in around):
            return Spot(in_comment=True)
        strings = [each.node for each in around if each.role == "string"]
        string = unquoted(self._text(strings[-1], _VALUE_LIMIT)) if strings else None
        return Spot(False, string, [fact for fact, _ in self._facts(around)])

    def declarations(self) -> list[Fact]:
        captures = self._captures(self._tree())
        declared = list(self._facts(captures))
        return [*(fact for fact, _ in declared), *self._sets(captures, declared)]

    def _tree(self, *parts: range) -> Tree:
        return _trees.of(_language(self._grammar), self._data, parts or (range(len(self._data)),))

    def _tree_around(self, offset: int) -> Tree:
        folded = self._tree(*self._folding.parts_around(offset))
        return self._tree() if folded.root_node.has_error else folded

    @cached_property
    def _folding(self) -> Folding:
        return Folding(self._data, self._blocks)

    def _captures(self, tree: Tree, place: range | None = None) -> list[_Capture]:
        """In the order of the file, a node before those inside it."""
        cursor = QueryCursor(_query(self._grammar))
        if place:
            cursor.set_byte_range(place.start, place.stop)
        found = [
            _Capture(
                role,
                nodes[role][0],
                *(nodes[part][0] if part in nodes else None for part in _PARTS),
            )
            for _, nodes in cursor.matches(tree.root_node)
            for role in _CAPTURES
            if role in nodes
        ]
        return sorted(found, key=lambda each: (each.node.start_byte, -each.node.end_byte))

    def _facts(self, captures: Sequence[_Capture]) -> Iterator[tuple[Fact, Node]]:
        scopes: list[_Capture] = []
        for each in captures:
            while scopes and scopes[-1].node.end_byte <= each.node.start_byte:
                scopes.pop()
            if each.name and each.role in _KINDS:
                yield self._fact(each, each.name, scopes[-1] if scopes else None), each.node
            if each.role in ("function", "type", "extension", "closure"):
                scopes.append(each)

    def _fact(self, capture: _Capture, name_node: Node, scope: _Capture | None) -> Fact:
        node, kind = capture.node, _KINDS[capture.role]
        # The node of an Elixir key holds its colon and the space after it.
        name = unquoted(re.sub(r":\s+$", "", self._text(name_node)))
        outer = capture.owner or (scope.name if scope else None)
        owner = _last_part(self._text(outer)) if outer else ""
        if kind is FactKind.DEFINITION and "::" in name:  # class Shop::Order, or void Shop::open()
            above, _, name = name.rpartition("::")
            owner = _last_part(above)
        elif capture.role == "type" and re.fullmatch(r"\w+(\.\w+)+", self._text(name_node)):
            owner, name = name.split(".")[-2:]  # defmodule Shop.Order
        last = (_body_beside(node) if capture.role == "function" else None) or node
        lines = name_node.start_point[0] + 1, last.end_point[0] + 1
        value = (capture.value or _value_of(node)) if capture.role in ("variable", "option") else None
        if kind is FactKind.MEMBER and value and value.type in _FUNCTION_VALUES:
            kind, node = FactKind.DEFINITION, value
        if kind is FactKind.DEFINITION:
            header = self._header(node, name_node)
            members = (
                self._bases(header, name) if capture.role == "type" else self._parameters(capture, name_node)
            )
            return Fact(kind, name, self._path, *lines, owner, None, members, header)
        expression = self._text(value, _VALUE_LIMIT) if value else ""
        if kind is FactKind.MEMBER and expression.startswith(_IMPORTS):
            kind = FactKind.USE
        elif kind is FactKind.MEMBER and scope and scope.role in ("function", "closure"):
            kind = FactKind.LOCAL
        return Fact(kind, name, self._path, *lines, owner, literal_value(expression))

    def _header(self, node: Node, name: Node) -> str:
        """From the start of the name's line to the body."""
        body = node.child_by_field_name("body")
        start = max(self._data.rfind(b"\n", 0, name.start_byte) + 1, name.start_byte - _VALUE_LIMIT)
        end = min(body.start_byte if body else node.end_byte, name.end_byte + _VALUE_LIMIT)
        text = source_text(self._data[start:end])
        return (text if body else re.split(r"\{|(?<![(,])\n", text)[0]).strip()

    @staticmethod
    def _bases(header: str, name: str) -> tuple[str, ...]:
        return tuple(re.findall(r"\b[A-Z]\w+", header.partition(name)[2]))

    def _parameters(self, function: _Capture, name: Node) -> tuple[str, ...]:
        """Every word of the parameter list, types too, and `**` if it takes any keyword."""
        children = [*function.node.children, *(name.parent.children if name.parent else ())]
        lists = [child for child in children if "parameter" in child.type or child == function.parameters]
        text = " ".join(map(self._text, lists))
        return tuple(dict.fromkeys(re.findall(r"\w+|\*\*", text)))

    def _sets(self, captures: Sequence[_Capture], declared: Sequence[tuple[Fact, Node]]) -> Iterator[Fact]:
        by_node = {node.id: fact for fact, node in declared}
        inside: dict[int, list[Fact]] = {}
        for fact, node in declared:
            # Grammars wrap a field in up to two nodes before its list.
            for above in _ancestors(node, 3) if fact.kind in (FactKind.MEMBER, FactKind.OPTION) else ():
                inside.setdefault(above.id, []).append(fact)
        for node in (each.node for each in captures if each.role == "list"):
            named = next((by_node[above.id] for above in _ancestors(node, 8) if above.id in by_node), None)
            direct = [by_node[child.id] for child in node.named_children if child.id in by_node]
            fields = [fact for fact in direct if fact.kind is not FactKind.DEFINITION]
            if not fields and named and named.kind is FactKind.DEFINITION:
                fields = [fact for fact in inside.get(node.id, ()) if fact.owner == named.name]
            spellings = [[fact.name for fact in fields], [fact.value or "" for fact in fields]]
            for items in spellings if fields else [] if direct else [self._items(node)]:
                if 1 < len(items) <= _SET_LIMIT and all(items):
                    lines = node.start_point[0] + 1, node.end_point[0] + 1
                    yield Fact(
                        FactKind.SET, named.name if named else "", self._path, *lines, members=tuple(items)
                    )

    def _items(self, node: Node) -> list[str]:
        items = []
        for child in node.named_children[: _SET_LIMIT + 1]:
            if child.type == node.type == "union_type":
                items += self._items(child)
            elif "comment" not in child.type and child.type != "type_arguments":
                match = _ITEM.match(self._text(child, _VALUE_LIMIT))
                items.append((match[1] or match[2]) if match else "")
        return items

    def _text(self, node: Node, limit: int = 4000) -> str:
        return source_text(self._data[node.start_byte : min(node.end_byte, node.start_byte + limit)])


def _value_of(node: Node) -> Node | None:
    for field in _VALUE_FIELDS:
        if value := node.child_by_field_name(field):
            return value
    last = node.named_children[-1] if node.named_child_count else None
    if last and last.prev_sibling and last.prev_sibling.type in ("=", "=>"):
        return last
    if last and last.prev_sibling and last.prev_sibling.type == ":" and "type" not in last.type:
        return last
    # Some grammars put a parameter's default beside it.
    return node.next_named_sibling if node.next_sibling and node.next_sibling.type == "=" else None


def _body_beside(signature: Node) -> Node | None:
    following = (node.next_named_sibling for node in (signature, *_ancestors(signature, 1)))
    return next((node for node in following if node and node.type == "function_body"), None)


def _last_part(name: str) -> str:
    """`Order` of `shop::Order<T>`, and of Go's receiver `(o *Order)`."""
    words = re.findall(r"\w+", re.split(r"[<\[]", name)[0])
    return str(words[-1]) if words else ""


def _covers(node: Node, offset: int) -> bool:
    return node.start_byte <= offset < node.end_byte


def _ancestors(node: Node, depth: int) -> Iterator[Node]:
    while depth and (parent := node.parent):
        yield parent
        node, depth = parent, depth - 1


@cache
def _language(grammar: str) -> Language:
    package, _, function = grammar.partition(".")
    return Language(getattr(_binding(f"tree_sitter_{package}"), function)())


def _binding(package: str) -> ModuleType:
    """A grammar's compiled module. Its package adds only queries, with imports that cost more than a parse."""
    outer = PathFinder.find_spec(package)
    spec = outer and PathFinder.find_spec(f"{package}._binding", outer.submodule_search_locations)
    if spec and isinstance(spec.loader, ExtensionFileLoader):
        binding = spec.loader.create_module(spec)
        spec.loader.exec_module(binding)
        return binding
    return importlib.import_module(package)


@cache
def _query(grammar: str) -> Query:
    path = os.path.join(os.path.dirname(__file__), "queries", f"{grammar.partition('.')[0]}.scm")
    with open(path, encoding="utf-8") as file:
        return Query(_language(grammar), file.read())
