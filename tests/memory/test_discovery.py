import json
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


def test_a_skill_that_was_installed_from_another_project_is_not_memory(repo):
    rows = {"monorepos": {"sourceType": "github"}, "deploy": {"sourceType": "local"}}
    own = [".agents/skills/deploy/SKILL.md", ".claude/skills/release/SKILL.md"]
    theirs = [".agents/skills/monorepos/SKILL.md", ".claude/skills/monorepos/more/layout.md"]
    skills = {path: f"A quokka in {path}.\n" for path in (*own, *theirs)}
    repo.commit({**skills, "skills-lock.json": json.dumps({"version": 1, "skills": rows})})

    assert found(repo) == own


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


def loaded(repo, *args):
    """The files whose word `load` prints."""
    page = repo.gitmem("load", "--format", "json", *args).json
    return sorted({item["file"] for item in page["loaded"]})


RULES = """
    .cline/rules/a.md .windsurf/rules/a.md .devin/rules/a.md .roo/rules/a.md .roo/rules-code/a.md .roorules
    .junie/guidelines.md .junie/AGENTS.md .amazonq/rules/a.md .amazonq/rules/memory-bank/tech.md
    .augment/rules/a.md .augment-guidelines .continue/rules/a.md .trae/rules/project_rules.md .agents/rules/a.md
    WARP.md crush.md QWEN.md .goosehints .rules .openhands/microagents/repo.md .kilocode/rules-code/a.md
""".split()
TOPICS = """
    .serena/memories/a.md .github/prompts/a.prompt.md .specify/memory/constitution.md .roo/rules-ask/a.md
    .claude/agent-memory/reviewer/MEMORY.md .claude/agent-memory/reviewer/a.md
""".split()
SKILLS = [".opencode/agent/a.md", ".windsurf/workflows/a.md", ".roo/commands/a.md"]
LOOKALIKES = """
    udev/.rules firestore.rules docs/warp.md docs/rules/a.md docs/guidelines.md prompts/a.md .serena/a.md
    .specify/templates/a.md vendor/x/.roo/rules/a.md .windsurf/rules/a.json
""".split()
LINE = "A quokka lives in `src/app.py`.\n"


def test_rules_load_at_the_start_topics_by_path_and_skills_never(repo):
    # `load` gives a repeated line once, so each file has its own.
    paths = RULES + TOPICS + SKILLS + LOOKALIKES
    files = {path: LINE.replace("lives", f"named q{number} lives") for number, path in enumerate(paths)}
    repo.commit({**files, "src/app.py": "", "src/b.py": ""})

    assert found(repo) == sorted(RULES + TOPICS + SKILLS)
    assert loaded(repo) == loaded(repo, "--all") == sorted(RULES)
    assert loaded(repo, "src/app.py") == sorted(RULES + TOPICS)
    assert loaded(repo, "src/b.py") == []

    repo.stage({"src/app.py": None})

    assert [finding.file for finding in repo.check("--staged")] == sorted(RULES + TOPICS + SKILLS)


@pytest.mark.parametrize(
    ("path", "front", "at_start", "for_the_file"),
    [
        (".windsurf/rules/a.md", "trigger: always_on\nglobs: web/**", True, False),
        (".windsurf/rules/a.md", "trigger: glob\nglobs: src/**", False, True),
        (".windsurf/rules/a.md", "trigger: model_decision", False, False),
        (".augment/rules/a.md", "type: always_apply", True, False),
        (".augment/rules/a.md", "type: agent_requested", False, False),
        (".openhands/microagents/a.md", "triggers: [docker]", False, False),
        (".serena/memories/a.md", "paths: [src/**]", False, True),
    ],
)
def test_front_matter_says_when_a_file_loads(repo, path, front, at_start, for_the_file):
    repo.commit({path: f"---\n{front}\n---\nA quokka.\n", "src/app.py": ""})

    assert (bool(loaded(repo)), bool(loaded(repo, "src/app.py"))) == (at_start, for_the_file)


