import pytest

from gitmem.review import edits
from tests.review.stories import (
    CACHED,
    FILES,
    MEMORY,
    PARALLEL,
    PARSED,
    RETRYING,
    UPLOAD,
    UPLOADER,
    WEBHOOK,
    review,
    to_read,
)


@pytest.fixture
def project(repo):
    repo.commit(FILES)
    return repo


def test_a_sentence_that_shares_rare_words_with_the_diff_comes_with_that_diff(project):
    project.stage({"src/parser.py": PARALLEL})

    first = review(project, "--staged")[0]

    assert (first.file, first.line, first.level, first.sure) == ("AGENTS.md", PARSED, "review", True)
    assert first.evidence[0]["file"] == "src/parser.py"
    assert "-    # Files are parsed sequentially." in first.evidence[0]["diff"]
    assert project.check("--staged") == []


def test_a_memory_of_one_line_does_not_interrupt_for_a_word_in_common(repo):
    repo.commit({"AGENTS.md": "- Inspect each ledger before you merge.\n", "guide.md": "Hello.\n"})
    repo.stage({"guide.md": "Hello.\nVisitors may inspect the gardens.\n"})

    assert to_read(repo, "--staged", "--sure") == []


def test_a_sentence_of_everyday_words_is_found_too(repo):
    before = "def parse_all(files):\n    return [parse(file) for file in files]\n"
    repo.commit({"AGENTS.md": "Files are parsed one at a time.\n", "src/reader.py": before})
    repo.stage({"src/reader.py": PARALLEL})

    assert to_read(repo, "--staged") == [1]


def test_an_unrelated_change_puts_no_line_to_review(project):
    project.stage({"src/colour.py": "HUE = 2\n"})

    result = project.gitmem("review", "--staged")

    assert (result.code, result.out) == (0, "No line to review.\n")


def test_a_line_is_concerned_by_the_body_of_the_function_that_it_names(project):
    project.stage({"src/uploader.py": RETRYING})
    first = review(project, "--staged")[0]
    project.stage({"src/uploader.py": UPLOADER.replace("len(batch)", "str(batch)")})

    assert first.line == UPLOAD
    assert "it names `upload_batch`, which changed in src/uploader.py" in first.message
    assert to_read(project, "--staged", "--sure") == []


@pytest.mark.parametrize(("folder", "is_named"), [("billing", True), ("search", False)])
def test_a_name_that_every_folder_has_means_the_folder_that_the_line_speaks_of(repo, folder, is_named):
    repo.commit({"AGENTS.md": "Billing starts in its `index.ts`.\n", f"src/{folder}/index.ts": "go(1)\n"})
    repo.stage({f"src/{folder}/index.ts": "go(2)\n"})

    assert any("it names" in row.message for row in review(repo, "--staged")) == is_named


def test_a_method_is_known_without_a_keyword_before_it_and_a_call_is_no_definition(repo):
    code = (
        "class Box {\n  int fitAll() {\n    return 1;\n  }\n  void use() {\n    packAll(\n      1);\n  }\n}\n"
    )
    repo.commit({"AGENTS.md": "- `fitAll()` is quick.\n- `packAll()` is slow.\n", "Box.java": code})
    repo.stage({"Box.java": code.replace("1", "2")})

    assert [row.line for row in review(repo, "--staged") if "it names" in row.message] == [1]


def test_a_line_is_concerned_by_the_function_that_its_heading_names(repo):
    repo.commit(
        {**FILES, "AGENTS.md": "## `upload_batch`\nIt never tries again.\n\n## Else\nWe like tabs.\n"}
    )
    repo.stage({"src/uploader.py": RETRYING})

    messages = {row.line: row.message for row in review(repo, "--staged")}

    assert "it stands under `upload_batch`" in messages[2]
    assert 5 not in messages


def test_a_sentence_that_the_docs_lost_leads_to_its_like_in_memory(project):
    project.commit({"README.md": "All results are cached on the disk between runs.\n"})
    project.stage({"README.md": "Nothing is kept.\n"})

    first = review(project, "--staged")[0]

    assert (first.line, first.message) == (CACHED, "it resembles a line that README.md lost")


def test_a_not_yet_is_offered_when_its_subject_arrives(project):
    project.stage({"src/webhooks.py": "def deliver_webhook(event):\n    return delivery(event)\n"})

    first = review(project, "--staged")[0]

    assert first.line == WEBHOOK
    assert "missing or planned" in first.message


