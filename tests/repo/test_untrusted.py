"""A clone whose config, attributes and files all try to make gitmem start a program."""

import json
import os
import shutil

import pytest

from tests.hosts.git.stories import script

COMMANDS = (
    *("core.fsmonitor", "core.pager", "core.editor", "core.sshCommand", "core.alternateRefsCommand"),
    *("diff.external", "diff.trap.command", "diff.trap.textconv", "merge.trap.driver", "gpg.program"),
    *("filter.trap.clean", "filter.trap.smudge", "filter.a=b.process", "pager.log", "pager.status"),
)
ATTRIBUTES = "* diff=trap merge=trap filter=trap\n*.md filter=a=b\n"
CODE = "def verify():\n    return {}\n"


@pytest.fixture
def sprung(repo, tmp_path):
    """The file that any trap writes."""
    library = repo.init(tmp_path / "library")
    library.commit({"lib.py": "a = 1\n", ".gitattributes": "* filter=inner\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "library")
    repo.commit({".gitattributes": ATTRIBUTES, "src/auth.py": CODE.format(1), "src/old.py": "old = 1\n"})
    repo.commit({"AGENTS.md": "Tokens are checked in `verify()`.\nSee `src/old.py`.\n"})
    repo.remember("It returns one.", "--watch", "src/auth.py")
    repo.commit()
    repo.git("worktree", "add", "-qb", "other", str(tmp_path / "other"))
    type(repo)(tmp_path / "other").commit({"src/auth.py": CODE.format(2)})
    repo.commit({"src/auth.py": CODE.format(3), "src/old.py": None})
    signed = repo.git("cat-file", "commit", "HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n\n", 1
    )
    repo.git("update-ref", "HEAD", repo.git("hash-object", "-t", "commit", "-w", "--stdin", stdin=signed))
    repo.write({"src/auth.py": CODE.format(4), "library/lib.py": "a = 2\n"})
    os.utime(repo.root / "AGENTS.md", (0, 0))

    script(repo, trap := tmp_path / "trap", f'#!/bin/sh\necho "$0 $*" >>{tmp_path}/sprung\n')
    for name in ("git", ".git/hooks/post-index-change", ".git/hooks/reference-transaction"):
        shutil.copy(trap, repo.root / name)
    for key in COMMANDS:
        repo.git("config", "--file", ".git/included", key, f"{trap} {key}" if "." in key[6:] else str(trap))
    for key, value in {
        "log.showSignature": "true",
        "filter.trap.required": "true",
        "include.path": "included",
    }.items():
        repo.git("config", key, value)
    repo.git("config", "filter.inner.clean", f"{trap} inner", cwd="library")
    return tmp_path / "sprung"


def test_no_hook_or_command_starts_what_the_clone_names(repo, sprung, monkeypatch):
    pushed = f"refs/heads/main {repo.head()} refs/heads/main {'0' * 40}\n"
    event = json.dumps({"session_id": "s", "cwd": str(repo.root), "tool_input": {"file_path": "src/auth.py"}})
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")

    said = [
        *(
            repo.spawn("gitmem", "hook", "claude", moment, stdin=event)
            for moment in ("start", "prompt", "file", "stop")
        ),
        *(
            repo.spawn("gitmem", "hook", "git", name, stdin=pushed)
            for name in ("pre-commit", "pre-push", "post-merge")
        ),
        *(repo.gitmem(name) for name in ("check", "review", "overlap", "update", "dream", "status")),
    ]

    assert not sprung.exists(), sprung.read_text()
    assert all(result.code < 2 for result in said) and "src/old.py" in said[0].out
    repo.spawn(shutil.which("git", path=os.defpath), "status")
    assert sprung.exists()
