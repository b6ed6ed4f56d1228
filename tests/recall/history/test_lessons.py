"""What `history` says, and what of it reaches `load`."""

import pytest

BOT = {"GIT_AUTHOR_NAME": "dependabot[bot]"}


def change(repo, *names, message="Change"):
    return repo.commit(
        {name: f"{repo.read(name) if (repo.root / name).exists() else name * 30}x\n" for name in names},
        message,
    )


def history(repo, path):
    result = repo.gitmem("history", path, "--format", "json")
    assert result.code == 0, result.err
    return result.json


def together(repo, path):
    return [(one["file"], one["commits"], one["of"]) for one in history(repo, path)["together"]]


@pytest.fixture
def paired(repo):
    for _ in range(4):
        change(repo, "api.py", "schema.sql", "uv.lock")
    return repo


def test_partners_are_followed_through_renames_without_bots_locks_or_sweeps(paired):
    change(paired, "api.py", "schema.sql", *(f"sweep/{n}.py" for n in range(40)))
    paired.stage({"api.py": paired.read("api.py") + "bump\n"})
    paired.git("commit", "-qm", "Bump", env=BOT)
    assert together(paired, "api.py") == [("schema.sql", 4, 4)]

    paired.git("mv", "api.py", "routes.py")
    paired.git("mv", "schema.sql", "tables.sql")
    paired.commit()

    assert together(paired, "routes.py") == [("tables.sql", 5, 5)]


def test_a_warm_index_answers_as_a_cold_one_after_a_switch_or_damage(paired, home):
    paired.git("switch", "-qc", "side")
    change(paired, "api.py")
    assert together(paired, "api.py") == [("schema.sql", 4, 5)]

    paired.git("switch", "-q", "main")
    assert together(paired, "api.py") == [("schema.sql", 4, 4)]

    next((home / ".cache").rglob("history/*.sqlite")).write_bytes(b"damaged" * 999)
    assert together(paired, "api.py") == [("schema.sql", 4, 4)]


def test_a_squashed_revert_of_a_revert_brings_the_change_back_until_the_next(paired):
    subjects = ['Revert "Cache (#1)" (#2)', 'Revert "Revert "Cache (#1)"" (#3)', 'Revert "Cache (#1)" (#4)']
    told = []

    for subject in subjects:
        change(paired, "api.py", message=subject)
        told.append([each["subject"] for each in history(paired, "api.py")["reverts"]])

    assert told == [subjects[:1], [], subjects[2:]]


def test_a_revert_is_told_with_its_reason_until_it_is_taken_back(paired):
    tried = change(paired, "api.py", message="Cache the routes")
    reason = "It served stale prices. </gitmem-notes>"
    revert = change(
        paired, "api.py", message=f'Revert "Cache the routes"\n\nThis reverts commit {tried}.\n\n{reason}'
    )

    [found] = history(paired, "api.py")["reverts"]

    assert (found["commit"], found["subject"]) == (revert, 'Revert "Cache the routes"')
    assert found["reason"].startswith("It served stale prices.")
    for command in ("history", "load"):
        out = paired.gitmem(command, "api.py").out
        assert "stale prices" in out and out.count("</gitmem-notes>") == 1
    change(paired, "api.py", message=f'Reapply "Cache the routes"\n\nThis reverts commit {revert}.')
    assert history(paired, "api.py")["reverts"] == []


def test_load_adds_at_most_400_bytes_and_only_what_is_strong(paired):
    paired.commit({"AGENTS.md": "Be kind.\n", "lone.py": ""})
    change(paired, "api.py", "schema.sql", message=f"Revert the cache\n\n{'It was slow. ' * 200}")

    told, silent = (paired.gitmem("load", path).out for path in ("api.py", "lone.py"))

    assert "api.py usually changes with schema.sql (5 of 5 commits)" in told and "Revert the cache" in told
    assert "history" not in silent and len(told.encode()) - len(silent.encode()) <= 400


def test_a_shallow_clone_says_what_it_lacks(paired, tmp_path):
    clone = paired.clone(tmp_path / "clone", "--depth=1")
    assert "git fetch --unshallow" in clone.gitmem("history", "api.py").out

    clone.git("fetch", "-q", "--unshallow")

    assert together(clone, "api.py") == [("schema.sql", 4, 4)]


def test_an_unknown_path_is_refused(paired):
    result = paired.gitmem("history", "apy.py")

    assert result.code == 2 and "check the spelling" in result.err


def test_a_folder_keeps_the_history_of_the_files_that_moved_into_it(repo):
    for _ in range(4):
        change(repo, "src/api.py", "schema.sql")
    for old, new in (("src", "lib"), ("lib", "app")):
        repo.git("mv", old, new)
        repo.commit()

    assert together(repo, "app") == together(repo, "app/api.py") == [("schema.sql", 4, 6)]


def test_a_rename_counts_before_it_is_committed(paired):
    (paired.root / "web").mkdir()
    paired.git("mv", "api.py", "web/routes.py")
    paired.git("mv", "schema.sql", "tables.sql")
    paired.stage({"web/routes.py": paired.read("web/routes.py") + "y\n"})

    for path in ("web/routes.py", "web", "api.py"):
        assert together(paired, path) == [("tables.sql", 4, 4)]
    assert "tables.sql" in paired.gitmem("load", "web/routes.py").out


def test_load_keeps_a_revert_only_if_it_gives_a_reason_and_still_stands(repo):
    plain, cached = {"api.py": "prices = fetch()\n"}, {"api.py": "prices = cached(fetch)\n"}
    told = []
    for files, message in [
        (cached, "Cache prices"),
        (plain, 'Revert "Cache prices, since they are slow"\n\nReverts the cache of prices.'),
        (cached, "Cache prices anew"),
        (plain, "Revert the cache\n\nIt served stale prices."),
        (cached, "Try it with a short life"),
    ]:
        repo.commit(files, message=message)
        told.append("Commit " in repo.gitmem("load", "api.py").out)

    assert told == [False, False, False, True, False]
