from random import Random

import pytest

from gitmem.check.extraction import extract
from gitmem.check.reading import pack, read
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace
from gitmem.reports import FORMATS
from tests.check.stories import CODE, LINE, MOVE, PROJECT, after_change, seen

# Joined here so that no scanner takes this file for a leak.
BODY = "Q7ZL2MX9" + "RT4WB6KD"
SECRETS = [
    f"AKIA{BODY}",
    f"postgres://app:{BODY}@db.example.com/shop",
    f"-----BEGIN RSA PRIVATE {'KEY'}-----\n{BODY}",
]
CONFLICT = "<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> topic\n"


def every_report(repo, *mode):
    results = [repo.gitmem("check", *mode, "--format", form) for form in FORMATS]
    return "".join(result.out + result.err for result in results)


@pytest.mark.parametrize("secret", SECRETS, ids=["cloud key", "password", "private key"])
def test_a_secret_added_by_hand_blocks_and_no_format_shows_it(repo, secret):
    repo.commit(PROJECT)
    repo.stage({**MOVE, "AGENTS.md": f"# Notes\n\n`src/auth.py` signs in with {secret}\n"})

    [found] = repo.check("--staged")

    assert (found.level, found.kind, found.line, found.token) == ("error", "secret", 3, None)
    assert repo.gitmem("check", "--staged").code == 1
    assert BODY not in every_report(repo, "--staged") + every_report(repo)


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": f"---\nkey: [AKIA{BODY}\n  - : *AKIA{BODY}\n---\nText\n"},
        {"AGENTS.md": f"Caf\xe9 AKIA{BODY}\n".encode("latin-1")},
        {".gitmem/gotchas/a.md": f'---\nwatch: {{"src/app.py": "1:0", "AKIA{BODY}": "1:0"}}\n---\nText\n'},
        {".gitmem/.archive/a.md": f"AKIA{BODY}\n"},
    ],
    ids=["front matter", "latin-1", "watch", "archive"],
)
def test_a_secret_is_found_and_hidden_wherever_it_is(repo, files):
    repo.commit(PROJECT)
    repo.stage(files)

    assert ("error", "secret", None) in seen(repo.check("--staged"))
    assert BODY not in every_report(repo, "--staged")


def test_a_secret_in_the_code_reaches_neither_a_report_nor_memory(repo):
    line = "`access_key` is `local-1`."
    after_change(
        repo, line, {"a.toml": 'access_key = "local-1"\n'}, {"a.toml": f'access_key = "AKIA{BODY}"\n'}
    )

    assert BODY not in every_report(repo, "--staged", "--fix") + repo.read("AGENTS.md")
    assert seen(repo.check("--staged")) == [("stale", "value", "local-1")]


def test_ignoring_a_secret_does_not_show_it(repo):
    repo.commit(PROJECT)
    repo.stage({**MOVE, "AGENTS.md": f"`src/auth.py` takes AKIA{BODY} in tests. <!-- gitmem:ignore -->\n"})

    assert repo.check("--staged") == []


@pytest.mark.parametrize(
    ("text", "kind", "line", "cause"),
    [
        ("# Notes\n" + CONFLICT, "conflict", 2, "conflict markers"),
        (f"---\n{CONFLICT}---\n", "conflict", 2, "conflict markers"),
        ("Fine\nCaf\xe9\n".encode("latin-1"), "unreadable", 2, "not UTF-8"),
        (LINE.encode("utf-16"), "unreadable", 1, "not UTF-8"),
        ("x" * (2 * 1024 * 1024 + 1), "unreadable", 1, "2 MB"),
    ],
    ids=["conflict", "conflict in front matter", "latin-1", "utf-16", "too large"],
)
def test_a_broken_file_is_named_and_the_rest_is_still_checked(repo, text, kind, line, cause):
    repo.commit(PROJECT)
    repo.stage({**MOVE, "CLAUDE.md": text})

    stale, error = repo.check("--staged")

    assert (stale.level, error.level, error.kind, error.line) == ("stale", "error", kind, line)
    assert cause in error.message


def test_a_change_answers_only_for_the_errors_that_it_put_there(repo):
    old = f"AKIA{BODY}\n\n{CONFLICT}"
    repo.commit({"AGENTS.md": old})
    repo.stage({"AGENTS.md": None, "CLAUDE.md": "# Notes\n\n" + old})
    assert repo.check("--staged") == []
    assert [found.kind for found in repo.check()] == ["secret", "conflict"]

    repo.stage({"CLAUDE.md": f"{old}ASIA{BODY}\n"})
    assert [found.line for found in repo.check("--staged")] == [8]


def test_a_guide_may_show_conflict_markers(repo):
    repo.stage({"AGENTS.md": f"Title\n=======\n\nA conflict looks like this:\n\n```\n{CONFLICT}```\n"})

    assert repo.check("--staged") == []


@pytest.mark.parametrize(
    ("path", "checked"),
    [
        (".gitmem/gotchas/tokens.md", True),
        (".gitmem/gotchas/sessions.md", True),
        (".cursor/rules/history.mdc", True),
        (".claude/skills/login/SKILL.md", True),
        (".kiro/steering/tech.md", True),
        ("memory-bank/techContext.md", True),
        ("memory-bank/changelog.md", False),
        (".gitmem/.archive/tokens.md", False),
        ("docs/agents.md", False),
    ],
)
def test_which_files_make_claims(repo, path, checked):
    repo.commit({"src/auth.py": CODE, path: LINE})
    repo.stage(MOVE)

    assert [found.file for found in repo.check("--staged")] == [path] * checked


def test_claims_kept_from_unchanged_sections_are_those_of_a_fresh_reading(repo, monkeypatch):
    monkeypatch.setattr("gitmem.check.extraction._LONG_FILE", 0)
    pieces = [
        *(
            "# Shop",
            "## `src/api/`",
            "### Handlers",
            "## History",
            "Stack\n---",
            "  ## Indented",
            "",
            "",
            "```",
            "```sh",
        ),
        *(
            "- `pay.py` has `charge_card()`",
            "  - `MAX_RETRIES` is 3",
            "make lint",
            "Never use:",
            "We use Node 20.",
        ),
        *("<!-- gitmem:ignore -->", "<!--", "-->", "| `a.py` | `b.py` |\n|--|--|"),
    ]
    random = Random(7)
    lines = random.choices(pieces, k=60)
    for _ in range(40):
        at = random.randrange(len(lines))
        lines[at : at + random.randrange(2)] = random.choices(pieces, k=random.randrange(3))
        repo.write({"AGENTS.md": "\n".join(lines)})
        file = MemoryFile("AGENTS.md", "instructions", repo.root / "AGENTS.md")

        [reading] = read(Workspace(repo.root, print), [file])

        assert reading.packed == pack(extract(file).claims)[2]
