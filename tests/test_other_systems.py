"""What Windows and macOS do differently, as far as it can be staged on any system."""

import os
import subprocess
from pathlib import Path

import pytest

from gitmem.repo.git import Git

WINDOWS_COMMAND_LIMIT = 32_767


def test_a_test_has_a_home_of_its_own_on_windows_too(home):
    assert Path(os.environ["USERPROFILE"]) == Path.home() == home


def test_no_command_is_too_long_for_windows(repo, monkeypatch):
    lengths, start = [], Git.start

    def measured(self, *args, **options):
        lengths.append(len(subprocess.list2cmdline(args)))
        return start(self, *args, **options)

    repo.git("config", "core.longpaths", "true")
    folder = "/".join(["a folder with quite a long name, as generated code has them"] * 3)
    names = [f"{folder}/part_{number}.py" for number in range(190)]
    code = {name: f"def verify_{number}(): ...\n" for number, name in enumerate(names)}
    memory = {"AGENTS.md": "Tokens are checked in `verify_189()`.\n"}
    repo.commit({**code, **memory})
    repo.write({name: text.replace("verify", "check") for name, text in code.items()})
    monkeypatch.setattr(Git, "start", measured)

    found = [repo.check()]
    assert repo.gitmem("review").code == 0
    repo.stage()
    found.append(repo.check("--staged"))
    repo.commit()
    found += [repo.check("--base", "HEAD~"), repo.check()]

    assert [[finding.level for finding in findings] for findings in found] == [["stale"]] * 4
    assert max(lengths) < WINDOWS_COMMAND_LIMIT


@pytest.mark.parametrize(("refusals", "code"), [(3, 0), (100, 2)])
def test_a_write_waits_for_a_file_that_another_program_has_open(repo, monkeypatch, refusals, code):
    repo.commit({"src/a.py": "a = 1\n", "AGENTS.md": (text := "Start at `src/a.py`.\n")})
    left, replace = iter(range(refusals)), os.replace

    def refusing(source, target):
        if Path(target).name == "AGENTS.md" and next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr("time.sleep", lambda seconds: None)

    assert repo.gitmem("install", "other").code == code
    assert (repo.read("AGENTS.md") == text, repo.git("ls-files", "--others")) == (bool(code), "")


@pytest.mark.parametrize("name", ["con", "NUL", "aux.md", "notes/Com1", "lpt9/x"])
def test_a_category_that_windows_cannot_check_out_is_refused(repo, name):
    result = repo.gitmem("remember", "A fact.", "--category", name)

    assert (result.code, "Windows" in result.err, repo.git("status", "--porcelain")) == (2, True, "")
    assert repo.gitmem("remember", "A fact.", "--category", "console").code == 0


@pytest.mark.parametrize("ignores_case", [True, False])
def test_typed_letter_case_counts_only_where_the_file_system_minds_it(repo, ignores_case):
    repo.git("config", "core.ignorecase", str(ignores_case))
    repo.commit({"src/Auth.py": "a = 1\n", "old.py": "", "AGENTS.md": "Start at `old.py`.\nThen rest.\n"})
    repo.remember("Tokens expire.", "--path", "src/Auth.py")
    repo.remember("Handlers stay thin.", "--path", "SRC/**")
    repo.commit({"old.py": None, ".gitignore": "*.local.md\n", "CLAUDE.local.md": "Be brief.\n"})

    outcomes = [
        "Tokens expire." in repo.gitmem("load", "SRC/auth.PY").out,
        "Tokens expire." in repo.gitmem("load", str(repo.root / "src/Auth.py").upper()).out,
        "Handlers stay thin." in repo.gitmem("load", "src/Auth.py").out,
        repo.gitmem("check", "agents.MD").code == 1,
        repo.gitmem("remember", "It is short.", "--watch", "src/auth.py").code == 0,
        repo.gitmem("verify", "agents.md:2").code == 0,
        repo.gitmem("verify", "claude.local.md:1").code == 0,
    ]

    assert outcomes == [ignores_case] * 7
