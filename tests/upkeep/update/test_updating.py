import json

import pytest

from tests.upkeep.stories import remembered, upkeep, work_order

BANK = ".kilocode/rules/memory-bank"
CONTEXT = "# Context\r\n\r\nWorking on exports.\r\n"


def package(scripts=(), **dependencies):
    return json.dumps({"scripts": dict.fromkeys(scripts, "x"), "dependencies": dependencies})


@pytest.fixture
def banked(repo):
    repo.commit(
        {
            f"{BANK}/brief.md": "# Brief\n\nIt runs on Node 20.\n",
            f"{BANK}/context.md": CONTEXT,
            f"{BANK}/architecture.md": "Logins are in `src/auth.ts`.\n",
            f"{BANK}/tech.md": "# Tech\n",
            "src/auth.ts": "export const login = 1\n",
            "package.json": package(zod="^3.1.0"),
            ".github/workflows/ci.yml": "steps:\n  - uses: actions/checkout@v4\n",
        }
    )
    return repo


def chore(outcome, name):
    return "\n".join(next(c for c in outcome["work_order"] if c["file"].endswith(name))["evidence"])


def test_commits_that_matter_are_listed_and_noise_is_not(banked):
    matter = {
        "Add exports": {"src/export.ts": "1"},
        "Use dayjs": {"package.json": package(zod="^3.1.0", dayjs="1.0.0")},
        "Add a lint script": {"package.json": package(["lint"], zod="^3.1.0", dayjs="1.0.0")},
        "Lint in CI": {".github/workflows/ci.yml": "steps:\n  - uses: actions/checkout@v4\n  - run: lint\n"},
        "Index orders": {"db/migrations/002.sql": "1"},
        'Revert "Cache logins"': {},
        "feat!: drop v1 tokens": {},
    }
    noise = {
        "Tidy exports": {"src/export.ts": "2"},
        "Test exports": {"src/export.test.ts": "1", "docs/guide.md": "1"},
        "Bump zod": {
            "package.json": package(["lint"], zod="^3.2.0", dayjs="1.0.0"),
            "package-lock.json": "{}",
        },
        "Bump checkout": {
            ".github/workflows/ci.yml": "steps:\n  - uses: actions/checkout@v5\n  - run: lint\n"
        },
    }
    for subject, files in {**matter, **noise}.items():
        banked.commit(files, subject)
    upkeep(banked, "update")
    assert banked.git("status", "--porcelain") == ""

    outcome = upkeep(banked, "update", "--apply")

    context = banked.read(f"{BANK}/context.md")
    assert context.startswith(CONTEXT) and "\n" not in context.replace("\r\n", "")
    assert [line[14:] for line in context.splitlines() if line.startswith("- ")] == list(matter)[::-1]
    assert "+dayjs" in chore(outcome, "tech.md") and "Add exports" not in chore(outcome, "tech.md")
    assert "+src/export.ts" in chore(outcome, "architecture.md")
    assert upkeep(banked, "update")["changes"] == []


def test_the_block_is_bounded_and_outlives_its_own_commit(banked):
    for number in range(12):
        banked.commit({f"src/m{number}.ts": str(number)}, f"Add module {number}")
        if number in (8, 11):
            upkeep(banked, "update", "--apply")

    lines = [line for line in banked.read(f"{BANK}/context.md").splitlines() if line.startswith("- ")]
    assert [int(line.split()[-1]) for line in lines] == list(range(11, 1, -1))


def test_what_someone_wrote_in_the_block_is_kept_below_it(banked):
    path, note = f"{BANK}/context.md", "- Exports wait for the audit.\r\n"
    banked.commit({"src/a.ts": "1"}, "Add one")
    upkeep(banked, "update", "--apply")
    banked.commit({"src/b.ts": "2"}, "Add another")
    banked.write({path: banked.read(path).replace("Add one\r\n", f"Add one\r\n{note}")})
    banked.commit({"src/c.ts": "3"}, "Add a third")
    banked.commit({"src/d.ts": "4"}, "Add a fourth")

    upkeep(banked, "update", "--apply")

    assert "Add a fourth" in banked.read(path) and banked.read(path).endswith(f":end -->\r\n\r\n{note}")


