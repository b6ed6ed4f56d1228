"""`--fix` writes only what is surely true."""

import unicodedata
from random import Random

import pytest

from tests.check.stories import CODE, after_change, noticed

LICENCE = "".join(
    f"# Clause {number} of the licence that every file of the shop carries.\n" for number in range(12)
)


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [(CODE, CODE + "\nverify(None)\n", "log/color.py"), (CODE, "RED = 31\n", None), ("", "", None)],
    ids=["the same code", "other code", "no code"],
)
def test_a_shared_licence_is_no_proof_of_a_move(repo, old, new, fix):
    before, after = {"pay/refund.py": LICENCE + old}, {"pay/refund.py": None, "log/color.py": LICENCE + new}

    [found] = after_change(repo, "See `pay/refund.py`.", before, after)

    assert (found.level, found.replacement) == ("stale", fix)


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("Settings are in `conf/a.yml`.", "conf/b.yml"),
        ("Start from `conf/a.yml`, and save it as `conf/b.yml`.", None),
        ("The name `conf/a.yml` breaks discovery.", None),
    ],
)
def test_a_line_that_names_the_successor_or_blames_the_old_name_is_left(repo, line, fix):
    [found] = after_change(repo, line, {"conf/a.yml": "a: 1\n"}, {"conf/a.yml": None, "conf/b.yml": "a: 1\n"})

    assert found.replacement == fix


@pytest.mark.parametrize(
    ("command", "new", "fix"),
    [
        ("bin/go.sh --all", "go.sh", "./go.sh"),
        ("sh bin/go.sh", "go.sh", "go.sh"),
        ("sh bin/go.sh", "(a)/go.sh", None),
    ],
)
def test_a_fixed_command_still_runs(repo, command, new, fix):
    [found] = after_change(
        repo, f"```sh\n{command}\n```", {"bin/go.sh": "echo 1\n"}, {"bin/go.sh": None, new: "echo 1\n"}
    )

    assert found.replacement == fix


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Quill 2.0.0 draws the editor.", []),
        ("## Quill\n\nVersion: 2.0.0", [None]),
        ("Current version: 2.0.0", ["2.1.0"]),
    ],
)
def test_a_librarys_version_is_not_the_projects(repo, line, expected):
    manifest = '{{"name": "shop",\n"version": "{}"}}\n'

    found = after_change(
        repo, line, {"package.json": manifest.format("2.0.0")}, {"package.json": manifest.format("2.1.0")}
    )

    assert [each.replacement for each in found] == expected


FOLDERS = ["src", "lib/core", "app/[id]", unicodedata.normalize("NFD", "café"), "文档"]
WRITTEN = [
    "See `{}`.",
    "See [it]({}), then ask.",
    "| a | `./{}:12` |",
    "- `{}` é\t ",
    "```sh\npython {} -v\n```",
]


@pytest.mark.parametrize("seed", range(4))
def test_after_any_fix_the_new_name_resolves_and_no_other_byte_changed(repo, seed):
    random = Random(seed)
    stems = [unicodedata.normalize("NFD", f"{random.choice(['a', 'é'])}{number}") for number in range(8)]
    moves = {
        f"{random.choice(FOLDERS)}/{stem}.py": f"{random.choice(FOLDERS)}/new_{stem}.py" for stem in stems
    }
    forms, end = [random.choice(WRITTEN) for _ in moves], random.choice(["\n", "\r\n"])
    mark = random.choice(["", "\ufeff"])

    def memory(paths):
        lines = (
            form.format(unicodedata.normalize("NFC", path)) for form, path in zip(forms, paths, strict=True)
        )
        return (mark + "\n\n".join(lines)).replace("\n", end).encode()

    repo.commit({"AGENTS.md": memory(moves), **{old: f"print({index})\n" for index, old in enumerate(moves)}})
    repo.stage(
        {**dict.fromkeys(moves), **{new: f"print({index})\n" for index, new in enumerate(moves.values())}}
    )
    fixed = {found.evidence[0]["file"] for found in repo.check("--staged", "--fix") if found.replacement}

    assert fixed
    assert (repo.root / "AGENTS.md").read_bytes() == memory(
        new if new in fixed else old for old, new in moves.items()
    )


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("Node 20, Quill 22.", "22"),
        ("Node 20, Quill 20.", "22"),
        ("Node 20 and 22.", None),
        ("Node 20 (`nvm use 20`).", None),
    ],
)
def test_a_line_that_already_has_the_new_version(repo, line, fix):
    [found] = after_change(repo, line, {".nvmrc": "20\n"}, {".nvmrc": "22\n"})

    assert found.replacement == fix


