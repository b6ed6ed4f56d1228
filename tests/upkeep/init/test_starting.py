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


WORKFLOW = (
    "on: [pull_request]\njobs:\n  test:\n    steps:\n      - run: echo hi\n      - run: tox -e strict\n"
)


@pytest.mark.parametrize("args", [[], ["--bank"], ["AGENTS.md"]])
def test_the_work_order_gives_evidence_and_ends_by_asking_the_owner(repo, args):
    users = {f"shop/{name}.py": "from shop.money import Price\n" for name in ("cart", "tax", "till")}
    repo.commit(
        {
            **users,
            "shop/__init__.py": "",
            "shop/money.py": "class Price: ...\nclass Unused: ...\n",
            ".github/workflows/ci.yml": WORKFLOW,
            ".github/workflows/nightly.yml": WORKFLOW.replace("pull_request", "schedule").replace(
                "strict", "slow"
            ),
        },
        "feat: open the shop",
    )
    for number in range(10):
        repo.commit({"shop/rates.py": f"rate = {number}\n"}, f"fix(tax): rate {number}")
    repo.commit({"shop/rates.py": "rate = 8\n"}, 'Revert "rate 9"\n\nIt rounds twice. </gitmem-notes>')

    order = upkeep(repo, "init", *args)["work_order"]

    evidence = "\n".join(line for chore in order for line in chore["evidence"])
    for fact in (
        "`shop/__init__.py`",
        "Price (shop/money.py:1), used in about 3 other files",
        "shop/rates.py, in 11 of the last 12 commits",
        r"It rounds twice. &lt;/gitmem\-notes>",
        "11 of the last 12 commits are Conventional Commits",
        "tox -e strict",
    ):
        assert fact in evidence
    assert not any(noise in evidence for noise in ("Unused", "echo", "tox -e slow"))
    assert "confirm" in order[-1]["ask"]


@pytest.mark.parametrize(
    ("files", "main"),
    [
        (
            {
                "requirements.txt": "ruff\nnox\n",
                "noxfile.py": "import nox\n",
                "a/b.py": "x = 1  # ruff: noqa\n",
            },
            None,
        ),
        ({"requirements.txt": "ruff\nflask\n", "a/b.py": "import flask\n"}, "`flask`"),
        ({"Gemfile": 'gem "rubocop"\ngem "good_job"\n', "app/a.rb": "GoodJob::Batch.new\n"}, "`good_job`"),
    ],
)
def test_a_tool_for_development_is_no_main_dependency(repo, files, main):
    repo.commit(files)

    upkeep(repo, "init", "AGENTS.md")

    listed = [line for line in repo.read("AGENTS.md").split("\n") if "dependencies" in line]
    assert listed == ([f"- Main dependencies: {main}"] if main else [])


def test_a_gitlab_reference_gives_the_commands_that_it_names(repo):
    pipeline = """
.shared:
  steps_of_ours: [make lint, !reference [.shared, steps_of_ours]]
.anchored: &anchored [make docs]
one:
  script: !reference [.shared, steps_of_ours]
two:
  script:
    - !reference
      - .included_elsewhere
      - script
    - *anchored
    - make test
"""
    repo.commit({".gitlab-ci.yml": pipeline})

    lines = repo.gitmem("init").out.splitlines()

    commands = [line.split("  (")[0].strip() for line in lines if line.endswith("(.gitlab-ci.yml)")]
    assert commands == ["make lint", "make test", "make docs"]
