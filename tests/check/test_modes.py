import pytest

from tests.check.stories import CODE, LINE, MOVE, PROJECT, seen

STALE = [("stale", "path", "src/auth.py")]


def test_moving_a_named_file_blocks_the_commit(repo):
    repo.commit(PROJECT)
    repo.stage(MOVE)

    [found] = repo.check("--staged")

    assert (found.file, found.line, found.replacement, found.commit) == (
        "AGENTS.md",
        1,
        "src/tokens.py",
        None,
    )


def test_a_mend_counts_only_once_it_is_staged(repo):
    repo.commit(PROJECT)
    repo.stage(MOVE)
    repo.write({"AGENTS.md": LINE.replace("auth", "tokens")})
    assert seen(repo.check("--staged")) == STALE

    repo.stage()
    assert repo.check("--staged") == []


def test_an_unstaged_deletion_is_no_part_of_the_commit(repo):
    repo.commit(PROJECT)
    repo.write({"src/auth.py": None})

    assert repo.check("--staged") == []


def test_touching_the_memory_file_proves_nothing(repo):
    repo.commit(PROJECT)
    repo.stage({**MOVE, "AGENTS.md": "# Notes\n\n" + LINE})

    assert [found.line for found in repo.check("--staged")] == [3]


@pytest.mark.parametrize(
    "change", [{}, {"src/app.py": "print('down')\n"}, {"AGENTS.md": LINE + "\nBe brief.\n"}]
)
def test_old_rot_passes_in_silence(repo, change):
    repo.commit(PROJECT)
    repo.commit(MOVE)
    repo.stage(change)

    result = repo.gitmem("check", "--staged")

    assert (result.code, result.out, result.err) == (0, "", "")


def test_the_first_commit_breaks_nothing(repo):
    repo.stage(PROJECT)

    assert repo.check("--staged") == repo.check() == []


