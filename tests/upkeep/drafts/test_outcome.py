"""Whatever memory holds, and wherever a run stops, no fact is lost."""

import itertools
import os
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scratch import ScratchRepo
from tests.upkeep.stories import commit_on, texts, upkeep

FACTS = st.builds(
    str.format,
    st.sampled_from(
        [
            "Workers share cache number {} at night.",
            "Workers never share cache number {} at night.",
            "`POOL_SIZE` is {}",
            "Deployed build {} yesterday.",
            "2024-01-0{}: the importer stalled.",
            "缓存在第{}天之后会被清空并且重新生成",
        ]
    ),
    st.integers(1, 4),
)
SHAPES = [
    "- {}",
    "* {}",
    "1. {}",
    "  - {}",
    "\n{}\n",
    "\n```\n{}\n```\n",
    "> {}",
    "\n---\n\n{}",
    "\nNote:\n- {}",
]
SHAPES += [
    f"\n{heading}\n\n- {{}}" for heading in ("## Notes", "## Staging", "### 2024-02-01", "# 2024-02-02")
]
PAGES = st.lists(st.tuples(st.sampled_from(SHAPES), FACTS), min_size=1, max_size=14)
NAMES = ["MEMORY.md", "AGENTS.md", ".gitmem/bank/brief.md", ".gitmem/bank/tech.md", ".gitmem/a/long.md"]


def holds(root, fact):
    pattern = re.escape(fact).replace("yesterday", r"(yesterday|on 2024-03-0\d)")
    return any(re.search(pattern, text) for text in texts(root).values())


@settings(max_examples=25)
@given(
    pages=st.fixed_dictionaries({NAMES[0]: PAGES}, optional=dict.fromkeys(NAMES[1:], PAGES)),
    entries=st.lists(FACTS, max_size=5),
    limit=st.integers(1, 30),
    end=st.sampled_from(["\n", "\r\n"]),
)
def test_a_dream_keeps_every_fact_and_a_second_changes_nothing(tmp_path_factory, pages, entries, limit, end):
    repo = ScratchRepo.init(tmp_path_factory.mktemp("dream") / "project")
    files = {name: "\n".join(shape.format(fact) for shape, fact in page) for name, page in pages.items()}
    commit_on(repo, "2024-03-02", {name: text.replace("\n", end) for name, text in files.items()})
    later = {f".gitmem/facts/{number}.md": fact for number, fact in enumerate(entries)}
    commit_on(repo, "2024-03-06", {**later, ".gitmem/config.toml": f"memory_lines = {limit}\n"})

    upkeep(repo, "dream", "--apply")

    for fact in [*entries, *(fact for page in pages.values() for _, fact in page)]:
        assert holds(repo.root, fact)
    assert repo.git("status", "--porcelain", NAMES[2]) == ""
    assert upkeep(repo, "dream")["changes"] == []


class Killed(BaseException):
    pass


SWOLLEN = "# A\n\n## API\n\n" + "Routes in `api/routes.py` answer with models from `api/models.py`.\n" * 9
MEMORY = {
    "MEMORY.md": "# M\n\n## 2024-01-01\n\n" + "Diary line.\n" * 9 + "\n## Layout\n\n" + "Layout line.\n" * 12,
    "CLAUDE.md": "[Layout](MEMORY.md#layout), [API](AGENTS.md#api), [twin](.gitmem/a/two.md)\n",
    "AGENTS.md": SWOLLEN,
    ".gitmem/config.toml": "memory_lines = 12\n",
    ".gitmem/a/one.md": "Twins share a pram.\n",
    ".gitmem/a/two.md": "Twins share a pram.\n",
    ".gitmem/notes.md": "- First rough note.\n- Second rough note.\n",
    ".gitmem/bank/context.md": "# Context\n\nWorking on exports.\n",
    "api/routes.py": "",
    "api/models.py": "",
}


@pytest.mark.parametrize("command", [["dream"], ["dream", "--split", "AGENTS.md"], ["notes"], ["update"]])
def test_a_run_killed_at_any_write_is_finished_by_the_next(repo, tmp_path, monkeypatch, command):
    repo.commit(MEMORY)
    repo.commit({"api/export.py": "x = 1\n"}, "Add exports\n\nMemory: Exports are CSV.")
    facts = {
        line.removeprefix("- ") for text in MEMORY.values() for line in text.splitlines() if line[-1:] == "."
    }
    whole = ScratchRepo(shutil.copytree(repo.root, tmp_path / "whole"))
    upkeep(whole, *command, "--apply")

    for survived in itertools.count():
        copy = ScratchRepo(shutil.copytree(repo.root, tmp_path / f"killed-{survived}"))
        calls = itertools.count()

        def dying(real, calls=calls, survived=survived, root=copy.root):
            def call(path, *rest, **options):
                if (
                    str(path).startswith(str(root))
                    and "gitmem.lock" not in str(path)
                    and next(calls) == survived
                ):
                    raise Killed
                return real(path, *rest, **options)

            return call

        with monkeypatch.context() as patch:
            for name in ("replace", "rename", "unlink"):
                patch.setattr(os, name, dying(getattr(os, name)))
            try:
                copy.gitmem(*command, "--apply")
                break
            except Killed:
                pass
        for leftover in copy.root.rglob("*.gitmem-tmp"):
            leftover.unlink()
        assert all(holds(copy.root, fact) for fact in facts)
        upkeep(copy, *command, "--apply")
        assert texts(copy.root) == texts(whole.root)
    assert survived >= 2
