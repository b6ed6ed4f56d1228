"""A cache never changes a verdict: whatever state it is in, the answer is that of a first run."""

import os
import shutil
from itertools import count
from random import Random

import pytest

from gitmem.check import audit, modes
from gitmem.memory.workspace import Workspace
from tests.permissions import unprivileged

MEMORY = """# Shop

- Tokens are checked in `src/auth.py`.
- Call `charge_card()` once for each order.
- `RETRY_LIMIT` is 3.
- The gateway is at `SHOP_GATEWAY_URL`.
- Run `npm run lint` before you push.
- Reports are written to `out/report.html` by `buildReport()`.
"""
PAY = 'import os\n\nRETRY_LIMIT = 3\nURL = os.environ["SHOP_GATEWAY_URL"]\n\n\ndef charge_card():\n    pass\n'
FILES = {
    "AGENTS.md": MEMORY,
    ".gitmem/gotchas/pay.md": "---\ncreated: 2025-01-01\n---\nOrders are paid in `src/pay.py`.\n",
    "package.json": '{"scripts": {\n"lint": "eslint .",\n"test": "jest"\n}}\n',
    "src/auth.py": "def verify():\n    pass\n",
    "src/pay.py": PAY,
}
EDITS = [
    {"src/auth.py": None},
    {"src/pay.py": None},
    {"src/pay.py": PAY.replace("charge_card", "charge_once")},
    {"src/pay.py": PAY.replace("= 3", "= 5")},
    {"src/pay.py": PAY.replace("GATEWAY", "BANK")},
    {"src/pay.py": PAY.replace("def charge_card():\n", "# charge_card was here\nif URL:\n")},
    {"package.json": '{"scripts": {\n"test": "jest"\n}}\n'},
    {"AGENTS.md": MEMORY.replace("# Shop\n", "# Shop\n\nUse tabs.\n")},
    {"AGENTS.md": MEMORY.replace("- Tokens are checked in `src/auth.py`.\n", "")},
    {".gitmem/config.toml": 'ignore = ["src/auth.py"]\n'},
    {".gitmem/config.toml": "format = 1\n"},
    *({path: text} for path, text in FILES.items()),
]


@pytest.fixture
def shop(repo):
    repo.commit(FILES)
    return repo


@pytest.fixture
def broken(shop):
    for edit in (EDITS[0], EDITS[2], {"README.md": "A shop.\n"}, EDITS[6]):
        shop.commit(edit)
    shop.stage({"src/pay.py": PAY.replace("charge_card", "charge_once").replace("= 3", "= 5")})
    return shop


@pytest.fixture
def first_run(tmp_path, monkeypatch):
    numbers = count()

    def run(repo):
        with monkeypatch.context() as patched:
            patched.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache{next(numbers)}"))
            return answers(repo)

    return run


def answers(repo):
    # Load and search come first, so that they cannot just repeat the audit.
    return {
        "load": repo.gitmem("load", "--all").out,
        "search": repo.gitmem("search", "order tokens gateway retry").out,
        "staged": repo.check("--staged"),
        "audit": repo.gitmem("check").out,
    }


def cache_files(home):
    return [path for path in (home / ".cache/gitmem").rglob("*") if path.is_file()]


def test_a_warm_cache_gives_the_answers_of_a_cold_one(broken):
    cold = answers(broken)

    assert "4 stale lines" in cold["audit"] and len(cold["staged"]) == 1
    assert "[STALE" in cold["load"] and "[stale" in cold["search"]
    assert answers(broken) == cold


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"\xff" * len(data),
        lambda data: data.replace(b"stale", b"error") if data[:6] != b"SQLite" else data[100:],
    ],
    ids=["empty", "cut", "noise", "plausible"],
)
def test_a_damaged_cache_is_passed_over(broken, home, damage):
    cold = answers(broken)
    for path in cache_files(home):
        path.write_bytes(damage(path.read_bytes()))

    assert answers(broken) == cold


def test_a_read_only_cache_does_not_keep_an_old_verdict_alive(broken, home, first_run):
    answers(broken)
    for path in cache_files(home):
        path.chmod(0o400)
        path.parent.chmod(0o500)
    broken.write({"src/auth.py": FILES["src/auth.py"]})

    fresh = first_run(broken)
    assert unprivileged(broken, "load", "--all").out == fresh["load"]
    assert unprivileged(broken, "check").out == fresh["audit"]


