import dataclasses
import doctest
import json
import sys
from pathlib import Path

import pytest

import gitmem
from tests.built import PROJECT


@pytest.fixture
def moved(repo):
    """The repository of the manual's examples."""
    repo.commit({"AGENTS.md": "Tokens are checked in `src/auth.py`.\n", "src/auth.py": "def verify(): ...\n"})
    repo.git("mv", "src/auth.py", "src/tokens.py")
    return repo


def test_the_manuals_examples_run(moved, monkeypatch):
    monkeypatch.chdir(moved.root)

    outcome = doctest.testfile(str(PROJECT / "docs/python.md"), module_relative=False, encoding="utf-8")

    assert (outcome.failed, outcome.attempted > 10) == (0, True)


def holds(record, printed):
    """Whether the record has each field of the JSON, with its value."""
    if isinstance(printed, dict):
        fields = {key: value for key, value in printed.items() if key != "version"}
        return all(holds(record[key], value) for key, value in fields.items())
    if isinstance(printed, list):
        return len(record) == len(printed) and all(map(holds, record, printed))
    return record == printed


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("check --staged", lambda memory: memory.check(staged=True)),
        ("check AGENTS.md", lambda memory: memory.check(Path("AGENTS.md"))),
        ("review --staged", lambda memory: memory.review(staged=True)),
        ("load src --task tokens", lambda memory: memory.load(["src"], task="tokens")),
        ("load --all", lambda memory: memory.load(all=True)),
        ("search tokens", lambda memory: memory.search("tokens")),
        ("memories", lambda memory: memory.entries()),
    ],
)
def test_a_record_has_the_fields_of_the_commands_json(moved, capfd, command, call):
    moved.remember("Tokens last an hour.", "--watch", "src/tokens.py", "--path", "src/**")

    record = call(gitmem.open(moved.root))

    printed = moved.gitmem(*command.split(), "--format", "json").json
    assert holds(json.loads(json.dumps(dataclasses.asdict(record))), printed)
    assert any(value for value in printed.values() if isinstance(value, list))
    assert capfd.readouterr() == ("", "")
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(record, dataclasses.fields(record)[0].name, None)


def test_a_line_to_review_has_its_evidence(repo):
    repo.commit(
        {"AGENTS.md": "`verify_token` retries twice.\n", "a.py": "def verify_token():\n    retry(2)\n"}
    )
    repo.stage({"a.py": "def verify_token():\n    once()\n"})

    review = gitmem.open(repo.root).review(staged=True)

    assert [finding.line for finding in review.findings] == [1]
    assert holds(dataclasses.asdict(review), json.loads(review.render("json")))


def test_names_start_from_the_opened_folder_wherever_the_program_goes(moved, monkeypatch, tmp_path):
    monkeypatch.chdir(moved.root)
    memory = gitmem.open("src")
    monkeypatch.chdir(tmp_path)

    memory.remember("Tokens last an hour.", watch="tokens.py")

    assert list(memory.entries()[0].watch) == ["src/tokens.py"]
    assert len(memory.check("../AGENTS.md").findings) == 1


def test_each_call_sees_the_repository_as_it_is_then(moved):
    memory, start = gitmem.open(moved.root), moved.git("rev-parse", "HEAD")
    assert memory.check(staged=True).blocks

    broke = moved.commit()
    moved.commit({"AGENTS.md": "Tokens are checked.\n"})

    assert not memory.check(base=start).blocks
    assert memory.check(base=start, head=broke).blocks
    assert not memory.check(base=start, head=broke, fail_on="never").blocks


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda memory: memory.check(staged=True, base="main"), "Choose one of"),
        (lambda memory: memory.check(head="main"), "give its `base` too"),
        (lambda memory: memory.check(fail_on="often"), "choose one of stale, suspect, never"),
        (lambda memory: memory.check("src"), "is not memory"),
        (lambda memory: memory.check().render("pdf"), "format is 'pdf'"),
        (lambda memory: memory.review(limit=-1), "0 or more"),
        (lambda memory: memory.search("a", limit=0), "1 or more"),
        (lambda memory: memory.search(" "), "nothing to search for"),
        (lambda memory: memory.load(all=True, budget=5), "has no budget"),
        (lambda memory: memory.load("../outside"), "outside"),
        (lambda memory: memory.remember("A fact.", local=True, global_=True), "Choose one of"),
        (lambda memory: memory.forget("nothing"), "nothing"),
        (lambda memory: gitmem.open(memory.folder / "gone"), "is not a folder"),
        (lambda memory: gitmem.open(memory.folder.parent).check(), "not in a git work tree"),
    ],
)
def test_a_job_that_cannot_be_done_raises(moved, capfd, call, cause):
    with pytest.raises(gitmem.GitmemError, match=cause):
        call(gitmem.open(moved.root))

    assert capfd.readouterr() == ("", "")


def test_a_refusal_of_the_system_raises_the_same_error(repo):
    repo.write({".gitmem": "not a folder"})

    with pytest.raises(gitmem.GitmemError):
        gitmem.open(repo.root).remember("A fact.")


@pytest.mark.skipif(sys.platform == "win32", reason="os.waitpid has no form for any child there")
def test_no_git_process_outlives_a_call(moved):
    script = """if True:
        import gc, os, gitmem
        gc.disable()
        memory = gitmem.open()
        kept = [memory.check(), memory.review(staged=True), memory.load(), memory.search("tokens")]
        os.waitpid(-1, os.WNOHANG)
    """

    assert "ChildProcessError" in moved.spawn(sys.executable, "-c", script).err


def test_importing_loads_nothing_more(repo):
    script = "import sys; had = set(sys.modules); import gitmem; print(*sorted(set(sys.modules) - had))"

    assert repo.spawn(sys.executable, "-c", script).out.split() == [
        "gitmem",
        "gitmem.base",
        "gitmem.base.errors",
    ]
