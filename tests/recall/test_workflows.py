import pytest

HAND_WRITTEN = """\
# Common tasks

## Add a payment provider
**Last performed:** 2026-01-05
**Files to modify:**
- `/pay/providers.py` - register it in `ALL`
- `pay/keys.py`

**Steps:**
1. Write the client,
   with retries.
2. Register it.

**Important notes:**
- Amounts are in cents.

## Database

### Run a migration
Changes the schema.

#### Steps
* Stop the workers.

#### Example
```sh
# Steps:
make migrate
```
"""


def tasks(repo, *args):
    return repo.gitmem("task", *args, "--format", "json").json["tasks"]


@pytest.mark.parametrize("text", [HAND_WRITTEN, "\ufeff" + HAND_WRITTEN.replace("\n", "\r\n")])
def test_a_hand_written_file_is_read(repo, text):
    repo.write({".kilocode/rules/memory-bank/tasks.md": text})

    provider, migration = tasks(repo, "list")

    assert (provider["name"], provider["line"]) == ("Add a payment provider", 3)
    assert provider["files"] == ["/pay/providers.py", "pay/keys.py"]
    assert provider["steps"] == ["Write the client, with retries.", "Register it."]
    assert provider["gotchas"] == ["Amounts are in cents."]
    assert (migration["name"], migration["description"]) == ("Run a migration", "Changes the schema.")
    assert (migration["steps"], migration["example"]) == (["Stop the workers."], "# Steps:\nmake migrate")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("support more payments", ["Add a payment provider"]),
        ("migrating the schema", ["Run a migration"]),
        ("add a dark theme", []),
    ],
)
def test_match(repo, text, names):
    repo.write({"memory-bank/tasks.md": HAND_WRITTEN})

    assert [task["name"] for task in tasks(repo, "match", text)] == names


@pytest.mark.parametrize("name", ["Add a route", "Task: port to C#", "1. 翻訳を追加"])
def test_what_is_added_is_read_back(repo, name):
    example = "```\n## Not a task\n```"
    steps = ["# Plan", "Test it"]
    args = [
        "--description",
        "For endpoints.",
        "--file",
        "api.py",
        "--gotcha",
        "Mind CORS",
        "--example",
        example,
    ]

    assert repo.gitmem("task", "add", name, *args, "--step", steps[0], "--step", steps[1]).code == 0

    [task] = tasks(repo, "list")
    assert (task["file"], task["name"], task["description"]) == (
        ".gitmem/bank/tasks.md",
        name,
        "For endpoints.",
    )
    assert (task["files"], task["steps"], task["gotchas"]) == (["api.py"], steps, ["Mind CORS"])
    assert task["example"] == example


def test_add_keeps_to_the_bank_that_exists_and_to_its_bytes(repo):
    old = HAND_WRITTEN.replace("\n", "\r\n")
    repo.commit({"memory-bank/tasks.md": old, "gone.py": ""})
    repo.commit({"api.py": "x", "gone.py": None, "AGENTS.md": "Hi.\n"})

    repo.gitmem("task", "add", "Add a route", "--from", "HEAD")

    added = "\r\n## Add a route\r\n\r\n**Files:**\r\n\r\n- `api.py`\r\n"
    assert repo.read("memory-bank/tasks.md") == old + added


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["run a MIGRATION", "--step", "x"], "already has this task"),
        ([" ", "--step", "x"], "no name"),
        (["Steps", "--step", "x"], "no field's"),
        (["Deploy"], "only a name"),
        (["Deploy", "--from", "nowhere"], "no commit is named"),
        (["Deploy", "--step", "ghp_" + "a1B2" * 9], "a GitHub token"),
    ],
)
def test_bad_input_is_refused(repo, args, cause):
    repo.commit({"memory-bank/tasks.md": HAND_WRITTEN})

    result = repo.gitmem("task", "add", *args)

    assert (result.code, repo.git("status", "-s")) == (2, "")
    assert cause in result.err


def test_load_includes_the_workflow_for_its_task(repo):
    repo.write(
        {"memory-bank/tasks.md": HAND_WRITTEN, "AGENTS.md": "## Gotchas\n\n" + "- Mind the gap.\n" * 900}
    )

    out = repo.gitmem("load", "--task", "write a migration", "--budget", "2000").out

    assert "Stop the workers." in out
    assert "make migrate" in out
