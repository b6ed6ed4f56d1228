"""A line blocks only if its author overlooked it."""

import pytest

from tests.check.stories import CODE, LINE, MOVE, PROJECT, edited, stale_in_each

NO_MEMORY = {**PROJECT, "AGENTS.md": "# Notes\n"}


def outcome(findings):
    return [(found.level, found.replacement) for found in findings]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("# Notes\n", "`src/auth.py` 는 없다.\n", ("suspect", None)),
        (LINE, "Tokens, keys and all\nare checked in `src/auth.py`.\n", ("stale", "src/tokens.py")),
        (LINE, "Siehe `src/tokens.py`, nicht `src/auth.py`.\n", ("suspect", None)),
        ("`src/auth.py` or `src/auth.py`\n", "`src/tokens.py` or `src/auth.py`\n", ("stale", None)),
    ],
    ids=["first written", "reflowed", "set beside its successor", "half fixed"],
)
def test_a_line_that_the_breaking_commit_wrote(repo, before, after, expected):
    base = repo.commit({**PROJECT, "AGENTS.md": before})
    repo.stage({**MOVE, "AGENTS.md": after})
    staged = repo.check("--staged")
    repo.commit()

    assert outcome(staged) == outcome(repo.check("--base", base)) == outcome(repo.check()) == [expected]


def test_a_line_from_earlier_on_the_branch_blocks(repo):
    base = repo.commit(NO_MEMORY)
    repo.commit({"AGENTS.md": LINE})
    repo.commit(MOVE)

    assert outcome(repo.check("--base", base)) == [("stale", "src/tokens.py")]


def test_a_new_line_on_what_had_already_moved_is_a_suspect_with_a_fix(repo):
    repo.commit(NO_MEMORY)
    repo.commit(MOVE)
    base = repo.commit({"src/tokens.py": CODE.replace("verify", "check_token")})
    repo.stage({"AGENTS.md": LINE})
    assert outcome(repo.check("--staged")) == [("suspect", "src/tokens.py")]
    repo.commit({"AGENTS.md": LINE + "\nCall `verify()`.\n"})

    expected = [("suspect", "src/tokens.py"), ("suspect", "check_token")]
    assert outcome(repo.check("--base", base)) == outcome(repo.check()) == expected


def test_lines_that_outlive_a_package(repo):
    manifest = '{{"scripts": {{"lint": "stylecop ."}},\n"dependencies": {{\n{}}}}}\n'
    lines = [
        "Tiles are drawn by hand, no tile-kit.",
        "Check tile-kit for cache patterns.",
        "We lint with Stylecop.",
    ]
    lines += ["Tiles are drawn with tile-kit.", "The parts are Stylecop/Tile-kit ones."]
    before = {"package.json": manifest.format('"tile-kit": "1",\n"stylecop": "2"')}

    stale = stale_in_each(repo, lines, before, {"package.json": manifest.format('"house-tools": "1"')})

    assert list(stale.values()) == [[], [], [], ["tile-kit"], ["Tile-kit"]]


def test_a_name_that_shows_a_style(repo):
    lines = ["Functions are `snake_case`:\n\n- `load_cart`", "Call these:\n\n- `load_cart`"]

    stale = stale_in_each(repo, lines, {"a.py": "def load_cart():\n    pass\n"}, {"a.py": None})

    assert list(stale.values()) == [[], ["load_cart"]]


def test_examples_and_files_that_memory_itself_fetches(repo):
    run = "Set `PAGER_PORT`."
    lines = [
        "- ✅ `load_cart()`",
        f"Run `git show other:pager.py > pager.py`. {run}",
        "Call `load_cart()`.",
        run,
    ]
    before = {"pager.py": "port = env('PAGER_PORT')\n\n\ndef load_cart():\n    pass\n"}

    stale = stale_in_each(repo, lines, before, {"pager.py": None})

    assert list(stale.values()) == [[], [], ["load_cart"], ["PAGER_PORT"]]


@pytest.mark.parametrize(("field", "level"), [("http.Server", "suspect"), ("port int", "stale")])
def test_an_embedded_type_may_supply_a_method(repo, field, level):
    head = "package s\n\ntype App struct {\n\taddr string\n}\n"
    repo.commit({"s.go": head + "\nfunc (s *App) Listen() {}\n", "AGENTS.md": "Call `App.Listen()`.\n"})
    repo.stage(edited({"s.go": head}, "addr string", field))

    assert [found.level for found in repo.check("--staged")] == [level]


DEEP = "def move_note(\n    path: Annotated[str, Field(alias=Choices('a', 'b'))],\n    is_folder,\n):\n    pass\n"
#: A line, the files, and a change after which the line may well be true.
STILL_TRUE = {
    "any keyword": ("`send_mail(to, copy)`", {"a.py": "def send_mail(to, copy): ...\n"}, ("copy", "b, **c")),
    "long signature": (
        "`move_note(path, is_folder)`",
        {"a.py": "def move_note(path, is_folder): ...\n", "b.py": DEEP},
        (", is_folder)", ")"),
    ),
    "route in pieces": (
        "`GET /api/orders`",
        {"a.js": 'app.get("/api/orders", f);\n'},
        ('"/api/orders"', "orders"),
    ),
    "a test reads it": (
        "Set `SHOP_TEST_DB`.",
        {"ci.yml": "env:\n  SHOP_TEST_DB: on\n", "tests/conftest.py": "getenv('SHOP_TEST_DB')\n"},
        ("SHOP_TEST_DB: on", "A: b"),
    ),
    "a verb": (
        "## Tools\n\n- Detect drift first.",
        {"requirements.txt": "detect-secrets\nruff\n"},
        ("detect-secrets", "mypy"),
    ),
}


@pytest.mark.parametrize("name", STILL_TRUE)
def test_a_line_that_may_be_true_does_not_block(repo, name):
    line, files, edit = STILL_TRUE[name]
    repo.commit({**files, "AGENTS.md": line})
    repo.stage(edited(files, *edit))

    assert repo.gitmem("check", "--staged").code == 0


def test_memory_in_an_archive_does_not_block(repo):
    repo.commit({**NO_MEMORY, "archive/2020/AGENTS.md": LINE, "src/backup/AGENTS.md": LINE})
    repo.stage(MOVE)

    assert [found.level for found in repo.check("--staged")] == ["suspect", "stale"]
