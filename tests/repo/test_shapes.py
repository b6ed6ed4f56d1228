"""One story, told with every command, in each shape that a repository can have."""

import pytest

from tests import shop
from tests.scratch import ScratchRepo

HOSTILE_CONFIG = """
[color]
ui = always
diff = always
grep = always
status = always
branch = always
[column]
ui = always
[core]
quotePath = true
abbrev = 4
pager = false
bigFileThreshold = 1
attributesFile = ~/attributes
[diff]
noprefix = true
mnemonicPrefix = true
srcPrefix = x
external = false
renames = copies
renameLimit = 1
context = 9
interHunkContext = 9
suppressBlankEmpty = true
relative = true
ignoreSubmodules = all
algorithm = patience
colorMoved = zebra
[diff "shout"]
textconv = tr a-z A-Z <
command = false
binary = true
[grep]
lineNumber = true
column = true
patternType = perl
fullName = false
[log]
date = relative
decorate = full
follow = true
showRoot = false
showSignature = true
abbrevCommit = true
[format]
pretty = oneline
[i18n]
logOutputEncoding = UTF-16
[blame]
ignoreRevsFile = .git-blame-ignore-revs
blankBoundary = true
showEmail = true
coloring = highlightRecent
date = relative
[status]
showUntrackedFiles = no
branch = true
showStash = true
renames = copies
[submodule]
recurse = true
"""
HOSTILE_VARIABLES = {
    "GIT_DIFF_OPTS": "--unified=9",
    "GIT_EXTERNAL_DIFF": "false",
    "GIT_PAGER": "false",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TRACE": "1",
    "GIT_FLUSH": "0",
    "GIT_PRINT_SHA1_ELLIPSIS": "yes",
    "LANGUAGE": "de",
}


def found(findings):
    return [(each.token, each.level, each.replacement) for each in findings if each.file == "AGENTS.md"]


def tell_the_story(repo, broke, *, history=True, cwd=""):
    """`broke` dropped refunds. Without `history`, this clone cannot know that."""

    def run(*args, code=0):
        result = repo.gitmem(*args, cwd=cwd)
        assert result.code == code, (args, result)
        assert not history or "lacks" not in result.err, (args, result)
        return result.out

    rot = [each for each in repo.check() if each.level == "stale"]
    assert [(each.token, each.commit) for each in rot] == [("refund_card", broke)] * history
    assert "AGENTS.md" in run("status") and run("remind")
    for output in (run("load"), run("search", "refunds")):
        assert "Refunds go through" in output and ("stale:" in output.lower()) == history

    repo.git("switch", "-qc", "work")
    assert "work" in run("remind")
    run("verify", "retries")
    run("remember", "Prices are kept in cents.")
    repo.commit()
    repo.git("mv", "src/mail.py", "src/receipts.py")
    repo.stage({"src/auth.py": shop.AUTH.replace("verify_token", "verify_session")})
    moved = [("verify_token", "stale", "verify_session"), ("src/mail.py", "stale", "src/receipts.py")]
    assert found(repo.check("--staged")) == moved
    assert found(repo.check())[:2] == moved
    commit = repo.commit(message="Rename the mail module\n\nMemory: Receipts go out at night.")
    assert found(repo.check("--base", "HEAD~2")) == moved
    assert [each.commit for each in repo.check() if each.replacement] == [commit, commit]

    run("check", "--fix", code=1)
    assert "`verify_session()`" in repo.read("AGENTS.md") and "`src/receipts.py`" in repo.read("AGENTS.md")
    assert [each.token for each in repo.check() if "retries" in each.file] == ["src/auth.py"]
    run("verify", "retries")
    assert [each for each in repo.check() if "retries" in each.file] == []

    for command in ("update", "notes", "dream"):
        run(command, "--apply")
    memories = run("memories")
    assert "Receipts go out at night." in memories and "Invoices are numbered" in memories
    assert ("2024-03-04" in repo.read("MEMORY.md")) != (repo.root / ".git/shallow").exists()
    assert "Git history still holds it" in run("forget", "cents")
    run("init", "--bank")
    assert "npm run lint" in repo.read(".gitmem/bank/tech.md")


@pytest.fixture(params=["system git", "new git"])
def any_git(request):
    if request.param == "new git":
        request.getfixturevalue("new_git")


def test_from_a_sub_folder(repo):
    tell_the_story(repo, shop.build(repo), cwd="billing")


