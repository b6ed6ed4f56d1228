import json

import pytest

from gitmem.memory import templates
from tests.upkeep.stories import texts, upkeep

PROJECT = {
    "package.json": json.dumps(
        {
            "engines": {"node": ">=20"},
            "scripts": {"test": "vitest", "build": "tsc"},
            "dependencies": {"left-pad": "1", "hono": "4"},
            "devDependencies": {"vitest": "3"},
        }
    ),
    "pnpm-lock.yaml": "",
    "src/index.ts": 'import { Hono } from "hono";\n',
    "tests/index.test.ts": "",
    ".github/workflows/ci.yml": "",
}


def test_init_starts_a_store_and_twice_is_once(repo):
    repo.write({".gitignore": "dist/\r\nbuild/"})

    upkeep(repo, "init")

    assert (repo.read(".gitmem/config.toml"), repo.read("MEMORY.md")) == ("format = 1\n", templates.MEMORY)
    assert repo.read(".gitignore").startswith("dist/\r\nbuild/\r\nMEMORY.local.md\r\n")
    assert upkeep(repo, "init")["changes"] == []


def test_init_never_overwrites(repo):
    mine = {"memory.md": "Mine.\n", ".gitmem/config.toml": "dream_days = 9\n", ".gitignore": "*.local.md\n"}
    repo.write(mine)

    upkeep(repo, "init")
    upkeep(repo, "init", "MEMORY.md")

    assert texts(repo.root) == mine


def test_a_bank_holds_what_the_repository_proves_and_passes_the_check(repo):
    repo.commit(PROJECT)
    for number in range(5):
        repo.commit({"src/schema.ts": str(number), "db/schema.sql": str(number)})

    result = repo.gitmem("init", "--bank")

    bank = texts(repo.root / ".gitmem/bank")
    assert sorted(bank) == ["architecture.md", "brief.md", "context.md", "product.md", "tech.md"]
    for fact in (
        "TypeScript",
        "node >=20",
        "dependencies: `hono`\n",
        "`pnpm run test`",
        "`vitest`",
        "ci.yml",
    ):
        assert fact in bank["tech.md"] and fact in result.out
    assert "`src/index.ts`" in bank["architecture.md"]
    assert "`db/schema.sql` and `src/schema.ts`" in bank["architecture.md"]
    assert (
        bank["brief.md"] == templates.BRIEF and "Please verify" in result.out and "Work order" in result.out
    )
    repo.stage()
    assert repo.check("--staged") == repo.check() == []


def test_an_existing_bank_only_gains_what_it_lacks(repo):
    repo.commit({**PROJECT, "memory-bank/projectbrief.md": "Mine.\n"})

    upkeep(repo, "init", "--bank")

    assert repo.read("memory-bank/projectbrief.md") == "Mine.\n"
    assert "pnpm run test" in repo.read("memory-bank/techContext.md")
    assert not (repo.root / ".gitmem/bank").exists()


def test_facts_that_belong_in_a_kept_file_are_not_denied(repo):
    repo.commit(
        {**PROJECT, "memory-bank/techContext.md": "Mine.\n", "memory-bank/systemPatterns.md": "Too.\n"}
    )

    assert "Nothing that the repository shows belongs in the new files." in repo.gitmem("init", "--bank").out


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", "KODACODE.md", "MEMORY.md"])
def test_an_instruction_file_starts_the_same_way(repo, name):
    repo.commit(PROJECT)

    upkeep(repo, "init", name)

    assert "`pnpm run test`" in repo.read(name)


def test_another_name_is_refused(repo):
    result = repo.gitmem("init", "README.md")

    assert result.code == 2 and "AGENTS.md" in result.err and texts(repo.root) == {}


def test_the_global_store_starts_outside_any_repository(repo, home):
    assert repo.gitmem("-C", str(home), "init", "--global").code == 0

    names = {path.name for path in (home / ".config/gitmem").iterdir()}
    assert names >= {*templates.PERSONA, *templates.GLOBAL_CATEGORIES, "notes.md", "README.md"}
    assert upkeep(repo, "init", "--global")["changes"] == []
