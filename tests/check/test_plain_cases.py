"""Changes that any reader would expect the check to see."""

import pytest

from tests.check.stories import after_change, edited

BODY = "    def count_cash(self):\n" + "".join(f"        add({n})\n" for n in range(9))
SCRIPTS = '{"name": "@shop/web",\n"scripts": {"test": "vitest"}}\n'
ROUTES = 'app.get("/widgets", list);\napp.post("/widgets", make);\n'
FLOOR = {"package.json": '{"engines": {"node": ">=20.11.0"}}\n', ".node-version": "20.11.0\n"}
#: The line, the files, an edit to them, and the finding's level and fix.
CASES = [
    (
        "Run `cargo test -p till-cli`.",
        {"Cargo.toml": '[package]\nname = "till-cli"\n'},
        "cli",
        "ui",
        "stale till-ui",
    ),
    ("Run `pnpm --filter @shop/web test`.", {"web/package.json": SCRIPTS}, "shop", "us", "stale @us/web"),
    ("Make one with `POST /widgets`.", {"api.ts": ROUTES}, "app.post", "app.put", "stale None"),
    ("List them with `GET /widgets`.", {"api.ts": ROUTES}, "app.post", "app.put", ""),
    ("Requires Node.js >= 20.11.0.", FLOOR, "20.11", "22.3", "stale 22.3.0"),
    ("- **Go version**: 1.23", {"go.mod": "go 1.23.4\n"}, "1.23", "1.24", "stale 1.24"),
    ("Go is pinned to 1.23.4.", {"go.mod": "go 1.23.4\n"}, "23.4", "23.5", "suspect 1.23.5"),
    (
        "Poll delay: 1-30s.",
        {"a.go": "package a\nconst MaxPollDelay = 30 * time.Second\n"},
        "30",
        "60",
        "stale 60",
    ),
    ("The delay may be 1-30s.", {"a.py": "assert 0 < delay <= 30\n"}, "30", "60", "suspect None"),
    ("Retries: 3", {"a.py": "DEFAULT_RETRIES = 3\n"}, "3", "5", "stale 5"),
    ("Step 3 retries the build.", {"a.py": "DEFAULT_RETRIES = 3\n"}, "3", "5", ""),
]


@pytest.mark.parametrize(("line", "files", "old", "new", "expected"), CASES)
def test_an_edit(repo, line, files, old, new, expected):
    found = after_change(repo, line, files, edited(files, old, new))

    assert "".join(f"{each.level} {each.replacement}" for each in found) == expected


def test_a_method_passes_to_the_next_class(repo):
    before = f"class Till:\n    x = 1\n{BODY}\n\nclass Safe:\n    y = 2\n"
    after = f"class Till:\n    x = 1\n\n\nclass Safe:\n    y = 2\n{BODY}"

    [found] = after_change(repo, "Use `Till.count_cash()`.", {"shop.py": before}, {"shop.py": after})

    assert (found.rule, found.level) == ("member", "stale")


def test_a_path_with_brackets_and_a_space(repo):
    path = "app/[slug]/cart view.tsx"

    [found] = after_change(repo, f"See `{path}`.", {path: "a\n", "app/b.tsx": "b\n"}, {path: None})

    assert found.token == path


def test_the_audit_compares_lists_counts_and_citations_with_the_commit_that_wrote_them(repo):
    code = 'LANGUAGES = ["english", "french", "german"]\n\n\ndef pick_language():\n    pass\n'
    lines = ["We speak `english`, `french` and `german`.", "`jobs/` has three modules."]
    lines += [
        "See `pick_language` (`a.py:4`).",
        "The latest migration is 075.",
        "We ship `english`, `french` and `dutch`.",
    ]
    files = dict.fromkeys(["jobs/a.py", "jobs/b.py", "jobs/c.py", "db/074_a.sql", "db/075_b.sql"], "")
    repo.commit({"a.py": code, **files, "AGENTS.md": "".join(f"- {line}\n" for line in lines)})
    assert repo.check() == []
    repo.commit({"a.py": "\n" * 40 + code.replace("]", ', "polish"]'), "jobs/d.py": "", "db/076_c.sql": ""})

    found = [(each.line, each.rule, each.level) for each in repo.check()]

    assert found == [(n, rule, "suspect") for n, rule in enumerate(["list", "count", "citation", "count"], 1)]


def test_the_audit_gives_the_nearest_name_for_one_that_never_was(repo):
    files = {f"jobs/{name}_job.py": "" for name in ("import", "mail", "sweep")}
    files["shop/till.py"] = "class Till:\n    def count_cash(self):\n        pass\n"
    lines = [
        "`shop/tills.py`",
        "`Till.count_cashbox()`",
        "`count_cashes()` in `shop/till.py`",
        "`ImportDataJob`",
    ]
    repo.commit({**files, "AGENTS.md": "".join(f"- {line}\n" for line in [*lines, "`Path.read_text()`"])})

    found = repo.check()

    assert {(each.rule, each.level) for each in found} == {("missing", "suspect")}
    nearest = [each.message.partition("the nearest is ")[2] for each in found]
    assert nearest == ["shop/till.py", "count_cash", "count_cash", "jobs/import_job.py"]
