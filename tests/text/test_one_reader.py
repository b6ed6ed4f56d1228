"""A cue is written only in text/cues.py, and a way to spell a path only in text/paths.py. Every command sees both."""

from pathlib import Path

import pytest

import gitmem

MEMORY = "# Notes\n\n## {heading}\n\n- Refunds are signed in `{path}`.\n\n## Money\n\n- Amounts are cents.\n"
CODE = "def sign_refund(refund):\n    return refund.signed\n"
SPELLED = "${workspaceFolder}/shop/signing.py"


@pytest.mark.parametrize(("text", "home"), [("(work|dev|", "cues.py"), ("workspaceFolder|", "paths.py")])
def test_each_stands_in_one_place(text, home):
    sources = Path(gitmem.__file__).parent.rglob("*.py")

    assert [path.name for path in sources if text in path.read_text("utf-8")] == [home]


@pytest.mark.parametrize(("heading", "is_diary"), [("Work log", True), ("Work queue", False)])
def test_every_command_takes_a_work_log_for_a_diary(repo, heading, is_diary):
    dated = "".join(f"- 2020-01-{day:02}: tuned the cache\n" for day in range(1, 29))
    text = MEMORY.format(heading=heading, path="shop/signing.py").replace("\n## Money", f"{dated}\n## Money")
    config = "memory_lines = 20\n"
    repo.commit({"shop/signing.py": CODE, ".gitmem/config.toml": config})
    repo.commit({"MEMORY.md": text, "AGENTS.md": f"## {heading}\n\n- Exports stay for 2 days.\n"})
    repo.commit({"CLAUDE.md": "- Exports stay for 3 days.\n"})
    repo.git("rm", "-q", "shop/signing.py")
    dream = repo.gitmem("dream").out

    assert (repo.check("--staged") == []) == is_diary
    assert ("dated sections" in dream) == is_diary
    assert ("these may disagree" not in dream) == is_diary


def test_load_and_the_review_take_a_work_log_for_a_diary(repo):
    from gitmem.memory.workspace import Workspace
    from gitmem.text.lines import read_lines

    body = "- Refunds wait for the nightly ledger run before they are paid.\n" * 9
    repo.commit({"AGENTS.md": f"## Work log\n\n{body}\n## Work queue\n\n{body}"})
    workspace = Workspace(repo.root, print)

    loaded = repo.gitmem("load", "--budget", "1100").out
    past = [line.number for line in read_lines(workspace, workspace.files) if "history" in line.traits]

    assert "## Work queue" in loaded and "## Work log" not in loaded
    assert past == list(range(3, 12))


def test_every_command_reads_a_path_that_starts_from_a_variable_for_the_root(repo):
    repo.commit({"MEMORY.md": MEMORY.format(heading="Payments", path=SPELLED), "shop/signing.py": CODE})
    repo.commit({"shop/signing.py": "def seal(order):\n    return order\n", "Makefile": "test:\n\ttrue\n"})

    assert "Refunds are signed" in repo.gitmem("load", "shop/signing.py").out
    assert "Refunds are signed" not in repo.gitmem("load", "Makefile").out
    assert "Refunds are signed" in repo.gitmem("search", "shop/signing.py").out
    assert "it names shop/signing.py" in repo.gitmem("review", "--base", "HEAD~").out
    repo.git("mv", "shop/signing.py", "shop/sealing.py")
    assert [found.replacement for found in repo.check("--staged")] == ["shop/sealing.py"]
    assert "+- Refunds are signed in `${workspaceFolder}/shop/sealing.py`." in repo.gitmem("dream").out
