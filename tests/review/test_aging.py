import os

import pytest

from tests.review.stories import FILES, MEMORY, PARALLEL, PARSED, RETRYING, UPLOAD, review, to_read

LINES = "- `upload_batch()` sends once.\n- `describe()` counts.\n- `src/colour.py` holds the palette.\n"


def test_a_line_whose_code_changed_comes_with_the_commits_that_did_it(repo):
    palette = "".join(f"SHADE_{number} = {number}\n" for number in range(40))
    repo.commit({**FILES, "AGENTS.md": LINES, "src/colour.py": palette})
    rewrite = repo.commit({"src/uploader.py": RETRYING.replace("send(", "post(")}, "Retry uploads")
    repo.commit(
        {"src/colour.py": palette + "HUE = 2\n", "src/uploader.py": repo.read("src/uploader.py") + "A = 1\n"}
    )

    first, *others = review(repo)

    assert (first.line, 2 in [row.line for row in others]) == (1, False)
    assert [(each["commit"], each["subject"]) for each in first.commits] == [(rewrite, "Retry uploads")]
    assert first.message.startswith("since this line was written: it names `upload_batch`, which changed")
    assert "-    return send(batch)" in first.evidence[0]["diff"].replace("        ", "    ")
    assert "Retry uploads" in repo.gitmem("review").out


def test_a_line_written_after_the_change_is_not_old(repo):
    repo.commit({**FILES, "AGENTS.md": "Intro.\n"})
    repo.commit({"src/uploader.py": RETRYING})
    repo.commit({"AGENTS.md": LINES})

    assert to_read(repo) == []


def test_uncommitted_changes_come_first(repo):
    repo.commit(FILES)
    repo.commit({"src/uploader.py": RETRYING})
    repo.write({"src/parser.py": PARALLEL})

    lines = to_read(repo)

    assert lines.index(PARSED) < lines.index(UPLOAD)
    assert UPLOAD not in to_read(repo, "--sure")


def test_a_folder_has_changed_when_the_names_in_it_have(repo):
    repo.commit({**FILES, "AGENTS.md": "- `src/` has the parser, the uploader and the colours.\n"})
    repo.commit({"src/parser.py": PARALLEL})
    assert to_read(repo) == []

    added = repo.commit({"src/mailer.py": "A = 1\n"})
    [row] = review(repo)
    assert (row.commit, "src/mailer.py, which is new" in row.message) == (added, True)


