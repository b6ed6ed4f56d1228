import json
import os
import tomllib

import frontmatter
import json5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitmem.hosts.table import HOSTS
from gitmem.hosts.wiring import jsonc

AGENTS = [name for name in HOSTS if name != "git"]
THEIRS = '{"hooks": [{"type": "command", "command": "make lint"}]}'


def files(root):
    paths = (path for path in root.rglob("*") if ".git" not in path.relative_to(root).parts)
    return {str(path.relative_to(root)): path.is_file() and path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    ("host", "path", "text"),
    [
        (
            "claude",
            ".claude/settings.json",
            f'{{\n\t// ours\n\t"hooks": {{\n\t\t"Stop": [\n\t\t\t{THEIRS} // lint\n\t\t]\n\t}}\n}}\n',
        ),
        (
            "claude",
            ".claude/settings.json",
            f'{{"model":"é","hooks":{{"Stop":[{THEIRS}],"SessionStart":[]}}}}',
        ),
        ("claude", ".claude/settings.json", "{}"),
        ("claude", ".claude/settings.json", ""),
        ("claude", "CLAUDE.md", "\ufeff# Notes\r\n\r\nNo final newline"),
        (
            "gemini",
            ".gemini/settings.json",
            '\ufeff{\r\n    "url": "http://a/*b*/", /* why */\r\n    "hooks": {}\r\n}\r\n',
        ),
        ("gemini", "GEMINI.md", "Notes.\n\n"),
        (
            "codex",
            ".codex/config.toml",
            "# ours\nmodel = 'x'  # why\n\n[mcp_servers.other]\ncommand = 'o'\n\n# end",
        ),
        ("codex", ".codex/config.toml", "mcp_servers = { other = { command = 'o' } } # inline\n"),
        ("opencode", "opencode.jsonc", '{\n  "mcp": {\n    "other": {"type": "local"}, // theirs\n  },\n}\n'),
        ("cursor", ".cursor/hooks.json", '{"version": 1, "hooks": {"stop": [{"command": "./audit.sh"}]}}\n'),
        ("cursor", ".cursor/hooks.json", '{\n  "version": 1,\n  "hooks": {}\n}\n'),
        ("cline", ".clinerules", "Be brief.\n"),
        ("kodacode", "KODA.md", "Be brief.\n"),
    ],
)
def test_install_keeps_a_config_twice_is_once_and_uninstall_restores_its_bytes(repo, host, path, text):
    repo.write({path: text})
    before = files(repo.root)

    assert repo.gitmem("install", host).code == 0
    once, written = files(repo.root), repo.read(path)
    again = repo.gitmem("install", host)
    twice = files(repo.root)
    repo.gitmem("uninstall", host)

    characters = iter(written)
    assert "gitmem" in written and all(character in characters for character in text)
    assert "\r\n" not in text or "\n" not in written.replace("\r\n", "")
    if "json" in path:
        json5.loads(written.removeprefix("\ufeff"))
    elif "toml" in path:
        assert set(tomllib.loads(written)["mcp_servers"]) == {"other", "gitmem"}
    assert (twice, "added" in again.out) == (once, False)
    assert files(repo.root) == before


@pytest.mark.parametrize("line_end", ["lf", "crlf"])
def test_uninstall_in_another_clone_restores_what_was_there_before(repo, tmp_path, line_end):
    earlier = {
        ".claude/settings.json": "{}\n",
        "CLAUDE.md": "# A\n\n\n",
        "AGENTS.md": "",
        "GEMINI.md": "No end",
    }
    earlier[".cursor/hooks.json"] = '{\n  "version": 1,\n  "hooks": {}\n}\n'
    repo.commit({".mcp.json": "{}\n"})
    first = repo.commit({**earlier, ".mcp.json": None})
    repo.gitmem("install", "claude", "codex", "gemini")
    repo.commit()
    repo.gitmem("install", "cursor")
    repo.commit()
    clone = repo.clone(tmp_path / "clone", "-c", f"core.autocrlf={line_end == 'crlf'}")

    clone.gitmem("uninstall")

    assert clone.git("diff", "--name-status", first) == ""


@pytest.mark.parametrize("commands", [["uninstall"], ["install", "uninstall"]])
def test_a_note_written_inside_the_block_outlives_it(repo, commands):
    note = "- The fixtures need the tables.\n"
    repo.commit({"AGENTS.md": "# Shop\n"})
    repo.gitmem("install", "codex")
    wrapped = repo.read("AGENTS.md").replace("with gitmem. ", "with gitmem.\n")
    repo.write({"AGENTS.md": wrapped.replace("<!-- gitmem:agents:end", f"{note}<!-- gitmem:agents:end")})

    for command in commands:
        repo.gitmem(command, "codex")

    assert repo.read("AGENTS.md") == f"# Shop\n\n{note}"


