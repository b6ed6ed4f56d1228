import pytest

RULES = "".join(f"- Keep rule {word} in mind.\n" for word in "abcdefghijkl")


@pytest.mark.parametrize("title", ["# Rules\n", "# Rules for another agent\n"])
@pytest.mark.parametrize("count", [3, 12])
def test_the_copy_that_was_left_behind_is_a_suspect(repo, title, count):
    rules = "".join(RULES.splitlines(keepends=True)[:count])
    repo.commit({"AGENTS.md": "# Rules\n" + rules, "CLAUDE.md": title + rules})
    repo.stage({"AGENTS.md": "# Rules\n" + rules.replace("rule c", "the till")})

    [found] = repo.check("--staged")

    assert (found.file, found.line, found.rule, found.kind, found.level) == (
        "CLAUDE.md",
        4,
        "twin",
        "path",
        "suspect",
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"CLAUDE.md": RULES}, {"CLAUDE.md": RULES + "- More.\n"}),
        ({"CLAUDE.md": "Be brief.\n"}, {}),
        ({"web/AGENTS.md": RULES}, {}),
    ],
    ids=["both edited", "no copy", "another package"],
)
def test_no_twin_is_left_behind(repo, before, after):
    repo.commit({"AGENTS.md": RULES, **before})
    repo.stage({"AGENTS.md": RULES + "- More.\n", **after})

    assert repo.check("--staged") == []
