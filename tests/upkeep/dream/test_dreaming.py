import re

import pytest

from gitmem.memory import dream_clock
from tests.upkeep.stories import archived, commit_on, remembered, texts, upkeep, work_order

FACT = "Run the migrations before the seed script."


def dream(repo, *args):
    outcome = upkeep(repo, "dream", "--apply", *args)
    assert upkeep(repo, "dream", *args)["changes"] == []
    return outcome


def test_a_preview_changes_nothing(repo):
    repo.commit({".gitmem/a/one.md": FACT, ".gitmem/b/two.md": FACT})

    assert f"-{FACT}" in repo.gitmem("dream").out
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_duplicates_merge_and_links_follow(repo):
    linked = "See [the order](.gitmem/b/two.md).\n"
    repo.commit({".gitmem/a/one.md": FACT, ".gitmem/b/two.md": FACT.lower()[:-1], "MEMORY.md": linked})

    dream(repo)

    assert remembered(repo) == [FACT] and FACT.lower()[:-1] in archived(repo)
    assert repo.read("MEMORY.md") == "See [the order](.gitmem/a/one.md).\n"


def test_a_bank_loses_a_line_that_its_brief_has(repo):
    bank = ".kilocode/rules/memory-bank"
    repo.commit(
        {f"{bank}/brief.md": f"# Brief\n\n{FACT}\n", f"{bank}/tech.md": f"# Tech\n\n* {FACT}\n* Deno\n"}
    )

    dream(repo)

    assert repo.read(f"{bank}/tech.md") == "# Tech\n\n* Deno\n"
    assert repo.read(f"{bank}/brief.md") == f"# Brief\n\n{FACT}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": f"{FACT}\n", "CLAUDE.md": f"{FACT}\n", "MEMORY.md": f"{FACT}\n"},
        {"MEMORY.md": f"# M\n\n## Staging\n\n- {FACT}\n\n## Production\n\n- {FACT}\n"},
        {"MEMORY.md": f"1. {FACT}\n2. Deploy.\n3. {FACT}\n"},
        {
            ".gitmem/a/x.md": f"---\npaths: [api/**]\n---\n{FACT}",
            ".gitmem/a/y.md": f"---\npaths: [web/**]\n---\n{FACT}",
        },
        {".gitignore": "*.local.md\n", "MEMORY.local.md": FACT, ".gitmem/a/x.md": FACT},
        {".gitmem/people/ana.md": FACT, ".gitmem/people/ben.md": FACT},
    ],
    ids=["other tools' files", "other headings", "steps", "other paths", "personal", "other people"],
)
def test_the_same_words_are_not_always_a_duplicate(repo, files):
    repo.commit(files)

    assert dream(repo)["changes"] == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Workers do share the cache.", "Workers do not share the cache."),
        ("Retry a failed upload 3 times.", "Retry a failed upload 5 times."),
        ("The timeout is 30 seconds.", "The timeout is 60 seconds."),
    ],
)
def test_entries_that_differ_by_not_or_a_number_go_side_by_side(repo, one, other):
    repo.remember(one)
    repo.remember(other)
    repo.commit()

    order = work_order(dream(repo))

    assert remembered(repo) == sorted([one, other])
    assert one in order and other in order


def test_of_two_values_the_newer_wins(repo):
    commit_on(repo, "2024-01-01", {"MEMORY.md": "- `POOL_SIZE` is 5\n- Keep this.\n"})
    commit_on(repo, "2024-02-01", {".gitmem/facts/pool.md": "`POOL_SIZE` is 20.\n"})

    dream(repo)

    assert (repo.read("MEMORY.md"), remembered(repo)) == ("- Keep this.\n", ["`POOL_SIZE` is 20."])
    assert "`POOL_SIZE` is 5" in archived(repo)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("memory-bank/web.md", "memory-bank/worker.md"),
        (".gitmem/facts/web.md", ".gitmem/facts/worker.md"),
        (".gitmem/web/2024-01-01-port.md", ".gitmem/worker/2024-02-01-port.md"),
    ],
)
def test_two_subjects_may_each_have_their_own_value(repo, older, newer):
    commit_on(repo, "2024-01-01", {older: "`PORT` is 3000\n"})
    commit_on(repo, "2024-02-01", {newer: "`PORT` is 9000\n"})

    assert dream(repo)["changes"] == []


def test_the_brief_wins_over_a_newer_line(repo):
    commit_on(repo, "2024-01-01", {"memory-bank/projectbrief.md": "The API port is 8080.\n"})
    commit_on(repo, "2024-02-01", {"memory-bank/techContext.md": "- The API port is 3000.\n- Deno\n"})

    dream(repo)

    assert repo.read("memory-bank/techContext.md") == "- Deno\n"


def test_a_moved_name_is_fixed_and_an_entry_about_a_deleted_one_is_archived(repo):
    lesson = "Syncing is in `legacy/sync.py`. Vendors throttle at night."
    repo.commit({"src/auth.py": "login = 1\n", "legacy/sync.py": "sync = 2\n"})
    for text in ("Logins are in `src/auth.py`.", "The nightly job is in `legacy/sync.py`.", lesson):
        repo.remember(text)
    repo.commit()
    repo.commit({"src/auth.py": None, "src/login.py": "login = 1\n", "legacy/sync.py": None})

    outcome = dream(repo)

    assert remembered(repo) == ["Logins are in `src/login.py`.", lesson]
    assert "The nightly job" in archived(repo) and "legacy/sync.py" in work_order(outcome)