def test_from_a_sub_folder_with_git_told_where_it_is(repo, monkeypatch):
    shop.build(repo)
    where = {"GIT_DIR": "../.git", "GIT_WORK_TREE": "..", "GIT_INDEX_FILE": ".git/index"}
    for name, value in where.items():
        monkeypatch.setenv(name, value)

    assert "refund_card" in repo.gitmem("check", cwd="billing").out
    assert repo.gitmem("check", "--staged", cwd="billing").code == 0


def test_a_linked_worktree(repo, tmp_path):
    broke = shop.build(repo)
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))

    tell_the_story(ScratchRepo(tmp_path / "linked"), broke)


def test_a_worktree_of_a_bare_repository(repo, tmp_path):
    broke = shop.build(repo)
    repo.clone(tmp_path / "bare.git", "--bare").git("worktree", "add", "-q", "../linked")

    tell_the_story(ScratchRepo(tmp_path / "linked"), broke)


def add_submodule(outer, inner, path):
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.root.as_uri(), path)
    outer.commit()


def test_inside_a_submodule(repo, tmp_path):
    broke = shop.build(repo)
    outer = ScratchRepo.init(tmp_path / "outer")
    add_submodule(outer, repo, "shop")

    tell_the_story(ScratchRepo(outer.root / "shop"), broke)


def test_beside_a_submodule(repo, tmp_path):
    broke = shop.build(repo)
    library = ScratchRepo.init(tmp_path / "library")
    library.commit({"AGENTS.md": "Not the shop's memory.\n", "cards.py": shop.REFUND})
    add_submodule(repo, library, "library")

    tell_the_story(repo, broke)
    assert "Not the shop's" not in repo.gitmem("load", "--all").out


def test_a_folder_that_becomes_a_submodule_breaks_nothing(repo, tmp_path):
    memory = "Cards are charged by `charge_card()` in `lib/cards.py`.\n"
    repo.commit({"lib/cards.py": shop.BILLING, "AGENTS.md": memory})
    library = ScratchRepo.init(tmp_path / "library")
    library.commit({"cards.py": shop.BILLING})
    repo.git("rm", "-rq", "lib")
    add_submodule(repo, library, "lib")

    for mode in [("--base", "HEAD~"), ()]:
        assert [each for each in repo.check(*mode) if each.level == "stale"] == []


def check_out_only(repo, *folders, sparse_index="false"):
    """As git 2.31 spells it too. It has no sparse index."""
    repo.git("sparse-checkout", "init", "--cone")
    repo.git("config", "--worktree", "index.sparse", sparse_index)
    repo.git("sparse-checkout", "set", *folders)


@pytest.mark.parametrize("index", ["true", "false"])
def test_a_sparse_checkout(repo, index):
    broke = shop.build(repo)
    check_out_only(repo, "src", ".gitmem", sparse_index=index)
    assert not (repo.root / "billing").exists()

    tell_the_story(repo, broke)


def test_a_sparse_checkout_without_the_store(repo):
    repo.write({".gitmem/bank/tasks.md": "## Deploy\n\n1. Push.\n", ".gitmem/bank/tech.md": "We use npm.\n"})
    repo.write({".gitmem/config.toml": 'ignore = ["refund_card"]\n'})
    shop.build(repo)
    check_out_only(repo, "src")

    assert [each for each in repo.check() if each.level == "stale"] == []
    assert "The gateway retries" in repo.gitmem("load").out
    assert "The gateway retries" in repo.gitmem("search", "gateway").out
    for command in [("verify", "retries"), ("forget", "retries")]:
        refused = repo.gitmem(*command)
        assert refused.code == 2 and "git sparse-checkout add" in refused.err
    for command in [*shop.READING, *shop.WRITING]:
        result = repo.gitmem(*command)
        assert result.code in (0, 1) or "git sparse-checkout add" in result.err, (command, result)
    assert not any((repo.root / path).exists() for path in repo.git("ls-files", ".gitmem").split())


@pytest.mark.parametrize("how", ["sparse", "ignored", "marked binary", "untracked"])
def test_code_that_git_would_overlook_still_counts(repo, how):
    memory = "Cards are charged by `charge_card()`.\n"
    repo.commit({"old.py": shop.BILLING, "lib/cards.py": f"import os\n{shop.BILLING}", "AGENTS.md": memory})
    repo.commit({"old.py": None, ".gitattributes": "lib/* -diff\n" * (how == "marked binary")})
    if how == "sparse":
        check_out_only(repo, "src")
    elif how == "ignored":
        repo.write({".git/info/exclude": "lib/\n"})
    elif how == "untracked":
        (repo.root / "lib").rename(repo.root / "new")

    assert repo.check() == repo.check("--base", "HEAD~") == []


