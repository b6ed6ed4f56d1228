from gitmem.memory.agents import listed
from gitmem.memory.workspace import Workspace
from tests.built import PROJECT


def test_the_manual_lists_every_place():
    page = (PROJECT / "docs/other-tools.md").read_text("utf-8")
    places = [*listed("rules"), *listed("banks"), *listed("topics"), *listed("names")]

    assert [place for place in places if f"`{place.lstrip('/')}" not in page] == []


def test_what_is_named_as_personal_is_so_until_it_is_added(repo):
    mine = [
        ".claude/agent-memory-local/reviewer/MEMORY.md",
        ".cursor/rules/personal/style.mdc",
        ".github/instructions/me.local.instructions.md",
        "api/AGENTS.override.md",
    ]
    shared = [".claude/agent-memory/reviewer/MEMORY.md", "local/AGENTS.md", ".claude/rules/private-api.md"]
    repo.write(dict.fromkeys([*mine, *shared, ".gitmem/gotchas/run-it-local.md"], "Be brief.\n"))

    assert [file.path for file in Workspace(repo.root, print).files if file.personal] == mine
    repo.stage()
    assert [file.path for file in Workspace(repo.root, print).files if file.is_private] == mine[::2]