def test_what_only_this_branch_deleted_is_not_gone(repo):
    repo.commit({"legacy/sync.py": "sync = 2\n", ".gitmem/a/job.md": "The job is in `legacy/sync.py`.\n"})
    repo.git("switch", "-qc", "trial")
    repo.commit({"legacy/sync.py": None})

    assert dream(repo)["changes"] == []


@pytest.mark.parametrize("how", ["--no-ff", "--ff-only", "--squash", "deleted", "open"])
def test_a_branch_entry_goes_once_its_branch_has_landed(repo, how):
    lines = [f"line {number}\n" for number in range(20)]
    repo.commit({"a.txt": "".join(lines)})
    repo.git("switch", "-qc", "feat/login")
    repo.remember("--branch", "The mock server needs a restart.")
    repo.commit({"a.txt": "".join(["first\n", *lines])})
    repo.commit({"b.txt": "b"})
    repo.git("switch", "-q", "main")
    if how == "open":
        repo.git("checkout", "feat/login", "--", ".gitmem")
    else:
        if how != "--ff-only":
            repo.commit({"a.txt": "".join([*lines, "last\n"])})
        repo.git("merge", "-q", "--squash" if how == "deleted" else how, "feat/login")
    repo.commit()
    if how == "deleted":
        repo.git("branch", "-D", "feat/login")

    order = work_order(dream(repo))

    assert ("needs a restart" in archived(repo)) == (how != "open")
    assert ("gitmem remember -- 'The mock server needs a restart.'" in order) == (how != "open")


def section(title, lines=10):
    return f"## {title}\n\n" + "".join(f"- {title}, point {number}\n" for number in range(lines)) + "\n"


def test_the_oldest_diary_goes_first(repo):
    memory = "# Memory\n\n" + section("Layout") + section("2024-03-02") + section("Session 1 March 2024")
    link = "[Then](MEMORY.md#session-1-march-2024)\n"
    repo.commit({"MEMORY.md": memory, "AGENTS.md": link, ".gitmem/config.toml": "memory_lines = 35\n"})

    dream(repo)

    left = repo.read("MEMORY.md")
    assert section("Layout") in left and "2024-03-02, point 9" in left and len(left.splitlines()) <= 35
    [pointer] = re.findall(r"\((\.gitmem/\.archive/.*)\)", left)
    assert section("Session 1 March 2024").strip() in repo.read(pointer)
    assert repo.read("AGENTS.md") == f"[Then]({pointer}#session-1-march-2024)\n"


def test_reference_text_moves_only_after_the_diary(repo):
    layout = section("Layout", 30) + "See [the guide](docs/guide.md).\n\n"
    memory = "# Memory\n\n" + section("Rules") + layout + section("2024-03-02")
    commit_on(repo, "2024-03-09", {"MEMORY.md": memory, "docs/guide.md": ""})
    repo.write({".gitmem/config.toml": "memory_lines = 25\n"})

    dream(repo)

    assert section("Rules") in repo.read(
        "MEMORY.md"
    ) and "[Layout](.gitmem/reference/2024-03-09" in repo.read("MEMORY.md")
    assert remembered(repo) == [layout.strip().replace("(docs", "(../../docs")]
    assert "2024-03-02, point 9" in archived(repo)


def test_moved_history_stays_history(repo):
    past = "".join(f"### Phase {n}\n\n" + "The parser is in `src/old.py`.\n" * 30 + "\n" for n in range(2))
    repo.commit({"MEMORY.md": f"# Memory\n\n## History\n\n{past}", "src/old.py": "parse = 1\n"})
    repo.commit(
        {"src/old.py": None, "src/new.py": "parse = 1\n", ".gitmem/config.toml": "memory_lines = 20\n"}
    )

    dream(repo)

    assert [text.split("\n")[0] for text in remembered(repo)] == ["## History", "## History"]


def test_the_local_store_keeps_its_text_out_of_the_work_tree(repo):
    repo.commit()
    repo.write({".git/gitmem/a/one.md": FACT, ".git/gitmem/a/two.md": FACT})

    dream(repo, "--local")

    assert remembered(repo) == [FACT] and texts(repo.root) == {}


def test_the_global_index_is_rebuilt_inside_its_block(repo, home):
    readme = home / ".config/gitmem/README.md"
    repo.remember("--global", "Prefers tabs.")
    readme.write_text("# Mine\n\nMy own words.\n")
    dream(repo, "--global")
    readme.write_text(readme.read_text() + "\nMore of mine.\n")
    repo.remember("--global", "--category", "Work", "Standup is at nine.")

    dream(repo, "--global")

    text = readme.read_text()
    assert text.startswith("# Mine\n\nMy own words.\n") and text.endswith("\nMore of mine.\n")
    assert "[Prefers tabs.](Knowledge/" in text and "[Standup is at nine.](Work/" in text


def test_a_dream_is_due_once_and_applying_resets_it(repo):
    owner = repo.root / ".git"
    for session in ("a", "a", "b"):
        dream_clock.count_session(owner, session)

    assert not dream_clock.is_due(owner, 0, 3) and not dream_clock.is_due(owner, 1, 2)
    assert dream_clock.announce(owner, 0, 2) and not dream_clock.announce(owner, 0, 2)
    upkeep(repo, "dream")
    assert dream_clock.is_due(owner, 0, 2)
    upkeep(repo, "dream", "--apply")
    assert not dream_clock.is_due(owner, 0, 1)
