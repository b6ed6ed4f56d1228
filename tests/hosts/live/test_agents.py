"""The real agents, with no network but a scripted model. What counts is what the model is sent."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hosts.live import mock_model
from tests.hosts.live.mock_model import URL

TOOLS = Path(__file__).parents[3] / ".tools/agents/node_modules/.bin"
# The process namespace ends whatever an agent leaves running.
ISOLATED = ("unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")
FACT, PATH_FACT = "Staging resets on Mondays.", "Handlers never check tokens."
STEP, PIN, QUEUED = "Bump the lantern number.", "Add no dependencies.", "Write down what you learned."
REMINDER = "On branch tokens, no longer on main."


@pytest.fixture
def project(repo):
    repo.commit({"src/auth.py": "def verify(): ...\n", "MEMORY.md": f"{FACT}\n"})
    repo.remember(PATH_FACT, "--path", "src/auth.py")
    repo.gitmem("task", "add", "Cut a release", "--step", STEP)
    repo.write({".gitmem/config.toml": "large_reply_tokens = 500\n"})
    repo.commit()
    return repo


class Agent:
    def __init__(self, name, project, home, env):
        if not (TOOLS / name).exists():
            pytest.skip(f"{name} is not installed; scripts/agent-tools installs it")
        if not shutil.which("unshare") or project.spawn(*ISOLATED, "ip", "link", "set", "lo", "up").code:
            pytest.skip("agents run only in a network namespace, which needs `unshare`, `ip` and permission")
        self.name, self.project = name, project
        self.env = {"HOME": str(home), "PATH": os.environ["PATH"], **env}

    def install(self, *options):
        """`--private` writes the hooks alone, which spares the start of an MCP server."""
        assert self.project.gitmem("install", *options, self.name).code == 0
        return self

    def turn(self, *args, steps=(), through=()):
        """Each request that the model got, as text."""
        plan = {"command": [*through, str(TOOLS / self.name), *args], "steps": steps, "env": self.env}
        done = subprocess.run(
            [*ISOLATED, sys.executable, mock_model.__file__],
            cwd=self.project.root,
            input=json.dumps(plan),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        self.output = done.stderr
        return [json.dumps(request) for request in json.loads(done.stdout)]


def call(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


def assert_first_turn(requests):
    """For a turn that was asked to cut a release, and read src/auth.py twice."""
    assert [request.count(FACT) for request in requests[:3]] == [1, 1, 1]
    assert [request.count(PATH_FACT) for request in requests[:3]] == [0, 1, 1]
    assert "A documented task matches" in requests[0]
    assert "update-memory" in requests[0]


@pytest.fixture
def codex(project, home):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(
        'model = "mock"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n'
        "model_auto_compact_token_limit = 225000\n[analytics]\nenabled = false\n"
        f'[projects."{project.root}"]\ntrust_level = "trusted"\n'
        f'[model_providers.mock]\nname = "mock"\nbase_url = "{URL}/v1"\nwire_api = "responses"\nenv_key = "MOCK_KEY"\n'
    )
    return Agent("codex", project, home, {"MOCK_KEY": "dummy"})


def test_codex(project, codex):
    codex.install()
    read, run = call("exec_command", cmd="cat src/auth.py"), ("exec", "--dangerously-bypass-hook-trust")
    project.gitmem("queue", QUEUED)

    first = codex.turn(*run, "Cut a release", steps=[read | {"input_tokens": 215_000}, read])
    session = re.search(r"session id: (\S+)", codex.output)[1]
    project.gitmem("pin", PIN, "--session", session)
    project.git("switch", "-qc", "tokens")
    filling = call("exec_command", cmd="true") | {"input_tokens": 230_000}
    resumed, compacted, read_again = codex.turn(*run, "resume", session, "Go on", steps=[filling, read])

    assert_first_turn(first)
    assert [request.count(QUEUED) for request in first] == [0, 0, 0, 1]
    assert (first[-1].count("nearly full"), read_again.count("nearly full")) == (1, 0)
    assert REMINDER in resumed
    assert (compacted.count(PIN), compacted.count(FACT), compacted.count(PATH_FACT)) == (1, 1, 0)
    assert read_again.count(PATH_FACT) == 1


def test_a_sub_agent_of_codex_starts_with_memory(codex):
    codex.install("--private")
    spawn = call("spawn_agent", message="Count the handlers.") | {"namespace": "multi_agent_v1"}
    pause = call("exec_command", cmd="sleep 4")  # so that the parent outlasts the sub-agent's first request

    requests = codex.turn("exec", "--dangerously-bypass-hook-trust", "Delegate it", steps=[spawn, pause])

    [first, *_] = [request for request in requests if "Delegate it" not in request]
    assert ("Count the handlers." in first, first.count(FACT)) == (True, 1)


@pytest.fixture
def gemini(project, home):
    env = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    # By default it starts a second Node, to give itself more memory.
    gemini = Agent("gemini", project, home, env | {"GEMINI_CLI_NO_RELAUNCH": "true"})
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps(settings))
    return gemini


def test_gemini(project, gemini):
    gemini.install()
    read, run = call("read_file", file_path="src/auth.py"), ("-m", "gemini-2.5-flash", "--yolo")
    project.gitmem("queue", QUEUED)

    first = gemini.turn(*run, "-p", "Cut a release", steps=[read, read])
    project.git("switch", "-qc", "tokens")
    [resumed] = gemini.turn(*run, "--resume", "latest", "-p", "Go on")

    assert_first_turn(first)
    assert re.search(r"--session [\w-]{20}", first[0])
    assert "mcp_gitmem_search" in first[0]
    assert [request.count(QUEUED) for request in first] == [0, 0, 0, 1]
    assert REMINDER in resumed


@pytest.fixture
def checkout(tmp_path):
    """The files of this repository that make the plugins, without its environments and tools."""
    root = TOOLS.parents[3]
    for name in ("plugin", "hooks", "skills", "commands", ".agents"):
        shutil.copytree(root / name, tmp_path / "checkout" / name)
    shutil.copy(root / "gemini-extension.json", tmp_path / "checkout")
    return str(tmp_path / "checkout")


def test_the_gemini_extension(project, gemini, checkout):
    read = call("read_file", file_path="src/auth.py")
    script = f"""
        "$0" extensions validate {checkout} && "$0" extensions install --consent {checkout} &&
        "$0" -m gemini-2.5-flash --yolo -p 'Cut a release'
    """
    project.gitmem("queue", QUEUED)

    requests = gemini.turn(through=("sh", "-c", script), steps=[read, read])

    assert_first_turn(requests)
    assert "mcp_gitmem_search" in requests[0]
    assert [request.count(QUEUED) for request in requests] == [0, 0, 0, 1]
    assert project.git("status", "--porcelain") == ""


def test_the_codex_plugin(project, codex, checkout):
    read = call("exec_command", cmd="cat src/auth.py")
    script = f"""
        "$0" plugin marketplace add {checkout} && "$0" plugin add gitmem@gitmem &&
        "$0" exec --dangerously-bypass-hook-trust 'Cut a release'
    """
    project.gitmem("queue", QUEUED)

    requests = codex.turn(through=("sh", "-c", script), steps=[read, read])

    assert_first_turn(requests)
    assert [request.count(QUEUED) for request in requests] == [0, 0, 0, 1]
    assert project.git("status", "--porcelain") == ""


@pytest.fixture
def opencode(project, home):
    switches = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    env = {f"OPENCODE_DISABLE_{switch}": "1" for switch in switches}
    model = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"}}
    model["models"] = {"m": {"limit": {"context": 100_000, "output": 1000}}}
    settings = {"autoupdate": False, "share": "disabled", "model": "mock/m", "provider": {"mock": model}}
    # Titles, snapshots and watching files are work that no test looks at.
    settings |= {"snapshot": False, "agent": {"title": {"disable": True}}}
    env |= {"OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER": "1"}
    project.write({"opencode.json": json.dumps(settings)})
    return Agent(
        "opencode", project, home, env | {"npm_config_offline": "true", "npm_config_fetch_retries": "0"}
    )


def test_opencode(project, opencode):
    opencode.install()
    project.gitmem("install", "claude")  # OpenCode reads its skills too.
    read, pin = (
        call("read", filePath="src/auth.py"),
        call("bash", command="gitmem pin - <<< Be\\ brief.", description="Pin"),
    )
    project.gitmem("queue", QUEUED)

    first = opencode.turn("run", "Cut a release", steps=[read, read, pin, {"output_tokens": 600}])
    project.git("switch", "-qc", "tokens")
    project.write({"opencode.json": json.dumps(json.loads(project.read("opencode.json")) | {"mcp": {}})})
    steps = [read | {"input_tokens": 85_000}, read, read | {"input_tokens": 99_500}]
    second = opencode.turn("run", "--continue", "--command", "pins", steps=steps)

    assert_first_turn(first)
    assert first[0].count("Write to this project's memory with gitmem") == 1
    assert "gitmem_search" in first[0]
    assert REMINDER in second[0]
    assert "Run `gitmem pins`" in second[0]
    assert second[0].count("The last reply was a large one") == 1
    assert second[2].count("The context is nearly full") == 1
    assert "1. Be brief." in second[-1]
    assert QUEUED in project.gitmem("pins").out  # `run` ends before another turn could start.


def test_opencode_as_a_server_hands_over_the_queue_once(project, opencode):
    opencode.install("--private")
    project.gitmem("queue", QUEUED)
    script = """
        "$0" serve --port 8138 >~/served &
        until grep -q listening ~/served; do sleep 0.2; done
        "$0" run --attach http://127.0.0.1:8138 Hello
        until [ -e asked ]; do sleep 0.2; done
        sleep 3
    """

    requests = opencode.turn(
        through=("sh", "-c", script), steps=[{}, call("bash", command="touch asked", description="Mark")]
    )

    assert [request.count(QUEUED) for request in requests] == [0, 1, 1]
