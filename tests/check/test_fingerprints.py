import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitmem.check.fingerprints import fingerprint, of_folder


def mark(target, text):
    path, _, symbol = target.partition("#")
    return fingerprint(path, text if isinstance(text, bytes) else text.encode(), symbol)


#: A target, a text, and the same text after formatting, commenting or an edit elsewhere.
SAME = [
    ("a.py", "x = f('a',b)\n", '\ufeffx = f(  # why\r\n    "a",\r\n    b,\r\n)\r\n'),
    ("a.py", "def f():\n  return a and b\n", 'def f():\n\tr"""Both."""\n\treturn (\n\t\ta\n\t\tand b\n\t)\n'),
    ("a.py", "from a import b, \\\n  c\nif b: c()\n", "from a import (\n    b,\n    c,\n)\n\nif (b): c()\n"),
    ("a.py#f", "def f():\n  pass\n", "def g():\n  def f(): 1\n  f = 2\n\ndef f():\n  pass\n\nf()\n"),
    ("a.py#B.f", "class B:\n  def f(s): 1\n", "class A:\n  def f(s): 2\nclass B:\n  x = 1\n  def f(s): 1\n"),
    ("a.py#MAX", "MAX = 3\ng(MAX=1)\n", "MAX = 3\ng(\n    MAX=1,\n)\n"),
    ("a.ts#f", "const f = x => g(x, 'a')\nh()\n", '/** Doc */\nconst f = (x) =>\n  g(x, "a");\n\ni();\n'),
    ("a.ts#f", "function f<T>(a: T) {\n  go()\n}\n", "function f<\n  T\n>(a: T) {\n  go();\n}\n"),
    ("a.tsx", "const v = xs.map(x => <b />)\nf()\n", "const v = xs.map((x) => (\n  <b />\n));\nf();\n"),
    (
        "a.js#f",
        "class A {\n  f() {}\n  g() {}\n}\n",
        "class A {\n  /* c */ f() {}\n  g() {\n    const f = 1\n  }\n}\n",
    ),
    (
        "a.go#S.Run",
        "func (s *S) Run() {\n\ta()\n}\n",
        "func (t T) Run() {}\n// Runs.\nfunc (s *S) Run() { a() }\n",
    ),
    ("a.go", "var a = `\\`\nvar b = 1\n", "var a = `\\` // one\nvar b = 1 // `two`\n"),
    (
        "a.rs#S::f",
        "impl S {\n  fn f<'a>(a: &'a u8) {}\n}\n",
        "struct S;\nimpl S {\n  /// It's f.\n  fn f<'a>(\n    a: &'a u8,\n  ) {}\n}\n",
    ),
    (
        "a.rb#A#f",
        "class A\n  def f\n    'a'\n  end\nend\n",
        'class A\n  def f # why\n    "a"\n  end\n  def g; end\nend\n',
    ),
    ("a.php#f", "<?php\nfunction f() { return 1; }\n", "<?php\n# One\nfunction f()\n{\n    return 1;\n}\n"),
    (
        "a.java#f",
        "  @Override void f() { if (a) b(); }\n",
        "  @Override\n  void f() {\n    if (a)\n      b();\n  }\n",
    ),
    ("a.kt#f", "fun String.f() = 1\n", "@Inject lateinit var a: A\n// One\nfun String.f() =\n    1\n"),
    ("a.cs#F", "int F() {\n  if (a) { b(); }\n}\n", "int F()\n{\n  if (a)\n  {\n    b();\n  }\n}\n"),
    ("a.swift#f", "func f(a: Int) { g(a) }\n", "func f(\n  a: Int\n) {\n  g(a)\n}\nfunc h() { f(a: 1) }\n"),
    ("a.c#pt", "struct pt { int x; };\n", "struct pt {\n\tint x;\n};\nint len(struct pt p) { return 0; }\n"),
    ("a.cpp#S::f", "void S::f() { a(); }\n", "void T::f() {}\nvoid S::f()\n{\n  a();\n}\n"),
    (
        "a.json#a.b",
        '{"a":{"b":[1,-2]},"b":3}',
        '{\n  "b": 4,\n  "a": {\n    "b": [1, -2],\n    "c": 5\n  }\n}\n',
    ),
    ("a.yml#on", "on:\n- a: 1\n  b: 2\nx: 1\n", "# When\non:\n  - a: 1 # one\n    b: 2\nx: 2\n"),
    ("a.toml#n", "n='a'\n", '# Name\nn = "a"\nm = 1\n'),
    ("a.ini", "a=1\n", "; One\na = 1\n"),
    ("a.sh#f", "f() { a; }\n", "f() {\n  a # once\n}\nf\n"),
    ("a.sql", "select 1;", "-- One\nselect /* it */ 1"),
    ("a.md", "One two.\n", "One <!-- c -->\ntwo.\n"),
    ("Dockerfile.dev", "RUN a b\n", "# Why\nRUN a \\\n  b\n"),
]
#: A target, a text, and a change to it that has meaning.
DIFFERENT = [
    ("a.py", "if a:\n  b()\nc()\n", "if a:\n  b()\n  c()\n"),
    ("a.py", "x = (a or b) and c\n", "x = a or b and c\n"),
    ("a.py", "x = a == (b or c)\n", "x = a == b or c\n"),
    ("a.py", "x = 'a # b'\n", "x = 'a  # b'\n"),
    ("a.py", "q = '''\nselect 1\n'''\n", "q = '''\nselect 2\n'''\n"),
    ("a.py", "变量 = 1\n", "变化 = 1\n"),
    ("a.py#f", "@app.login(\n  'a'\n)\n@cached\ndef f(): 1\n", "@cached\ndef f(): 1\n"),
    ("a.rs#S", "#[derive(Copy)]\nstruct S;\n", "struct S;\n"),
    ("a.cs#F", "[Authorize]\nint F() => 1;\n", "int F() => 1;\n"),
    ("a.js", "x = (a + b)\n  * c\n", "x = a + b\n  * c\n"),
    ("a.js", "ok = /^a:\\/\\//.test(u) && b\n", "ok = /^a:\\/\\//.test(u) || b\n"),
    ("a.js", "r = /[/*]/\nlimit = 1\n", "r = /[/*]/\nlimit = 2\n"),
    ("a.scss", "a { b: url(https://a.example/1) }\n", "a { b: url(https://a.example/2) }\n"),
    ("a.java#f", "void f() {}\nvoid f(int a) { b(); }\n", "void f() {}\nvoid f(int a) { c(); }\n"),
    ("a.java#NAMES", "static List<String> NAMES = of(1);\n", "static List<String> NAMES = of(2);\n"),
    ("a.rb#f", "def f\n  a\nrescue\n  b\nend\n", "def f\n  a\nrescue\n  c\nend\n"),
    ("a.sh", "echo '$A'\n", 'echo "$A"\n'),
    ("a.sh", "echo ${#A} 1\n", "echo ${#A} 2\n"),
    ("a.yml", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\n"),
    ("a.txt", "# one\n", "# two\n"),
    ("a.txt", b"caf\xe9", b"caf\xe8"),
    ("a.png", b"\0 \r\n", b"\0\n"),
]


@pytest.mark.parametrize(("target", "one", "other"), SAME)
def test_what_is_no_change(target, one, other):
    assert mark(target, one) == mark(target, other) is not None


@pytest.mark.parametrize(("target", "one", "other"), DIFFERENT)
def test_what_is_a_change(target, one, other):
    assert len({mark(target, one), mark(target, other), None}) == 3


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("a.py#f", "# def f():\nx = f()\n"),
        ("a.ts#F", "import type F from './f'\n"),
        ("a.go#f", "func g() {\n\tif f() {\n\t}\n}\n"),
        ("a.py#A.f", "class A: pass\ndef f(): pass\n"),
        ("a.py#.", "x = 1\n"),
    ],
)
def test_a_mention_is_no_definition(target, text):
    assert mark(target, text) is None


