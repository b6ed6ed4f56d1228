"""The plugins, run as an agent runs them: by the commands in their hook files."""

import json
import os
import runpy
import shutil
from pathlib import Path

import pytest

from tests.hosts.agents.test_hooks import hook

ROOT = Path(__file__).parents[3]
MEMORY = {"MEMORY.md": "Tokens are checked in `src/auth.py`.\n", "src/auth.py": "def verify(): ...\n"}


def fire(repo, event, env=None, **fields):
    [group] = json.loads((ROOT / "plugin/hooks/claude.json").read_text())["hooks"][event]
    payload = json.dumps({"session_id": "s", **fields})
    env = {"CLAUDE_PLUGIN_ROOT": str(ROOT / "plugin"), **(env or {})}
    result = repo.spawn("/bin/sh", "-c", group["hooks"][0]["command"], stdin=payload, env=env)
    assert (result.code, result.err) == (0, "")
    return result.out


def program(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_the_files_are_what_the_tables_give():
    script = runpy.run_path(str(ROOT / "scripts/plugins.py"))
    wanted = script["files"]()
    found = [path for folder in script["GENERATED"] for path in (ROOT / folder).rglob("*") if path.is_file()]

    committed = {
        path.relative_to(ROOT).as_posix(): path.read_text() for path in [*found, *map(ROOT.joinpath, wanted)]
    }

    assert committed == wanted, "run scripts/docs"


def test_with_no_memory_it_says_nothing(repo):
    repo.commit({"src/auth.py": ""})
    assert fire(repo, "SessionStart") == ""

    repo.git("switch", "-qc", "tokens")

    assert fire(repo, "UserPromptSubmit", prompt="From now on, use tabs.") == ""


@pytest.mark.parametrize("is_adopted", [False, True])
def test_only_where_gitmem_is_adopted_does_it_start_a_turn_or_offer_to_write(repo, is_adopted):
    repo.commit({**MEMORY, **({".gitmem/config.toml": ""} if is_adopted else {})})
    assert "Tokens are checked" in fire(repo, "SessionStart")
    repo.write({"src/auth.py": None})

    at_stop, at_prompt = fire(repo, "Stop"), fire(repo, "UserPromptSubmit", prompt="From now on, use tabs.")

    assert ("STALE" in at_stop, "STALE" in at_prompt) == (is_adopted, not is_adopted)
    assert ("gitmem remember" in at_prompt) == is_adopted
    assert repo.git("status", "--porcelain", "--ignored") == "D src/auth.py"


def test_beside_a_private_install_each_text_comes_once_and_offers_the_local_store(repo):
    repo.commit(MEMORY)
    repo.gitmem("install", "--private", "claude")

    def both(event, **fields):
        return [fire(repo, event, **fields), hook(repo, "claude", event, **fields)]

    starts, prompts = both("SessionStart"), both("UserPromptSubmit", prompt="From now on, use tabs.")
    repo.write({"src/auth.py": None})

    assert [bool(text) for text in (*starts, *prompts, *both("Stop"))] == [True, False] * 3
    assert "remember --local" in prompts[0]


def test_it_runs_nothing_that_the_clone_supplies_or_names(repo, tmp_path):
    repo.commit({**MEMORY, ".gitattributes": "* filter=odd diff=odd\n", ".gitmem/config.toml": ""})
    trace = f"echo $0 >> {tmp_path}/ran"
    for name in ("gitmem", "git", "mkdir", "bin/gitmem", "bin/git"):
        named = program(repo.root / name, trace)
    repo.write({"json.py": f"open({str(tmp_path / 'ran')!r}, 'a')"})
    for key in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.odd.textconv",
        "diff.odd.command",
        "filter.odd.clean",
        "filter.odd.process",
    ):
        repo.git("config", key, named)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/gitmem").symlink_to(repo.root / "gitmem")
    (tmp_path / "linked").symlink_to(repo.root / "bin")
    folders = ["", ".", "bin", repo.root / "bin", tmp_path / "links", tmp_path / "linked", os.environ["PATH"]]
    env = {"PATH": ":".join(map(str, folders)), "PYTHONPATH": "."}

    start = fire(repo, "SessionStart", env)
    repo.write({"src/auth.py": None, "MEMORY.md": MEMORY["MEMORY.md"] + "Be brief.\n"})
    fire(repo, "PostToolUse", env, tool_input={"file_path": "MEMORY.md"})

    assert ("Tokens are checked" in start, "STALE" in fire(repo, "Stop", env)) == (True, True)
    assert not (tmp_path / "ran").exists()


def test_without_our_gitmem_it_says_once_how_to_get_it(repo, tmp_path):
    repo.commit(MEMORY)
    program(tmp_path / "bin/gitmem", f'echo "$*" >> {tmp_path}/asked; echo "usage: gitmem"')
    (tmp_path / "bin/mkdir").symlink_to(shutil.which("mkdir"))
    env = {"PATH": str(tmp_path / "bin")}

    said = [fire(repo, event, env) for event in ("SessionStart", "UserPromptSubmit", "SessionStart")]

    assert ("git+URL" in json.loads(said[0])["systemMessage"], said[1:]) == (True, ["", ""])
    assert set((tmp_path / "asked").read_text().split()) == {"--plugin-protocol"}
    assert "Tokens" in fire(repo, "SessionStart", {"PATH": f"{env['PATH']}:{os.environ['PATH']}"})
