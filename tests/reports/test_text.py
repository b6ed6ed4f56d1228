import pytest

from tests.check.stories import CODE, LINE, MOVE, PROJECT, after_change


def test_a_stale_line_is_shown_with_what_to_do(repo):
    repo.commit(PROJECT)
    repo.stage(MOVE)

    result = repo.gitmem("check", "--staged")

    assert (result.code, result.err) == (1, "")
    assert result.out.splitlines() == [
        "AGENTS.md:1: stale path: src/auth.py moved to src/tokens.py",
        "    1 │ Tokens are checked in `src/auth.py`.",
        "      │                        ^^^^^^^^^^^",
        "1 stale line. Fix it with `gitmem check --staged --fix`, then stage the edit.",
        "To keep a line as it is, end it with <!-- gitmem:ignore -->",
    ]


def test_a_line_is_shown_once_however_many_files_repeat_it(repo):
    repo.commit({**PROJECT, "CLAUDE.md": LINE, "GEMINI.md": "\n" + LINE})
    repo.stage(MOVE)

    out = repo.gitmem("check", "--staged").out

    assert out.count("Tokens are checked") == 1
    assert "also in CLAUDE.md:1, GEMINI.md:2" in out
    assert len(repo.check("--staged")) == 3


def test_one_line_that_means_two_files_is_shown_for_each(repo):
    files = {f"{name}/src/auth.py": f"# {name}\n" for name in ("api", "web")}
    repo.commit({**files, "api/AGENTS.md": LINE, "web/AGENTS.md": LINE})
    repo.stage(dict.fromkeys(files))

    out = repo.gitmem("check", "--staged").out

    assert all(f"{path} is gone" in out for path in files)


@pytest.mark.parametrize(("lead", "width"), [("令牌在 ", 7), ("-\tSee ", 6), ("Cafe\u0301 ", 5)])
def test_the_marks_stand_under_the_name(repo, lead, width):
    after_change(repo, lead + "src/auth.py", {"src/auth.py": CODE}, MOVE)

    assert repo.gitmem("check", "--staged").out.splitlines()[2] == f"      │ {' ' * width}{'^' * 11}"


def test_a_long_line_is_cut_around_the_name(repo):
    after_change(repo, "word " * 500 + "src/auth.py" + " word" * 500, {"src/auth.py": CODE}, MOVE)

    line, marks = repo.gitmem("check", "--staged").out.splitlines()[1:3]

    assert len(line) < 120
    assert line.index("src/auth.py") == marks.index("^")


def test_escapes_and_workflow_commands_stay_text(repo):
    line = "::error::\x1b[2J\x9b\u202e <b>@all</b> `src/auth.py` \x1b]0;title\x07\n"
    names = [".claude/rules/a\x1b[2J\n::error::a.md", ".claude/rules/b\n::error::b.md"]
    repo.commit({"src/auth.py": CODE, **dict.fromkeys(names, line)})
    repo.commit(MOVE, message="\x1b[31m::error::Move")

    out = repo.gitmem("check").out + repo.gitmem("check", "--fix").out

    assert "::error::\\x1b[2J\\x9b\\u202e <b>@all</b>" in out
    assert all(each.isprintable() and not each.lstrip().startswith("::") for each in out.split("\n"))


def test_no_format_hands_a_ci_runner_a_command(repo):
    repo.commit({"src/auth.py": CODE, "::error::d/AGENTS.md": "##[error]boom ##vso[task.x] `src/auth.py`\n"})
    repo.stage(MOVE)

    out = repo.gitmem("check", "--staged").out
    line, marks = out.splitlines()[1:3]
    assert line.index("src/auth.py") == marks.index("^")

    out += repo.gitmem("check", "--staged", "--fix").out
    assert "##[" not in out and "##vso[" not in out
    assert not any(each.lstrip().startswith("::") for each in out.splitlines())


def test_json_spells_a_runners_command_with_an_escape(repo):
    repo.commit({"src/auth.py": CODE, "##[error]/AGENTS.md": LINE})
    repo.stage(MOVE)

    result = repo.gitmem("check", "--staged", "--format", "json")

    assert "##[" not in result.out
    assert result.json["findings"][0]["file"] == "##[error]/AGENTS.md"
