"""Records what a release stores and offers, so that every later one can be held to it.

At a release, run `PYTHON tests/promises/recording.py CHECKOUT`, where PYTHON has that release installed.
It writes `releases/<version>.json`, which is never edited afterwards.
"""

import asyncio
import dataclasses
import inspect
import json
import os
import shlex
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import click
import yaml

RELEASES = Path(__file__).with_name("releases")
#: The project that the release is tried on, before it writes anything.
SEED = {
    "src/auth.py": "LIMIT = 5\n\n\ndef verify(token):\n    return token.valid\n",
    "src/cart.ts": "export function total(items: number[]) {\n  return items.length\n}\n",
    "src/old.py": "print('soon gone')\n",
    "package.json": '{"name": "shop", "scripts": {"test": "vitest"}}\n',
    "AGENTS.md": "# Shop\n\nThe import starts in `src/old.py`.\n",
    ".claude/settings.json": '{\n  "model": "large"\n}\n',
    ".git/hooks/pre-commit": "#!/usr/bin/env bash\necho theirs ran >&2\n",
}
#: Memory whose first two items the release verifies, and the code that they describe.
VERIFIED = {
    "web/AGENTS.md": (
        "# Web\n\n"
        "- `render_page` escapes every title.\n"
        "- The pages in `web/pages/` are static, café included.\n"
        "- `render_menu` sorts by price.\n"
    ),
    "web/render.py": (
        "def render_page(title):\n    return escape(title)\n\n\n"
        "def render_menu(items):\n    return sorted(items)\n"
    ),
    "web/pages/home.html": "<p>Home</p>\n",
}
CONFIG = """\
format = 1
memory_budget = 5000
load_budget = 9000
memory_lines = 150
dream_days = 2
dream_sessions = 4
large_reply_tokens = 9000
fail_on = "stale"
include = ["docs/notes.md"]
exclude = ["vendor/"]
generated = ["GEMINI.md"]
ignore = ["legacy.py"]

[categories]
releases = ["tag"]
"""
STORING = [
    "init --bank",
    "init --global",
    "remember 'Tokens are checked once, at the gate.' --watch src/auth.py#verify --path 'src/**'",
    "remember 'Totals count items, and not prices.' --watch src/cart.ts#total --category decisions",
    "remember 'The scripts are for CI alone.' --watch package.json --always",
    "remember 'The folder is flat on purpose.' --watch src --category conventions/layout",
    "remember 'Staging resets on Fridays.'",
    "remember 'Staging resets on Mondays.' --replaces fridays",
    "remember 'This branch keeps the café menu.' --branch",
    "remember 'My database listens on a socket.' --local",
    "remember 'I like short answers.' --global",
    "task add 'Cut a release' --step 'Raise the number.' --file package.json",
    "verify web/AGENTS.md:3",
    "verify web/AGENTS.md:4",
    "install git claude codex gemini copilot cursor opencode kilo kiro cline vjsp kodacode other",
]
#: Run in this order, after a commit that deletes `src/old.py`.
CALLS = [
    "check --format json",
    "check AGENTS.md --base HEAD~ --format json",
    "check --staged --format json",
    "check --fail-on never --format sarif",
    "check --base nowhere",
    "review --limit 3 --format json",
    "review AGENTS.md --base HEAD~ --sure --format json",
    "review --staged --format json",
    "history src/auth.py --format json",
    "overlap --format json",
    "memories --format json",
    "load src/auth.py --task tokens --budget 8000 --format json",
    "search staging --limit 3 --archive --format json",
    "status --format json",
    "remind --format json",
    "pin 'Add no dependencies.'",
    "queue 'Update memory.'",
    "pins --format json",
    "unpin 1",
    "unpin 1",
    "task list --format json",
    "task match 'cut a release' --format json",
    "verify tokens-are --format json",
    "verify web/AGENTS.md:5 --format json",
    "remember 'Retries count twice.' --format json",
    "forget retries --format json",
    "forget nothing-like-it",
    "update --format json",
    "notes --format json",
    "dream --format json",
    "init GEMINI.md --format json",
    "hook git pre-commit",
    "hook git audit",
]
#: Evaluated in this order on `memory = gitmem.open(...)`, after the calls.
API_CALLS = [
    "memory.check()",
    "memory.check('AGENTS.md', base='HEAD~', head='HEAD', fail_on='never').render('json')",
    "memory.fix(staged=True)",
    "memory.review(base='HEAD~', limit=3, sure=False)",
    "memory.review(checked=memory.check()).render('markdown')",
    "memory.load(['src/auth.py'], task='tokens', budget=8000)",
    "memory.search('staging', limit=3, archive=True)",
    "memory.search('staging')[0]",
    "memory.remember('Queues drain at night.', category='gotchas', path='src/**')",
    "memory.entries()",
    "list(memory.entries())",
    "memory.forget('queues-drain')",
]


def shape(value, path=""):
    """Each key of a JSON value, by its path, with the type of what it holds. A null has no type."""
    found = {path: "" if value is None else "number" if type(value) in (int, float) else type(value).__name__}
    members = (
        value.items()
        if isinstance(value, dict)
        else [("*", v) for v in value]
        if isinstance(value, list)
        else ()
    )
    for key, member in members:
        for inner, kind in shape(member, f"{path}/{key}").items():
            found[inner] = found.get(inner) or kind
    return found


def api_shapes(root):
    """The shape of what each of the API's calls returns."""
    import gitmem

    memory = gitmem.open(root)
    return {call: shape(_public(eval(call, {"memory": memory}))) for call in API_CALLS}


