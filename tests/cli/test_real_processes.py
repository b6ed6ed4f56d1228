"""Each command once in a new Python. Other tests fork one that has imported everything, which hides mistakes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from gitmem.cli.main import COMMANDS
from tests import shop

REAL = Path(sys.executable).with_name("gitmem")
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
INITIALIZE = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": HELLO})
#: For each command: its arguments, its exit code, and part of what it prints.
CASES = {
    "init": (["--bank"], 0, "tech.md"),
    "install": (["git", "claude"], 0, "checks memory"),
    "uninstall": ([], 0, "removed from"),
    "remember": (["Prices are in cents.", "--watch", "src/auth.py"], 0, "prices-are-in-cents"),
    "memories": ([], 0, "retries"),
    "forget": (["retries"], 0, "retries"),
    "verify": (["retries"], 0, "Verified"),
    "load": ([], 0, "Refunds go through"),
    "remind": ([], 0, "main"),
    "overlap": (["--format", "json"], 0, "version"),
    "history": (["billing/cards.py"], 0, "cards.py"),
    "search": (["refunds"], 0, "Refunds go through"),
    "pin": (["Be kind."], 0, "2"),
    "pins": ([], 0, "Be brief."),
    "unpin": (["1"], 0, "Be brief."),
    "queue": (["Run the tests."], 0, "Queued"),
    "task": (["add", "Release", "--step", "Tag it."], 0, "tasks.md"),
    "check": ([], 1, "refund_card"),
    "review": ([], 0, "refund_card"),
    "update": (["--apply"], 0, "refund_card"),
    "notes": (["--apply"], 0, "invoices-are-numbered"),
    "dream": (["--apply"], 0, "2024-03-04"),
    "status": ([], 0, "AGENTS.md"),
    "hook": (["claude", "start"], 0, "refund_card"),
    "mcp": ([], 0, "serverInfo"),
}
BEFORE = {"uninstall": ("install", "git"), "pin": ("pin", "Be brief.")}
BEFORE |= {"pins": BEFORE["pin"], "unpin": BEFORE["pin"]}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs_in_a_new_process(repo, command):
    args, code, expected = CASES[command]
    shop.build(repo)
    if command in BEFORE:
        repo.gitmem(*BEFORE[command])

    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(
        [REAL, command, *args], cwd=repo.root, stderr=subprocess.STDOUT, text=True, **pipes
    ) as process:
        # A server stops at the end of its input, maybe before it has answered.
        if command == "mcp":
            print(INITIALIZE, file=process.stdin, flush=True)
        said = process.stdout.readline() if command == "mcp" else ""
        said += process.communicate("{}" if command == "hook" else None)[0]

    assert (process.returncode, expected in said) == (code, True), said
