import json
import re

import pytest

from tests.hosts.github.stage import MOVE, PROJECT, Event, branch, checkout, pull_request, run_action, run_on
from tests.rendered import HOSTILE, live_text, tags
from tests.review import stories


def test_the_summary_links_the_line_and_gives_the_fix(origin):
    branch(origin, MOVE)
    event = pull_request(origin)
    clone = checkout(origin, event.sha)

    result = run_action(clone, event, spawned=True, sarif_file="out/memory.sarif")

    assert f"https://github.invalid/team/project/blob/{event.sha}/AGENTS.md?plain=1#L3" in result.summary
    assert (
        "- Tokens are checked in `src/auth.py`.\n+ Tokens are checked in `src/tokens.py`." in result.summary
    )
    assert (result.outputs["stale"], result.outputs["suspect"]) == ("1", "0")
    assert result.log.startswith("::error file=AGENTS.md,line=3,")
    assert len(json.loads(clone.read("out/memory.sarif"))["runs"][0]["results"]) == 1

    origin.git("checkout", "-q", "topic")
    origin.gitmem(*re.search(r"^gitmem (check .*)", result.summary, re.MULTILINE)[1].split())
    assert "`src/tokens.py`" in origin.read("AGENTS.md")


def test_lines_to_review_are_folded_in_the_summary_and_never_fail_the_job(origin):
    origin.commit(stories.FILES)
    branch(origin, {"src/parser.py": stories.PARALLEL})

    result = run_on(origin, pull_request(origin), fail_on="suspect")

    fold = result.summary.partition("<details>")[2].partition("</details>")[0]
    assert f"AGENTS.md?plain=1#L{stories.PARSED}" in fold
    assert "with Pool() as pool:" in fold
    assert (result.code, result.outputs["suspect"]) == (0, "0")


def test_the_summary_lists_the_memory_that_is_added_changed_and_removed(origin):
    origin.commit({"CLAUDE.md": "Be brief.\n"})
    changed = PROJECT["AGENTS.md"] + "Ask first.\n"
    branch(
        origin, {"CLAUDE.md": None, "AGENTS.md": changed, ".gitmem/gotchas/a.md": "Retries count twice.\n"}
    )

    result = run_on(origin, pull_request(origin))

    assert result.code == 0
    assert re.findall(r"\*\*(\w+)\*\* \[`(.*?)`.*\n\n```diff\n(.*)", result.summary) == [
        ("Added", ".gitmem/gotchas/a.md", "+ Retries count twice."),
        ("Changed", "AGENTS.md", "+ Ask first."),
        ("Removed", "CLAUDE.md", "- Be brief."),
    ]


def test_a_secret_is_shown_nowhere(origin):
    secret = "ghp_" + "k7Qw" * 9
    branch(origin, {"CLAUDE.md": f"Log in with {secret}.\n"})

    result = run_on(origin, pull_request(origin))

    assert (result.code, result.findings) == (1, [("error", None)])
    assert secret not in result.log + result.summary


def test_text_from_the_repository_stays_text(origin):
    name = "a](b) <i>@octocat ##[error]\n::error::/AGENTS.md"
    origin.commit({name: f"Tokens are checked in `src/auth.py`. {HOSTILE}\n"})
    config = {".gitmem/config.toml": '"##[error]\\n::error::key" = 1\n'}
    branch(origin, MOVE | config | {"CLAUDE.md": f"```\n````\n{HOSTILE}\n"})

    result = run_on(origin, pull_request(origin))

    assert result.code == 1
    assert "@octocat" in result.summary and "@octocat" not in live_text(result.summary)
    assert tags(result.summary) <= {"h2", "h3", "p", "strong", "a", "code", "pre"}
    assert "\x1b" not in result.log + result.summary
    obeyed, stopped = re.subn(r"(?s)::stop-commands::(\w+)\n.*?\n::\1::\n", "", result.log)
    *annotations, last = obeyed.splitlines()
    assert stopped and last.startswith("gitmem: this change")
    assert all(line.startswith("::error file=") for line in annotations)


def test_a_summary_past_the_limit_is_cut_with_a_count(origin):
    branch(origin, {f".gitmem/notes/{number}.md": ("слово " * 70 + "\n") * 60 for number in range(30)})

    summary = run_on(origin, pull_request(origin)).summary

    assert 900_000 < len(summary.encode()) < 2**20
    assert f"{30 - summary.count('**Added**')} memory files left out" in summary


@pytest.mark.parametrize(
    ("config", "typed", "code"), [("stale", "Never", 0), ("never", "", 0), ("never", "stale", 1)]
)
def test_fail_on_overrides_the_teams_config(origin, config, typed, code):
    origin.commit({".gitmem/config.toml": f'fail_on = "{config}"\n'})
    branch(origin, MOVE)

    result = run_on(origin, pull_request(origin), fail_on=typed)

    assert (result.code, result.outputs["stale"]) == (code, "1")


@pytest.mark.parametrize(
    ("inputs", "advice"),
    [
        ({"fail_on": "always"}, "stale, suspect, never"),
        ({"comment": "maybe"}, "true, false"),
        ({"working_directory": "absent"}, "set `working-directory`"),
        ({"working_directory": ".."}, "run actions/checkout first"),
    ],
)
def test_a_bad_input_fails_and_says_what_to_set(origin, inputs, advice):
    branch(origin, MOVE)

    result = run_on(origin, pull_request(origin), **inputs)

    assert result.code == 2 and advice in result.log


@pytest.mark.parametrize(("workspace", "code"), [(".", 0), ("..", 0), ("src", 2)])
def test_a_container_job_trusts_its_workspace_and_no_other_folder(origin, monkeypatch, workspace, code):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(origin.root / workspace))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")

    assert run_action(origin, Event("schedule", origin.head(), {})).code == code