@pytest.mark.parametrize(("new", "fix"), [("web/screens", "screens/"), ("ui/src/parts", None)])
def test_a_bare_folder_is_fixed_only_where_it_stays_beside_its_old_place(repo, new, fix):
    [found] = after_change(
        repo, "See `views/`.", {"web/views/a.py": CODE}, {"web/views/a.py": None, f"{new}/a.py": CODE}
    )

    assert found.replacement == fix


@pytest.mark.parametrize(("new", "fix"), [("web/till.py", "till.py"), ("lib/till.py", None)])
def test_a_bare_file_is_fixed_only_where_it_stays_in_its_folder(repo, new, fix):
    [found] = after_change(
        repo,
        "`web/` holds `cart.py`.",
        {"web/cart.py": CODE, "web/a.py": ""},
        {"web/cart.py": None, new: CODE},
    )

    assert found.replacement == fix


TEXT = "".join(f"def pad_{width}(text):\n    return text.ljust({width})\n" for width in range(8))
DATES = "".join(f"def in_{days}_days(day):\n    return day + DAY * {days}\n" for days in range(4))


@pytest.mark.parametrize(
    ("after", "fix"),
    [
        ({"src/text.py": TEXT, "src/dates.py": DATES}, None),
        ({"src/text.py": TEXT + DATES, "src/dates.py": "TODAY = now()\n"}, "src/text.py"),
        ({"lib/util.py": TEXT, "src/dates.py": DATES}, "lib/util.py"),
    ],
    ids=["split", "moved beside a new file", "kept its name"],
)
def test_a_file_that_was_split_has_no_one_successor(repo, after, fix):
    before = {"src/util.py": TEXT + DATES}

    [found] = after_change(repo, "Helpers are in `src/util.py`.", before, {"src/util.py": None, **after})

    assert (found.level, found.replacement) == ("stale", fix)


def test_a_shared_keyword_is_no_proof_of_a_move(repo):
    head = LICENCE.replace("#", "//") + "package pay\n"
    before, after = {"pay/a.go": head + "func Refund() {}\n"}, {"pay/b.go": head + "func Paint() {}\n"}

    [found] = after_change(repo, "See `pay/a.go`.", before, {"pay/a.go": None, **after})

    assert (found.level, found.replacement) == ("stale", None)


@pytest.mark.parametrize(("folder", "fix"), [("dev_tools", "dev_tools.gen"), ("dev tools", None)])
def test_a_module_is_fixed_only_to_a_name_that_python_can_run(repo, folder, fix):
    after = {"tools/gen.py": None, f"{folder}/gen.py": CODE}

    [found] = after_change(repo, "Run `python -m tools.gen`.", {"tools/gen.py": CODE}, after)

    assert (found.level, found.replacement) == ("stale", fix)


@pytest.mark.parametrize(
    ("code", "old", "new", "of_the_name", "of_the_code"),
    [
        ('ask(model="{}")', "swift-2-mini", "swift-3", "`{}` drops long rows.", "`{}` is our model."),
        ("paid = kind == '{}'", "bill.paid", "bill.shut", "The bank sends `{}` twice.", "The kind is `{}`."),
        ('header("Accept", "{}")', "text/xml", "text/csv", "The bank also speaks `{}`.", "We accept `{}`."),
        ('button(variant="{}")', "ink-faint", "ink-red", "Use the `{}` variant.", "Its variant is `{}`."),
    ],
)
def test_what_a_line_says_of_someone_elses_name_is_not_rewritten(
    repo, code, old, new, of_the_name, of_the_code
):
    memory = f"- {of_the_name.format(old)}\n- {of_the_code.format(old)}"

    found = after_change(repo, memory, {"a.tsx": code.format(old) + "\n"}, {"a.tsx": code.format(new) + "\n"})

    assert [(each.level, each.replacement) for each in found] == [("suspect", None), ("stale", new)]


