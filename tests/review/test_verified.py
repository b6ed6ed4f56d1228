import pytest

from tests.review.stories import FILES, MEMORY, PARALLEL, PARSED, RETRYING, UPLOAD, review, to_read

RECORDS = ".gitmem/.verified"


@pytest.fixture
def project(repo):
    repo.commit(FILES)
    return repo


def verify(repo, place, **options):
    result = repo.gitmem("verify", place, "--format", "json", **options)
    assert result.code == 0, result.err
    return result.json


def test_a_verified_line_stays_out_until_the_code_that_it_names_changes_again(project):
    project.stage({"src/uploader.py": RETRYING})
    assert UPLOAD in to_read(project, "--staged")

    record = verify(project, f"AGENTS.md:{UPLOAD}")

    assert list(record["code"]) == ["src/uploader.py#upload_batch"]
    assert project.git("status", "--porcelain", "AGENTS.md") == ""
    assert UPLOAD not in to_read(project, "--staged") + to_read(project)
    project.commit({"src/uploader.py": RETRYING.replace("len(batch)", "2")})
    assert UPLOAD not in to_read(project, "--base", "HEAD~1") + to_read(project)
    project.commit({"src/uploader.py": RETRYING.replace("send(batch)", "post(batch)")})
    assert UPLOAD in to_read(project, "--base", "HEAD~1")
    assert "since this line was verified" in project.gitmem("review").out


def test_a_verified_line_comes_back_once_it_is_reworded(project):
    project.commit({"src/uploader.py": RETRYING})
    verify(project, f"AGENTS.md:{UPLOAD}")
    project.commit({"AGENTS.md": MEMORY.replace("first timeout", "second timeout")})
    project.commit({"src/uploader.py": FILES["src/uploader.py"]})
    project.stage({"src/uploader.py": RETRYING})

    assert UPLOAD in to_read(project, "--staged")


def test_a_line_that_names_no_code_is_verified_for_the_change_in_hand(project):
    project.commit({"src/other.py": FILES["src/parser.py"]})
    project.stage({"src/parser.py": PARALLEL})

    verify(project, f"AGENTS.md:{PARSED}")

    assert PARSED not in to_read(project, "--staged")
    project.commit()
    assert PARSED not in to_read(project, "--base", "HEAD~1")
    project.stage({"src/other.py": PARALLEL})
    assert PARSED in to_read(project, "--staged")


def test_records_survive_a_squash_and_a_moved_line_and_never_conflict(project, tmp_path):
    base = project.git("rev-parse", "HEAD")
    for branch, files, line in (
        ("one", {"src/uploader.py": RETRYING}, UPLOAD),
        ("two", {"src/parser.py": PARALLEL}, PARSED),
    ):
        project.git("switch", "-qc", branch, base)
        project.commit(files)
        verify(project, f"AGENTS.md:{line}")
        project.commit()
    project.git("switch", "-q", "main")
    for branch in ("one", "two"):
        project.git("merge", "-q", "--squash", branch)
        project.commit()
    project.commit({"AGENTS.md": None, "CLAUDE.md": "Intro.\n\n" + MEMORY.replace("- ", "  * ")})
    clone = project.clone(tmp_path / "clone", "--single-branch")

    assert {PARSED + 2, UPLOAD + 2}.isdisjoint(to_read(clone, "--base", base) + to_read(clone))
    clone.git("rm", "-rq", RECORDS)
    clone.commit()
    assert {PARSED + 2, UPLOAD + 2} <= set(to_read(clone, "--base", base))


def test_one_call_writes_one_record_however_many_lines_it_holds(project):
    record = project.gitmem("verify", f"AGENTS.md:{UPLOAD}", f"AGENTS.md:{PARSED}", "--format", "json").json

    assert project.git("status", "--porcelain", "-uall") == f"?? {record['record']}"
    assert project.read(record["record"]).splitlines() == [
        "# Verified with gitmem. Records, version 2.",
        "line 754c30c7e7845dfc-5ae43861 `upload_batch()` gives up after the first timeout.",
        "1:6b0fa2e87303 src/uploader.py#upload_batch",
        "line 5547150fea9b5df2-5ae43861 Files are parsed sequentially, one at a time.",
    ]


def test_a_whole_file_is_verified_but_for_its_findings_and_a_stale_line_is_refused(project):
    project.commit({"AGENTS.md": f"{MEMORY}- Colours are in `src/colour.py`.\n"})
    project.git("mv", "src/colour.py", "src/hue.py")

    refused = project.gitmem("verify", f"AGENTS.md:{UPLOAD}", "AGENTS.md:12")
    assert (refused.code, "AGENTS.md:12 is stale: src/colour.py moved" in refused.err) == (2, True)
    assert not (project.root / ".gitmem").exists()

    whole = verify(project, "AGENTS.md")
    assert ([line["line"] for line in whole["lines"]], whole["left_out"]) == ([4, 5, 6, 7, 10, 11], 1)
    assert [(row.line, row.level) for row in review(project, "--all")] == [(12, "stale")]


def test_a_review_numbers_lines_as_verify_does_after_an_unstaged_edit(project):
    project.stage({"src/uploader.py": RETRYING})
    project.write({"AGENTS.md": f"A new first line.\n{MEMORY}"})

    assert to_read(project, "--staged")[0] == UPLOAD + 1
    assert f"gitmem verify AGENTS.md:{UPLOAD + 1}" in project.gitmem("review", "--staged").out


