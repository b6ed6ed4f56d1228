"""A large file is parsed in part, and a large audit reads the tree itself. Neither may change an answer."""

import re

import pytest

from gitmem.facts.code.blocks import Blocks
from gitmem.facts.code.folding import Folding
from gitmem.facts.fact import FactKind
from gitmem.facts.reading import Source
from gitmem.facts.scanning import files_by_name
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import READ_LIMIT, WorkTree

#: The start of a file and its type, a method to repeat, and the end.
SHAPES = {
    "a.py": ("import os\n\n\nclass Shop:\n    size = 1\n", "    def sell_N(self):\n        spare_N = N\n", ""),
    "a.ts": ("import a from 'a';\n\nclass Shop {\n  size = 1;\n", "  sell_N() {\n    let spare_N = N;\n  }\n", "}\n"),
    "a.rs": ("use a::b;\n\nimpl Shop {\n", "    fn sell_N() {\n        let spare_N = N;\n    }\n", "}\n"),
    "a.rb": ("require 'a'\n\nclass Shop\n", "  def sell_N\n    spare_N = N\n  end\n", "end\n"),
    "a.php": ("<?php\n\nclass Shop\n{\n", "    function sell_N()\n    {\n        $spare_N = N;\n    }\n", "}\n"),
    "a.cs": ("using A;\n\nclass Shop\n{\n", "    void sell_N()\n    {\n        var spare_N = N;\n    }\n", "}\n"),
    "a.go": ("package a\n", "func (s *Shop) sell_N() {\n\tspare_N := N\n}\n", ""),
}  # fmt: skip


def large(path, newline="\n"):
    head, method, tail = SHAPES[path]
    return "\n".join([head, *(method.replace("N", str(n)) for n in range(300)), tail]).replace("\n", newline)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("path", SHAPES)
def test_a_name_is_what_the_whole_file_makes_it_though_little_is_parsed(path, newline):
    code = Source(path, large(path, newline).encode())
    declared = {fact.name: fact for fact in code.declarations}

    for name in ("sell_0", "sell_150", "spare_150", "spare_299"):
        assert next(code.named(name)) == declared[name]
    assert (declared["sell_150"].owner, declared["spare_150"].value) == ("Shop", "150")
    parts = Folding(code.data, Blocks(path, code.data)).parts_around(code.data.index(b"spare_150"))
    assert sum(map(len, parts)) < len(code.data) / 20


@pytest.mark.parametrize(
    ("path", "wrapped"), [("a.py", 'SAMPLE = """\n{}"""\n'), ("a.ts", "const sample = `\n{}`;\n")]
)
def test_code_inside_a_long_string_declares_nothing(path, wrapped):
    code = Source(path, wrapped.format(large(path)).encode())

    assert [fact.kind for fact in code.named("sell_150")] == [FactKind.MENTION]


def test_a_file_whose_layout_misleads_is_parsed_whole():
    flat = re.sub(r"(?m)^ +", "", large("a.ts"))

    assert [fact.owner for fact in Source("a.ts", flat.encode()).named("sell_150")] == ["Shop"]


def test_one_reading_of_the_tree_finds_what_git_does(repo):
    repo.commit({"a.py": "use('shop-web-api', loads)\n", "b.py": "web = shop.api\n", "c.py": "load\n"})
    repo.write({"new.py": "load(web_api)\n", "big.json": "x\n" * READ_LIMIT + "load shop-web\n"})
    tree, names = WorkTree(Repo.open(repo.root)), ["load", "web", "shop-web", "web-api", "shop.api", "absent"]

    by_reading, by_git = files_by_name(tree, names), tree.grep(names)

    assert {name: sorted(by_reading[name]) for name in names} == {
        name: sorted(by_git[name]) for name in names
    }
    assert sorted(by_reading["load"]) == ["big.json", "c.py", "new.py"]