def test_a_bound_on_a_setting_is_not_its_value(repo):
    lines = ["Keep `BATCH_SIZE` under 500.", "`BATCH_SIZE` must stay below 500.", "`BATCH_SIZE` is 500."]

    assert noticed(repo, lines, {"a.py": "BATCH_SIZE = 500\n"}, {"a.py": "BATCH_SIZE = 200\n"}) == lines[2:]


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("Go 1.23.0 builds it.", "1.24.0"),
        ("Go 1.23.0 runs `tidy -go=1.23.0`.", None),
        ("Go 1.23.0 (`go123`)", None),
    ],
)
def test_a_fix_never_leaves_the_old_value_on_its_line(repo, line, fix):
    [found] = after_change(repo, line, {"go.mod": "go 1.23.0\n"}, {"go.mod": "go 1.24.0\n"})

    assert (found.level, found.replacement) == ("stale", fix)


def test_one_element_does_not_rewrite_a_convention(repo):
    code = 'const Bar = () => <Button variant="{}" />;\n'

    [found] = after_change(
        repo,
        "The variant is `ink-faint`.",
        {"a.tsx": code.format("ink-faint")},
        {"a.tsx": code.format("ink-red")},
    )

    assert (found.level, found.replacement) == ("suspect", None)


@pytest.mark.parametrize(
    ("new", "fix", "is_named"),
    [("test/b_test.py", True, True), ("test/b.txt", False, False), ("test/fixtures/b.py", False, True)],
)
def test_a_successor_is_the_same_sort_of_thing_and_plays_the_same_part(repo, new, fix, is_named):
    [found] = after_change(
        repo, "Run `pytest test/a_test.py`.", {"test/a_test.py": TEXT}, {"test/a_test.py": None, new: TEXT}
    )

    assert (found.replacement == new, new in found.message) == (fix, is_named)


@pytest.mark.parametrize(("home", "fix"), [("static", "static/"), ("entry", None)])
def test_a_folder_goes_where_its_code_goes(repo, home, fix):
    icons = {f"icons/{n}.svg": f"<svg id='icon{n}'/>\n" for n in range(12)}
    before = {"addon/popup.js": TEXT, **{f"addon/{path}": text for path, text in icons.items()}}
    after = {f"{home}/popup.js": TEXT, **{f"static/{path}": text for path, text in icons.items()}}

    [found] = after_change(repo, "The code is in `addon/`.", before, {**dict.fromkeys(before), **after})

    assert found.replacement == fix


@pytest.mark.parametrize("source", [".rulesync/rules/all.md", ".ruler/all.md"])
def test_a_file_made_by_a_tool_is_fixed_at_its_source(repo, source):
    line = "Prices are in `a.py`.\n"
    repo.commit({"a.py": CODE, "CLAUDE.md": line, "AGENTS.md": line, source: f"# All\n\n{line}"})
    repo.stage({"a.py": None, "b.py": CODE})

    result = repo.gitmem("check", "--staged", "--fix")

    assert (repo.read(source), repo.read("CLAUDE.md")) == ("# All\n\nPrices are in `b.py`.\n", line)
    assert f"generated from {source}:3" in result.out


@pytest.mark.parametrize(
    ("line", "old", "new", "fix"),
    [
        ("`is_valid()` says if it may be sent.", "is_valid", "is_invalid", None),
        ("`is_valid()` says if it may be sent.", "is_valid", "is_sound", "is_sound"),
        ("`load_cart()` is public.", "load_cart", "_load_cart", None),
        ("`CACHE_TTL` is 3600 (one hour).", "3600", "600", None),
        ("`CACHE_TTL` is 3600, so a page may be old.", "3600", "600", None),
        ("`CACHE_TTL` is 3600 seconds.", "3600", "600", "600"),
    ],
)
def test_a_line_that_the_successor_would_leave_half_true_stays_stale(repo, line, old, new, fix):
    code = "CACHE_TTL = 3600\n\n\ndef is_valid(x):\n    return x.ok\n\n\ndef load_cart(user):\n    return user.cart\n"

    [found] = after_change(repo, line, {"app.py": code}, {"app.py": code.replace(old, new)})

    assert (found.level, found.replacement) == ("stale", fix)


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [("0.5", "0.50", True), ("3.1", "3.10", False), ("0.5", "0.55", False)],
)
def test_another_spelling_of_a_value_is_no_change(repo, old, new, is_same):
    found = after_change(
        repo, f"`SHARE` is {old}.", {"app.py": f"SHARE = {old}\n"}, {"app.py": f"SHARE = {new}\n"}
    )

    assert bool(found) != is_same


