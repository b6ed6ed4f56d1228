import pytest

FILES = {
    "src/auth.py": "pass\n",
    "package.json": '{"scripts": {"test:unit": "vitest"}}',
    ".gitignore": "*.db\n",
}


@pytest.mark.parametrize(
    ("line", "nearest"),
    [("See `src/atuh.py`.", "src/auth.py"), ("Run `npm run test:units`.", "test:unit")],
)
def test_a_new_line_that_names_what_is_not_there(repo, line, nearest):
    repo.commit(FILES)
    repo.stage({"AGENTS.md": line})

    [found] = repo.check("--staged", "--fix")

    assert (found.level, found.replacement) == ("suspect", None)
    assert found.message.endswith(f"the nearest is {nearest}")
    assert repo.gitmem("check", "--staged").code == 0


def test_new_lines_that_need_not_resolve(repo):
    names = ["dist/app.js", "/api/users", "~/.config/x", "owner/repo", "path/to/file", "src/dev.db"]
    names += ["src/<name>.py", "src/my_feature.py", "application/json", "mkdir src/plugins/"]
    repo.commit(FILES)
    repo.stage({"AGENTS.md": "".join(f"- `{name}`\n" for name in names)})

    assert repo.check("--staged") == []


def test_a_line_that_moves_to_another_file_is_not_new(repo):
    repo.commit({**FILES, "CLAUDE.md": "See `src/atuh.py`.\n"})
    repo.stage({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "# Notes\n\nSee `src/atuh.py`.\n"})

    assert repo.check("--staged") == []
