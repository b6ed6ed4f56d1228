"""What was written against a release keeps working, and what it stored opens whole."""

import json
import re
import shlex
import shutil

import pytest

from tests.built import PROJECT
from tests.promises.recording import RELEASES, SEED, VERIFIED, api_shapes, offered, shape
from tests.scratch import ScratchRepo


@pytest.fixture(params=sorted(RELEASES.glob("*.json")), ids=lambda path: path.stem)
def release(request):
    return json.loads(request.param.read_text("utf-8"))


@pytest.fixture
def project(release, repo, home, monkeypatch):
    """A clone and a home folder, as the release left them."""
    monkeypatch.setenv("GITMEM_HOME", str(home / "store"))
    ScratchRepo(home / "store").write(release["global"])
    repo.commit({name: text for name, text in SEED.items() if not name.startswith(".git/")})
    repo.commit(release["project"])
    for script in (repo.root / ".git/hooks").iterdir():
        script.chmod(0o755)
    return repo


def test_every_command_flag_hook_input_and_tool_is_still_offered(release):
    assert set(release["offered"]) - set(offered(PROJECT)) == set()


def changed_keys(then, now):
    return [key for key, kind in then.items() if key not in now or (kind and now[key] != kind)]


def test_each_call_gives_the_same_exit_code_json_keys_and_python_records(release, project):
    project.commit({"src/old.py": None})

    for call in release["calls"]:
        result = project.gitmem(*shlex.split(call["args"]))
        assert result.code == call["code"], (call["args"], result.err)
        now = shape(result.json) if call["keys"] else {}
        assert changed_keys(call["keys"], now) == [], call["args"]
    if "api" in release:
        now = api_shapes(project.root)
        for call, then in release["api"].items():
            assert changed_keys(then, now[call]) == [], call


def test_verified_lines_stay_verified_until_their_code_changes(release, project):
    if "web/AGENTS.md" not in release["project"]:
        pytest.skip("this release could not verify a line")

    def offered_lines():
        review = project.gitmem("review", "web/AGENTS.md", "--limit", "50", "--format", "json").json
        return {finding["line"] for finding in review["findings"]}

    code = VERIFIED["web/render.py"].replace("sorted(items)", "items")
    project.write({"web/render.py": code})
    assert offered_lines() == {5}
    project.write({"web/render.py": code.replace("escape(title)", "title")})
    assert offered_lines() == {3, 5}


def test_the_stores_and_config_open_whole_and_stay_as_they_are(release, project):
    listed = project.gitmem("memories", "--format", "json")

    assert {entry["id"]: entry["text"] for entry in listed.json["entries"]} == release["entries"]
    assert (listed.err, project.check()) == ("", [])
    assert "Raise the number." in project.gitmem("task", "match", "cut a release").out
    assert "Fridays" in project.gitmem("search", "staging", "--archive").out
    assert project.git("status", "--porcelain") == ""


def test_the_fingerprints_still_see_a_change(project):
    project.write({"src/auth.py": SEED["src/auth.py"].replace("token.valid", "True")})

    suspects = {finding.token for finding in project.check() if finding.level == "suspect"}

    assert suspects == {"src/auth.py#verify", "src"}


def test_the_git_hooks_still_check_and_run_the_users_own(project):
    assert "theirs ran" in project.spawn("git", "commit", "--allow-empty", "-m", "Fine").err
    project.git("rm", "-q", "src/old.py")

    blocked = project.spawn("git", "commit", "-m", "Drop")

    assert (blocked.code, "AGENTS.md:3" in blocked.err) == (1, True)


def test_each_agents_hooks_are_still_answered(release, project):
    configs = "\n".join(text for name, text in release["project"].items() if name.endswith(".json"))
    commands = re.findall(r'"(gitmem hook (\w+) (\w+)[^"]*)"', configs)
    assert len(commands) > 20

    for command, host, event in commands:
        result = project.gitmem("hook", host, event, stdin=json.dumps({"session_id": command}))
        assert (result.code, result.err) == (0, "")
        assert event.lower() != "sessionstart" or "resets on Mondays" in result.out
    if shell := shutil.which("sh"):
        assert "resets on Mondays" in project.spawn(shell, "-c", commands[0][0], stdin="{}").out


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_new_install_doubles_nothing_and_uninstall_takes_out_the_old_one(release, project, upgraded):
    hosts = {hook["host"] for hook in project.gitmem("status", "--format", "json").json["hooks"]}
    if upgraded:
        project.gitmem("install", *hosts)
        for name in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"):
            assert project.read(name).count(" SessionStart ") == 1

    project.gitmem("uninstall")

    left = project.git("ls-files", "--cached", "--others", "--", ":!.gitmem", ":!.gitignore").splitlines()
    left = {
        name: project.read(name)
        for name in [*left, ".git/hooks/pre-commit"]
        if (project.root / name).exists()
    }
    assert {name: text for name, text in left.items() if name not in {"MEMORY.md", *VERIFIED}} == SEED
