"""`review --interactive`, on a real pseudo-terminal."""

import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from tests.review.stories import FILES, MEMORY, WEBHOOK, to_read

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminal of this kind")
COLOURS = "- Colours are in `src/colour.py`.\n"


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.screen, self.seen = descriptor, "", 0

    def wait_for(self, text):
        while text not in self.screen[self.seen :]:
            assert select.select([self.descriptor], [], [], 60)[0], self.screen
            self.screen += os.read(self.descriptor, 4096).decode(errors="replace")
        self.seen = self.screen.index(text, self.seen) + len(text)

    def answer(self, keys):
        import termios

        for key in keys:
            self.wait_for("[q]uit? ")
            # A key that is typed before the terminal is in raw mode is thrown away.
            while termios.tcgetattr(self.descriptor)[3] & termios.ICANON:
                time.sleep(0.005)
            os.write(self.descriptor, key.encode())


@contextmanager
def walking(repo, *args, editor="false"):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "gitmem", "review", "-i", *args]
    env = {**os.environ, "VISUAL": editor}
    with subprocess.Popen(
        command, cwd=repo.root, env=env, stdin=theirs, stdout=theirs, stderr=theirs
    ) as child:
        try:
            yield Terminal(ours), child
            child.wait(60)
        finally:
            child.kill()
            os.close(ours)
            os.close(theirs)


@pytest.fixture
def project(repo):
    repo.commit({**FILES, "AGENTS.md": (MEMORY + COLOURS).replace("\n", "\r\n")})
    repo.git("mv", "src/colour.py", "src/hue.py")
    repo.commit()
    return repo


def test_each_key_does_its_work_and_all_that_is_true_goes_in_one_record(project):
    with walking(project, "--all", editor="perl -pi -e s/first/third/") as (terminal, child):
        terminal.answer("tf")  # A stale line cannot be called true.
        terminal.answer("dett")
        terminal.wait_for("1 fixed, 1 deleted, 1 edited, 2 verified")

    expected = (MEMORY + COLOURS).replace("colour.py", "hue.py").replace("first", "third")
    expected = expected.replace("- Files are parsed sequentially, one at a time.\n", "")
    assert (child.returncode, project.read("AGENTS.md")) == (0, expected.replace("\n", "\r\n"))
    assert len(list((project.root / ".gitmem/.verified").iterdir())) == 1
    assert to_read(project, "--all") == [4, 11]


def test_control_c_loses_nothing(project):
    with walking(project, "--all") as (terminal, child):
        terminal.answer("fttt\x03")

    assert (child.returncode, "src/hue.py" in project.read("AGENTS.md")) == (130, True)
    assert to_read(project, "--all") == [WEBHOOK, 12]


def test_a_deleted_line_that_no_commit_has_is_archived(project):
    project.write({"AGENTS.md": "- The queue has 3 workers.\n"})

    with walking(project, "--all") as (terminal, _):
        terminal.answer("d")

    assert project.read("AGENTS.md") == ""
    assert "3 workers" in project.gitmem("search", "workers", "--archive").out


def test_a_line_that_a_file_repeats_is_decided_in_each_place(project):
    line = "- The queue has 3 workers.\n"
    others = "".join(f"- The {name} has 2 replicas.\n" for name in ("cache", "index", "proxy"))
    project.write({"AGENTS.md": f"# Staging\n{others}{line}# Production\n{line}"})

    with walking(project, "--all") as (terminal, _):
        terminal.answer("ddddt")

    assert project.read("AGENTS.md") == f"# Staging\n# Production\n{line}"


@pytest.mark.parametrize(
    "memory",
    [
        "- The queue has 3 workers,\n  never more.\n",
        "- The queue has 3 workers:\n  - one for `src/hue.py`\n",
        "| `src/hue.py` | Role |\n|---|---|\n| 3 workers | The queue |\n",
        "---\npaths:\n  - src/colour.py\n---\nThe queue has 3 workers.\n",
    ],
    ids=["half an item", "an item with its own list", "a table's head", "front matter"],
)
def test_a_line_that_others_need_cannot_be_deleted(project, memory):
    project.git("mv", "src/hue.py", "src/colour.py")
    project.commit({"AGENTS.md": None, ".claude/rules/queue.md": memory})
    project.git("mv", "src/colour.py", "src/hue.py")

    with walking(project, "--all") as (terminal, _):
        terminal.answer("dq")

    assert ("[d]elete" in terminal.screen, project.read(".claude/rules/queue.md")) == (False, memory)


def test_without_a_terminal_it_exits_2(project):
    result = project.spawn("gitmem", "review", "--interactive")

    assert (result.code, "needs a terminal" in result.err) == (2, True)


def test_an_error_does_not_run_into_the_line_of_progress(project):
    with walking(project, "--all", "--sure") as (terminal, _):
        terminal.wait_for("choose one")

    assert "Reading memory and code\r\033[K" in terminal.screen