def two_branches(repo, on_topic, on_main):
    repo.commit({**PROJECT, "AGENTS.md": "Be brief.\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit(on_topic)
    repo.git("switch", "-q", "main")
    repo.commit(on_main)


@pytest.mark.parametrize("sides", [({"AGENTS.md": LINE}, MOVE), (MOVE, {"AGENTS.md": LINE})])
def test_a_merge_answers_for_what_neither_parent_had_broken(repo, sides):
    two_branches(repo, *sides)
    repo.git("merge", "--no-commit", "topic")

    assert seen(repo.check("--staged")) == STALE


@pytest.mark.parametrize("culprit", ["main", "topic"])
def test_a_merge_does_not_answer_for_what_a_parent_broke(repo, culprit):
    repo.commit(PROJECT)
    repo.git("branch", "topic")
    for branch in ("topic", "main"):
        repo.git("switch", "-q", branch)
        repo.commit(MOVE if branch == culprit else {"README.md": "Hello\n"})
    repo.git("merge", "--no-commit", "topic")

    assert repo.check("--staged") == []


def test_a_merge_answers_for_what_it_deletes_itself(repo):
    two_branches(repo, {"AGENTS.md": LINE}, {"README.md": "Hello\n"})
    repo.git("merge", "--no-commit", "topic")
    repo.stage({"src/auth.py": None})
    assert seen(repo.check("--staged")) == STALE

    merge = repo.commit()
    assert [found.commit for found in repo.check("--base", "HEAD^")] == [merge]


def test_a_range_names_the_commit_that_broke_the_line(repo):
    repo.commit(PROJECT)
    repo.git("switch", "-qc", "topic")
    culprit = repo.commit(MOVE)
    repo.commit({"README.md": "Hello\n"})
    repo.stage({"AGENTS.md": "Be brief.\n"})

    [found] = repo.check("--base", "main")

    assert (found.level, found.commit, found.replacement) == ("stale", culprit, "src/tokens.py")


def test_a_range_leaves_out_what_was_broken_before_it_or_mended_in_it(repo):
    repo.commit({**PROJECT, "CLAUDE.md": "Start at `src/app.py`.\n"})
    repo.commit(MOVE)
    repo.git("switch", "-qc", "topic")
    repo.commit({"src/app.py": None})
    repo.commit({"src/app.py": "print('back')\n"})

    assert repo.check("--base", "main") == []


def test_a_range_does_not_answer_for_what_the_base_did_meanwhile(repo):
    repo.commit(PROJECT)
    repo.git("branch", "topic")
    repo.commit(MOVE)
    repo.git("switch", "-q", "topic")
    repo.commit({"README.md": "Hello\n"})
    assert repo.check("--base", "main") == []

    repo.git("merge", "-q", "--no-edit", "main")
    assert repo.check("--base", "main") == []


def test_a_branch_that_adds_a_file_and_its_line_and_then_renames_the_file(repo):
    repo.commit({"README.md": "Hello\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit(PROJECT)
    culprit = repo.commit(MOVE)

    [found] = repo.check("--base", "main")

    assert (found.level, found.commit, found.replacement) == ("stale", culprit, "src/tokens.py")


def test_a_new_line_about_a_file_that_another_branch_deleted_first(repo):
    two_branches(repo, {"AGENTS.md": LINE}, {"src/auth.py": None})
    repo.git("switch", "-q", "--detach")
    repo.git("merge", "-q", "--no-edit", "topic")
    assert seen(repo.check("--base", "main")) == STALE

    repo.git("switch", "-q", "topic")
    repo.git("merge", "-q", "--no-edit", "main")
    assert seen(repo.check("--base", "main")) == STALE


def test_a_recorded_parent_is_a_base_at_depth_one(repo, tmp_path):
    base = repo.commit(PROJECT)
    repo.commit(MOVE)
    clone = repo.clone(tmp_path / "clone", "--depth=1")
    clone.git("fetch", "-q", "--depth=1", "origin", base)

    assert seen(clone.check("--base", base)) == STALE


def test_named_files_limit_the_check_from_any_folder(repo):
    repo.commit({**PROJECT, "src/AGENTS.md": "Read `auth.py` first.\n"})
    repo.stage({"src/auth.py": None})

    result = repo.gitmem("check", "--staged", "--format", "json", "AGENTS.md", cwd="src")

    assert [found["file"] for found in result.json["findings"]] == ["src/AGENTS.md"]


def test_a_linked_file_is_reported_once_under_its_real_name(repo):
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.commit(PROJECT)
    repo.stage(MOVE)

    assert [found.file for found in repo.check("--staged", "CLAUDE.md")] == ["AGENTS.md"]


def test_memory_that_leads_outside_is_neither_read_nor_fixed(repo, tmp_path):
    outside = tmp_path / "outside.md"
    outside.write_text(LINE)
    (repo.root / "MEMORY.md").symlink_to(outside)
    repo.commit({"src/auth.py": CODE, "CLAUDE.md": "@../outside.md\n"})
    repo.stage(MOVE)

    for mode in (["--staged"], []):
        result = repo.gitmem("check", "--fix", *mode)
        assert (result.code, result.err.count("outside the repository")) == (0, 2)
    assert outside.read_text() == LINE


def test_checking_leaves_the_work_tree_and_the_index_alone(repo):
    repo.commit(PROJECT)
    repo.commit({"src/app.py": None})
    repo.stage(MOVE)
    repo.write({"scratch.txt": "mine\n"})
    status = repo.git("status", "--porcelain", "--ignored")
    index = (repo.root / ".git/index").read_bytes()

    for mode in (["--staged"], ["--base", "HEAD~"], []):
        repo.check(*mode)

    assert (repo.root / ".git/index").read_bytes() == index
    assert repo.git("status", "--porcelain", "--ignored") == status


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--base", "nowhere"], "no commit is named 'nowhere'"),
        (["--base", ""], "no commit is named"),
        (["--base", "--all"], "no commit is named"),
        (["--base", "island"], "no commit in common"),
        (["--staged", "--base", "main"], "one of --staged and --base"),
        (["--format", "xml"], "xml"),
        (["--fail-on", "always"], "always"),
        (["src/app.py"], "is not memory"),
        (["--staged", "NOPE.md"], "is not memory"),
        (["../elsewhere.md"], "outside the repository"),
    ],
)
def test_bad_input_gets_one_line_with_the_cause(repo, args, cause):
    repo.commit(PROJECT)
    repo.git("branch", "island", repo.git("commit-tree", "-m", "Alone", "HEAD^{tree}"))

    result = repo.gitmem("check", *args)

    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


@pytest.mark.parametrize("mode", [[], ["--staged"], ["--base", "main"]])
def test_outside_a_repository_there_is_nothing_to_check(repo, mode):
    result = repo.gitmem("check", *mode, cwd="..")

    assert result.code == 2
    assert "not in a git work tree" in result.err
