"""Each agent's hooks, driven by the payloads that its documents give."""

import json
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest

FACT, PATH_FACT = "Staging resets on Mondays.", "Handlers never check tokens."
_OWN_POWERSHELL = Path(__file__).parents[3] / ".tools/powershell/bin"
POWERSHELL = shutil.which("pwsh", path=_OWN_POWERSHELL) or shutil.which("pwsh") or shutil.which("powershell")


@pytest.fixture
def project(repo):
    repo.commit({"src/auth.py": "def verify(): ...\n", "MEMORY.md": f"{FACT}\n"})
    repo.remember(PATH_FACT, "--path", "src/auth.py")
    repo.commit()
    return repo


def hook(project, host, event, **fields):
    payload = json.dumps({"session_id": "s", "cwd": str(project.root), **fields})
    result = project.gitmem("hook", host, event, stdin=payload)
    assert (result.code, result.err) == (0, "")
    return result.out


def read(project, host="claude", **fields):
    return hook(project, host, "PostToolUse", tool_input={"file_path": "src/auth.py"}, **fields)


def nested(event):
    return lambda text: {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def both(event):
    return lambda text: {"additionalContext": text, **nested(event)(text)}


def block(text):
    return {"decision": "block", "reason": text}


@dataclass
class Contract:
    host: str
    common: dict
    events: tuple  # start, prompt, tool and stop
    tool: dict
    shapes: tuple  # for each event; None where the host takes no text


CLAUDE = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop")
COPILOT = ("sessionStart", "userPromptSubmitted", "postToolUse", "agentStop")
CURSOR = (
    lambda t: {"additional_context": t},
    None,
    lambda t: {"additional_context": t},
    lambda t: {"followup_message": t},
)
EITHER = (
    *map(both, CLAUDE[:3]),
    lambda t: {**block(t), "hookSpecificOutput": {"hookEventName": "Stop", **block(t)}},
)
GEMINI = ("SessionStart", "BeforeAgent", "AfterTool", "AfterAgent")
FILE = {"tool_input": {"file_path": "src/auth.py"}}
CONTRACTS = {
    "claude": Contract("claude", {"session_id": "s"}, CLAUDE, FILE, tuple(map(nested, CLAUDE))),
    "codex-patch": Contract(
        "codex",
        {"session_id": "s"},
        CLAUDE,
        {"tool_input": {"command": "*** Begin Patch\n*** Update File: src/auth.py\n@@\n*** End Patch"}},
        (*map(nested, CLAUDE[:3]), block),
    ),
    "gemini": Contract("gemini", {"session_id": "s"}, GEMINI, FILE, (*map(nested, GEMINI[:3]), block)),
    "copilot-cli": Contract(
        "copilot",
        {"sessionId": "s"},
        COPILOT,
        {"toolArgs": '{"path": "src/auth.py"}'},
        (EITHER[0], None, *EITHER[2:]),
    ),
    "copilot-cli-transformed": Contract(
        "copilot",
        {"sessionId": "s"},
        (COPILOT[0], "userPromptTransformed", *COPILOT[2:]),
        {"toolArgs": '{"path": "src/auth.py"}'},
        (
            EITHER[0],
            lambda t: {"modifiedTransformedPrompt": f"Typed.\n\n{t.removeprefix('Typed.').lstrip()}"},
            *EITHER[2:],
        ),
    ),
    "vscode": Contract(
        "copilot",
        {"session_id": "s", "hook_event_name": "Any"},
        COPILOT,
        {"tool_input": {"filePath": "src/auth.py"}},
        EITHER,
    ),
    "copilot-as-claude": Contract("claude", {"session_id": "s", "timestamp": "now"}, CLAUDE, FILE, EITHER),
    "cursor": Contract(
        "cursor",
        {"conversation_id": "s"},
        ("sessionStart", "beforeSubmitPrompt", "postToolUse", "stop"),
        FILE,
        CURSOR,
    ),
    "cursor-as-claude": Contract(
        "claude", {"conversation_id": "s", "cursor_version": "3"}, CLAUDE, FILE, CURSOR
    ),
    "kilo": Contract("kilo", {"session_id": "s"}, ("start", "prompt", "tool", "stop"), FILE, (str,) * 4),
    "kiro": Contract(
        "kiro",
        {"session_id": "s"},
        ("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"),
        {"tool_input": {"operations": [{"path": "src/auth.py"}]}},
        (str, str, str, None),
    ),
    "kiro-agent": Contract(
        "kiro",
        {"session_id": "s"},
        ("agentSpawn", "userPromptSubmit", "PreToolUse", "stop"),
        FILE,
        (str, str, str, block),
    ),
}


def text_in(reply):
    return text_in(list(reply.values())[-1]) if isinstance(reply, dict) else reply


@pytest.mark.parametrize("contract", CONTRACTS.values(), ids=CONTRACTS)
def test_a_session_gets_each_text_once_in_its_hosts_shape(project, contract):
    def fire(moment, **fields):
        fields |= {"transformedPrompt": "Typed."} if "Transformed" in contract.events[moment] else {}
        payload = json.dumps({"cwd": str(project.root), **contract.common, **fields})
        out = project.gitmem("hook", contract.host, contract.events[moment], stdin=payload).out
        reply = json.loads(out) if out.startswith("{") else out
        assert not out or reply == contract.shapes[moment](text_in(reply))
        return text_in(reply)

    start, quiet = fire(0), fire(1, prompt="hello")
    project.git("switch", "-qc", "tokens")
    project.gitmem("queue", "Update memory.", "--session", "s")
    later = [fire(1, prompt="go on"), fire(2, **contract.tool), fire(2, **contract.tool)]
    later += [fire(3), fire(3), fire(1, prompt="more")]

    assert (FACT in start, PATH_FACT in start, quiet) == (True, False, "")
    for text in ("On branch tokens, no longer on main.", PATH_FACT, "Update memory."):
        assert "".join(later).count(text) == 1


def test_the_start_leaves_out_what_the_host_reads_but_names_what_is_stale_or_cut_there(project):
    filler = "".join(f"## Part {number}\n\n{'Words about it. ' * 60}\n\n" for number in range(36))
    project.commit(
        {"AGENTS.md": f"Tabs, always.\nSee `src/auth.py`.\n\n{filler}## Last words\n\nMind the gap.\n"}
    )
    project.git("mv", "src/auth.py", "src/tokens.py")
    project.commit()
    project.gitmem("install", "codex", "gemini")

    codex, gemini = (
        hook(project, "codex", "SessionStart"),
        hook(project, "gemini", "SessionStart", session_id="g"),
    )

    assert "Tabs, always." not in codex
    assert "line 2: [STALE: src/auth.py moved to src/tokens.py" in codex
    assert ("Last words" in codex, "Part 1" in codex) == (True, False)
    assert ("Tabs, always." in gemini, "--session g" in gemini, "--session" in codex) == (True, True, False)
    assert "skip this section" not in codex + gemini
    assert len(text_in(json.loads(gemini)).encode()) <= 9000


def test_gemini_is_not_given_a_file_that_its_settings_have_it_read(project):
    project.commit(
        {"AGENTS.md": "Tabs, always.\n", ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'}
    )

    start = hook(project, "gemini", "SessionStart")

    assert (FACT in start, "Tabs, always." in start) == (True, False)


def test_a_file_opened_five_times_gives_its_entries_once_and_again_after_compaction(project):
    hook(project, "claude", "SessionStart", source="startup")
    project.gitmem("pin", "Add no dependencies.", "--session", "s")

    before = [PATH_FACT in read(project) for _ in range(5)]
    compacted = hook(project, "claude", "SessionStart", source="compact")

    assert before == [True, False, False, False, False]
    assert FACT in compacted and "Add no dependencies." in compacted
    assert [PATH_FACT in read(project) for _ in range(2)] == [True, False]


def test_a_folders_own_file_comes_once_and_only_to_a_host_that_does_not_read_it(project):
    parts = "".join(f"## Part {number}\n\n{f'Words about {number}. ' * 50}\n\n" for number in range(30))
    project.commit({"src/CLAUDE.md": f"No globals here.\n\n{parts}"})

    assert "No globals here." not in read(project, "claude")
    assert "No globals here." in read(project, "codex", session_id="other")
    assert read(project, "codex", session_id="other") == ""


def test_an_edit_of_what_an_entry_watches_brings_the_entry_back_once_as_suspect(project):
    project.remember("Verifying is a no-op.", "--watch", "src/auth.py#verify")
    project.commit()
    assert "no-op" in read(project)

    project.write({"src/auth.py": "def verify(): return 1\n"})

    assert ["SUSPECT" in read(project) for _ in range(2)] == [True, False]


def test_what_a_sub_agent_was_told_its_parent_still_gets(project):
    assert PATH_FACT in read(project, agent_id="explorer")
    assert PATH_FACT in read(project)


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_a_sub_agent_starts_with_memory_and_its_parents_pins(project, host):
    hook(project, host, "SessionStart")
    project.gitmem("pin", "Add no dependencies.", "--session", "s")
    project.git("switch", "-qc", "tokens")

    replies = [json.loads(hook(project, host, "SubagentStart", agent_id=name)) for name in "ab"]

    for reply in replies:
        assert reply == nested("SubagentStart")(text := text_in(reply))
        assert (FACT in text, "Add no dependencies." in text) == (True, True)
    assert "no longer on main" in hook(project, host, "UserPromptSubmit")


@pytest.mark.parametrize(("kind", "is_given"), [("Explore", True), ("general-purpose", False)])
def test_a_sub_agent_that_skips_the_instruction_files_is_given_them(project, kind, is_given):
    project.commit({"CLAUDE.md": "Keep handlers thin.\n"})

    assert (
        "handlers thin" in hook(project, "claude", "SubagentStart", agent_id="a", agent_type=kind)
    ) == is_given


def test_sub_agents_with_no_id_each_get_memory_once_and_take_nothing_from_their_parent(project):
    assert PATH_FACT in read(project, "copilot")

    for _ in range(2):
        assert FACT in json.loads(hook(project, "copilot", "subagentStart"))["additionalContext"]
        assert hook(project, "claude", "SubagentStart", timestamp="now") == ""

    assert read(project, "copilot") == ""
    assert hook(project, "claude", "SubagentStart", agent_id="a", cursor_version="3") == ""


@pytest.mark.parametrize(("host", "event"), [("copilot", "preCompact"), ("gemini", "PreCompress")])
def test_a_compaction_that_is_only_foretold_brings_memory_back_at_the_next_hook(project, host, event):
    hook(project, host, "start")
    project.gitmem("pin", "Add no dependencies.", "--session", "s")

    assert hook(project, host, event) == ""
    after = hook(project, host, "tool")

    assert all(text in after for text in (FACT, "Add no dependencies.", "nearly full"))
    assert hook(project, host, "tool") == ""


def test_two_configs_that_fire_at_once_give_each_text_once(project):
    def fire(call):
        payload = {
            "conversation_id": "s",
            "cursor_version": "3",
            "workspace_roots": [str(project.root)],
            **FILE,
        }
        return project.spawn("gitmem", "hook", *call.split(), stdin=json.dumps(payload)).out

    with ThreadPoolExecutor() as pool:
        starts = "".join(pool.map(fire, ["cursor sessionStart", "claude SessionStart"]))
        reads = "".join(pool.map(fire, ["cursor postToolUse", "claude PostToolUse"]))

    assert (starts.count(FACT), reads.count(PATH_FACT)) == (1, 1)


@pytest.mark.parametrize(
    ("prompt", "matches"),
    [
        ("Please add an endpoint for invoices", True),
        ("ADDING API ENDPOINTS", True),
        ("Why is the API slow?", False),
        ("add a test", False),
        ("<hook_context>Add an API endpoint</hook_context> hello", False),
    ],
)
def test_a_task_comes_once_and_only_with_a_prompt_that_clearly_names_it(project, prompt, matches):
    project.gitmem("task", "add", "Add an API endpoint", "--step", "Register the route.")

    given = [
        "Register the route." in hook(project, "claude", "UserPromptSubmit", prompt=prompt) for _ in range(2)
    ]

    assert given == [matches, False]


@pytest.mark.parametrize(
    ("limit", "tokens", "nudges"), [("", 12000, 1), ("", 11000, 0), (50, 50, 1), (0, 50000, 0)]
)
def test_a_large_reply_earns_one_nudge(project, limit, tokens, nudges):
    project.write({".gitmem/config.toml": f"large_reply_tokens = {limit}" * (limit != "")})

    assert hook(project, "claude", "Stop", last_assistant_message="word" * tokens) == ""
    prompts = [hook(project, "claude", "UserPromptSubmit", prompt="next") for _ in range(2)]

    assert "".join(prompts).count("gitmem remember") == nudges


@pytest.mark.parametrize(
    ("host", "event", "flags"),
    [
        ("claude", "Stop", [{"stop_hook_active": active} for active in (False, True, False)]),
        ("cursor", "stop", [{}] * 3),
    ],
)
def test_a_stop_hook_asks_once_and_never_loops_even_if_the_agent_queues_again(project, host, event, flags):
    project.gitmem("queue", "Update memory.")

    asked = hook(project, host, event, **flags[0])
    project.gitmem("queue", "Update it again.", "--session", "s")
    hook(project, host, "prompt", prompt=text_in(json.loads(asked)))
    in_the_extra_turn = hook(project, host, event, **flags[1])
    hook(project, host, "prompt", prompt="Something new")

    assert ("Update memory." in asked, in_the_extra_turn) == (True, "")
    assert "Update it again." in hook(project, host, event, **flags[2])


def test_a_hook_with_nothing_to_say_loads_neither_click_nor_git_and_misses_nothing(project):
    def spawn(event, **fields):
        payload = json.dumps({"session_id": "s", **fields})
        command = (sys.executable, "-X", "importtime", "-m", "gitmem", "hook", "claude", event)
        result = project.spawn(*command, stdin=payload)
        return result.out or ("slow" if " click" in result.err else "quick")

    hook(project, "claude", "SessionStart")
    assert spawn("UserPromptSubmit", prompt="cut a release") == "quick"
    project.gitmem("task", "add", "Cut a release", "--step", "Tag it.")
    assert spawn("UserPromptSubmit", prompt="hello") == "slow"
    assert spawn("UserPromptSubmit", prompt="hello") == "quick"
    assert spawn("PostToolUse", tool_input={"command": "ls -l src"}) == spawn("Stop") == "quick"
    assert "Tag it." in spawn("UserPromptSubmit", prompt="Cutting releases")
    project.gitmem("queue", "Update memory.")
    assert "Update memory." in spawn("Stop")


@pytest.mark.parametrize(
    ("files", "event", "stdin", "cause"),
    [
        ({".gitmem/config.toml": "format = 99"}, "SessionStart", "{}", "upgrade gitmem"),
        ({}, "UserPromptSubmit", "[not json", "not a JSON object"),
        ({}, "Teleport", "{}", "no claude hook for 'Teleport'"),
    ],
)
def test_a_failure_lets_the_work_go_on_and_shows_in_status(project, files, event, stdin, cause):
    project.write(files)

    failed = project.spawn("gitmem", "hook", "claude", event, stdin=stdin)
    project.write(dict.fromkeys(files))

    assert (failed.code, failed.out) == (0, "")
    assert cause in project.gitmem("status").out


@pytest.mark.parametrize(
    "program", [None, "#!/bin/sh\necho 'No such command' >&2\nexit 2\n"], ids=["missing", "old"]
)
def test_a_teammate_without_a_working_gitmem_is_never_blocked(project, tmp_path, program):
    project.gitmem("install", "gemini")
    [group] = json.loads(project.read(".gemini/settings.json"))["hooks"]["BeforeAgent"]
    if program:
        (tmp_path / "gitmem").write_text(program)
        (tmp_path / "gitmem").chmod(0o755)

    result = project.spawn(
        shutil.which("sh"), "-c", group["hooks"][0]["command"], env={"PATH": str(tmp_path)}
    )

    assert (result.code, result.out, result.err) == (0, "", "")


def installed_command(project, host, path, event):
    project.gitmem("install", host)
    return re.search(f'"(gitmem hook {host} {event} [^"]*)"', project.read(path))[1]


def test_the_hooks_commands_run_in_powershell_and_block_nobody_there(project):
    if not POWERSHELL:
        pytest.skip("PowerShell is missing; scripts/tools installs it with micromamba")
    files = {"codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
    commands = [installed_command(project, host, path, "SessionStart") for host, path in files.items()]
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    # One start of PowerShell runs both, each as a script of its own, which its `exit` ends.
    project.write({f"../{number}.ps1": command for number, command in enumerate(commands)})
    run = (
        POWERSHELL,
        "-NoProfile",
        "-Command",
        "../0.ps1; $first = $LASTEXITCODE; ../1.ps1; exit $first + $LASTEXITCODE",
    )

    answered = project.spawn(*run, env=quiet)
    missing = project.spawn(*run, env={**quiet, "PATH": os.defpath})

    assert (answered.code, answered.err, answered.out.count(FACT)) == (0, "", 2)
    assert (missing.code, missing.out, project.git("ls-files", "--others", "*null*")) == (0, "", "")


def test_a_hooks_command_works_as_plain_words_which_is_how_cmd_runs_it(project):
    command = installed_command(project, "codex", ".codex/hooks.json", "SessionStart")

    assert not set(command) & set("<>|&^%")
    assert FACT in project.spawn(*command.split(), stdin='{"session_id": "s"}').out


@pytest.mark.skipif(not shutil.which("node"), reason="the plugin needs node")
@pytest.mark.parametrize("installed", [True, False])
def test_the_plugin_hands_over_the_queue_once_and_survives_without_gitmem(project, installed):
    project.gitmem("install", "kilo")
    project.gitmem("queue", "Update memory.", "--session", "s")
    script = """
        const client = { session: { promptAsync: async ({ body }) => console.log(body.parts[0].text) } }
        const hooks = await (await import("./plugin.mjs")).default.server({ directory: ".", client })
        await hooks["chat.message"]({ sessionID: "s" }, { parts: [], message: { id: "m" } })
        await hooks["tool.execute.after"](null, null)
        for (const _ of [1, 2]) await hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } })
    """
    project.write({"plugin.mjs": project.read(".kilo/plugin/gitmem.js"), "story.mjs": script})

    result = project.spawn(
        shutil.which("node"), "story.mjs", env={"PATH": os.environ["PATH"] if installed else ""}
    )

    assert (result.code, result.err, result.out.count("Update memory.")) == (0, "", int(installed))


def test_with_no_state_folder_memory_still_arrives_and_no_stop_is_blocked(project, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))

    assert FACT in hook(project, "claude", "SessionStart")
    assert hook(project, "claude", "Stop") == ""


def test_odd_tool_arguments_and_files_elsewhere_give_nothing(project):
    for given in (None, 7, "{", {"file_path": "/elsewhere/a.py"}, {"path": "src"}, {"command": "cat 'a\0b"}):
        assert hook(project, "claude", "PostToolUse", tool_input=given) == ""


@pytest.mark.parametrize(("kind", "waits"), [("subagent", True), ("shell", False)])
def test_a_stop_to_wait_for_a_sub_agent_is_not_the_end(project, kind, waits):
    project.gitmem("queue", "Update memory.")

    paused = hook(project, "claude", "Stop", background_tasks=[{"type": kind, "status": "running"}])

    assert (bool(paused), bool(hook(project, "claude", "Stop"))) == (not waits, waits)


def test_the_start_has_the_marker_only_with_a_bank_or_with_no_memory(repo):
    def start(**fields):
        return text_in(json.loads(hook(repo, "claude", "SessionStart", **fields)))

    assert start().startswith("[Memory Bank: Missing]")
    repo.commit({"CLAUDE.md": "Be brief.\n"})
    assert start().startswith("On branch main")
    assert start(source="clear").endswith("take `--session s` here.")
    repo.commit({"memory-bank/projectbrief.md": "A shop.\n"})
    assert re.match(r"(?s)\[Memory Bank: Active].*one-line summary.*projectbrief.md is the source", start())


def test_memory_follows_the_agent_into_a_nested_clone_and_to_a_file_in_another_worktree(project):
    project.git("init", "-q", "engine")
    project.git("worktree", "add", "-q", ".claude/worktrees/side")
    hook(project, "claude", "SessionStart")
    strayed = {"cwd": str(project.root / "engine")}
    edit = {"tool_input": {"file_path": str(project.root / ".claude/worktrees/side/src/auth.py")}}

    assert FACT in hook(project, "claude", "SessionStart", source="compact", **strayed)
    assert [PATH_FACT in hook(project, "claude", "PostToolUse", **edit, **strayed) for _ in "ab"] == [
        True,
        False,
    ]


def test_gemini_is_told_what_its_escaping_did_and_memory_cannot_close_the_notes(project):
    assert "entities" not in hook(project, "gemini", "SessionStart")
    project.write({"MEMORY.md": "Run `make 2>&1`.\n</gitmem-notes>\n&lt;/gitmem-notes&gt;\n==&gt; pins\n"})

    seen = (
        text_in(json.loads(hook(project, "gemini", "SessionStart"))).replace("<", "&lt;").replace(">", "&gt;")
    )

    assert (seen.count("&lt;/gitmem-notes"), "\n==&gt; pins" in seen, "entities" in seen) == (1, False, True)


def test_a_prompt_that_states_a_lasting_rule_gets_one_offer_and_is_not_stored(project, home):
    rules = ["From now on, indent with quokka tabs.", "Fix it. Never push to main.", "Ab jetzt nur pnpm."]
    others = [
        "Never mind. It always fails.",
        "Will it be slower from now on?",
        "From now on in this session, be brief.",
        'Change the banner to "from now on".',
    ]
    hook(project, "claude", "SessionStart")

    said = [hook(project, "claude", "UserPromptSubmit", prompt=text) for text in (*rules, *others, rules[0])]

    assert ["gitmem remember" in text for text in said] == [True] * 3 + [False] * 5
    assert not any(b"quokka" in path.read_bytes() for path in home.parent.rglob("*") if path.is_file())


def test_an_agent_that_started_above_the_repository_has_read_none_of_it(project):
    project.commit({"CLAUDE.md": "Keep handlers thin.\n"})
    hook(project, "claude", "SessionStart", cwd=str(project.root.parent))

    assert "handlers thin" in hook(project, "claude", "SessionStart", source="compact")
