from tests.upkeep.stories import texts, upkeep

API = "## Endpoints\n\n" + "Routes in `api/routes.py` answer with models from `api/models.py`.\n" * 9
WIDE = "## Style\n\n" + "Both `api/routes.py` and `web/app.ts` use early returns.\n" * 9
POLICY = "## Pull requests\n\n" + "Ask for review when `api/routes.py` or `api/models.py` changes.\n" * 9
CODE = {"api/routes.py": "", "api/models.py": "", "web/app.ts": ""}


def test_a_section_about_one_folder_becomes_an_entry_for_it(repo):
    swollen = f"# Agents\n\n{WIDE}\n{API}\n{POLICY}"
    repo.commit({**CODE, "AGENTS.md": swollen})

    outcome = upkeep(repo, "dream", "--split", "AGENTS.md", "--apply")

    [(name, entry)] = texts(repo.root / ".gitmem").items()
    left = repo.read("AGENTS.md")
    assert 'paths: ["api/**"]' in entry and entry.endswith(API)
    assert left.startswith(f"# Agents\n\n{WIDE}\n{POLICY}") and f"[Endpoints](.gitmem/{name})" in left
    assert f"{len(swollen) - len(left)} bytes saved at every start" in outcome["summary"][-1]
    assert upkeep(repo, "dream", "--split", "AGENTS.md")["changes"] == []


def test_a_personal_file_splits_into_the_local_store(repo):
    repo.commit({**CODE, ".gitignore": "*.local.md\n", "CLAUDE.local.md": f"# Mine\n\n{API}"})

    upkeep(repo, "dream", "--split", "CLAUDE.local.md", "--apply")

    assert repo.git("status", "--porcelain") == ""
    assert API in "".join(texts(repo.root / ".git/gitmem").values())


def test_the_brief_and_other_files_are_refused(repo):
    repo.commit({**CODE, "memory-bank/projectbrief.md": API})

    for name, cause in [
        ("memory-bank/projectbrief.md", "the brief"),
        ("web/app.ts", "not an instruction file"),
    ]:
        result = repo.gitmem("dream", "--split", name, "--apply")
        assert result.code == 2 and cause in result.err