def test_a_subject_stays_text_in_the_block(banked):
    banked.commit(
        {"src/x.ts": "1"}, "Add <!-- gitmem:recent-changes:end --> @secret.md \x1b[31m`src/gone.ts`"
    )

    upkeep(banked, "update", "--apply")

    context = banked.read(f"{BANK}/context.md")
    assert context.count("<!--") == 2 and " @secret" not in context and "\x1b" not in context
    assert banked.check() == []


def test_two_branches_update_and_merge_without_a_conflict(banked):
    for name in ("feat/a", "feat/b"):
        banked.git("switch", "-qc", name, "main")
        banked.commit({f"src/{name}.ts": name}, f"Add {name}")
        upkeep(banked, "update", "--apply")
        banked.commit()
    banked.git("switch", "-q", "main")
    for name in ("feat/a", "feat/b"):
        banked.git("merge", "-q", name)

    assert banked.read(f"{BANK}/context.md") == CONTEXT
    assert [("Add feat/a" in text, "Add feat/b" in text) for text in remembered(banked)] == [(1, 0), (0, 1)]


def test_safe_fixes_are_made_and_the_rest_is_ordered(banked):
    banked.commit(
        {f"{BANK}/brief.md": "It runs on Node 20, from `src/auth.ts`.\n", f"{BANK}/tech.md": "Node 22\n"}
    )
    banked.git("mv", "src/auth.ts", "src/login.ts")
    banked.commit()

    outcome = upkeep(banked, "update", "--apply")

    assert banked.read(f"{BANK}/architecture.md") == "Logins are in `src/login.ts`.\n"
    assert "src/auth.ts" in banked.read(f"{BANK}/brief.md") and "stale path" in chore(outcome, "brief.md")
    assert "the version of node; the brief outranks" in work_order(outcome)


def test_a_trailer_is_taken_once_even_if_it_is_then_forgotten(banked):
    banked.commit({}, "Queue mail\n\nMemory: Mail goes through the queue,\n  never inline.\nAcked-by: Test")
    banked.commit({}, "Shrink the cache\n\nMemory: 120 MB, down from 300")
    banked.commit({}, "Try it\n\nMemory: Sessions live in Redis.")
    banked.commit({}, f"Revert it\n\nThis reverts commit {banked.git('rev-parse', 'HEAD')}.")

    upkeep(banked, "update", "--apply")
    upkeep(banked, "update", "--apply")
    assert remembered(banked) == ["Mail goes through the queue, never inline."]

    banked.commit()
    banked.gitmem("forget", "mail-goes")
    banked.commit()
    upkeep(banked, "update", "--apply")
    assert remembered(banked) == []


@pytest.mark.parametrize("typed", [["--from", "../Makefile"], ["--from", "@/Makefile"], ["@/Makefile"]])
def test_an_update_centres_on_a_source(banked, typed):
    banked.commit({"Makefile": "seed:\n\ttrue\n"}, "Add seeding")
    banked.commit({"src/export.ts": "1"}, "Add exports")

    out = banked.gitmem("update", *typed, cwd="src").out.partition("Work order")[2]

    assert "not in memory: make seed" in out and "Add seeding" in out and "Add exports" not in out


def test_without_a_bank_it_asks_since_memory_md_changed(repo):
    repo.commit()
    repo.commit({"old.py": "1"}, "Add old")
    repo.commit({"MEMORY.md": "A fact.\n"})
    repo.commit({"new.py": "2"}, "Add new")

    evidence = chore(upkeep(repo, "update"), "MEMORY.md")

    assert "Add new" in evidence and "Add old" not in evidence


def test_bad_input_names_its_cause(repo):
    assert "no commits yet" in repo.gitmem("update").out
    result = repo.gitmem("update", "--from", "Makefile")
    assert result.code == 2 and "Makefile is not a file" in result.err