@pytest.mark.parametrize(("message", "lines"), [("Stop caching results on disk", [CACHED]), ("Tidy", [])])
def test_a_commit_message_can_be_the_only_sign(project, message, lines):
    project.commit({"src/colour.py": "HUE = 2\n"}, message)

    assert to_read(project, "--base", "HEAD~1") == lines


def test_a_repeated_line_counts_once_and_has_a_row_for_each_file(project):
    project.commit({"CLAUDE.md": MEMORY.replace("- ", "* ")})
    project.stage({"src/parser.py": PARALLEL, "src/uploader.py": RETRYING})

    rows = review(project, "--staged", "--limit", "1")

    assert [row.file for row in rows] == ["AGENTS.md", "CLAUDE.md"]
    assert "also in CLAUDE.md:" in project.gitmem("review", "--staged").out


def test_findings_come_first_and_their_lines_are_not_offered_again(project):
    project.stage({"src/uploader.py": None, "src/parser.py": PARALLEL})

    rows = review(project, "--staged")

    assert [(row.line, row.level) for row in rows[:2]] == [(UPLOAD, "stale"), (PARSED, "review")]
    assert [row.line for row in rows].count(UPLOAD) == 1


def test_a_line_that_the_change_wrote_is_not_offered_but_one_that_it_moved_is(project):
    rewritten = MEMORY.replace("sequentially, one at a time", "in a pool, not sequentially")
    project.stage({"src/parser.py": PARALLEL, "AGENTS.md": rewritten})
    assert PARSED not in to_read(project, "--staged")

    lines = MEMORY.splitlines()
    project.stage({"AGENTS.md": "\n".join([*lines[:3], *lines[4:], lines[3]])})
    assert to_read(project, "--staged")[0] == len(lines)


def test_only_the_named_files_are_reviewed(project):
    project.commit({"CLAUDE.md": "Each of the files is parsed sequentially.\n"})
    project.stage({"src/parser.py": PARALLEL})

    assert {row.file for row in review(project, "--staged", "CLAUDE.md")} == {"CLAUDE.md"}
    assert project.gitmem("review", "--staged", "src/parser.py").code == 2


def test_an_ignored_line_is_not_offered(repo):
    repo.commit({**FILES, "AGENTS.md": MEMORY.replace("at a time.", "at a time. <!-- gitmem:ignore -->")})
    repo.stage({"src/parser.py": PARALLEL})

    assert PARSED not in to_read(repo, "--staged")


@pytest.mark.parametrize("name", ["src/pärser é.py", 'src/a"b\\c.py', "src/tab\there.py"])
def test_files_as_people_save_and_name_them_give_the_same_review(repo, name):
    def saved(text):
        return ("\ufeff" + text.replace("\n", "\r\n")).encode()

    repo.commit({"AGENTS.md": saved(MEMORY), name: saved(FILES["src/parser.py"])})
    repo.stage({name: saved(PARALLEL)})

    first = review(repo, "--staged")[0]

    assert (first.line, first.evidence[0]["file"]) == (PARSED, name)


@pytest.mark.parametrize("form", ["text", "json", "markdown"])
def test_no_form_shows_a_secret_of_the_diff_or_lets_it_act(project, form):
    token = "ghp_" + "a1B2" * 9
    edit = f"def parse_all(files):\n    parsed = '{token}'\n    files_parsed = '\x1b[2J'\n"
    project.stage({"src/parser.py": edit})

    out = project.gitmem("review", "--staged", "--format", form).out

    assert "sequentially" in out and "withheld" in out
    assert token not in out and "\x1b" not in out


def test_a_large_change_is_read_in_part_and_says_so(project, monkeypatch):
    monkeypatch.setattr(edits, "MOST_FILES", 3)
    project.stage({"src/parser.py": PARALLEL, **{f"gen/file{n}.py": f"A = {n}\n" for n in range(6)}})

    assert to_read(project, "--staged")[0] == PARSED
    assert "skipped all or part of 4 changed files" in project.gitmem("review", "--staged").out


def test_the_first_commit_and_a_repository_without_memory_are_no_error(repo):
    repo.stage({"a.py": "A = 1\n"})
    assert "no memory here" in repo.gitmem("review", "--staged").out

    repo.stage(FILES)
    assert review(repo, "--staged") == review(repo) == []