def test_a_shallow_clone(repo, tmp_path):
    broke = shop.build(repo)

    tell_the_story(repo.clone(tmp_path / "clone", "--depth=1"), broke, history=False)


@pytest.mark.usefixtures("any_git")
@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing(repo, tmp_path, left_out):
    shop.build(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", f"--filter={left_out}")
    packs = shop.bytes_under(clone.root / ".git/objects")

    assert "this clone lacks" in clone.gitmem("check").err
    for command in shop.READING:
        result = clone.gitmem(*command)
        # With no trees, nothing says when memory last changed.
        refused = (command, left_out) == (("update",), "tree:0") and "use a full clone" in result.err
        assert result.code == 0 or refused, (command, result)
    assert shop.bytes_under(clone.root / ".git/objects") == packs


@pytest.mark.usefixtures("any_git")
def test_a_blobless_clone(repo, tmp_path):
    broke = shop.build(repo)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none")

    tell_the_story(clone, broke, history=False)


@pytest.mark.parametrize("lost", ["HEAD~:billing/cards.py", "HEAD:src/auth.py", "HEAD:AGENTS.md"])
def test_a_missing_blob(repo, lost):
    shop.build(repo)
    blob = repo.git("rev-parse", lost)
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    repo.git("mv", "src/mail.py", "src/receipts.py")

    assert ("src/mail.py", "stale", "src/receipts.py") in found(repo.check())
    for command in [*shop.READING, *shop.WRITING[:4], *shop.WRITING[-4:]]:
        result = repo.gitmem(*command)
        assert result.code in (0, 1), (command, result)


def test_index_version_4_and_a_split_index(repo):
    broke = shop.build(repo)
    repo.git("config", "feature.manyFiles", "true")
    repo.git("update-index", "--index-version=4", "--split-index", "--untracked-cache")

    tell_the_story(repo, broke)


@pytest.mark.usefixtures("new_git")
@pytest.mark.parametrize("option", ["--ref-format=reftable", "--object-format=sha256"])
def test_newer_formats(tmp_path, option):
    repo = ScratchRepo.init(tmp_path / "project", option)

    tell_the_story(repo, shop.build(repo))


@pytest.mark.usefixtures("any_git")
def test_hostile_settings(repo, home, monkeypatch):
    broke = shop.build(repo)
    (home / "attributes").write_text("* diff=shout\n")
    with open(home / ".gitconfig", "a") as config:
        config.write(HOSTILE_CONFIG)
    for name, value in HOSTILE_VARIABLES.items():
        monkeypatch.setenv(name, value)

    tell_the_story(repo, broke)


@pytest.mark.parametrize("attributes", ["* -diff\n", "*.py binary\n", "* text eol=crlf\n"])
def test_attributes_that_the_repository_sets(repo, attributes):
    repo.write({".gitattributes": attributes})

    tell_the_story(repo, shop.build(repo))


def test_files_named_like_revisions(repo):
    repo.write({"HEAD": "", "main": "", "work": ""})
    broke = shop.build(repo)
    repo.git("tag", "main", "HEAD~")

    tell_the_story(repo, broke)


@pytest.mark.parametrize("name", ["-my [shop] é", "caf\udce9", "two\nlines"])
def test_a_root_with_an_odd_name(tmp_path, name):
    try:
        repo = ScratchRepo.init(tmp_path / name)
    except (OSError, UnicodeError):
        pytest.skip("this file system refuses the name")

    tell_the_story(repo, shop.build(repo))


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_in_the_middle_of_a_conflict(repo, operation):
    shop.build(repo)
    for branch in ("theirs", "ours"):
        repo.git("switch", "-qc", branch, "main")
        names = ("src/auth.py", "MEMORY.md", "package.json")
        repo.commit({name: f"{shop.FILES[name]}# {branch}\n" for name in names})
    assert repo.spawn("git", operation, "theirs").code == 1
    conflicted = repo.read("MEMORY.md")

    assert [each.kind for each in repo.check() if each.level == "error"] == ["conflict"]
    for command in [*shop.READING, *shop.WRITING]:
        result = repo.gitmem(*command)
        assert result.code in (0, 1), (command, result)
    assert repo.read("MEMORY.md") == conflicted