def test_a_cache_that_cannot_be_made_is_done_without(broken, home):
    cold = answers(broken)
    shutil.rmtree(home / ".cache")
    (home / ".cache").write_text("a file, where the folder would be")

    assert answers(broken) == cold


@pytest.mark.parametrize("seed", range(2))
def test_the_cache_follows_edits_commits_branches_and_merges(shop, first_run, monkeypatch, seed):
    monkeypatch.setattr(audit, "RECENT", 3)  # so that a short history has a distant past
    random = Random(seed)
    shop.git("branch", "other")
    here, there = "main", "other"
    for _ in range(12):
        edit = random.choice(EDITS)
        shop.write({path: text for path, text in edit.items() if text or (shop.root / path).exists()})
        action = random.choice(["edit", "stage", "commit", "commit", "switch", "merge"])
        if action == "stage":
            shop.stage()
        elif action != "edit":
            shop.commit()
        if action == "switch":
            here, there = there, here
            shop.git("switch", "-q", here)
        elif action == "merge" and shop.spawn("git", "merge", "-q", "--no-edit", there).code:
            shop.git("merge", "--abort")

        assert answers(shop) == first_run(shop)


def test_a_break_that_a_merge_brings_in_among_searched_commits_is_found(shop, monkeypatch):
    def commit(day, files):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"2030-01-{day:02}T12:00:00Z")
        return shop.commit(files)

    commit(1, {"README.md": "1\n"})
    shop.git("switch", "-qc", "reports")
    commit(2, {"src/report.js": "function buildReport() {}\n"})
    breaking = commit(3, {"src/report.js": None})
    shop.git("switch", "-q", "main")
    commit(4, {"README.md": "2\n"})
    assert shop.check() == []

    shop.git("merge", "-q", "--no-edit", "reports")

    assert [(found.token, found.commit) for found in shop.check()] == [("buildReport", breaking)]


def test_a_deepened_clone_finds_the_witness_that_it_lacked(broken, tmp_path, first_run):
    clone = broken.clone(tmp_path / "clone", "--depth=2")
    shallow = answers(clone)

    clone.git("fetch", "-q", "--unshallow")

    assert shallow != answers(clone) == first_run(clone)


@pytest.mark.parametrize("how", ["replace", "grafts"])
def test_history_that_is_joined_on_and_taken_away_again_counts_at_once(repo, how):
    old = repo.commit({"src/a.py": "a = 1\n", "src/b.py": "", "AGENTS.md": "See `src/a.py`.\n"})
    repo.git("checkout", "-q", "--orphan", "fresh")
    new = repo.commit({"src/a.py": None})
    codes = [repo.gitmem("check").code]

    if how == "replace":
        repo.git("replace", "--graft", new, old)
    else:
        repo.write({".git/info/grafts": f"{new} {old}\n"})
    codes.append(repo.gitmem("check").code)
    if how == "replace":
        repo.git("config", "core.useReplaceRefs", "false")
    else:
        repo.write({".git/info/grafts": None})

    assert [*codes, repo.gitmem("check").code] == [0, 1, 0]


def test_an_audit_reads_no_commit_twice_but_for_witnesses(broken):
    broken.commit()
    for number in range(5):
        broken.commit({f"src/more{number}.py": ""})
    whole = modes.audit(Workspace(broken.root, print))
    # Were they read again, these commits' lost trees would stop the search.
    for back in range(1, 5):
        tree = broken.git("rev-parse", f"HEAD~{back}:src")
        (broken.root / ".git/objects" / tree[:2] / tree[2:]).unlink()

    assert len(whole.findings) == 4
    assert modes.audit(Workspace(broken.root, print)) == whole


def test_caches_that_nothing_has_used_for_a_month_expire(broken, home, tmp_path):
    answers(broken)
    old = cache_files(home)
    for path in old:
        os.utime(path, (0, 0))

    answers(broken.clone(tmp_path / "clone"))

    assert cache_files(home) and set(cache_files(home)).isdisjoint(old)


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_status_does_not_show_counts_at_once(broken, first_run, flag):
    broken.commit()
    broken.git("update-index", flag, "package.json", "src/pay.py")
    before = answers(broken)

    for edit in ({"package.json": FILES["package.json"]}, {"src/pay.py": PAY}, EDITS[4]):
        broken.write(edit)

        assert before != answers(broken) == first_run(broken)