def test_after_a_private_install_the_record_stays_out_of_git_status(project):
    project.gitmem("install", "--private", "git")
    verify(project, f"AGENTS.md:{UPLOAD}")
    assert project.git("status", "--porcelain") == ""

    project.gitmem("uninstall")
    assert verify(project, f"AGENTS.md:{UPLOAD}")["record"].startswith(RECORDS)


@pytest.mark.parametrize("ignored", [True, False])
def test_the_record_of_a_personal_line_stays_in_the_local_store(project, ignored):
    project.commit({".gitignore": "*.local.md\n" * ignored, "AGENTS.md": None})
    project.write({"MEMORY.local.md": MEMORY, "src/uploader.py": RETRYING})
    assert UPLOAD in to_read(project)

    record = verify(project, f"MEMORY.local.md:{UPLOAD}")["record"]

    assert record.startswith((project.root / ".git/gitmem").as_posix())
    assert not (project.root / ".gitmem").exists()
    assert UPLOAD not in to_read(project)


def test_the_record_of_a_global_line_stays_in_the_global_store(project, home):
    path = home / ".config/gitmem/USER.md"
    path.parent.mkdir(parents=True)
    path.write_text("I like tabs.\n")

    assert verify(project, f"{path}:1")["record"].startswith(path.parent.as_posix())


def test_a_file_is_named_from_the_users_folder_or_as_reports_name_it(project):
    records = {
        verify(project, f"{name}:{UPLOAD}", cwd="src")["record"] for name in ("../AGENTS.md", "AGENTS.md")
    }

    assert len(records) == 1


def test_dream_drops_only_the_records_whose_line_is_gone(project):
    kept, spent = (verify(project, f"AGENTS.md:{line}")["record"] for line in (PARSED, UPLOAD))
    project.commit({"AGENTS.md": MEMORY.replace("first timeout", "third timeout")})

    assert "Dropped 1 record" in project.gitmem("dream", "--apply").out
    assert [(project.root / record).exists() for record in (kept, spent)] == [True, False]


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("AGENTS.md:0", "has 12 lines, so no line 0"),
        ("AGENTS.md:99", "has 12 lines, so no line 99"),
        ("AGENTS.md:two", "'two' is not a line number"),
        ("AGENTS.md:4-5", "'4-5' is not a line number"),
        ("AGENTS.md:", "'' is not a line number"),
        ("AGENTS.md:2", "is blank"),
        ("AGENTS.md:12", "holds a secret"),
        ("src/parser.py:1", "src/parser.py is not memory here"),
        ("AGENT.md:1", "there is no file AGENT.md"),
        (":1", "the file is missing"),
    ],
)
def test_a_bad_place_gets_a_clear_error_and_no_record(project, place, cause):
    project.write({"AGENTS.md": f"{MEMORY}- Token ghp_{'a1B2' * 9}\n"})

    result = project.gitmem("verify", place)

    assert (result.code, cause in result.err) == (2, True), result.err
    assert not (project.root / ".gitmem").exists()


def test_a_linked_folder_of_records_is_neither_read_nor_written_outside_the_repository(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".gitmem").mkdir()
    (project.root / RECORDS).symlink_to(tmp_path / "elsewhere")
    project.stage({"src/uploader.py": RETRYING})

    assert "leads outside" in project.gitmem("verify", f"AGENTS.md:{UPLOAD}").err
    assert not list((tmp_path / "elsewhere").iterdir())
    assert UPLOAD in to_read(project, "--staged")


def test_a_line_is_not_verified_by_its_equal_under_another_heading(project):
    line = "- `upload_batch()` gives up after the first timeout.\n"
    project.commit({"AGENTS.md": f"## Staging\n{line}\n## Production\n{line}"})
    project.stage({"src/uploader.py": RETRYING})

    verify(project, "AGENTS.md:2")

    assert to_read(project, "--staged") == to_read(project, "--all") == [5]


def test_a_record_clears_the_suspect_that_its_reader_saw_and_no_later_one(project):
    memory, langs = (
        "- We speak `en`, `fr` and `de`.\n- The pool has 5 connections.\n",
        'LANGS = ["en", "fr", "de"]\n',
    )
    project.commit({"AGENTS.md": memory, "app.py": langs, "db.yml": "pool: 5\n"})
    verify(project, "AGENTS.md")
    project.commit()
    project.commit({"app.py": langs.replace('"de"', '"de", "es"'), "db.yml": "pool: 9\n"})

    assert [(row.line, row.level) for row in review(project)] == [(1, "suspect"), (2, "review")]
    verify(project, "AGENTS.md:1")
    assert (project.check(), "SUSPECT" in project.gitmem("load").out) == ([], False)


def test_the_work_orders_last_step_records_the_lines_of_entries(repo):
    repo.commit({"cart.py": "def cart_total(items):\n    return sum(items)\n"})
    repo.gitmem("remember", "`cart_total()` adds the items up.", "--watch", "cart.py")
    repo.gitmem("remember", "`cart.py` has no tax in it.")
    repo.commit({"cart.py": "def cart_total(items):\n    return sum(items, 0)\n"})
    order = repo.gitmem("review", "--all", "--format", "prompt").out

    said = repo.gitmem(
        "verify", *order.partition("record that: `gitmem verify ")[2].partition("`")[0].split()
    ).out

    assert ("nothing to record" in said, "Left out" in said) == (False, False)
    assert (repo.check(), to_read(repo, "--all")) == ([], [])