def test_uninstall_in_another_clone_keeps_what_was_added_since(repo, tmp_path):
    repo.gitmem("install", "codex")
    hooks = json.loads(repo.read(".codex/hooks.json"))
    hooks["hooks"]["Stop"][0]["hooks"].append({"command": "make lint"})
    skill = ".agents/skills/load-memory/SKILL.md"
    later = {".codex/config.toml": "\n# mine\n[tui]\n", "AGENTS.md": "Be brief.\n", skill: "Also this.\n"}
    repo.commit(
        {".codex/hooks.json": json.dumps(hooks)}
        | {path: repo.read(path) + more for path, more in later.items()}
    )
    clone = repo.clone(tmp_path / "clone")

    out = clone.gitmem("uninstall").out

    assert json.loads(clone.read(".codex/hooks.json")) == {
        "hooks": {"Stop": [{"hooks": [{"command": "make lint"}]}]}
    }
    assert (clone.read(".codex/config.toml").strip(), clone.read("AGENTS.md")) == (
        "# mine\n[tui]",
        "Be brief.\n",
    )
    assert "kept, as it was edited" in out and clone.read(skill).endswith("Also this.\n")


def test_every_agent_at_once_passes_the_check_and_leaves_nothing_behind(repo):
    repo.commit({"src/app.py": "", "package.json": "{}"})
    before = files(repo.root)

    repo.gitmem("install", *AGENTS)
    repo.stage()

    assert repo.check("--staged") == []
    assert repo.gitmem("search", "gitmem memory session").out == ""
    assert repo.gitmem("load").out.startswith("[Memory Bank: Missing]")
    assert {hook["host"] for hook in repo.gitmem("status", "--format", "json").json["hooks"]} == set(AGENTS)
    assert tomllib.loads(repo.read(".gemini/commands/pin.toml"))["prompt"].endswith("{{args}}")
    repo.gitmem("uninstall")
    assert files(repo.root) == before


def test_what_two_agents_share_stays_until_the_second_goes(repo):
    repo.gitmem("install", "copilot")
    alone = files(repo.root)

    repo.gitmem("install", "claude", "codex", "other")
    repo.gitmem("uninstall", "codex", "claude", "other")

    assert files(repo.root) == alone


def test_a_bare_install_finds_the_agents_in_use(repo):
    repo.write({"CLAUDE.md": "Hi.\n", ".cursor/rules/a.mdc": "Hi.\n", ".kilocode/rules/a.md": "Hi.\n"})

    out = repo.gitmem("install").out

    assert [line for line in out.splitlines() if line[0] != " "] == [
        "git:",
        "claude:",
        "cursor:",
        "kilo:",
        "From now on:",
        "Commit for the team: .agents/, .claude/, .cursor/commands/, .cursor/hooks.json, .cursor/mcp.json, "
        ".kilo/, .mcp.json, AGENTS.md, CLAUDE.md, kilo.json",
    ]
    assert "To do: " in out


def test_the_skills_are_short_and_answer_to_every_phrase(repo):
    repo.gitmem("install", "codex")
    skills = {
        path.parent.name: frontmatter.load(path) for path in repo.root.glob(".agents/skills/*/SKILL.md")
    }
    phrases = (
        "initialize memory bank, update memory bank, add task, store this as a task, remember this, save to memory, "
        "update memory, update MEMORY.md, process my notes, dream, consolidate memory, clean up memory"
    )

    assert sorted(skills) == ["consolidate-memory", "load-memory", "update-memory"]
    for name, skill in skills.items():
        assert (skill["name"], len(skill["description"]) < 1024, len(skill.content) < 2000) == (
            name,
            True,
            True,
        )
    for phrase in phrases.split(", "):
        assert any(f'"{phrase}"' in skill["description"] for skill in skills.values())


def test_a_skill_of_the_users_and_a_generated_file_are_left_alone(repo):
    theirs = {
        ".claude/commands/pin.md": "Mine.\n",
        "CLAUDE.md": "<!-- Generated by ruler. Do not edit. -->\n",
    }
    repo.write(theirs)

    out = repo.gitmem("install", "claude").out
    assert {path: repo.read(path) for path in theirs} == theirs
    repo.gitmem("uninstall")

    assert "it is not gitmem's" in out and "it is generated" in out
    assert {path: repo.read(path) for path in theirs} == theirs


@pytest.mark.parametrize(
    "text", ['{"hooks": ', "[]", '{"hooks": {"Stop": 3}}', '{"hooks": []}', b"\xff\xfe{}"]
)
def test_a_config_that_cannot_be_read_stops_the_install_before_any_write(repo, text):
    repo.write({".claude/settings.json": text})
    before = files(repo.root)

    result = repo.gitmem("install", "claude")

    assert (result.code, result.err.count("\n"), ".claude/settings.json" in result.err) == (2, 1, True)
    assert files(repo.root) == before


