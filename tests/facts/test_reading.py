import pytest

from gitmem.facts.fact import FactKind
from gitmem.facts.reading import Source

#: Each has the type Shop with the method open(door), the constant LIMIT = 5, a local `spare`, and a set of colours.
SOURCES = {
    "a.py": "LIMIT = 5\nCOLOURS = ['red', 'green']\nclass Shop:\n    def open(self, door):\n"
    "        spare = 1  # gone\n",
    "a.ts": "const LIMIT: number = 5;\nenum Colour { red, green }\nclass Shop {\n"
    "  open(door: Door) { let spare = 1; } // gone\n}\n",
    "a.go": 'package a\nconst LIMIT = 5\nvar colours = []string{"red", "green"}\ntype Shop struct{}\n'
    "func (s *Shop) open(door int) { spare := 1 } // gone\n",
    "a.rs": "const LIMIT: u8 = 5;\nenum Colour { red, green }\nstruct Shop;\nimpl Shop {\n"
    "  fn open(door: u8) { let spare = 1; } // gone\n}\n",
    "a.rb": "LIMIT = 5\nCOLOURS = %w[red green]\nclass Shop\n  def open(door)\n"
    "    spare = 1 # gone\n  end\nend\n",
    "a.php": "<?php\nconst LIMIT = 5;\nenum Colour { case red; case green; }\nclass Shop {\n"
    "  function open($door) { $spare = 1; } // gone\n}\n",
    "a.java": "enum Colour { red, green }\nclass Shop {\n  static int LIMIT = 5;\n"
    "  void open(int door) { int spare = 1; } // gone\n}\n",
    "a.kt": "val LIMIT: Int = 5\nenum class Colour { red, green }\nclass Shop {\n"
    "  fun open(door: Int) {\n    val spare = 1 // gone\n  }\n}\n",
    "a.cs": "enum Colour { red, green }\nclass Shop {\n  const int LIMIT = 5;\n"
    "  void open(int door) { var spare = 1; } // gone\n}\n",
    "a.swift": "let LIMIT: Int = 5\nenum Colour {\n  case red\n  case green\n}\nstruct Shop {\n"
    "  func open(door: Int) { let spare = 1 } // gone\n}\n",
    "a.dart": "const LIMIT = 5;\nenum Colour { red, green }\nclass Shop {\n"
    "  void open(int door) { var spare = 1; } // gone\n}\n",
    "a.cpp": "int LIMIT = 5;\nenum Colour { red, green };\nclass Shop {};\n"
    "void Shop::open(int door) { int spare = 1; } // gone\n",
}


def read(path, text):
    return Source(path, text.encode())


@pytest.mark.parametrize("path", SOURCES)
def test_every_grammar_gives_the_same_facts(path):
    source = read(path, SOURCES[path])

    [method], [limit], [spare] = (list(source.named(name)) for name in ("open", "LIMIT", "spare"))

    assert (method.kind, method.owner, "door" in method.members) == (FactKind.DEFINITION, "Shop", True)
    assert (limit.kind, limit.value, spare.kind) == (FactKind.MEMBER, "5", FactKind.LOCAL)
    assert FactKind.DEFINITION in [fact.kind for fact in source.named("Shop")]
    assert ("red", "green") in [fact.members for fact in source.declarations if fact.kind is FactKind.SET]
    assert {method, limit, spare} <= set(source.declarations)
    assert list(source.named("gone")) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{"other": {"port": 1},\n"server": {"port": 80, "hosts": ["a", "b"]}}'),
        ("a.toml", 'other.port = 1 # port = 2\nserver = { port = 80, hosts = ["a", "b"] }\n'),
        ("a.yml", "other: {port: 1} # port: 2\nserver: {port: 80, hosts: [a, b]}\n"),
    ],
)
def test_config_gives_its_keys_with_their_tables(path, text):
    source = read(path, text)

    found = [(fact.kind, fact.owner, fact.value, fact.line) for fact in source.named("port")]

    assert found == [(FactKind.KEY, "other", "1", 1), (FactKind.KEY, "server", "80", 2)]
    assert ("a", "b") in [fact.members for fact in source.declarations]


def test_config_that_no_parser_takes_is_read_by_its_lines():
    [fact] = read("chart.yaml", "{{- if .Values.on }}\nport: 80\n{{- end }}\n").named("port")

    assert (fact.kind, fact.value) == (FactKind.KEY, "80")


@pytest.mark.parametrize(
    ("path", "text", "name", "kind", "value"),
    [
        ("a.py", "parser.add_argument(\n    '--jobs', default=4)\n", "--jobs", FactKind.FLAG, "4"),
        ("a.go", 'package a\nvar n = flag.Int("jobs", 4, "how many")\n', "jobs", FactKind.FLAG, "4"),
        ("a.py", "@cli.command()\ndef sync():\n    pass\n", "sync", FactKind.SUBCOMMAND, None),
        ("a.ts", "const port = process.env.PORT ?? 8080;\n", "PORT", FactKind.ENV, "8080"),
        ("a.sh", 'serve "${PORT:-8080}"\n', "PORT", FactKind.ENV, "8080"),
        ("a.ts", "app.get('/orders/:id', show);\n", "orders", FactKind.ROUTE, None),
        (
            "a.kt",
            'class T {\n  override val name: String = "list_orders"\n}\n',
            "list_orders",
            FactKind.LABEL,
            None,
        ),
    ],
)
def test_what_libraries_make_of_a_name(path, text, name, kind, value):
    assert (kind, value) in [(fact.kind, fact.value) for fact in read(path, text).named(name)]


def test_a_word_in_capitals_is_no_variable_for_being_passed():
    assert [fact.kind for fact in read("a.py", "git('HEAD')\n").named("HEAD")] == [FactKind.STRING]