def test_a_personal_line_is_as_old_as_its_files_last_edit(repo, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
    repo.commit({**FILES, "AGENTS.md": "Intro.\n", ".gitignore": "*.local.md\n"})
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2022-01-01T00:00:00Z")
    repo.commit({"src/uploader.py": RETRYING, "MEMORY.local.md": MEMORY})
    assert to_read(repo) == []

    os.utime(repo.root / "MEMORY.local.md", (1_600_000_000,) * 2)
    assert to_read(repo) == [UPLOAD]


def test_a_shallow_clone_knows_no_ages_and_still_answers(repo, tmp_path):
    repo.commit(FILES)
    repo.commit({"src/uploader.py": RETRYING})

    assert to_read(repo) == [UPLOAD]
    assert to_read(repo.clone(tmp_path / "shallow", "--depth=1")) == []


def test_update_orders_a_reading_of_the_lines_that_recent_work_concerns(repo):
    repo.commit(FILES)
    repo.commit({"src/parser.py": PARALLEL})

    chores = repo.gitmem("update", "--format", "json").json["work_order"]

    [chore] = [chore for chore in chores if chore["ask"].startswith(f"read line {PARSED},")]
    assert chore["commands"][0].startswith(f"gitmem verify AGENTS.md:{PARSED}")


@pytest.mark.parametrize("is_verified", [False, True])
@pytest.mark.parametrize("name", ["upload_batch()", "uploader.py"])
def test_code_is_followed_to_where_it_moved(repo, name, is_verified):
    repo.commit({**FILES, "AGENTS.md": f"- `{name}` sends once.\n"})
    if is_verified:
        repo.gitmem("verify", "AGENTS.md:1")
    repo.commit({"src/uploader.py": None, "lib/uploader.py": FILES["src/uploader.py"]}, "Move")
    assert to_read(repo) == []
    repo.commit({"lib/uploader.py": RETRYING}, "Retry uploads")

    [found] = review(repo)

    assert found.evidence[0]["file"] == "lib/uploader.py"
    assert [each["subject"] for each in found.commits] == ["Retry uploads"]


def test_verifying_a_line_leaves_its_equal_in_another_folder_in_review(repo):
    line = "- `run.py` retries 3 times.\n"
    repo.commit(
        {"a/AGENTS.md": line, "b/AGENTS.md": line, "a/run.py": "retry(3)\n", "b/run.py": "retry(3)\n"}
    )
    repo.commit({"a/run.py": "retry(3, wait)\n", "b/run.py": "retry(5)\n"})

    repo.gitmem("verify", "a/AGENTS.md:1")

    assert [(row.file, "was written" in row.message) for row in review(repo)] == [("b/AGENTS.md", True)]


def test_a_name_that_no_code_has_is_offered_whether_or_not_it_ever_had_it(repo):
    repo.commit({**FILES, "AGENTS.md": "- Call `flush_uploads` last.\n- Call `upload_batch` first.\n"})

    assert [(row.line, row.message) for row in review(repo)] == [(1, "no code has `flush_uploads`")]


@pytest.mark.parametrize("line", ["Do NOT call `flush_uploads`.", "Name it well, e.g. `flush_uploads`."])
def test_a_name_that_is_forbidden_or_an_example_need_not_exist(repo, line):
    repo.commit({**FILES, "AGENTS.md": f"- {line}\n"})

    assert review(repo) == []


def rows_of(template, names):
    return "".join(template.format(name) for name in names)


COURIERS = ["pigeon", "barge", "camel", "zeppelin"]


@pytest.mark.parametrize(
    ("code", "place"),
    [
        (lambda names: {f"couriers/{name}.py": "" for name in names}, "couriers/"),
        (lambda names: {"post.py": rows_of('register("{}", fare)\n', names)}, "post.py"),
        (lambda names: {"post.yml": "by:\n" + rows_of("  - {}\n", names) + "to:\n  - moon\n"}, "post.yml"),
    ],
)
def test_a_list_that_never_had_all_of_its_set_comes_with_the_rest(repo, code, place):
    repo.commit(code(COURIERS))
    repo.commit({"AGENTS.md": "- Mail goes by pigeon, barge or camel.\n"})

    [row] = review(repo)
    assert row.message == f"its list may lag behind {place}"
    assert row.evidence[0]["diff"].removesuffix(".py") == " besides those named, it has zeppelin"

    repo.commit({"AGENTS.md": "- Mail goes by pigeon, barge, zeppelin or camel.\n"})
    assert review(repo) == []


@pytest.mark.parametrize(
    ("line", "others"),
    [
        ("Mail goes by pigeon, barge, camel, etc.", []),
        ("Mail goes by pigeon, barge or camel.", ["sled", "mule", "canoe", "rocket"]),
    ],
)
def test_an_open_list_or_a_few_of_many_is_only_a_selection(repo, line, others):
    repo.commit({"post.py": rows_of('register("{}")\n', COURIERS + others), "AGENTS.md": f"- {line}\n"})

    assert review(repo) == []


def test_what_a_list_leaves_out_is_not_shown_if_it_may_be_a_secret(repo):
    code = rows_of('password = "{}"\n', COURIERS)
    repo.commit({"post.py": code, "AGENTS.md": "- Mail goes by pigeon, barge or camel.\n"})

    assert "zeppelin" not in repo.gitmem("review").out + repo.gitmem("review", "--all").out


def long_memory(*lines):
    """Long enough to be held to the full threshold."""
    filler = (f"Desk `{chr(97 + n // 26)}{chr(97 + n % 26)}` is quiet." for n in range(60))
    return rows_of("- {}\n", [*lines, *filler])


def test_in_a_long_memory_a_line_is_offered_once_its_file_has_lost_its_words(repo):
    memory = long_memory("`post.py` seals each parcel with beeswax and twine.", "`post.py` weighs parcels.")
    repo.commit({"post.py": "seal(parcel, beeswax, twine)\nweigh(parcel)\n", "AGENTS.md": memory})
    repo.commit({"post.py": "seal(parcel, beeswax, twine)\nweigh(parcel)\nstamp(parcel)\n"})
    assert to_read(repo) == []

    repo.commit({"post.py": "seal(parcel, glue)\nweigh(parcel)\nstamp(parcel)\n"})
    assert to_read(repo) == [1]


def test_a_count_is_offered_once_work_has_gone_on_but_a_measure_is_not(repo):
    repo.commit({**FILES, "AGENTS.md": long_memory("We have 40 branch offices.", "Lunch takes 40 minutes.")})
    assert to_read(repo) == []

    repo.commit({"src/colour.py": "HUE = 2\n"})
    assert [(row.line, "count" in row.message) for row in review(repo)] == [(1, True)]


def test_a_line_that_says_much_the_same_as_a_stale_one_is_offered(repo):
    memory = long_memory(
        "Nightly ledger exports run from `cron/ledger.sh`.", "Nightly ledger exports run from cron."
    )
    repo.commit({**FILES, "cron/ledger.sh": "true\n", "AGENTS.md": memory})
    assert review(repo) == []

    repo.commit({"cron/ledger.sh": None})
    assert [(row.line, row.level) for row in review(repo)] == [(1, "stale"), (2, "review")]