@pytest.mark.parametrize(
    ("config", "text", "memory"),
    [
        (".gemini/settings.json", '{"context": {"fileName": ["P.md"]}}', ["P.md", "api/P.md"]),
        (
            ".gemini/settings.json",
            '\ufeff{\r\n// ours\r\n"contextFileName": "P.md",\r\n}',
            ["P.md", "api/P.md"],
        ),
        (".qwen/settings.json", '{"context": {"fileName": "P.md"}}', ["P.md", "api/P.md"]),
        (".codex/config.toml", 'project_doc_fallback_filenames = ["P.md"]', ["P.md", "api/P.md"]),
        ("opencode.json", '{"instructions": ["./P.md", "https://example.com/a.md"]}', ["P.md"]),
        ("opencode.jsonc", '{/* ours */ "instructions": ["docs/*/*.md",],}', ["docs/team/a.md"]),
        ("crush.json", '{"options": {"context_paths": ["docs/team/"]}}', ["docs/team/a.md"]),
        ("opencode.json", '{"instructions": [".env", "../outside.md", "~/outside.md", 5, {}]}', []),
        (".gemini/settings.json", '{"context": {"fileName": ".env"}}', []),
        (".gemini/settings.json", '{"context": {"fileName": ["P.md"', []),
        (".gemini/settings.json", '["fileName", "P.md"]', []),
    ],
)
def test_files_that_an_agents_config_names(repo, tmp_path, home, config, text, memory):
    names = ["P.md", "api/P.md", "vendor/P.md", "docs/a.md", "docs/team/a.md", ".env"]
    repo.write(dict.fromkeys([*names, tmp_path / "outside.md", home / "outside.md"], "A quokka."))
    repo.commit({config: text})

    assert found(repo) == memory


@pytest.mark.parametrize(
    ("link", "followed"),
    [
        ("- [Tests](my%20tests.md) run them alone", True),
        ("\ufeff[Tests](<./my tests.md#slow>)\r\n", True),
        ("[tests]: my%20tests.md", True),
        ("See [[my tests]].", True),
        ("```\n[Tests](my%20tests.md)\n```", False),
        ("[Tests](https://example.com/my%20tests.md)", False),
        ("[Design](../docs/design.md), [again](..%2Fdocs%2Fdesign.md) and [more](README.md)", False),
    ],
)
def test_an_index_leads_to_the_topic_files_beside_it(repo, link, followed):
    beside = ["notes/my tests.md", "notes/unlinked.md", "notes/README.md", "docs/design.md"]
    repo.commit({"notes/MEMORY.md": link, **dict.fromkeys(beside, "A quokka.")})

    assert found(repo) == ["notes/my tests.md"] * followed


def test_the_roots_memory_file_makes_no_doc_memory(repo):
    repo.commit({"MEMORY.md": "[Design](design.md)", "design.md": "A quokka."})

    assert found(repo) == []


def test_a_committed_topic_file_blocks_and_is_fixed(repo):
    topic = f"---\nname: app\ndescription: Where it is: the entry point\ntype: project\n---\n{LINE}"
    repo.commit(
        {".claude/memory/MEMORY.md": "[App](app.md)", ".claude/memory/app.md": topic, "src/app.py": "x = 1\n"}
    )
    repo.git("mv", "src/app.py", "src/main.py")

    assert repo.gitmem("check", "--staged", "--fix").code == 1
    assert repo.read(".claude/memory/app.md") == topic.replace("app.py", "main.py")


@pytest.mark.parametrize(
    "folder", ["memory", "docs/memories", "ai-docs", ".ai", ".newtool/rules", "[x]/memory"]
)
def test_status_names_a_folder_that_looks_like_memory_and_its_advice_works(repo, folder):
    repo.write({".gitmem/config.toml": 'include = ["adr/"]\n', "adr/1.md": "A quokka."})
    repo.commit({f"{folder}/a.md": "A quokka.", f"{folder}/b/c.md": "A quokka.", f"{folder}/d.png": "quokka"})

    said = repo.gitmem("status").out
    repo.write({".gitmem/config.toml": said.partition(".gitmem/config.toml: ")[2].splitlines()[0]})

    assert f"{folder}/ looks like memory, with 2 files not read" in said
    assert found(repo) == sorted(["adr/1.md", f"{folder}/a.md", f"{folder}/b/c.md"])
    assert repo.gitmem("status", "--format", "json").json["unread"] == []


def test_status_names_no_docs_no_code_and_nothing_excluded(repo):
    names = "docs/a.md docs/rules/a.md src/memory/notes.md src/memory/a.c memory/README.md tests/memory/a.md .ai/a.md"
    repo.commit({**dict.fromkeys(names.split(), "A quokka."), ".gitmem/config.toml": 'exclude = [".ai/"]\n'})

    assert repo.gitmem("status", "--format", "json").json["unread"] == []


def test_an_included_file_that_an_index_links_to_stays_a_topic(repo):
    notes = {f".claude/memory/{name}.md": f"Note {name}.\n" for name in ("beside", "sub/below", "stray")}
    repo.commit({**notes, ".claude/memory/MEMORY.md": "- [One](beside.md)\n- [Two](sub/below.md)\n"})
    [unread] = repo.gitmem("status", "--format", "json").json["unread"]

    repo.commit({".gitmem/config.toml": f'include = ["{unread["include"]}"]\n'})

    status = repo.gitmem("status", "--format", "json").json
    roles = {file["file"]: file["role"] for file in status["files"]}
    assert ([roles[path] for path in notes], status["unread"]) == (["topic", "topic", "rule"], [])
    assert "Note beside" not in repo.gitmem("load").out