@pytest.mark.parametrize("link", [".claude", ".mcp.json", "CLAUDE.md"])
def test_nothing_is_written_through_a_link_that_leads_outside(repo, tmp_path, link):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/file").write_text("{}")
    (repo.root / link).symlink_to(tmp_path / ("outside" if link == ".claude" else "outside/file"))

    result = repo.gitmem("install", "claude")

    assert (result.code, "leads outside" in result.err) == (2, True)
    assert (files(tmp_path / "outside"), repo.gitmem("uninstall").code) == ({"file": b"{}"}, 0)


def test_a_link_inside_the_repository_stays_a_link_and_gets_one_block(repo):
    repo.write({"AGENTS.md": "Be brief.\n"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")

    repo.gitmem("install", "claude", "codex")

    assert (os.readlink(repo.root / "CLAUDE.md"), repo.read("AGENTS.md").count("## Memory")) == (
        "AGENTS.md",
        1,
    )


def test_kiro_can_be_set_up_for_every_repository(repo, home, monkeypatch):
    monkeypatch.setenv("GITMEM_HOME", str(home / "Memory"))

    repo.gitmem("install", "kiro", "--global", cwd="..")
    agent = json.loads((home / ".kiro/agents/gitmem.json").read_text())

    assert agent["resources"][-1]["source"] == f"file://{home}/Memory"
    assert "Memory Bank" in repo.spawn("sh", "-c", agent["hooks"]["agentSpawn"][0]["command"], cwd="..").out
    assert (home / ".kiro/skills/load-memory/SKILL.md").exists()
    assert repo.gitmem("install", "codex", "--global").code == 2
    repo.gitmem("uninstall", "--global")
    assert not (home / ".kiro").exists()


def test_status_names_the_hooks_that_codex_has_not_approved(repo, home):
    repo.gitmem("install", "codex")
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(
        f'[hooks.state."{repo.root}/.codex/hooks.json:session_start:0:0"]\n'
    )

    hooks = repo.gitmem("status", "--format", "json").json["hooks"]

    assert [hook["event"] for hook in hooks if not hook["problem"]] == ["SessionStart"]


VALUES = st.recursive(
    st.none() | st.integers() | st.text('"\\/*,]}é\n '),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab/"), inner, max_size=3),
)


@given(st.lists(VALUES, min_size=1, max_size=3), VALUES, st.sampled_from([None, 2, "\t"]), st.data())
def test_an_edit_of_json_changes_one_member_and_no_comment(items, new, indent, data):
    remark = data.draw(st.sampled_from(["", " // a, ]", " /* b */"]))
    text = json.dumps({"list": items}, indent=indent).replace("\n", f"{remark}\n")
    index = data.draw(st.integers(0, len(items) - 1))

    longer = jsonc.appended(text, ["list"], None, new)

    assert json5.loads(longer) == {"list": [*items, new]}
    assert jsonc.removed(longer, ["list", len(items)]) == text
    assert json5.loads(jsonc.removed(text, ["list", index])) == {"list": items[:index] + items[index + 1 :]}


def test_a_config_that_cannot_be_read_stops_only_its_own_agent(repo):
    repo.commit({".claude/settings.json": "{", ".gemini/settings.json": "[]", ".cursor/hooks.json": "{}"})

    result = repo.gitmem("install")

    assert (result.code, result.err.count("cannot be read")) == (2, 2)
    assert "gitmem hook cursor" in repo.read(".cursor/hooks.json")


def test_install_names_what_git_ignores(repo):
    repo.commit({".gitignore": "settings.json\n"})

    lines = repo.gitmem("install", "claude").out.splitlines()

    assert [line.rpartition(" ")[2] for line in lines if "ignored by git" in line] == [
        "(.claude/settings.json)"
    ]


@pytest.mark.parametrize("theirs", [[], [{"type": "command", "command": "make lint"}]])
def test_a_second_install_adds_the_tools_that_an_earlier_matcher_lacks(repo, theirs):
    ours = {"type": "command", "command": "gitmem hook claude PostToolUse 2>/dev/null || true"}
    earlier = {"matcher": "Read|Bash|Grep", "hooks": [*theirs, ours]}
    repo.write({".claude/settings.json": json.dumps({"hooks": {"PostToolUse": [earlier]}})})

    repo.gitmem("install", "claude")

    *others, group = json.loads(repo.read(".claude/settings.json"))["hooks"]["PostToolUse"]
    assert others == ([{**earlier, "hooks": theirs}] if theirs else [])
    assert ("PowerShell" in group["matcher"], "Grep" in group["matcher"]) == (True, not theirs)
