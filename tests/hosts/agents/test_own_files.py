"""An agent is given the memory that it does not read by itself, and no other."""

import json

import pytest

from gitmem.memory.workspace import Workspace
from gitmem.recall.host_files import HostFiles

ALWAYS, FOR_PYTHON = "---\nalwaysApply: true\n---\n", '---\npaths: ["**/*.py"]\n---\n'
CHAIN = {"CLAUDE.md": "@1.md", **{f"{number}.md": f"@{number + 1}.md" for number in range(1, 6)}}
#: The agent, the folder that it starts in, the files, and those that it reads by itself.
READ = [
    ("claude", "", {"AGENTS.md": "@a.md", "a.md": "", ".claude/rules/a/b.md": ""}, None),
    ("claude", "", {"AGENTS.md": "", "CLAUDE.local.md": ""}, ["CLAUDE.local.md"]),
    ("claude", "", {"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md"}, None),
    ("claude", "", {"AGENTS.md": "", "../CLAUDE.md": "", ".claude/rules/a.md": FOR_PYTHON}, []),
    ("claude", "", CHAIN, ["CLAUDE.md", "1.md", "2.md", "3.md", "4.md"]),
    ("claude", "api", {"AGENTS.md": "", "api/CLAUDE.md": "", "web/CLAUDE.md": ""}, ["api/CLAUDE.md"]),
    (
        "codex",
        "api",
        {"AGENTS.md": "", "api/AGENTS.md": "", "api/AGENTS.override.md": ""},
        ["AGENTS.md", "api/AGENTS.override.md"],
    ),
    ("codex", "", {"a.md": "", "opencode.json": '{"instructions": ["a.md"]}'}, []),
    ("opencode", "", {"a.md": "", "opencode.json": '{"instructions": ["a.md"]}'}, ["a.md"]),
    (
        "gemini",
        "",
        {"GEMINI.md": "", "AGENTS.md": "", ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'},
        ["GEMINI.md", "AGENTS.md"],
    ),
    (
        "copilot",
        "",
        {"GEMINI.md": "@a.md", "a.md": "", ".claude/CLAUDE.md": ""},
        [".claude/CLAUDE.md", "GEMINI.md"],
    ),
    ("vscode", "", {"GEMINI.md": "", "AGENTS.md": ""}, ["AGENTS.md"]),
    (
        "cursor",
        "",
        {".cursor/rules/a.md": ALWAYS, ".cursor/rules/b.mdc": "", ".cursor/rules/c.mdc": ALWAYS},
        [".cursor/rules/c.mdc"],
    ),
    ("kilo", "", {".kilo/rules/a/b.md": "", ".kilocode/rules/a.md": ""}, [".kilocode/rules/a.md"]),
    ("kiro", "", {".kiro/steering/a.md": "---\ninclusion: auto\n---\n"}, []),
]


@pytest.mark.parametrize(("agent", "start", "files", "read"), READ)
def test_what_an_agent_reads_at_its_start(repo, agent, start, files, read):
    repo.write(files)

    assert set(HostFiles(agent, Workspace(repo.root, print), start).read()) == set(
        files if read is None else read
    )


def test_what_it_reads_on_opening_a_file_and_where_its_room_ends(repo):
    repo.write({"AGENTS.md": "a" * 60, "api/AGENTS.md": "b" * 60, ".claude/rules/a.md": FOR_PYTHON})
    repo.write({".codex/config.toml": "project_doc_max_bytes = 100"})
    workspace = Workspace(repo.root, print)

    assert len(HostFiles("claude", workspace).read(["api/app.py"])) == 3
    assert list(HostFiles("vscode", workspace).read(["api/app.py"])) == ["AGENTS.md"]
    assert HostFiles("codex", workspace, "api").read() == {"AGENTS.md": 100, "api/AGENTS.md": 40}


def test_a_file_that_the_user_turned_off_stays_off_with_what_it_imports(repo, home):
    repo.commit(
        {
            "CLAUDE.md": "Be brief.",
            "api/CLAUDE.md": "Use tabs. @b.md",
            "api/b.md": "Use tabs!",
            "api/a.py": "",
        }
    )
    (home / ".claude").mkdir()
    (home / ".claude/settings.json").write_text(
        json.dumps({"claudeMdExcludes": [f"{repo.root}/api/CLAUDE.md"]})
    )

    def said(agent):
        payload = {"session_id": agent, "tool_input": {"command": "cat api/a.py"}}
        return repo.gitmem("hook", agent, "PostToolUse", stdin=json.dumps(payload)).out

    assert (said("claude"), said("codex").count("Use tabs")) == ("", 2)


@pytest.mark.parametrize(
    ("named", "home"),
    [
        (["AGENTS.md"], "AGENTS.md"),
        (["AGENTS.md", "GEMINI.md"], "GEMINI.md"),
        ("P.md", "P.md"),
        (".env", "GEMINI.md"),
    ],
)
def test_geminis_pointer_goes_in_a_file_that_it_reads(repo, named, home):
    repo.commit(
        {".gemini/settings.json": json.dumps({"context": {"fileName": named}}), "AGENTS.md": "Ours.\n"}
    )

    repo.gitmem("install", "gemini")

    assert [path.name for path in repo.root.glob("*.md") if "gitmem load" in path.read_text()] == [home]

    repo.gitmem("uninstall", "gemini")

    assert repo.git("status", "--porcelain") == ""


def test_a_tool_may_list_its_files(repo):
    repo.commit({"src/app.py": ""})
    repo.remember("A quokka lives here.", "--path", "src/app.py")
    payload = {"session_id": "1", "tool_name": "editFiles", "tool_input": {"files": ["src/app.py"]}}

    assert "quokka" in repo.gitmem("hook", "copilot", "postToolUse", stdin=json.dumps(payload)).out
