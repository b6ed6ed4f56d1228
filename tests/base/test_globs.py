import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitmem.base.globs import covers, matching, matching_names
from gitmem.repo.ignores import patterns

ROUTES = ["[user-id]", "[id]", "[...slug]", "[[...slug]]", "(shop)/[z-a]", "[a]-[b]", "[unclosed"]


def matches(glob, path):
    return bool(matching(glob, [path]))


@pytest.mark.parametrize(
    ("glob", "path", "other"),
    [
        ("src/*.py", "src/.a.py", "src/b/a.py"),
        ("src/**/*.py", "src/a.py", "lib/src/a.py"),
        ("src/**.py", "src/b/a.py", "src/a.pyi"),
        ("{src, lib}/*.{ts,{c,m}js}", "lib/a.mjs", "app/a.ts"),
        ("*.[ch]", "a.h", "a.H"),
        ("v[0-9]/?.md", "v2/a.md", "vx/a.md"),
        ("app/[id]/*.[jt]s", "app/[id]/a.ts", "app/i/a.ts"),
        ("pages/[id].tsx", "pages/[id].tsx", "pages/id.tsx"),
        ("{{name}}/*.py", "{{name}}/a.py", "name/a.py"),
        ("{1..99999999}", "{1..99999999}", "1"),
    ],
)
def test_a_glob_spells_a_whole_path(glob, path, other):
    assert matches(glob, path) and not matches(glob, other)


@pytest.mark.parametrize(
    ("globs", "path", "other"),
    [
        (["*.ts"], "a/b/c.ts", "a/c.tsx"),
        (["./src/auth"], "src/auth/a.py", "lib/src/auth/a.py"),
        (["auth/"], "src/auth/a.py", "src/author/a.py"),
        (["/a.py"], "a.py", "src/a.py"),
        (["src/**", "!*.md"], "src/a.py", "src/a.md"),
        (["{*.ts,docs/a}"], "x/b.ts", "x/docs/a"),
    ],
)
def test_a_rule_covers_every_depth_and_whole_folders(globs, path, other):
    assert covers(globs, [path]) and not covers(globs, [other])


def test_a_tail_may_start_at_any_folder_and_a_name_may_hold_slashes():
    assert matching("b/*.py", ["a/b/c.py", "b/c.py", "ab/c.py"], anywhere=True) == ["a/b/c.py", "b/c.py"]
    assert matching_names("@acme*", ["@acme/ui", "acme"]) == ["@acme/ui"]


@pytest.mark.parametrize("folder", ROUTES)
def test_a_folder_in_brackets_is_a_name_wherever_a_glob_may_stand(repo, folder):
    page, notes = f"app/{folder}/page.tsx", f"app/{folder}/AGENTS.md"
    repo.commit(
        {
            page: "1\n",
            notes: "Excluded notes.\n",
            "a.py": "",
            ".gitignore": f"out/{folder}/\n",
            ".cursor/rules/a.mdc": f"---\nglobs: app/{folder}/**\n---\nA ruled page.\n",
            ".gitmem/config.toml": f'exclude = ["app/{folder}/"]\n',
        }
    )
    repo.remember("A cached page.", "--path", f"app/{folder}/")
    repo.remember("A watched page.", "--watch", page)

    own, other = repo.gitmem("load", page), repo.gitmem("load", "a.py")

    assert all(f"A {word} page." in own.out for word in ("ruled", "cached", "watched"))
    assert "Excluded" not in own.out and " page." not in other.out
    assert own.err == other.err == ""


@settings(max_examples=300)
@given(st.text("ab-/*?[]{},!^\\.: ", max_size=12))
def test_no_glob_is_an_error(glob):
    covers([glob], ["a/b", glob])
    patterns([glob]).match_file("a/b")

    assert matches(glob, glob) and matching_names(glob, [glob])
