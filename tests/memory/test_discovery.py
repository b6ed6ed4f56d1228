import shutil

import pytest


def found(repo):
    """The files in which a search finds the word that all of these tests write."""
    result = repo.gitmem("search", "quokka", "--limit", "200", "--format", "json")
    assert result.code == 0, result.err
    return sorted(hit["file"] for hit in result.json["results"])


MEMORY = """
    MEMORY.md AGENTS.md AGENT.md claude.md Gemini.MD CONTEXT.md KODACODE.md KODA.md AGENTS.override.md
    MEMORY.local.md api/AGENTS.md api/CLAUDE.local.md web/GEMINI.MD .claude/CLAUDE.md
    .kilocode/rules/memory-bank/brief.md .vjsp/rules/memory-bank/tech.md memory-bank/activeContext.md
    .kilocode/rules/a.md .kilo/rules/a.md .vjsp/rules/a.md .claude/rules/deep/a.md .cursor/rules/a.mdc
    .CursorRules .clinerules/a.md api/.clinerules .windsurfrules .kiro/steering/a.md
    .github/copilot-instructions.md .github/instructions/a.instructions.md
    .claude/skills/a/SKILL.md .claude/commands/a.md .claude/agents/a.md .agents/skills/a/more.md
    .kodacode/KODACODE.md .kodacode/memories/a.md
    .gitmem/bank/brief.md .gitmem/gotchas/deep/a.md .gitmem/notes.md
"""
NOT_MEMORY = """
    README.md docs/agents.md docs/Claude.md node_modules/x/AGENTS.md .github/workflows/a.md
    .claude/settings.json .gitmem/gotchas/a.txt .gitmem/.archive/a.md skills/a.md
"""


@pytest.mark.parametrize("committed", [True, False])
def test_every_tools_files_are_memory(repo, committed):
    repo.write(dict.fromkeys((MEMORY + NOT_MEMORY).split(), "A quokka.\n"))
    if committed:
        repo.commit()

    assert found(repo) == sorted(MEMORY.split())


def test_personal_files_are_memory(repo, home):
    files = [".config/gitmem/SOUL.md", ".config/gitmem/People/ann.md", ".config/kodacode/KODACODE.md"]
    names = [*(str(home / name) for name in files), ".claude/rules/a.md", "CLAUDE.local.md"]
    repo.write({**dict.fromkeys(names, "A quokka."), ".gitignore": ".claude/\n*.local.md\n"})

    assert found(repo) == sorted(names)


def test_the_config_includes_and_excludes(repo):
    repo.write(dict.fromkeys(["docs/adr/1.md", "AGENTS.md", "fixtures/AGENTS.md"], "A quokka."))
    repo.write({".gitmem/config.toml": 'include = ["docs/adr/"]\nexclude = ["fixtures/"]\n'})

    assert found(repo) == ["AGENTS.md", "docs/adr/1.md"]


@pytest.mark.parametrize(
    ("line", "imported"),
    [
        ("@docs/a.md", True),
        ("\ufeff@docs/a.md\r\n", True),
        ("Read @./docs/a.md.", True),
        ("Type `@docs/a.md`", False),
        ("~~~\n@docs/a.md\n~~~", False),
        ("mail me@docs/a.md", False),
    ],
)
def test_imports(repo, line, imported):
    repo.write({"CLAUDE.md": line, "docs/a.md": "A quokka, and back to @../CLAUDE.md"})

    assert found(repo) == ["docs/a.md"] * imported


def test_imports_stop_five_deep(repo):
    repo.write({"CLAUDE.md": "@1.md", **{f"{n}.md": f"A quokka. @{n + 1}.md" for n in range(1, 8)}})

    assert found(repo) == [f"{n}.md" for n in range(1, 6)]
    assert "5.md imports 6.md, past the limit" in repo.gitmem("memories").err


def test_a_link_is_one_file_under_its_real_name(repo):
    repo.write({"AGENTS.md": "A quokka."})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")

    assert found(repo) == ["AGENTS.md"]


@pytest.mark.parametrize("how", ["link", "ignored link", "../outside.md", "~/outside.md", "absolute"])
def test_a_file_outside_the_repository_is_named_and_not_read(repo, tmp_path, home, how):
    repo.write({tmp_path / "outside.md": "A quokka.", home / "outside.md": "A quokka."})
    if "link" in how:
        (repo.root / "MEMORY.md").symlink_to(tmp_path / "outside.md")
    else:
        repo.write({"MEMORY.md": f"@{tmp_path / 'outside.md' if how == 'absolute' else how}"})
    repo.commit({".gitignore": "MEMORY.md" if "ignored" in how else ""})

    assert found(repo) == []
    assert "leads outside the repository" in repo.gitmem("memories").err


def test_a_tracked_folder_that_became_a_link_is_not_followed_out(repo, tmp_path):
    repo.commit({"api/AGENTS.md": "A quokka."})
    (repo.root / "api").symlink_to(shutil.move(repo.root / "api", tmp_path / "outside"))

    assert found(repo) == []


@pytest.mark.parametrize("link", [".gitmem", ".gitmem/facts"])
def test_nothing_is_written_through_a_link_that_leads_out(repo, tmp_path, link):
    (tmp_path / "outside").mkdir()
    (repo.root / link).parent.mkdir(exist_ok=True)
    (repo.root / link).symlink_to(tmp_path / "outside")

    result = repo.gitmem("remember", "A fact.")

    assert result.code == 2
    assert "neither read nor written" in result.err
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A quokka café".encode("latin-1"), "is not UTF-8"),
        ("A quokka".encode("utf-16-le"), "is not UTF-8"),
        ("A quokka. " * 220_000, "is over the 2 MB limit"),
        ("---\npaths: [a\n---\nA quokka", "has broken front matter"),
    ],
    ids=range(4),
)
def test_an_unreadable_file_is_named_each_time_and_the_rest_works(repo, content, cause):
    repo.write({"CLAUDE.md": content, "AGENTS.md": "A quokka."})

    assert found(repo) == ["AGENTS.md"]
    assert f"CLAUDE.md {cause}" in repo.gitmem("search", "quokka").err
