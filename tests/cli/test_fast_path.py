"""The commit's check answers without click or GitPython, and gives what the full way gives."""

import contextlib
import io
import sys
from random import Random

import pytest

from gitmem.cli import fast_path
from tests.scratch import Result

MEMORY = """\
Tokens are checked by `verify_token()` in `src/auth.py`.
`MAX_RETRIES` is 3, and the address comes from `SHOP_API_URL`.
Run `npm run lint` before you push. The app uses the `express` package.
`src/` has three modules: auth, billing and mail.
"""
PROJECT = {
    "AGENTS.md": MEMORY,
    "CLAUDE.md": MEMORY,
    "src/auth.py": "def verify_token(token):\n    return token.signed\n\n\ndef refresh():\n    pass\n",
    "src/billing.py": "import os\n\nMAX_RETRIES = 3\nURL = os.environ['SHOP_API_URL']\n",
    "src/mail.py": "def send(letter):\n    return letter.post(timeout=5)\n",
    "lib/clock.py": "def now():\n    return 12\n",
    "package.json": '{\n"scripts": {"lint": "eslint ."},\n"dependencies": {"express": "4.0.0"}\n}\n',
}
#: A file, a text in it, and what takes its place. None deletes the file.
EDITS = [
    ("src/auth.py", "token.signed", "bool(token)"),
    ("src/auth.py", "verify_token(token)", "verify_token(token, leeway=0)"),
    ("src/auth.py", "refresh", "renew"),
    ("src/billing.py", "import os", "import os, sys"),
    ("src/billing.py", "URL = ", "ADDRESS = "),
    ("src/mail.py", "timeout=5", "timeout=9"),
    ("package.json", "4.0.0", "4.0.1"),
    ("docs/plan.txt", "", "later\n"),
] * 3 + [
    ("src/auth.py", "verify_token", "check_token"),
    ("src/auth.py", "", None),
    ("src/billing.py", "= 3", "= 5"),
    ("src/billing.py", "SHOP_API_URL", "SHOP_ORIGIN"),
    ("src/search.py", "", "x = 1\n"),
    ("package.json", '"lint"', '"check"'),
    ("package.json", "express", "fastify"),
    ("lib/clock.py", "12", "13"),
    ("AGENTS.md", "before you push", "and read `src/queue.py` first"),
    ("AGENTS.md", "Tokens", "<<<<<<< ours\n=======\n>>>>>>> theirs\nTokens"),
    (".gitmem/config.toml", "", 'disable = ["pth"]\n'),
    (".gitmem/config.toml", "", "fail_on = 3\n"),
]


def shortly(repo, *args):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.chdir(repo.root), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = fast_path.run(args)
    return Result(code, out.getvalue(), err.getvalue())


def test_the_fast_path_and_the_full_way_agree(repo):
    repo.commit(PROJECT)
    repo.remember("The clock is frozen at noon.", "--watch", "lib")
    repo.commit()
    random, silences = Random(7), []
    for edits in [[edit] for edit in dict.fromkeys(EDITS)] + [random.sample(EDITS, 3) for _ in range(15)]:
        files = {path: PROJECT.get(path, "") for path, _, _ in edits}
        for path, old, new in edits:
            files[path] = None if None in (new, files[path]) else files[path].replace(old, new, 1)
        repo.stage(files)
        args = ("check", "--staged", "--format", random.choice(["text", "json"]))

        full = repo.gitmem(*args)

        assert shortly(repo, *args) == full, edits
        hook, is_silent = shortly(repo, "hook", "git", "pre-commit"), ".md" not in full.out
        assert (hook.code, hook.err, not hook.out) == (full.code, full.err, is_silent), edits
        silences.append(is_silent)
        repo.git("reset", "-q", "--hard")
    assert 10 <= sum(silences) <= len(silences) - 10


@pytest.mark.parametrize(
    "command", ["check --staged", "check --staged --format json", "hook git pre-commit", "hook git check"]
)
def test_a_commit_that_breaks_nothing_loads_no_library(repo, command):
    repo.commit(PROJECT)
    repo.stage({"src/billing.py": PROJECT["src/billing.py"].replace("import os", "import os, sys  # mail")})
    repo.check("--staged")

    done = repo.spawn(
        *(sys.executable, "-X", "importtime", "-m", "gitmem", *command.split()),
        env={"GIT_INDEX_FILE": ".git/index"},
    )

    loaded = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert (done.code, "gitmem.check.judge" in loaded) == (0, True)
    assert not loaded & {"click", "git", "yaml", "markdown_it", "tree_sitter", "dataclasses"}


@pytest.mark.parametrize("command", ["check", "check --staged --fix", "check --staged AGENTS.md", "hook git"])
def test_other_arguments_are_left_to_click(command):
    assert fast_path.run(command.split()) is None