# Users have committed fingerprints like these. If a test below fails, undo the change: never update the value.
GOLDEN = [
    ("a.py", "", "1:e3b0c44298fc"),
    ("a.py#f", "@cached\ndef f(a):\n    'Doc'\n    return (a, 'é')\n", "1:9af741c1d256"),
    ("a.ts#f", "export const f = (a) => `${a}/*`; // c\n", "1:a3359ebb7984"),
    ("a.yml", "a:\n- b: 'c' # d\n", "1:8cc11978a31a"),
    ("a.json#a", '{"a": [1, 2]}', "1:7e719161f52a"),
    ("a.bin", b"\0\xff", "1:8909cde2f411"),
]


@pytest.mark.parametrize(("target", "text", "golden"), GOLDEN)
def test_scheme_1_never_changes(target, text, golden):
    assert mark(target, text) == golden


def test_scheme_1_never_changes_for_any_rule_above_or_for_a_folder():
    marks = {
        f"{target} {text!r}": mark(target, text) for target, *texts in SAME + DIFFERENT for text in texts
    }

    assert of_folder(marks) == "1:a7f41d6834c5"


PIECES = [*"()[]{}\"'`\\\n\t #@.,:;=>-/*f", "def ", "func (", '"""', "/*", "<!--", "\n  ", "end", "é"]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.sampled_from(["py", "ts", "go", "rs", "cs", "rb", "json", "yml", "vue"]),
    st.sampled_from(["", "#f", "#f.f"]),
)
def test_line_endings_never_count_whatever_the_text(text, ending, symbol):
    target = f"a.{ending}{symbol}"

    assert mark(target, text) == mark(target, "\ufeff" + text.replace("\n", "\r\n"))