@pytest.mark.parametrize(("home", "fix"), [("lib/codecs/text", None), ("lib/codecs", "lib/codecs/")])
def test_a_folder_that_was_divided_where_it_went_has_no_successor(repo, home, fix):
    before = {f"src/codecs/{name}.py": CODE.replace("verify", name) for name in ("json", "yaml")}
    moved = {path.replace("src/codecs", home): text for path, text in before.items()}

    [found] = after_change(repo, "Formats are in `src/codecs/`.", before, {**dict.fromkeys(before), **moved})

    assert found.replacement == fix


@pytest.mark.parametrize(("low", "fix"), [("1", "15"), ("20", None)])
def test_one_end_of_a_range_is_fixed_only_if_the_other_cannot_have_moved(repo, low, fix):
    before = {"a.py": "MAX_POLL_DELAY = 30\n"}

    [found] = after_change(repo, f"Poll delay: {low}-30s.", before, {"a.py": "MAX_POLL_DELAY = 15\n"})

    assert found.replacement == fix


def test_a_file_is_not_fixed_while_its_line_names_the_folder_that_it_left(repo):
    before = {"src/auth.py": CODE, "src/app.py": "pass\n"}
    repo.commit({**before, "AGENTS.md": "`src/` has the login, in `src/auth.py`.\n"})
    repo.stage({"src/auth.py": None, "lib/auth.py": CODE})

    assert repo.gitmem("check", "--staged", "--fix").code == 1
    assert repo.read("AGENTS.md") == "`src/` has the login, in `src/auth.py`.\n"


@pytest.mark.parametrize(("new", "fix"), [("skip_cache", "skip_cache"), ("use_cache", None)])
def test_a_negated_name_is_fixed_only_to_another_negated_one(repo, new, fix):
    before = {"a.py": "def no_cache(request):\n    return request.headers\n"}
    after = {"a.py": before["a.py"].replace("no_cache", new)}

    [found] = after_change(repo, "Call `no_cache()` first.", before, after)

    assert found.replacement == fix


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("Node 20 (see `.nvmrc`) runs the shop.", "22"),
        ("Node 20 LTS is pinned in `.nvmrc`.", "22"),
        ('We run Node 20 (LTS "Iron").', None),
        ("Node 20 (released April 2023) runs the shop.", None),
        ("We run Node 20, so the shop has a polyfill.", None),
        ("Stay on Node 20.", None),
        ("We run Node 20; do not upgrade.", None),
    ],
)
def test_what_a_line_says_of_one_release_is_not_said_of_the_next(repo, line, fix):
    [found] = after_change(repo, line, {".nvmrc": "20\n"}, {".nvmrc": "22\n"})

    assert (found.level, found.replacement) == ("stale", fix)


@pytest.mark.parametrize(
    "line", ["`MAX_RETRIES` is 3 (waits 1s, 2s and 4s).", "`MODEL_NAME` is `swift-mini`, the cheapest one."]
)
def test_what_a_line_says_of_one_value_is_not_said_of_the_next(repo, line):
    code = 'MAX_RETRIES = {}\nMODEL_NAME = "{}"\n'

    [found] = after_change(
        repo, line, {"a.py": code.format(3, "swift-mini")}, {"a.py": code.format(5, "grand-max")}
    )

    assert (found.level, found.replacement) == ("stale", None)


@pytest.mark.parametrize(
    ("said", "fix"),
    [
        ("41000–48999", None),
        ("`41000` to `48999`", None),
        ("between 41000 and 48999", None),
        ("48999", "38999"),
    ],
)
def test_a_number_with_no_label_is_not_fixed_as_one_end_of_a_range(repo, said, fix):
    files = {"a.py": "LAST = 48999\n"}

    [found] = after_change(repo, f"Tills listen on ports, {said}.", files, {"a.py": "LAST = 38999\n"})

    assert found.replacement == fix