def _public(value):
    """A record as JSON would have it, less its private fields."""
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        names = getattr(value, "_fields", None) or [field.name for field in dataclasses.fields(value)]
        return {name: _public(getattr(value, name)) for name in names if not name.startswith("_")}
    return [_public(each) for each in value] if isinstance(value, (list, tuple)) else value


def _python_api():
    import gitmem
    from gitmem.api import Memory

    yield from (f"python gitmem.{name}" for name in gitmem.__all__)
    methods = ("check", "fix", "review", "load", "search", "remember", "entries", "forget")
    for function in (gitmem.open, *(getattr(Memory, name) for name in methods)):
        for place, param in enumerate(inspect.signature(function).parameters.values()):
            name = f"python {function.__name__} {param.name}"
            yield name
            yield from [f"{name} is argument {place}"] * (param.kind is not param.KEYWORD_ONLY)
            yield from [f"{name} is optional"] * (param.default is not param.empty)


def offered(checkout):
    """A line for each thing that a user may have written into a script or a config."""
    from gitmem.cli.main import gitmem

    lines = [*_command_line(gitmem, "gitmem"), *_python_api(), *asyncio.run(_mcp_tools())]
    for hook in yaml.safe_load((checkout / ".pre-commit-hooks.yaml").read_text()):
        lines += [f"hook {hook['id']} at {stage}" for stage in hook["stages"]]
    action = yaml.safe_load((checkout / "action.yml").read_text())
    lines += [f"action input {name} = {facts.get('default')}" for name, facts in action["inputs"].items()]
    return sorted([*lines, *(f"action output {name}" for name in action["outputs"])])


def _command_line(command, name):
    yield name
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    for place, argument in enumerate(arguments):
        yield f"{name} argument {place}"
        yield from [f"{name} argument {place} repeats"] * (argument.nargs == -1)
        yield from [f"{name} argument {place} is optional"] * (not argument.required)
    for option in (param for param in command.params if isinstance(param, click.Option)):
        for flag in option.opts:
            yield f"{name} {flag}{'' if option.is_flag else ' VALUE'}"
            yield from [f"{name} {flag} repeats"] * option.multiple
            yield from (f"{name} {flag} {choice}" for choice in getattr(option.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for member in command.list_commands(context):
            yield from _command_line(command.get_command(context, member), f"{name} {member}")


async def _mcp_tools():
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(command="gitmem", args=["mcp"], env=dict(os.environ))
    async with Client(server, read_timeout_seconds=120) as client:
        tools = (await client.list_tools()).tools
    lines = []
    for tool in tools:
        lines.append(f"mcp {tool.name}")
        for name in tool.input_schema["properties"]:
            lines.append(f"mcp {tool.name} {name}")
            lines += [f"mcp {tool.name} {name} is optional"] * (
                name not in tool.input_schema.get("required", ())
            )
    return lines


def _record(checkout, root, home):
    def run(line, program="gitmem"):
        done = subprocess.run(
            [program, *shlex.split(line)], cwd=root, capture_output=True, encoding="utf-8", input=""
        )
        return done.returncode, done.stdout

    def commit():
        run("add -A", "git")
        assert run("-c user.name=Test -c user.email=test@example.com commit -qnm Change", "git")[0] == 0

    run("init -q -b main --template=", "git")
    for name, text in {**SEED, **VERIFIED, ".gitmem/config.toml": CONFIG}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / ".git/hooks/pre-commit").chmod(0o755)
    commit()
    for line in STORING:
        assert run(line)[0] == 0, line
    with open(root / ".gitmem/notes.md", "a") as notes:
        notes.write("\n- We decided to tag each release from main.\n")
    record = {
        "offered": offered(checkout),
        "entries": {
            entry["id"]: entry["text"] for entry in json.loads(run("memories --format json")[1])["entries"]
        },
        "project": _files(root, skipped=".git") | _files(root, ".git/hooks") | _files(root, ".git/gitmem"),
        "global": _files(home / "store"),
    }
    commit()
    (root / "src/old.py").unlink()
    commit()
    results = [(line, *run(line)) for line in CALLS]
    record["calls"] = [
        {"args": line, "code": code, "keys": shape(json.loads(out)) if "--format" in line else {}}
        for line, code, out in results
    ]
    record["api"] = api_shapes(root)
    return record


def _files(root, under="", skipped=""):
    paths = sorted(path for path in (root / under).rglob("*") if path.is_file() and path.suffix != ".lock")
    names = (path.relative_to(root).as_posix() for path in paths)
    # Git's hooks name the folder that gitmem was installed in.
    commands = str(Path(sys.executable).parent)
    return {
        name: (root / name).read_text("utf-8").replace(commands, "/opt/gitmem/bin")
        for name in names
        if name.split("/")[0] != skipped
    }


def main():
    with tempfile.TemporaryDirectory() as scratch:
        root, home = Path(scratch, "project"), Path(scratch, "home")
        root.mkdir()
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        os.environ.clear()
        os.environ.update(PATH=path, HOME=str(home), GITMEM_HOME=str(home / "store"), LC_ALL="C.UTF-8")
        record = _record(Path(sys.argv[1]), root, home)
    RELEASES.mkdir(exist_ok=True)
    text = json.dumps(record, indent=1, ensure_ascii=False)
    (RELEASES / f"{metadata.version('gitmem')}.json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    main()
